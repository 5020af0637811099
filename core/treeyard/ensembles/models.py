"""Fitted ensembles: batches of trees, and how their outputs add up to a prediction."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from treeyard.criteria.catalogue import TINY
from treeyard.data.rows import Rows, Target, Task
from treeyard.data.table import Feature, Table
from treeyard.ensembles.settings import BaggingSettings, BoostingSettings, EnsembleSettings
from treeyard.explaining.importance import impurity_decreases, normalised
from treeyard.growing.chance import bootstrap, member_seeds
from treeyard.settings import TreeSettings
from treeyard.tree import Tree, likeliest
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import Router


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Trees that each add something to a running total, which `finish` turns into a prediction.

    Attributes
    ----------
    batches
        The members, in order, in batches of whole rounds. A round is one tree, or one per class.
    tree_settings
        What the members were grown with.
    baseline : ndarray of shape (n_outputs,)
        Boosting's starting score; otherwise the prediction of a tree with no splits.
    held_out_losses : ndarray of shape (n_rounds,), optional
        The validation or cross-validated loss after each round, if the settings asked for it.
    """

    batches: tuple[Nodes, ...]
    features: tuple[Feature, ...]
    target: Target
    settings: EnsembleSettings
    tree_settings: TreeSettings
    baseline: np.ndarray
    held_out_losses: np.ndarray | None = None

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def trees_per_round(self) -> int:
        return 1

    @property
    def member_target(self) -> Target:
        return self.target

    @cached_property
    def n_trees(self) -> int:
        return sum(batch.n_roots for batch in self.batches)

    @property
    def n_rounds(self) -> int:
        return self.n_trees // self.trees_per_round

    @property
    def n_used(self) -> int:
        """The rounds that predictions use: all, or the number with the lowest held-out loss."""
        if self.held_out_losses is None or not self.n_rounds:
            return self.n_rounds
        return int(self.held_out_losses.argmin()) + 1

    def member(self, index: int) -> Tree:
        """One tree. With one per class, round r and class k are at r × n_classes + k."""
        index = range(self.n_trees)[index]
        for batch in self.batches:
            if index < batch.n_roots:
                break
            index -= batch.n_roots
        nodes = batch.subtrees(np.array([index]))
        return Tree(nodes, self.features, self.member_target, self.tree_settings)

    def root_features(self) -> np.ndarray:
        """The input that each tree splits first; -1 for a tree with no split."""
        roots = [np.where(b.stop, -1, b.forks.splits.feature)[: b.n_roots] for b in self.batches]
        return np.concatenate(roots or [np.zeros(0, np.intp)])

    def member_values(self, table: Table, first_tree: int = 0) -> Iterator[np.ndarray]:
        """The members' own predictions, in blocks of shape (n_trees, n_rows, n_outputs)."""
        values = table.conform(self.features).values
        for batch in self.batches:
            if first_tree < batch.n_roots:
                yield from Router(batch).predict_in_blocks(values, first_tree, self.trees_per_round)
            first_tree = max(first_tree - batch.n_roots, 0)

    def contributions(self, block: np.ndarray, first_round: int) -> np.ndarray:
        """What each round of a block adds to the total: (n_rounds, n_rows, n_outputs)."""
        raise NotImplementedError

    def finish(self, total: np.ndarray, n_rounds: int) -> np.ndarray:
        raise NotImplementedError

    def rounds(self, table: Table, first_round: int = 0) -> Iterator[np.ndarray]:
        """Blocks of `contributions`."""
        for block in self.member_values(table, first_round * self.trees_per_round):
            added = self.contributions(block, first_round)
            first_round += len(added)
            yield added

    def predict_values(self, table: Table, n_rounds: int | None = None) -> np.ndarray:
        """Class probabilities of shape (n_rows, n_classes), or numbers of shape (n_rows, 1)."""
        n_rounds = remaining = self.n_used if n_rounds is None else min(n_rounds, self.n_rounds)
        total = np.zeros((len(table), len(self.baseline)))
        for added in self.rounds(table):
            total += added[:remaining].sum(axis=0)
            if (remaining := remaining - len(added)) <= 0:
                break
        return self.finish(total, n_rounds)

    def staged_values(self, table: Table) -> Iterator[np.ndarray]:
        """The prediction after each round."""
        return Running(table).advance(self)

    def _decreases(self) -> np.ndarray:
        criterion, n_features = (
            self.tree_settings.method(self.member_target.task),
            len(self.features),
        )
        parts = [impurity_decreases(batch, criterion, n_features) for batch in self.batches]
        return np.concatenate([np.zeros((0, n_features)), *parts])[
            : self.n_used * self.trees_per_round
        ]

    def importance(self) -> np.ndarray:
        """Each input's share of the impurity removed, averaged as scikit-learn does."""
        return normalised(normalised(self._decreases()).sum(axis=0))

    def lends_trees_to(self, settings: EnsembleSettings) -> bool:
        """Whether a fit with these settings differs from this one only in its number of trees."""
        return replace(self.settings, n_estimators=settings.n_estimators) == settings

    def with_batch(self, nodes: Nodes, **changes: Any) -> Self:
        longer = replace(self, batches=(*self.batches, nodes), **changes)
        # Counting afresh after each of thousands of rounds would take quadratic time.
        vars(longer)["n_trees"] = self.n_trees + nodes.n_roots
        return longer

    def first(self, n_rounds: int) -> Self:
        """The ensemble as it was after `n_rounds`."""
        batches, remaining = [], n_rounds * self.trees_per_round
        for batch in self.batches:
            if remaining > 0:
                whole = remaining >= batch.n_roots
                batches.append(batch if whole else batch.subtrees(np.arange(remaining)))
            remaining -= batch.n_roots
        return replace(self, batches=tuple(batches), held_out_losses=None)


def _votes(probabilities: np.ndarray) -> np.ndarray:
    return np.eye(probabilities.shape[-1]).take(likeliest(probabilities), axis=0)


class Bagging(Ensemble):
    """Trees on bootstrap samples, averaged (Breiman, 1996 and 2001)."""

    settings: BaggingSettings

    def contributions(self, block: np.ndarray, first_round: int) -> np.ndarray:
        return _votes(block) if self.target.classes and self.settings.voting == "vote" else block

    def finish(self, total: np.ndarray, n_rounds: int) -> np.ndarray:
        return total / n_rounds if n_rounds else total + self.baseline

    def repeats(self, members: np.ndarray, rows: Rows) -> np.ndarray:
        """How often each of the training rows is in each member's sample: (n_members, n_rows)."""
        real = (rows.weights_or_ones() > 0).nonzero()[0]
        repeats = np.zeros((len(members), len(rows)), np.intp)
        repeats[:, real] = bootstrap(member_seeds(self.settings.random_state, members), len(real))
        return repeats

    def out_of_bag(self, rows: Rows) -> np.ndarray:
        """Each training row's prediction from the trees that omitted it; NaN if none did."""
        return deque(RunningOutOfBag(rows).advance(self), maxlen=1)[0]


@dataclass(frozen=True, eq=False)
class AdaBoost(Ensemble):
    """SAMME (Zhu et al., 2009). `says` and `errors` are each tree's vote and weighted error."""

    says: np.ndarray = field(default_factory=lambda: np.zeros(0))
    errors: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def contributions(self, block: np.ndarray, first_round: int) -> np.ndarray:
        return _votes(block) * self.says[first_round : first_round + len(block), None, None]

    def finish(self, total: np.ndarray, n_rounds: int) -> np.ndarray:
        if not n_rounds:
            return total + self.baseline
        # scikit-learn's probabilities: each vote counts +1 for its class and −1/(K − 1) for others.
        n_classes = max(int(np.count_nonzero(self.baseline)), 2)
        shares = total / max(self.says[:n_rounds].sum(), TINY)
        scores = shares * n_classes / (n_classes - 1) ** 2
        return softmax(np.where(self.baseline > 0, scores, -np.inf))

    def importance(self) -> np.ndarray:
        decreases = normalised(self._decreases())
        return normalised((decreases * self.says[: len(decreases), None]).sum(axis=0))

    def first(self, n_rounds: int) -> Self:
        return replace(
            super().first(n_rounds), says=self.says[:n_rounds], errors=self.errors[:n_rounds]
        )


class Boosting(Ensemble):
    """Gradient boosting (Friedman, 2001). Members predict their step before shrinkage."""

    settings: BoostingSettings

    @property
    def trees_per_round(self) -> int:
        return len(self.baseline)

    @property
    def member_target(self) -> Target:
        return Target("residual")

    def contributions(self, block: np.ndarray, first_round: int) -> np.ndarray:
        steps = block.reshape(
            len(block) // self.trees_per_round, self.trees_per_round, block.shape[1]
        )
        return steps.swapaxes(1, 2) * self.settings.learning_rate

    def finish(self, total: np.ndarray, n_rounds: int) -> np.ndarray:
        scores = total + self.baseline
        if len(self.target.classes) != 2:
            return softmax(scores) if self.target.classes else scores
        positive = sigmoid(scores)
        return np.concatenate([1 - positive, positive], axis=1)

    def importance(self) -> np.ndarray:
        return normalised(self._decreases().sum(axis=0))


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-scores, 700)))


class Running:
    """Follows an ensemble's predictions for one table as it grows, routing each tree only once."""

    def __init__(self, table: Table) -> None:
        self.table, self.n_rounds = table, 0
        self.total: np.ndarray | float = 0.0

    def add(self, model: Ensemble, added: np.ndarray) -> np.ndarray:
        """The prediction once the next round has made this contribution."""
        self.total, self.n_rounds = added + self.total, self.n_rounds + 1
        return model.finish(self.total, self.n_rounds)

    def advance(self, model: Ensemble) -> Iterator[np.ndarray]:
        """The prediction after each round that has not been seen yet."""
        for block in model.rounds(self.table, self.n_rounds):
            for added in block:
                yield self.add(model, added)


class RunningOutOfBag(Running):
    """As `Running`, for the training rows out of bag; NaN for those that no tree has omitted."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows.table)
        self.rows, self.n_omitted = rows, np.zeros((len(rows), 1))

    def add(self, model: Ensemble, added: np.ndarray) -> np.ndarray:
        assert isinstance(model, Bagging)
        omitted = model.repeats(np.array([self.n_rounds]), self.rows).T == 0
        self.total, self.n_rounds = added * omitted + self.total, self.n_rounds + 1
        self.n_omitted += omitted
        return self.total / np.where(self.n_omitted > 0, self.n_omitted, np.nan)

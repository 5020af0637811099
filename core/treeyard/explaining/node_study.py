"""Everything about the choice of split at one node, from the same code that made it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from treeyard.criteria.catalogue import Criterion, criteria_for
from treeyard.data.rows import Rows
from treeyard.data.table import Feature
from treeyard.editing import Edit
from treeyard.editing.operations import best_split
from treeyard.errors import TreeyardError
from treeyard.explaining.arithmetic import Arithmetic, work_out
from treeyard.explaining.curves import Curve, curve_of
from treeyard.explaining.histograms import Histogram, histogram_of
from treeyard.explaining.merges import Merges, merges_of
from treeyard.growing.at_node import ONLY, Trial, ballot_at, frontier_at, hand_split
from treeyard.growing.ballot import Ballot
from treeyard.growing.entries import Frontier
from treeyard.growing.holdout import training_of, validation_mask
from treeyard.growing.lineage import Lineage
from treeyard.growing.scoring import NO_SPLIT, tie_floor
from treeyard.growing.training import Training
from treeyard.growing.worth import CERTAIN
from treeyard.tree import Condition, Node, Tree
from treeyard.tree.conditions import branch_conditions
from treeyard.tree.forks import Forks
from treeyard.tree.tally import rows_in
from treeyard.wording import quoted


@dataclass(frozen=True, eq=False)
class Candidate:
    """A split of the studied node.

    Attributes
    ----------
    worth
        What inputs compete on: the gain, the gain ratio, or the adjusted logworth.
    tied
        Another input is worth the same; the earlier column wins.
    barred
        Why it may not win whatever its worth, or empty.
    """

    study: NodeStudy = field(repr=False)
    fork: Forks = field(repr=False)
    worth: float
    tied: bool = False
    barred: str = ""

    @property
    def index(self) -> int:
        return int(self.fork.splits.feature[0])

    @property
    def feature(self) -> Feature:
        return self.study.training.features[self.index]

    @cached_property
    def conditions(self) -> list[Condition]:
        fork, training = self.fork, self.study.training
        default = fork.default[0] if training.settings.missing in ("best", "branch") else -1
        strict = training.cut_rule == "midpoint_strict"
        return branch_conditions(fork.splits, 0, fork.n_branches[0], self.feature, default, strict)

    @property
    def cuts(self) -> tuple[float, ...]:
        """The thresholds of a numeric input, as they would be typed."""
        limits = [item.high for item in self.conditions if item.low < item.high < math.inf]
        if self.conditions[0].strict:
            return tuple(math.nextafter(limit, math.inf) for limit in limits)
        return tuple(limits)

    @cached_property
    def trial(self) -> Trial:
        return self.study.trial(self.fork)

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return work_out(self.trial)

    @cached_property
    def merges(self) -> Merges | None:
        """How the search grouped this input, if it did so by merging."""
        return merges_of(self.study.ballot, self.index)

    def edit(self) -> Edit:
        """The edit that makes this split."""
        path, name = self.study.node.path, self.feature.name
        conditions = self.conditions
        # Only the search itself makes a branch for missing values alone, or for absent levels.
        if not self.feature.levels or self.trial.branches[:, 0].all():
            groups = tuple(tuple(item.labels) for item in conditions if item.levels)
            if self.cuts or len(groups) > 1:
                # Merging may leave the missing rows apart, or not on the side that scores best.
                placed = (
                    self.study.training.settings.missing == "best" and self.trial.undecided.any()
                )
                missing = int(self.fork.default[0]) if placed else None
                return Edit("split", path, name, self.cuts, groups, missing)
        return Edit("split", path, name)

    def under(self, criterion: str) -> Candidate:
        """The same split, judged by another criterion."""
        other = self.study.under(criterion)
        return self if other is self.study else other.rated(self.fork)

    def same_partition(self, other: Candidate) -> bool:
        """Whether both ask about the same input and divide the node's rows alike."""
        own, theirs = self.trial.branch, other.trial.branch
        pairs = len(np.unique(own.astype(np.int64) * (theirs.max() + 2) + theirs))
        return self.index == other.index and pairs == len(np.unique(own)) == len(np.unique(theirs))


class NodeStudy:
    """One node of a tree and the training `rows` it was fitted to. Parts are computed on demand."""

    def __init__(self, node: Node, rows: Rows, training: Training, frontier: Frontier) -> None:
        self.node, self.tree, self.rows = node, node.tree, rows
        self.training, self.frontier = training, frontier

    @property
    def criterion(self) -> Criterion:
        return self.training.criterion

    @property
    def measure(self) -> str:
        """The name of a candidate's worth."""
        criterion = self.criterion
        return "logworth" if criterion.test else "gain ratio" if criterion.ratio else "gain"

    @cached_property
    def positions(self) -> np.ndarray:
        """Which of `rows` helped to grow this node."""
        growing = (~validation_mask(self.rows, self.tree.settings)).nonzero()[0]
        return growing[self.frontier.entries.row]

    @property
    def shares(self) -> np.ndarray:
        """How much of each of those rows is here: less than 1 if it was spread over branches."""
        return rows_in(self.tree, self.node.id, self.training.rows, training=True).shares()

    @cached_property
    def ballot(self) -> Ballot:
        return ballot_at(self.training, self.frontier)

    def trial(self, fork: Forks) -> Trial:
        n_cuts = self.ballot.n_cuts if self.training.is_c45 else None
        own = 1 if n_cuts is None else int(n_cuts[fork.splits.feature[0], 0])
        return Trial(self.training, self.frontier, fork, own)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Each input's best split, in the order of preference. Inputs with none are absent."""
        if not len(self.frontier.entries.row):
            return []
        ballot, bars = self.ballot, self._bars()
        worth = ballot.worth[:, 0]
        scale = np.ravel(ballot.unit)[0] if self.criterion.is_plain else 1.0
        waiting = np.array(
            sorted((worth > NO_SPLIT).nonzero()[0], key=lambda i: -worth[i]), np.intp
        )
        ranked: list[tuple[int, bool]] = []
        for lines in (waiting[bars[waiting] == ""], waiting[bars[waiting] != ""]):
            while len(lines):
                equal = worth[lines] >= tie_floor(worth[lines[0]], self.training)
                ranked += [(line, equal.sum() > 1) for line in np.sort(lines[equal])]
                lines = lines[~equal]
        if not ranked:
            return []
        order = np.array([line for line, _ in ranked], np.intp)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            forks = ballot.build(order, np.zeros_like(order))
        return [
            Candidate(
                self, forks.take(ONLY + at), _shown(worth[line] * scale), bool(tied), bars[line]
            )
            for at, (line, tied) in enumerate(ranked)
        ]

    def after_pruning(self, node: Node) -> NodeStudy:
        """The study of this same node in a pruned copy of its tree, without searching again."""
        twin = NodeStudy(node, self.rows, self.training, self.frontier)
        if self.candidates:
            twin.ballot = self.ballot
        twin.candidates = [replace(candidate, study=twin) for candidate in self.candidates]
        return twin

    def _bars(self) -> np.ndarray:
        training = self.training
        n_features = len(training.features)
        bars = np.full(n_features, "", object)
        if training.is_c45:
            bars[~self.ballot.c45_average()[1][:, 0]] = "Its gain is below the average."
            bars[self.ballot.gain[:, 0] <= 1e-6] = "No gain is left after any penalty."
        if not training.settings.reuse_inputs:
            above = {node.feature for node in self.node.lineage[:-1]}
            bars[[item in above for item in training.features]] = "It was used higher on this path."
        if training.n_drawn < n_features:
            lineage = Lineage.of_nodes(training, self.tree.nodes).take(ONLY + self.node.id)
            lots = lineage.lots(n_features, oblivious=False)
            assert lots is not None
            bars[lots[0].argsort()[training.n_drawn :]] = "It was not drawn at this node."
        return bars

    @property
    def average_gain(self) -> float | None:
        """The gain that C4.5 requires of a winner."""
        return float(self.ballot.c45_average()[0][0]) if self.training.is_c45 else None

    @cached_property
    def current(self) -> Candidate | None:
        """The split that the node has, or had before it was pruned."""
        if self.node.feature is None:
            return None
        return self.rated(self.tree.nodes.forks.take(ONLY + self.node.id))

    def what_if(
        self, name: str, cuts: Sequence[float] = (), groups: Sequence[Sequence[str]] = ()
    ) -> Candidate:
        """The split at `cuts` of a numeric input, or into `groups` of levels."""
        return self.rated(hand_split(self.training, self.frontier, name, cuts, groups).fork)

    def best_on(self, name: str | None = None) -> Candidate:
        """The best split on one input, or on any, even if the size limits allow none."""
        ranked = (each for each in self.candidates if name in (None, each.feature.name))
        return next(ranked, None) or self.rated(best_split(self.training, self.frontier, name).fork)

    def rated(self, fork: Forks) -> Candidate:
        return Candidate(self, fork, _shown(self.trial(fork).verdict()[1]))

    def curve(self, name: str) -> Curve:
        """The score of every cut of a numeric or ordinal input."""
        index = self.training.rows.table.position(name)
        if self.training.nominal[index] or not len(self.frontier.entries.row):
            raise TreeyardError(f"{quoted(name)} has no thresholds in this node.")
        lines = np.arange(len(self.training.features))[:, None]
        return curve_of(Ballot(self.training, self.frontier, lines), index)

    def histogram(self, name: str) -> Histogram:
        return histogram_of(self.training, self.frontier, self.training.rows.table.position(name))

    def under(self, criterion: str) -> NodeStudy:
        """The same rows, judged by another criterion."""
        if criterion == self.criterion.name:
            return self
        own = self.tree.settings
        # Fractional routing scores splits as surrogates do, and allows any number of branches.
        missing = "fractional" if own.missing == "surrogate" else own.missing
        form = own.igr_form if (own.max_branches or 2) == 2 else "sas"
        settings = replace(
            own, criterion=criterion, oblivious=False, missing=missing, igr_form=form
        )
        training = training_of(self.rows, settings, self.tree.features)
        return NodeStudy(self.node, self.rows, training, self.frontier)

    @cached_property
    def by_criterion(self) -> dict[str, NodeStudy]:
        """This node under every criterion that suits the task."""
        return {name: self.under(name) for name in criteria_for(self.tree.task)}

    @property
    def is_tie(self) -> bool:
        """Whether the winner here came first only by column order or by having the lower cut."""
        if not self.candidates:
            return False
        winner = self.candidates[0]
        by_cut = self.training.by_cut[winner.index]
        return winner.tied or bool(by_cut and self.curve(winner.feature.name).best.sum() > 1)


def _shown(worth: float) -> float:
    return math.inf if worth >= CERTAIN else max(float(worth), 0.0)


def study(node: Node, rows: Rows) -> NodeStudy:
    """Explain a node, live or ghost, of a tree that was fitted to `rows`."""
    training = training_of(rows, node.tree.settings, node.tree.features)
    return NodeStudy(node, rows, training, frontier_at(training, node.tree, node.id))


def find_ties(tree: Tree, rows: Rows) -> list[Node]:
    """The splits at which another input or cut scored the same as the best."""
    return [node for node in tree.walk() if not node.is_leaf and study(node, rows).is_tie]

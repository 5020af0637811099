"""Where the finders enter each input's best split, and the winner at each node is read off."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from treeyard.growing.entries import Frontier
from treeyard.growing.scoring import NO_SPLIT, Scorer, tie_floor
from treeyard.growing.training import Training
from treeyard.tree.forks import Forks

# Some entered candidates: their lines, nodes, inputs and merits.
Chosen = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
# Makes their forks, given the floor of each node if they won it. Most candidates lose, so their
# cuts and lookups are never built. A builder must not refer to the ballot, or every level's arrays
# would stay in memory until the cycle collector next ran.
Builder = Callable[[Chosen, np.ndarray | None], Forks]


class Ballot:
    """A grid of candidates: one line per input considered, one column per node.

    Attributes
    ----------
    features : ndarray of shape (n_lines, n_nodes), or (n_lines, 1) if the same at every node
    worth, gain : ndarray of shape (n_lines, n_nodes)
        As in `Verdict`; NO_SPLIT where the input has no allowed split.
    """

    def __init__(self, training: Training, frontier: Frontier, features: np.ndarray) -> None:
        self.training, self.frontier, self.features = training, frontier, features
        shape = len(features), frontier.n_nodes
        self.worth = np.empty(shape)
        self.worth.fill(NO_SPLIT)
        self.gain = self.worth if training.is_plain else self.worth.copy()
        self.n_cuts = np.ones(shape, np.intp) if training.is_c45 else None
        self.merge_logs: list[Any] = []
        self._builders: list[Builder] = []
        self._owner = np.zeros(shape, np.intp)
        self._floor: np.ndarray | None = None
        self.cut_scorer = Scorer(training, frontier, training.has_shortcut)

    @cached_property
    def scorer(self) -> Scorer:
        """Gives the criterion's own statistics, where `cut_scorer` may take a shortcut."""
        if self.cut_scorer.shortcut:
            return Scorer(self.training, self.frontier, shortcut=False)
        return self.cut_scorer

    @property
    def unit(self) -> np.ndarray | float:
        """Turns a node's gain into the target's units."""
        return self.cut_scorer.unit

    def feature_at(self, line: np.ndarray, node: np.ndarray) -> np.ndarray:
        features = self.features
        return features.ravel()[line] if features.shape[1] == 1 else features[line, node]

    def enter(self, where: Any, gain: np.ndarray, worth: np.ndarray, builder: Builder) -> None:
        self.worth[where] = worth
        if self.gain is not self.worth:
            self.gain[where] = gain
        if self._builders:
            self._owner[where] = len(self._builders)
        self._builders.append(builder)

    def c45_average(self) -> tuple[np.ndarray, np.ndarray]:
        """The average gain that C4.5 demands at each node, and which candidates may compete."""
        training = self.training
        n_levels = np.array([len(feature.levels) for feature in training.features])
        many_levels = n_levels >= 0.3 * np.count_nonzero(training.rows.weights_or_ones()) - 1e-6
        counted = (~many_levels | many_levels.all())[self.features]
        admissible = (self.worth > NO_SPLIT) & (
            training.per_level[self.features] | (self.gain > 1e-6)
        )
        n_counted = (admissible & counted).sum(axis=0)
        average = np.where(admissible & counted, self.gain, 0).sum(axis=0) / np.maximum(
            n_counted, 1
        )
        return average, admissible & (n_counted > 0) & (self.gain >= average - 1e-3)

    def winners(self, priority: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The winning line at each node, and its worth. Ties go to the first line, or to the
        highest `priority`."""
        worth = self.worth
        if self.training.is_c45:
            worth = np.where(self.c45_average()[1], worth, np.minimum(worth, 0))
        best = np.maximum.reduce(worth)
        self._floor = tie_floor(best, self.training)
        tied = worth >= self._floor
        return (tied if priority is None else tied * priority).argmax(axis=0), best

    def build(self, line: np.ndarray, node: np.ndarray, merit: np.ndarray | None = None) -> Forks:
        """The forks of these candidates, in the same order.

        `merit` may be given only for `winners`; other candidates have their worth instead.
        """
        floor = self._floor if merit is not None and self.training.is_plain else None
        merit = self.worth[line, node] if merit is None else merit
        chosen = line, node, (feature := self.feature_at(line, node)), merit
        if len(self._builders) == 1:
            return self._builders[0](chosen, floor)
        owner, parts, places = self._owner[line, node], [], []
        for number, n_won in enumerate(np.bincount(owner).tolist()):
            if n_won == len(owner):
                return self._builders[number](chosen, floor)
            if n_won:
                places.append(own := (owner == number).nonzero()[0])
                part = line[own], node[own], feature[own], merit[own]
                parts.append(self._builders[number](part, floor))
        place = np.empty(len(owner), np.intp)
        place[np.concatenate(places)] = np.arange(len(owner))
        return Forks.concatenate(parts).take(place)

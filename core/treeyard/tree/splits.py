"""Splits as flat arrays, and the rule that sends a value down a branch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

UNDECIDED = -1
# Up to here, a row of `Answers` is smaller than the rest of its node.
_MOST_LEVELS_TABULATED = 100


def offsets_of(sizes: np.ndarray, dtype: type = np.intp) -> np.ndarray:
    """Where each of consecutive runs starts, followed by the end of the last."""
    offsets: np.ndarray = np.zeros(len(sizes) + 1, dtype)
    offsets[1:] = np.add.accumulate(sizes, 0, dtype)
    return offsets


def filled(size: int, value: int) -> np.ndarray:
    """As `np.full`, in a third of the time."""
    array = np.empty(size, np.intp)
    array.fill(value)
    return array


def runs(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positions start, start + 1, … of each run, end to end."""
    places = (starts + sizes - np.add.accumulate(sizes)).repeat(sizes)
    places += np.arange(len(places))
    return places


class Lookups(NamedTuple):
    """For each split that is more than one cut, a run of ascending edges with their branches.

    A value takes the branch of the first edge at or above it. On ordered inputs the last edge is
    infinite. On nominal ones (`exact`) the edges are level codes, and any other level is undecided.
    Only the levels seen in a node are listed, so memory does not grow with nodes × levels.
    """

    size: np.ndarray
    start: np.ndarray
    exact: np.ndarray
    edges: np.ndarray
    branches: np.ndarray

    @classmethod
    def of(
        cls, size: np.ndarray, exact: np.ndarray, edges: np.ndarray, branches: np.ndarray
    ) -> Lookups:
        return cls(size, offsets_of(size)[:-1], exact, edges, branches)

    @classmethod
    def empty(cls, n_splits: int) -> Lookups:
        none = np.zeros(n_splits, np.intp)
        return cls(none, none, np.zeros(n_splits, bool), np.zeros(0), none[:0])

    def take(self, which: np.ndarray) -> Lookups | None:
        """Some of the runs, which stay where they are unless most would be left unused."""
        size, start, exact = self.size[which], self.start[which], self.exact[which]
        n_listed = np.count_nonzero(size)
        if 2 * n_listed > np.count_nonzero(self.size):
            return Lookups(size, start, exact, self.edges, self.branches)
        kept = runs(start, size)
        return Lookups.of(size, exact, self.edges[kept], self.branches[kept]) if n_listed else None

    @staticmethod
    def concatenate(parts: Sequence[Lookups]) -> Lookups:
        shifted, n_edges = [], 0
        for size, start, exact, edges, branches in parts:
            shifted.append((size, start + n_edges if len(edges) else start, exact, edges, branches))
            n_edges += len(edges)
        return Lookups(*map(np.concatenate, zip(*shifted, strict=True)))

    def find(self, which: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Search every value's run at once, by halving."""
        position, size = self.start[which], self.size[which]
        for _ in range(int(size.max() - 1).bit_length()):
            half = size >> 1
            position += half * (self.edges[position + half - 1] < values)
            size -= half
        unseen = self.exact[which] & (self.edges[position] != values)
        return np.where(unseen, UNDECIDED, self.branches[position])


class Answers(NamedTuple):
    """Every split's branches written out, so that levels need no search.

    `table` has a row for each split, and a column for each level code, the last being for all
    later codes and for missing values. A split that is not `listed` has its two sides there.
    """

    listed: np.ndarray
    cut: np.ndarray
    table: np.ndarray

    def find(self, which: np.ndarray, values: np.ndarray) -> np.ndarray:
        column = values * self.listed.take(which, mode="clip")
        width = self.table.shape[1]
        cells = np.fmin(column, width - 1, out=column).astype(np.intp)
        cells += which * width
        cells += values > self.cut.take(which, mode="clip")
        return self.table.take(cells, mode="clip").astype(np.intp)


class Splits(NamedTuple):
    """Questions about one input each. Values up to `cut` take branch 0 and larger ones branch 1,
    unless the split has a run in `lookups`."""

    feature: np.ndarray
    cut: np.ndarray
    lookups: Lookups | None = None
    answers: Answers | None = None

    def tabulated(self) -> Splits:
        """The same splits, made quicker to ask if their lookups are all of few levels."""
        if self.lookups is None:
            return self
        size, start, exact, edges, branches = self.lookups
        listed = size.nonzero()[0]
        own = runs(start[listed], size[listed])
        codes = edges[own]
        if not exact[listed].all() or codes.max(initial=0) > _MOST_LEVELS_TABULATED:
            return self
        width = int(codes.max(initial=1)) + 2
        table, cut = np.full((len(size), width), UNDECIDED, np.int8), self.cut.copy()
        table[:, 0], table[:, 1] = 0, 1
        table[listed, :2], cut[listed] = UNDECIDED, np.inf
        table.ravel()[(listed * width).repeat(size[listed]) + codes.astype(np.intp)] = branches[own]
        answers = Answers((size > 0).astype(float), cut, table)
        return self._replace(answers=answers)

    def branch(self, which: np.ndarray, values: np.ndarray, gaps: bool = True) -> np.ndarray:
        """The branch of each value under split `which`; UNDECIDED if missing or unseen."""
        if self.answers is not None:
            return self.answers.find(which, values)
        branch = (values > self.cut.take(which, mode="clip")).astype(np.intp)
        if self.lookups is not None:
            listed = (self.lookups.size.take(which, mode="clip") > 0).nonzero()[0]
            if len(listed):
                branch[listed] = self.lookups.find(which[listed], values[listed])
        if gaps:
            branch[np.isnan(values).nonzero()] = UNDECIDED
        return branch

    def edges(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """One split's edges and their branches, whichever way it is stored."""
        if self.lookups is None or not self.lookups.size[index]:
            return np.array([self.cut[index], np.inf]), np.array([0, 1])
        start = self.lookups.start[index]
        run = slice(start, start + self.lookups.size[index])
        return self.lookups.edges[run], self.lookups.branches[run]

    def take(self, which: np.ndarray) -> Splits:
        lookups = None if self.lookups is None else self.lookups.take(which)
        return Splits(self.feature[which], self.cut[which], lookups)

    @staticmethod
    def concatenate(parts: Sequence[Splits]) -> Splits:
        features, cuts, lookups, _ = zip(*parts, strict=True)
        joined = None
        if any(lookups):
            joined = Lookups.concatenate(
                [part.lookups or Lookups.empty(len(part.cut)) for part in parts]
            )
        return Splits(np.concatenate(features), np.concatenate(cuts), joined)

"""The sweep with one cell per slot that occurs, which can also rank a nominal input's levels."""

from __future__ import annotations

from typing import Any

import numpy as np

from treeyard.growing.finders.cells import Cells
from treeyard.growing.finders.squares import counted_squares
from treeyard.growing.finders.sweeps import BOTH_SIDES, Sweep
from treeyard.growing.machine import repeated
from treeyard.growing.scoring import Columns, Sums
from treeyard.tree.splits import Lookups, offsets_of, runs


class CountedSweep(Sweep):
    """Arrays are flat, with one value for each of `cells`.

    The candidates marked in `ranked` are nominal, and their slots go in order of the second column
    per unit of the first. Some cut of that order is the best subset for two classes and for
    regression (Breiman et al., 1984). With `floating` their missing slot is ranked like any other.
    """

    def __init__(
        self,
        cells: Cells,
        columns: Columns,
        ranked: np.ndarray | None = None,
        floating: bool = False,
    ) -> None:
        self.cells, self.lines, self.starts = cells, cells.lines, cells.start
        sums, aside = cells.sums(columns), None
        self._floating, self._n_cells = floating, sums.shape[1]
        if cells.slots.gaps:
            aside = cells.has_missing
            aside = aside & ~ranked if floating and ranked is not None else aside
            if np.count_nonzero(aside):
                self.missing = list(columns.measured(sums.take(cells.last, 1) * aside))
        if ranked is not None and np.count_nonzero(ranked):
            self._rank(sums, ranked, None if floating else aside)
        self.left, self.total, later = [], [], self.starts[1:]
        for own in sums:
            total = np.add.reduceat(own, self.starts)
            # Taking off each run's total where the next begins restarts the sum.
            own[later] = own[later] - total[:-1]
            self.left.append(columns.measured(np.add.accumulate(own)))
            self.total.append(columns.measured(total))
        if columns.classes is not None:
            self.left.append(counted_squares(cells, columns))

    def _rank(self, sums: np.ndarray, ranked: np.ndarray, aside: np.ndarray | None) -> None:
        cells, which = self.cells, ranked.nonzero()[0]
        sizes = cells.n_slots[which]
        places = runs(cells.start[which], sizes)
        # Complex numbers sort by their real part first. Levels that tie stay in their own order,
        # as in rpart, which matters under a leaf size.
        key = np.empty(len(places), complex)
        key.real = which.repeat(sizes)
        key.imag = np.rint(sums[1][places] / sums[0][places] * 1e9)
        if aside is not None:
            key.imag[(np.add.accumulate(sizes) - 1)[aside[which]]] = np.inf
        sources = places[key.argsort(kind="stable")]
        for own in sums:
            own[places] = own[sources]
        self._moved = sources, places

    def subsets(
        self, cell: np.ndarray, candidate: np.ndarray, ranked: np.ndarray, default: np.ndarray
    ) -> Lookups:
        """The levels on each side of the cuts that are `ranked`; branch 0 has the first level.

        Where missing rows float, their branch is written into `default`.
        """
        cells, (sources, places) = self.cells, self._moved
        rank = np.empty(self._n_cells, np.intp)
        rank[sources] = places
        size, start = cells.n_slots[candidate] * ranked, cells.start[candidate]
        offsets, own = offsets_of(size), runs(start, size)
        owner = np.arange(len(size)).repeat(size)
        beyond = rank[own] > cell[owner]
        branch = (beyond != beyond[offsets[owner]]).astype(np.intp)
        slots, owner = cells.slots, candidate[owner]
        levels = slots.high[slots.start[cells.feature[owner]] + cells.slot_at(own, owner)]
        if slots.gaps:
            has_missing = cells.has_missing[candidate] & ranked
            size -= has_missing
            if self._floating:
                default[has_missing] = branch[(offsets[1:] - 1)[has_missing]]
        return Lookups(size, offsets[:-1], ranked, levels, branch)

    def stretch(self, per_candidate: np.ndarray) -> np.ndarray:
        return repeated(per_candidate, self.cells.n_slots, self.starts, self._n_cells)

    def from_candidates(self, flat: np.ndarray) -> np.ndarray:
        return self.stretch(flat)

    def from_nodes(self, per_node: np.ndarray) -> np.ndarray:
        cells = self.cells
        if not cells.is_grid:
            return self.stretch(per_node[cells.node])
        bounds = cells.bounds[:: len(self.lines)]
        return repeated(per_node, bounds[1:] - bounds[:-1], bounds[:-1], self._n_cells)

    def sizes(self, candidate: np.ndarray) -> np.ndarray:
        return self.cells.n_slots[candidate]

    def candidate(self, index: np.ndarray, node: np.ndarray) -> np.ndarray:
        return self.cells.candidate(index, node)

    def place(self, candidate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.cells.line[candidate], self.cells.node[candidate]

    def on_ballot(self, per_candidate: np.ndarray) -> tuple[Any, np.ndarray]:
        if self.cells.is_grid:
            return self.lines, per_candidate.reshape(-1, len(self.lines)).T
        return (self.cells.line, self.cells.node), per_candidate

    def total_at(self, candidate: np.ndarray) -> Sums:
        return [own[candidate] for own in self.total]

    def slots_around(self, cell: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        return self.cells.slot_at(cell + BOTH_SIDES, candidate)

    def slot_numbers(self) -> np.ndarray:
        return self.cells.slot + self.stretch(self.cells.slots.start[self.cells.feature])

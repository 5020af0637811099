"""Running sums along each candidate's slots, for every node at once, in two layouts.

`SortedSweep` has one cell per entry and `CountedSweep` one per slot that occurs. The second wins
while nodes × slots is small beside the entries. Both give the same splits.

What they add up are columns of whole grains (see `Scorer`), since NumPy accumulates integers
several times faster than floats. Cells and candidates are addressed by their places in the
flattened arrays.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from treeyard.growing.scoring import Sums

BOTH_SIDES = np.array([[0], [1]])


def at(sums: Sums, places: np.ndarray) -> Sums:
    """Sums at some cells or candidates. One that is alike on every line is held only once."""
    size = max(own.size for own in sums)
    return [own.take(places if own.size == size else places % own.size) for own in sums]


class Sweep:
    """Each candidate is a run of cells, and each cell stands for the cut after it.

    Attributes
    ----------
    lines
        The ballot's lines that the candidates are on.
    starts
        Where each run starts.
    left
        The sums up to and including each cell.
    total, missing
        The sums per candidate, ready to `stretch`; `missing` is None if there are no gaps.
    no_cut
        The cells after which there is no new cut to try, if any.
    """

    lines: np.ndarray
    starts: np.ndarray
    left: Sums
    total: Sums
    missing: Sums | None = None
    no_cut: np.ndarray | None = None

    def stretch(self, per_candidate: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def from_nodes(self, per_node: np.ndarray) -> np.ndarray:
        """Values for the nodes, stretched to the cells."""
        raise NotImplementedError

    def from_candidates(self, flat: np.ndarray) -> np.ndarray:
        """Values in the candidates' flat order, stretched to the cells."""
        raise NotImplementedError

    def candidate(self, index: np.ndarray, node: np.ndarray) -> np.ndarray:
        """The number of the candidate on the line `lines[index]`."""
        raise NotImplementedError

    def place(self, candidate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ballot's line and node."""
        raise NotImplementedError

    def on_ballot(self, per_candidate: np.ndarray) -> tuple[Any, np.ndarray]:
        """An index into the ballot, and the values in the shape that it selects."""
        raise NotImplementedError

    def total_at(self, candidate: np.ndarray) -> Sums:
        raise NotImplementedError

    def slots_around(self, cell: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        """The slots on either side of the cut after each cell, with shape (2, n_cells)."""
        raise NotImplementedError

    def slot_numbers(self) -> np.ndarray:
        """Each cell's slot, as an index into `Slots.low` and `Slots.high`."""
        raise NotImplementedError

    def count_where(self, mask: np.ndarray) -> np.ndarray:
        return np.add.reduceat(mask.ravel(), self.starts, dtype=np.intp)

    def sizes(self, candidate: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def n_slots(self, candidate: np.ndarray) -> np.ndarray:
        """How many slots occur in each candidate's node."""
        sizes = self.sizes(candidate)
        return sizes if self.no_cut is None else sizes - self.count_where(self.no_cut)[candidate]

    def highest(self, score: np.ndarray) -> np.ndarray:
        """The maximum of each run. Scores are never negative unless infinite, so their bits order
        as integers do, and those NumPy compares in half the time."""
        return np.maximum.reduceat(score.ravel().view(np.int64), self.starts).view(float)

    def first(self, score: np.ndarray, floor: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        """For each of these candidates, the first cell whose score reaches the cell's `floor`."""
        hits = (score >= floor).ravel().nonzero()[0]
        return hits[hits.searchsorted(self.starts[candidate])]

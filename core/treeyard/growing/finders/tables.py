"""Slot tables: for each candidate, the sums of the slots that occur in its node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeyard.growing.finders.cells import Cells
from treeyard.growing.scoring import Scorer, Sums

# The work on one batch of tables, and the padding that is cheaper than another batch.
_MOST_CELLS = 1 << 18
_FREE_CELLS = 1 << 12


@dataclass(frozen=True, eq=False)
class Tables:
    """Candidates side by side, each with its slots first and zeros after.

    Attributes
    ----------
    slot, present : ndarray of shape (n_candidates, width)
    sums : ndarray of shape (n_sums, n_candidates, width)
    floating : ndarray of shape (n_candidates,)
        The last slot is the missing one. Only best-side leaves it in the table.
    aside : ndarray of shape (n_sums, n_candidates)
        The missing rows under the other rules.
    """

    line: np.ndarray
    node: np.ndarray
    feature: np.ndarray
    n_slots: np.ndarray
    slot: np.ndarray
    present: np.ndarray
    sums: np.ndarray
    floating: np.ndarray
    aside: np.ndarray

    def __len__(self) -> int:
        return len(self.line)

    @property
    def width(self) -> int:
        return self.slot.shape[1]

    @cached_property
    def total(self) -> np.ndarray:
        # These sums are exact in any order, and a product is quicker than many short additions.
        return self.sums @ np.ones(self.width) + self.aside

    @property
    def missing(self) -> Sums | None:
        return list(self.aside) if np.count_nonzero(self.aside[0]) else None


def along_splits(per_candidate: np.ndarray) -> np.ndarray:
    return per_candidate[..., None]


def group_sums(sums: np.ndarray, group: np.ndarray, n_groups: int) -> np.ndarray:
    """Add up slots by `group`, giving shape (n_sums, n_candidates, n_groups)."""
    cells = (group + np.arange(len(group))[:, None] * n_groups).ravel()
    totals = [np.bincount(cells, part.ravel(), len(group) * n_groups) for part in sums]
    return np.array(totals).reshape(len(sums), len(group), n_groups)


class Tabulator:
    """Lays cells out as tables. `keep_missing` leaves the missing slot among the others."""

    def __init__(self, cells: Cells, scorer: Scorer, keep_missing: bool) -> None:
        self.cells = cells
        self.sums = scorer.columns.measured(cells.sums(scorer.columns))
        self.set_aside = cells.has_missing & (not keep_missing)
        self.n_slots = cells.n_slots - self.set_aside

    def tables(
        self, among: np.ndarray | bool, cost: Callable[[np.ndarray], np.ndarray]
    ) -> Iterator[Tables]:
        """Batches of the candidates in the mask `among`, alike in `cost` of their width."""
        waiting = (among & (self.cells.n_slots > 1)).nonzero()[0]
        while len(waiting):
            costs = cost(self.n_slots[waiting].astype(float))
            highest = costs.item(costs.argmax())
            if highest * len(waiting) < _FREE_CELLS:
                yield self._padded(waiting)
                return
            alike = (4 * costs > highest) | (highest * len(waiting) < _FREE_CELLS + 2 * costs.sum())
            batch, waiting = waiting[alike], waiting[~alike]
            step = max(1, int(_MOST_CELLS // highest))
            for first in range(0, len(batch), step):
                yield self._padded(batch[first : first + step])

    def _padded(self, which: np.ndarray) -> Tables:
        cells, n_slots, set_aside = self.cells, self.n_slots[which], self.set_aside[which]
        place = np.arange(max(n_slots.item(n_slots.argmax()), 2))
        own, present = cells.start[which][:, None] + place, place < n_slots[:, None]
        return Tables(
            cells.line[which],
            cells.node[which],
            cells.feature[which],
            n_slots,
            cells.slot.take(own, mode="clip"),
            present,
            self.sums.take(own, axis=1, mode="clip") * present,
            cells.has_missing[which] & ~set_aside,
            self.sums.take(cells.last[which], axis=1) * set_aside,
        )

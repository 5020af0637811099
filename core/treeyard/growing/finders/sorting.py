"""Orders the entries of every node by their slots, for several inputs at once."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treeyard.growing import machine
from treeyard.growing.entries import Frontier
from treeyard.growing.slots import Slots

# One more call to sort costs about as much as sorting this many keys at twice the width.
_KEYS_PER_CALL = 200
_UNSIGNED = {16: np.uint16, 32: np.uint32, 64: np.uint64}


def slots_of(slots: Slots, frontier: Frontier, features: np.ndarray) -> np.ndarray:
    """Each entry's slot on each line, with shape (n_lines, n_entries) but any memory order."""
    row = frontier.entries.row
    if features.shape[1] > 1:
        cells = frontier.stretch(features * slots.of_row.shape[1])
        cells += row
        return slots.of_row.take(cells, mode="clip")
    if features is slots.every_feature:
        return slots.by_row.take(row, 0, mode="clip").T
    if machine.IN_WEBASSEMBLY:
        return np.ascontiguousarray(slots.of_row[features.ravel()].T).take(row, 0, mode="clip").T
    return slots.of_row.take(features.ravel(), 0).take(row, 1, mode="clip")


class Sorted(NamedTuple):
    """Lines of shape (n_lines, n_entries), on which each node's entries go by slot.

    Attributes
    ----------
    order
        The entry in each cell.
    marks
        Flat numbers that change wherever slot or node does; the slot is in `slot_mask`'s bits.
    no_cut
        Whether the next cell has the same mark.
    starts
        Where each line's nodes start among the flattened cells.
    """

    order: np.ndarray
    marks: np.ndarray
    no_cut: np.ndarray
    starts: np.ndarray


class Sorter:
    """What sorting has in common for all inputs. Entries are numbered as in `frontier`.

    Narrow keys sort far faster: natively those of 32 bits, and in WebAssembly those of 16, which go
    by radix. Node numbers may overflow them, provided that the nodes are sorted in lots small
    enough to be told apart.
    """

    def __init__(self, slots: Slots, frontier: Frontier) -> None:
        self.slots, self.by_node = slots, frontier.by_node()
        self.frontier = frontier = frontier.grouped(self.by_node)
        assert frontier.starts is not None
        self.sizes, self.starts = frontier.sizes(), frontier.starts
        self._entry, self._start = (
            np.arange(len(frontier.entries.row)),
            frontier.stretch(self.starts),
        )
        self.position = self._entry - self._start
        # The highest number is kept free, to stand for a missing slot where there is none.
        self._slot_bits = slots.most.bit_length()
        self.slot_mask = (1 << self._slot_bits) - 1
        self._lots: list[int] | None = None
        self._rest = self._all_but_slots()

    def _all_but_slots(self) -> np.ndarray:
        """Each entry's key, but for its slot."""
        raise NotImplementedError

    def _order(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The order of each line of slots, and its marks."""
        raise NotImplementedError

    def _node_keys(self, shift: int, narrow: int, wide: int) -> np.ndarray:
        """Node numbers, shifted up, in keys of `narrow` bits if that pays."""
        n_nodes, spare = len(self.sizes), narrow - shift
        if spare < 1 or (n_nodes >> spare) * _KEYS_PER_CALL > len(self._entry):
            narrow = wide
        elif n_nodes > 1 << spare:
            self._lots = [*self.starts[:: 1 << spare].tolist(), len(self._entry)]
        return self.frontier.entries.node.astype(_UNSIGNED[narrow]) << shift

    def sort(self, features: np.ndarray) -> Sorted:
        keys = slots_of(self.slots, self.frontier, features).astype(self._rest.dtype, order="C")
        order, marks = self._order(keys)
        marks, no_cut = marks.ravel(), np.zeros(keys.shape, bool)
        np.equal(marks[1:], marks[:-1], no_cut.ravel()[:-1])
        if len(self.sizes) == 1 or self._lots:
            no_cut[:, -1] = False
        return Sorted(order, marks, no_cut, (_line_starts(keys) + self.starts).ravel())


class _ByComparison(Sorter):
    """With each entry's place in its lowest bits, sorting the keys gives the order too."""

    def _all_but_slots(self) -> np.ndarray:
        place, self._place_bits = self._entry, len(self._entry).bit_length()
        # A place within the node takes fewer bits, but one more pass to read.
        self._within_nodes = len(self.sizes) << self._slot_bits + self._place_bits > 2**32
        if self._within_nodes:
            place, self._place_bits = self.position, int(self.sizes.max() - 1).bit_length()
        keys = self._node_keys(self._slot_bits + self._place_bits, 32, 64)
        keys |= place.astype(keys.dtype)
        return keys

    def _order(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys <<= self._place_bits
        keys |= self._rest
        if self._lots is None:
            keys.sort()
        for start, end in pairwise(self._lots or ()):
            keys[:, start:end].sort()
        order = (keys & ((1 << self._place_bits) - 1)).astype(np.intp)
        if self._within_nodes:
            order += self._start
        keys >>= self._place_bits
        return order, keys


class _ByRadix(Sorter):
    """Stable passes, from the lowest digit up."""

    def _all_but_slots(self) -> np.ndarray:
        self._n_bits = self._slot_bits + (len(self.sizes) - 1).bit_length()
        return self._node_keys(self._slot_bits, 16, 32 if self._n_bits <= 32 else 64)

    def _order(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys |= self._rest
        if self._lots:
            order = np.empty(keys.shape, np.intp)
            for start, end in pairwise(self._lots):
                np.add(keys[:, start:end].argsort(kind="stable"), start, order[:, start:end])
            return order, keys.ravel()[order + _line_starts(keys)]
        for shift in range(0, self._n_bits, 16):
            digit = (keys >> shift).astype(np.uint8 if self._n_bits - shift <= 8 else np.uint16)
            step = digit.argsort(kind="stable")
            cells = step + _line_starts(keys)
            keys, order = keys.ravel()[cells], order.ravel()[cells] if shift else step
        return order, keys


def sorter_for(slots: Slots, frontier: Frontier) -> Sorter:
    return (_ByRadix if machine.IN_WEBASSEMBLY else _ByComparison)(slots, frontier)


def _line_starts(lines: np.ndarray) -> np.ndarray:
    return np.arange(0, lines.size, lines.shape[1])[:, None]

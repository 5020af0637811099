"""Turns each input's values into slots: small integers that keep their order."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Slots:
    """A slot is one distinct value, bin or level. Missing values, if any, take the last.

    Attributes
    ----------
    of_row, by_row : unsigned ndarray of shape (n_features, n_rows), and its transpose
    number, missing, start : ndarray of shape (n_features,)
        How many slots each input has, which is the missing one (-1 if none), and where its
        slots start in `low` and `high`.
    low, high
        The smallest and largest value in each slot; infinite for the missing one.
    scale : ndarray of shape (n_features,)
        The power of ten that gives each input's largest value 15 digits.
    resolution : ndarray of shape (n_features,)
        The smallest step between each input's values; 0 if it has only one.
    fewest, most, gaps
        The range of `number`, and whether any input has a missing slot.
    every_feature : ndarray of shape (n_features, 1)
        The lines of a ballot on which all inputs compete.
    holed : bool ndarray of shape (n_features,), optional
        Ordinal inputs whose scale has levels that no training row has.
    """

    of_row: np.ndarray
    by_row: np.ndarray
    number: np.ndarray
    missing: np.ndarray
    start: np.ndarray
    low: np.ndarray
    high: np.ndarray
    scale: np.ndarray
    resolution: np.ndarray
    fewest: int
    most: int
    gaps: bool
    every_feature: np.ndarray
    holed: np.ndarray | None = None

    def cuts(
        self, feature: np.ndarray, slot: np.ndarray, next_slot: np.ndarray, rule: str
    ) -> np.ndarray:
        """Cuts such that `slot` is at or below, and `next_slot` above; see the `cut_at` setting.

        The rule "edge" cuts at the top of `slot`. A cut before the missing slot is infinite.
        """
        if self.holed is not None and rule != "edge":
            # Find the middle by counting trained levels, so that the others cannot move a cut.
            by_count = self.holed[feature] & (next_slot > slot)
            by_count &= next_slot != self.missing[feature]
            middle = (slot + next_slot - (rule == "midpoint_strict")) // 2
            slot = np.where(by_count, middle, slot)
            next_slot = np.where(by_count, middle + 1, next_slot)
        start, scale = self.start[feature], self.scale[feature]
        below, above = self.high[start + slot], self.low[start + next_slot]
        # Halving first avoids overflow. Rounding to 15 digits makes the midpoint of 2.4 and 2.5
        # the 2.45 that is printed, so that a new value of 2.45 goes where the label says.
        cut = np.rint((below * 0.5 + above * 0.5) * scale) / scale
        if rule == "midpoint_strict":
            cut = np.nextafter(cut, -np.inf)
        elif rule == "edge":
            cut = below
        elif rule == "value":
            for index in np.unique(feature):
                values = self.high[self.start[index] :][: self.number[index]]
                own = feature == index
                cut[own] = values[np.maximum(values.searchsorted(cut[own], side="right") - 1, 0)]
        np.putmask(cut, (cut <= below) | (cut >= above), below)
        if self.gaps:
            cut[above == np.inf] = np.inf
        return cut


def make_slots(
    values: np.ndarray, weights: np.ndarray | None, max_bins: np.ndarray, always_bin: bool
) -> Slots:
    """Slots for every input.

    An input with more distinct values than its `max_bins` (0 for no limit), or any limited input
    if `always_bin`, gets right-closed bins whose edges are the smallest values to reach each
    equal share of the known weight.
    """
    n_rows = values.shape[1]
    filled = np.fmin(values, np.inf)
    order = filled.argsort(axis=1)
    order += np.arange(0, values.size, n_rows)[:, None]
    ranked = filled.take(order, mode="clip")
    opens = np.ones(values.shape, bool)
    np.not_equal(ranked[:, 1:], ranked[:, :-1], out=opens[:, 1:])
    gappy = ranked[:, -1] == np.inf
    with np.errstate(invalid="ignore", over="ignore"):
        steps = ranked[:, 1:] - ranked[:, :-1]
    # Less one, the bits of a zero step wrap round to the top, above even infinity and NaN.
    least = (steps.view(np.uint64) - np.uint64(1)).min(axis=1, initial=2**64 - 1) + np.uint64(1)
    resolution = np.where(np.isfinite(least.view(float)), least.view(float), 0.0)

    for index in max_bins.nonzero()[0]:
        n_known = ranked[index].searchsorted(np.inf)
        distinct = opens[index, :n_known].nonzero()[0]
        if len(distinct) > (1 if always_bin else max_bins[index]):
            if weights is None:
                share_below = distinct / n_known
            else:
                weight = weights[order[index, :n_known] - index * n_rows]
                share_below = (weight.cumsum() - weight)[distinct] / max(weight.sum(), 1e-300)
            bins = np.minimum(np.floor(share_below * max_bins[index] + 1e-9), max_bins[index] - 1)
            opens[index, distinct[1:]] = bins[1:] != bins[:-1]

    first = opens.ravel().nonzero()[0]
    bounds = first.searchsorted(np.arange(0, values.size + 1, n_rows))
    start, number = bounds[:-1], bounds[1:] - bounds[:-1]
    opens[:, 0] = False
    rank = opens.astype(np.min_scalar_type(number.max()))
    of_row = np.empty_like(rank)
    of_row.ravel()[order] = np.add.accumulate(rank, 1, rank.dtype, rank)
    low = high = ranked.ravel()[first]
    if max_bins.any():
        high = ranked.ravel()[np.append(first[1:], values.size) - 1]
    top = high[np.maximum(bounds[1:] - 1 - gappy, start)]
    largest = np.maximum(np.abs(low[start]), np.abs(top))
    digits = np.floor(np.log10(np.clip(np.where(largest < np.inf, largest, 0), 1e-280, None)))
    return Slots(
        of_row,
        np.ascontiguousarray(of_row.T),
        number,
        np.where(gappy, number - 1, -1),
        start,
        low,
        high,
        # Python's own conversion is exact everywhere; a library's power need not be.
        np.array([float(f"1e{14 - int(digit)}") for digit in digits.tolist()]),
        resolution,
        int(number.min()),
        int(number.max()),
        bool(gappy.any()),
        np.arange(len(values))[:, None],
    )

"""Scores two-way splits from running sums, under the size limits and the rule for gaps."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from treeyard.criteria.catalogue import TINY, mean_impurity
from treeyard.growing.entries import Frontier
from treeyard.growing.training import Training

# One array per statistic. They need only broadcast together, so unit weights stay one-dimensional.
Sums = list[np.ndarray]
# Stretches an array with one value per node to one value per candidate split.
Stretch = Callable[[np.ndarray], np.ndarray]

NO_SPLIT = -np.inf
# Fractional rows add up to a size limit only within rounding.
COUNT_SLACK = 1e-6


class Columns(NamedTuple):
    """What each entry adds to each statistic, in whole grains. The first must be positive.

    Attributes
    ----------
    terms : int64 ndarray of shape (n_columns, n_entries)
    each
        If given, every entry adds this to the first statistic, and `terms` holds the others.
    grain
        Multiplies the sums.
    classes
        Each entry's class, if the sweeps are to add the squared class counts as a last sum.
    """

    terms: np.ndarray
    each: int | None
    grain: float = 1.0
    classes: np.ndarray | None = None

    def measured(self, grains: np.ndarray) -> np.ndarray:
        sums = grains.astype(float, order="C")
        if self.grain != 1:
            sums *= self.grain
        return sums


def tie_floor(best: np.ndarray, training: Training) -> np.ndarray:
    """The lowest score that ties with `best`. The absolute part lets gains of zero tie."""
    if training.is_c45:
        return best - 1e-6
    return np.minimum(best * (1 - 1e-9), best - 1e-12)


@lru_cache(maxsize=64)
def _corners(present: tuple[int, ...], n_classes: int, grain: float) -> np.ndarray:
    """The K classes present, one-hot but in K − 1 dimensions (Helmert's contrasts)."""
    corners = np.zeros((max(len(present) - 1, 1), n_classes))
    for size in range(1, len(present)):
        corners[size - 1, : present[size]] = 1
        corners[size - 1, present[size]] = -size
        corners[size - 1] /= math.sqrt(size * (size + 1))
    return corners[..., None] / grain


class Scorer:
    """The statistics that each entry adds to a branch, and the scores of their sums.

    Ordinarily these are the criterion's own statistics. With `shortcut` they are the weight and the
    deviations d from the node's mean, from which both Gini and variance gain are Σd²/(w₁·w₂).
    With many classes, `by_squares` gets the same Σd² from two sums in place of one for each class.

    A numeric target is standardised within each node, so that its scale never matters; `unit`
    turns a gain back into the target's units. Every statistic is counted in whole
    grains, fine enough to lose nothing that ties can see, and coarse enough that sums are exact.
    A split's score therefore cannot depend on the order of addition.
    """

    def __init__(self, training: Training, frontier: Frontier, shortcut: bool) -> None:
        self.training, self.shortcut = training, shortcut
        entries, statistics = frontier.entries, frontier.statistics
        weight, grain = entries.weight, grain_for(frontier.weight)
        self.unit: np.ndarray | float = 1.0
        self.by_squares = shortcut and training.by_squares and entries.count is weight
        if self.by_squares:
            self._count_squares(frontier)
            return
        if not training.n_classes:
            self.unit = np.maximum(statistics[2] / frontier.weight, TINY)
            z = entries.y - frontier.stretch(statistics[1])
            z /= frontier.stretch(np.sqrt(self.unit) * grain)
            terms = z[None] if shortcut else np.array([z, z * z * grain])
        elif shortcut:
            corners = _corners(training.present, training.n_classes, grain)
            centres = np.add.reduce(corners * statistics[1:], 1) / frontier.weight
            terms = corners[..., 0].take(entries.y, 1, mode="clip")
            terms -= frontier.stretch(centres)
        else:
            terms = (entries.y == np.array(training.present)[:, None]) / grain
        self.n_statistics = 1 + len(terms)

        # Whole rows can only fall short of a limit of one by being absent.
        self.limits_size = (
            training.min_leaf > 1
            or training.is_c45
            or (entries.count is not None and training.settings.missing == "fractional")
        )
        self.counts_apart = self.limits_size and entries.count is not weight
        # The shortcut's score is a ratio, so its sums may as well stay in grains.
        measure = 1.0 if shortcut else grain
        self._rows_per_unit = grain / measure
        if weight is None and not self.counts_apart:
            self.columns = Columns(terms.astype(np.int64), int(1 / grain), measure)
            return
        weight = np.ones(len(entries.y)) if weight is None else weight
        columns = np.empty((self.n_statistics + self.counts_apart, len(weight)), np.int64)
        columns[0] = np.maximum(weight * (1 / grain), 1.0)
        terms *= weight
        columns[1 : self.n_statistics] = terms
        if self.counts_apart:
            count_grain = grain_for(frontier.count)
            columns[-1] = (1 if entries.count is None else entries.count) / count_grain
            self._rows_per_unit = count_grain / measure
        self.columns = Columns(columns, None, measure)

    def _count_squares(self, frontier: Frontier) -> None:
        entries = frontier.entries
        own_class = frontier.statistics[1:].take(entries.y * frontier.n_nodes + entries.node)
        if entries.weight is None:
            self.columns = Columns(own_class[None].astype(np.int64), 1, classes=entries.y)
        else:
            terms = np.array([entries.weight, own_class * entries.weight], np.int64)
            self.columns = Columns(terms, None, classes=entries.y)
        self.limits_size, self.counts_apart = self.training.min_leaf > 1, False
        self._rows_per_unit = 1.0

    def _count(self, sums: Sums | np.ndarray) -> np.ndarray:
        return sums[-1] if self.counts_apart else sums[0]

    def enough(self, sums: Sums | np.ndarray, minimum: np.ndarray | None = None) -> np.ndarray:
        """Whether branches with these sums are large enough."""
        if not self.limits_size and minimum is None:
            return sums[0] > 0
        limit = self.training.min_leaf if minimum is None else minimum
        return self._count(sums) >= (limit - COUNT_SLACK) / self._rows_per_unit

    def stack(self, *branches: Sums) -> np.ndarray:
        """Sums as the `branches` array that criteria take; the first sets the shape."""
        shape = branches[0][1].shape
        stacked = np.empty((len(branches), self.n_statistics, *shape))
        for target, branch in zip(stacked, branches, strict=True):
            for index in range(self.n_statistics):
                target[index] = branch[index]
        return stacked

    def sides(
        self,
        left: Sums,
        total: Sums,
        missing: Sums | None,
        stretch: Stretch,
        barred: np.ndarray | None = None,
    ) -> list[np.ndarray]:
        """Score splits that send `left` one way; NO_SPLIT where not allowed, or `barred`.

        `total` includes `missing`, and both have one value per node. Under best-side there are two
        results: with the missing rows on the right, and on the left.
        """
        rule = self.training.settings.missing
        if missing is None:
            return [self._two_way(left, total, stretch, barred)]
        if rule == "best":
            joined = [own + stretch(extra) for own, extra in zip(left, missing, strict=True)]
            return [self._two_way(side, total, stretch, barred) for side in (left, joined)]
        known = minus(total, missing)
        if rule == "branch":
            extra = [stretch(part) for part in missing]
            right = minus([stretch(part) for part in known], left)
            score = self.training.criterion.score(self.stack(left, right, extra))
            only_missing_apart = (right[0] == 0) & (extra[0] > 0)
            allowed = self.enough(left) & (self.enough(right) | only_missing_apart)
            return [_ruled_out(np.abs(score), ~allowed, barred)]
        score = self._two_way(left, known, stretch, barred)
        if self.training.criterion.test is None:
            score *= stretch(np.maximum(known[0] / total[0], TINY))
        return [score]

    def best_side(
        self,
        left: Sums,
        total: Sums,
        missing: Sums | None,
        stretch: Stretch,
        barred: np.ndarray | None = None,
    ) -> np.ndarray:
        scores = self.sides(left, total, missing, stretch, barred)
        return scores[0] if len(scores) == 1 else np.maximum(scores[0], scores[1])

    def _two_way(
        self, left: Sums, total: Sums, stretch: Stretch, barred: np.ndarray | None
    ) -> np.ndarray:
        criterion = self.training.criterion
        if self.shortcut:
            right = [stretch(total[0]) - left[0]]
            if self.counts_apart:
                right.append(stretch(total[-1]) - left[-1])
            squares = self._squared_deviations(left, total, stretch)
            product = left[0] * right[0]
            squares /= product
            if self.limits_size:
                return _ruled_out(squares, ~(self.enough(left) & self.enough(right)), barred)
            return _ruled_out(squares, product <= 0, barred)
        right = minus([stretch(part) for part in total], left)
        branches = self.stack(left, right)
        if criterion.test:
            score = criterion.score(branches)
        else:
            parent = stretch(criterion.impurity(self.stack(total)[0]))
            score = parent - mean_impurity(branches, criterion.impurity)
        minimum = stretch(self._c45_minimum(total)) if self.training.is_c45 else None
        allowed = self.enough(left, minimum) & self.enough(right, minimum)
        # Rounding can leave a gain of zero just below it, and sweeps take none to be negative.
        return _ruled_out(np.abs(score), ~allowed, barred)

    def _squared_deviations(self, left: Sums, total: Sums, stretch: Stretch) -> np.ndarray:
        if self.by_squares:
            # With class counts L on the left and T in all, and r the share of rows on the left,
            # Σ(L − rT)² = ΣL² − r(2ΣLT − rΣT²).
            share = left[0] / stretch(total[0])
            return np.abs(left[2] - share * (2 * left[1] - share * stretch(total[1])))
        squares = np.square(left[1])
        for deviation in left[2 : self.n_statistics]:
            squares += np.square(deviation)
        return squares

    def _c45_minimum(self, known: Sums) -> np.ndarray:
        tenth = 0.1 * self._count(known) * self._rows_per_unit / self.training.n_present
        return np.maximum(self.training.min_leaf, np.minimum(25, tenth))


def minus(whole: Sums, part: Sums) -> Sums:
    return [a - b for a, b in zip(whole, part, strict=True)]


def _ruled_out(score: np.ndarray, too_small: np.ndarray, barred: np.ndarray | None) -> np.ndarray:
    np.putmask(score, too_small if barred is None else too_small | barred, NO_SPLIT)
    return score


def grain_for(totals: np.ndarray) -> float:
    """The smallest power of two in which these totals, and a little more, are exact floats."""
    return math.ldexp(1.0, math.frexp(totals.item(totals.argmax()))[1] - 51)

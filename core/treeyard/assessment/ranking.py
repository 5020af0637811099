"""Rows ranked by their probability of the positive class: ROC, gains, lift, costs and budgets.

Rows with equal scores form one block, and a tree has few blocks. Every curve runs straight
through a block, so the order of the rows never matters.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from treeyard.assessment.predictions import Predictions, is_positive, round_scores
from treeyard.errors import TreeyardError
from treeyard.wording import quoted


@dataclass(frozen=True, eq=False)
class Curve:
    """Points to draw, with the cut-off that gives each. If undefined: no points, and a reason."""

    x: np.ndarray
    y: np.ndarray
    cutoffs: np.ndarray
    reason: str = ""

    @classmethod
    def undefined(cls, reason: str) -> Curve:
        return cls(np.empty(0), np.empty(0), np.empty(0), reason)

    def at(self, cutoff: float) -> tuple[float, float] | None:
        """The point of the lowest of `cutoffs` that reaches `cutoff`: where its marker goes."""
        reached = np.count_nonzero(is_positive(self.cutoffs, cutoff))
        return (float(self.x[reached - 1]), float(self.y[reached - 1])) if reached else None

    def height_at(self, cutoff: float) -> float:
        """The y of that point, or of the first if none of `cutoffs` reaches `cutoff`."""
        point = self.at(cutoff)
        return point[1] if point else float(self.y[0])


@dataclass(frozen=True)
class Choice:
    """A cut-off and what it costs in all. An infinite cut-off calls nobody positive."""

    cutoff: float
    cost: float
    false_positives: float
    false_negatives: float


@dataclass(frozen=True)
class Reach:
    """What contacting the top-ranked rows achieves.

    Attributes
    ----------
    positives, by_chance
        Positives expected among the `contacted` rows, and among as many picked at random.
    gain, lift
        The share of all positives reached, and its ratio to the share contacted; None, with
        a `reason`, if there are no positives or nobody is contacted.
    cutoff
        The lowest score contacted, perhaps only in part.
    """

    contacted: float
    positives: float
    by_chance: float
    cutoff: float
    gain: float | None
    lift: float | None
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The outcome of every distinct cut-off, from infinity (nobody is positive) downwards.

    Attributes
    ----------
    cutoffs, true_positives, false_positives : ndarray of shape (blocks + 1,)
    block : ndarray of shape (rows,)
        Each row's block, numbered from 0 for the highest score.
    """

    classes: tuple[str, ...]
    cutoffs: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray
    block: np.ndarray

    @classmethod
    def of(cls, predictions: Predictions) -> Ranking:
        """Rank two-class predictions; see `Predictions.against_rest` for more classes."""
        if len(predictions.target.classes) != 2:
            raise TreeyardError(
                "Ranking needs a target with two classes. With more, set one against the rest."
            )
        scores = predictions.values[:, 1]
        _, first, block = np.unique(-round_scores(scores), return_index=True, return_inverse=True)
        by_class = np.bincount(
            2 * block + predictions.y + 2, predictions.weights, 2 * len(first) + 2
        )
        false, true = by_class.reshape(-1, 2).cumsum(axis=0, dtype=float).T
        return cls(predictions.target.classes, np.r_[np.inf, scores[first]], true, false, block)

    @property
    def positives(self) -> float:
        return float(self.true_positives[-1])

    @property
    def negatives(self) -> float:
        return float(self.false_positives[-1])

    @property
    def called(self) -> np.ndarray:
        """The weight called positive at each cut-off."""
        return self.true_positives + self.false_positives

    @property
    def no_positives(self) -> str:
        """Why recall, gains and lift are undefined; empty if they are defined."""
        return "" if self.positives else f"None of these rows is {quoted(self.classes[1])}."

    @property
    def one_class(self) -> str:
        """Why the ROC curve is undefined; empty if it is defined."""
        if self.no_positives or self.negatives:
            return self.no_positives
        return f"All of these rows are {quoted(self.classes[1])}, so there are none to outrank."

    def roc(self) -> Curve:
        """True positive rate against false positive rate, starting at the origin."""
        if self.one_class:
            return Curve.undefined(self.one_class)
        rates = self.false_positives / self.negatives, self.true_positives / self.positives
        return Curve(*rates, self.cutoffs)

    def precision_recall(self) -> Curve:
        """Precision against recall. Calling nobody positive has no precision, so no point."""
        if self.no_positives:
            return Curve.undefined(self.no_positives)
        found = self.true_positives[1:]
        return Curve(found / self.positives, found / self.called[1:], self.cutoffs[1:])

    def gains(self) -> Curve:
        """The share of positives reached against the share of rows contacted."""
        if self.no_positives:
            return Curve.undefined(self.no_positives)
        called = self.called
        return Curve(called / called[-1], self.true_positives / self.positives, self.cutoffs)

    def cumulative_lift(self) -> Curve:
        """Gains divided by the share contacted, at every block's end and every percent.

        Lift bends inside a block, so the ends alone would draw it wrongly.
        """
        gains = self.gains()
        if gains.reason:
            return gains
        return self._lift_at(np.union1d(gains.x[1:], np.arange(1, 101) / 100))

    def decile_lift(self) -> Curve:
        """The lift within each tenth of the ranking; x runs from 1 (the top) to 10."""
        if self.no_positives:
            return Curve.undefined(self.no_positives)
        lift = self._lift_at(np.arange(1, 11) / 10)
        return Curve(np.arange(1.0, 11), 10 * np.diff(lift.x * lift.y, prepend=0), lift.cutoffs)

    def _lift_at(self, shares: np.ndarray) -> Curve:
        gains = self.gains()
        lift = np.interp(shares, gains.x, gains.y) / shares
        return Curve(shares, lift, self.cutoffs[np.searchsorted(gains.x, shares)])

    def reach(self, share: float) -> Reach:
        """Spend a budget: contact the top `share` of the rows, at random within the last block."""
        if not 0 <= share <= 1:
            raise TreeyardError(f"The share to contact is {share:g}, but must be from 0 to 1.")
        called = self.called
        contacted = share * float(called[-1])
        found = float(np.interp(contacted, called, self.true_positives))
        cutoff = float(self.cutoffs[np.searchsorted(round_scores(called), round_scores(contacted))])
        gain = found / self.positives if self.positives else None
        lift = gain / share if gain is not None and share else None
        reason = self.no_positives or ("" if share else "Nobody is contacted.")
        return Reach(contacted, found, share * self.positives, cutoff, gain, lift, reason)

    def cost_curve(self, false_positive_cost: float, false_negative_cost: float) -> Curve:
        """Total cost against the cut-off, from the top down.

        Each point's cost holds for every cut-off down to the next point. The first point
        calls nobody positive; it is drawn at 1, though rows that score exactly 1 need more.
        """
        _check_costs(false_positive_cost, false_negative_cost)
        missed = self.positives - self.true_positives
        cost = false_positive_cost * self.false_positives + false_negative_cost * missed
        return Curve(np.minimum(self.cutoffs, 1), cost, self.cutoffs)

    def best_cutoff(self, false_positive_cost: float, false_negative_cost: float) -> Choice:
        """The cheapest cut-off on these rows; of equally cheap ones, the highest."""
        cost = self.cost_curve(false_positive_cost, false_negative_cost).y
        best = int(round_scores(cost).argmin())
        return Choice(
            float(self.cutoffs[best]),
            float(cost[best]),
            float(self.false_positives[best]),
            self.positives - float(self.true_positives[best]),
        )


def calibrated_cutoff(false_positive_cost: float, false_negative_cost: float) -> float:
    """The cheapest cut-off in theory, if scores are true probabilities (Elkan, 2001)."""
    _check_costs(false_positive_cost, false_negative_cost)
    return false_positive_cost / (false_positive_cost + false_negative_cost)


def _check_costs(false_positive: float, false_negative: float) -> None:
    if (
        min(false_positive, false_negative) < 0
        or not 0 < false_positive + false_negative < math.inf
    ):
        raise TreeyardError(
            f"The costs are {false_positive:g} for a false positive and {false_negative:g} for a "
            "false negative. Both must be 0 or more, and at least one above 0."
        )

"""The fit statistics, each declared once with its label, help and formula."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from treeyard.assessment.predictions import Predictions
from treeyard.assessment.ranking import Ranking
from treeyard.data.rows import Target
from treeyard.errors import TreeyardError
from treeyard.wording import number, quoted


class Undefined(Exception):
    """These rows cannot give the statistic; the message says why."""


@dataclass(frozen=True, eq=False)
class Ratio:
    """Σ weight·top / Σ weight·bottom, with a term per row.

    Every statistic here is such a ratio or a monotone function of one, which gives all of
    them their standard errors and paired tests in the same way.
    """

    top: np.ndarray
    bottom: np.ndarray
    weights: np.ndarray

    @property
    def base(self) -> float:
        return float(self.weights @ self.bottom)

    @property
    def value(self) -> float:
        return float(self.weights @ self.top) / self.base

    def influence(self) -> np.ndarray:
        """Each row's pull on the value: to first order, its error is their weighted mean."""
        return (self.top - self.value * self.bottom) * (self.weights.sum() / self.base)


@dataclass(frozen=True)
class Metric:
    """One fit statistic.

    Attributes
    ----------
    needs
        The targets it suits.
    kind
        What the ratio is: a share of rows, a mean loss, or a share of pairs of rows.
    finish
        Turns the ratio into the statistic.
    """

    name: str
    label: str
    help: str
    needs: Literal["classes", "two classes", "numbers", "anything"]
    higher_is_better: bool
    kind: Literal["share", "loss", "pairs"]
    ratio: Callable[[Predictions], Ratio]
    finish: Callable[[float], float] = float

    def suits(self, target: Target) -> bool:
        classes = len(target.classes)
        return {
            "classes": classes > 0,
            "two classes": classes == 2,
            "numbers": classes == 0,
            "anything": True,
        }[self.needs]

    def terms(self, predictions: Predictions) -> Ratio:
        """The ratio for these rows. Raises `Undefined` if they give none."""
        if not self.suits(predictions.target):
            several = self.needs == "two classes" and len(predictions.target.classes) > 2
            remedy = " Choose one class to set against the rest." if several else ""
            raise Undefined(f"{self.label} needs a target of {self.needs}.{remedy}")
        if not len(predictions):
            raise Undefined("There are no rows to score.")
        return self.ratio(predictions)


def _mean(terms: np.ndarray, predictions: Predictions) -> Ratio:
    return Ratio(terms.astype(float), np.ones(len(terms)), predictions.weights)


def _right_among(among: np.ndarray, predictions: Predictions, if_none: str) -> Ratio:
    """The share predicted correctly of the rows in `among`; {0} and {1} name the classes."""
    if not among.any():
        raise Undefined(if_none.format(*map(quoted, predictions.target.classes)))
    right = among & (predictions.predicted == predictions.y)
    return Ratio(right.astype(float), among.astype(float), predictions.weights)


def _accuracy(p: Predictions) -> Ratio:
    return _mean(p.predicted == p.y, p)


def _misclassification(p: Predictions) -> Ratio:
    return _mean(p.predicted != p.y, p)


def _precision(p: Predictions) -> Ratio:
    return _right_among(p.predicted == 1, p, "No row is predicted to be {1}.")


def _recall(p: Predictions) -> Ratio:
    return _right_among(p.y == 1, p, "None of these rows is {1}.")


def _specificity(p: Predictions) -> Ratio:
    return _right_among(p.y == 0, p, "All of these rows are {1}.")


def _overlap(p: Predictions) -> Ratio:
    """TP / (TP + FP + FN). F1 is 2J / (1 + J) of this J, which unlike F1 is a share of rows."""
    return _right_among((p.y == 1) | (p.predicted == 1), p, "No row is, or is predicted, {1}.")


def _outranking(p: Predictions) -> Ratio:
    """The AUC as a mean whose terms vary as the AUC does (DeLong et al., 1988)."""
    ranking = Ranking.of(p)
    roc = ranking.roc()
    if roc.reason:
        raise Undefined(roc.reason)
    # Per block: the share of the other class that a row is correctly ranked against, ties half.
    negatives_below = 1 - (roc.x[1:] + roc.x[:-1]) / 2
    positives_above = (roc.y[1:] + roc.y[:-1]) / 2
    auc = np.diff(roc.x) @ positives_above
    pull = np.where(
        p.y == 1,
        (negatives_below[ranking.block] - auc) / ranking.positives,
        (positives_above[ranking.block] - auc) / ranking.negatives,
    )
    return _mean(auc + pull * p.weights.sum(), p)


def _log_loss(p: Predictions) -> Ratio:
    # As in scikit-learn, a certain mistake costs −ln(2.2e-16) ≈ 36 and not infinity.
    given = np.clip(p.values[np.arange(len(p)), p.y], np.finfo(float).eps, 1)
    return _mean(np.abs(np.log(given)), p)


def _squared_error(p: Predictions) -> Ratio:
    if p.target.task == "regression":
        return _mean(p.residuals**2, p)
    actual = p.y[:, None] == np.arange(p.values.shape[1])
    return _mean(((actual - p.values) ** 2).mean(axis=1), p)


def _absolute_error(p: Predictions) -> Ratio:
    return _mean(np.abs(p.residuals), p)


def _unexplained(p: Predictions) -> Ratio:
    if p.y.min() == p.y.max():
        raise Undefined(
            f"{quoted(p.target.name)} does not vary in these rows: there is nothing to explain."
        )
    deviations = p.y - np.average(p.y, weights=p.weights)
    return Ratio(p.residuals**2, deviations**2, p.weights)


# fmt: off
METRICS = {metric.name: metric for metric in (
    Metric("accuracy", "Accuracy", "The share of rows given the right class.",
           "classes", True, "share", _accuracy),
    Metric("misclassification", "Misclassification rate",
           "The share of rows given the wrong class.",
           "classes", False, "share", _misclassification),
    Metric("precision", "Precision", "Of the rows predicted positive, the share that are.",
           "two classes", True, "share", _precision),
    Metric("recall", "Recall",
           "Of the positive rows, the share predicted positive. Also called sensitivity.",
           "two classes", True, "share", _recall),
    Metric("specificity", "Specificity", "Of the negative rows, the share predicted negative.",
           "two classes", True, "share", _specificity),
    Metric("f1", "F1", "The harmonic mean of precision and recall.",
           "two classes", True, "share", _overlap, lambda j: 2 * j / (1 + j)),
    Metric("auc", "AUC",
           "The chance that a positive row scores above a negative one, with ties counting half.",
           "two classes", True, "pairs", _outranking, lambda auc: min(max(auc, 0.0), 1.0)),
    Metric("log_loss", "Log-loss",
           "The mean of −ln(probability given to the true class). A certain mistake counts 36.",
           "classes", False, "loss", _log_loss),
    Metric("average_squared_error", "Average squared error",
           "The mean squared gap between actual and predicted, or MSE. For classes, the gap is "
           "between each class's probability and 1 or 0.",
           "anything", False, "loss", _squared_error),
    Metric("rmse", "RMSE", "The square root of the average squared error, in the target's units.",
           "numbers", False, "loss", _squared_error, lambda mse: mse**0.5),
    Metric("mae", "MAE", "The mean size of an error, in the target's units.",
           "numbers", False, "loss", _absolute_error),
    Metric("r2", "R²",
           "The share of the target's variance explained. Below 0 is worse than these rows' mean.",
           "numbers", True, "loss", _unexplained, lambda unexplained: 1 - unexplained),
)}
# fmt: on


def find_metric(name: str | None, target: Target) -> Metric:
    """The metric called `name`; with no name, accuracy for classes and RMSE for numbers."""
    if name is None:
        return METRICS["accuracy" if target.classes else "rmse"]
    if name not in METRICS:
        raise TreeyardError(f"metric is {name!r}, but must be one of {', '.join(METRICS)}.")
    return METRICS[name]


@dataclass(frozen=True)
class Score:
    """A statistic's value, or None and the reason there is none."""

    metric: Metric
    value: float | None
    reason: str = ""


def score(predictions: Predictions, metric: str | None = None) -> Score:
    """Compute one of `METRICS`."""
    chosen = find_metric(metric, predictions.target)
    try:
        return Score(chosen, chosen.finish(chosen.terms(predictions).value))
    except Undefined as why:
        return Score(chosen, None, str(why))


def fit_statistics(predictions: Predictions) -> dict[str, Score]:
    """Every statistic that suits the target, by name, in the order of `METRICS`."""
    suited = [name for name, metric in METRICS.items() if metric.suits(predictions.target)]
    return {name: score(predictions, name) for name in suited}


def written(metric: Metric, value: float | None) -> str:
    """A score: a percentage, a number in the target's units, or a dash if there is none."""
    if value is None or (metric.kind == "share" and not np.isfinite(value)):
        return "–"
    if metric.kind == "share":
        return f"{value:.1%}"
    if metric.name in ("rmse", "mae", "average_squared_error") or abs(value) >= 1000:
        return number(value)
    return f"{value:z.3f}".replace("-", "−")

"""Fits a model while following its error on training, test and out-of-bag rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from time import perf_counter
from typing import Any

import numpy as np

from treeyard.assessment.metrics import METRICS, Metric, score
from treeyard.assessment.predictions import Predictions, predict_rows
from treeyard.data.rows import Rows, Target
from treeyard.ensembles import (
    Bagging,
    Ensemble,
    EnsembleSettings,
    Running,
    RunningOutOfBag,
    fitting_ensemble,
)


def error_metric(target: Target) -> Metric:
    """The usual score, turned so that lower is better."""
    return METRICS["misclassification" if target.classes else "rmse"]


@dataclass(frozen=True, eq=False)
class Learned:
    """A model, perhaps unfinished, and how it does on "training", "test" and "out_of_bag" rows.

    Attributes
    ----------
    predictions
        For each of those sets of rows that exists.
    errors : ndarrays of shape (n_rounds,)
        An ensemble's `error_metric` after each round; NaN while no row is out of bag.
    seconds
        Spent fitting, and not scoring. Trees taken from an earlier fit count at their `pace`.
    pace
        Seconds per round.
    """

    model: Any
    predictions: Mapping[str, Predictions]
    seconds: float = 0.0
    errors: Mapping[str, np.ndarray] = field(default_factory=dict)
    progress: float = 1.0
    pace: float = 0.0

    @classmethod
    def of(cls, model: Any, train: Rows, test: Rows | None, seconds: float = 0.0) -> Learned:
        """Score a finished model."""
        sets = _row_sets(train, test)
        return cls(model, {name: predict_rows(model, rows) for name, rows in sets.items()}, seconds)


def _row_sets(train: Rows, test: Rows | None) -> dict[str, Rows]:
    return {"training": train} if test is None else {"training": train, "test": test}


class _Follower:
    """The predictions for one set of rows, and their error, round by round."""

    def __init__(self, rows: Rows, running: Running, first_row: int = 0) -> None:
        self.rows, self.running, self.metric = rows, running, error_metric(rows.target).name
        self._own = slice(first_row, first_row + len(rows))
        self.errors: list[float | None] = []
        self.latest = Predictions.of(rows, np.full((len(rows), 1), np.nan))

    def add(self, model: Ensemble, added: np.ndarray) -> None:
        """Take in a round's contribution to the training rows and then the test rows."""
        self.latest = Predictions.of(self.rows, self.running.add(model, added[self._own]))
        self.errors.append(score(self.latest, self.metric).value)


def iter_learning(
    train: Rows, test: Rows | None, settings: EnsembleSettings, earlier: Learned | None = None
) -> Iterator[Learned]:
    """Fit an ensemble to `train` alone, yielding after every round; the last is complete.

    `earlier` is a fit to the same training rows, whose trees are reused if the settings allow.
    """
    followers, routed = {"training": _Follower(train, Running(train.table))}, train.table
    if test is not None:
        followers["test"] = _Follower(test, Running(test.table), len(train))
        # Each step down a tree has a fixed cost, so all the rows take it together.
        values = routed.values, test.table.conform(routed.features).values
        routed = replace(routed, values=np.concatenate(values, axis=1))
    start, seconds, pace = None, 0.0, 0.0
    if earlier and earlier.model.lends_trees_to(settings):
        start, pace = earlier.model, earlier.pace
        seconds = pace * min(start.n_rounds, settings.n_estimators)

    def so_far(model: Ensemble, progress: float) -> Learned:
        predictions = {name: follower.latest for name, follower in followers.items()}
        errors = {name: np.array(follower.errors, float) for name, follower in followers.items()}
        return Learned(model, predictions, seconds, errors, progress, pace)

    followed, began = followers["training"].errors, perf_counter()
    for model, done in fitting_ensemble(train, settings, start):
        seconds += perf_counter() - began
        if isinstance(model, Bagging) and "out_of_bag" not in followers:
            followers["out_of_bag"] = _Follower(train, RunningOutOfBag(train))
        if len(followed) < model.n_rounds:
            pace = seconds / model.n_rounds
            for added in chain.from_iterable(model.rounds(routed, len(followed))):
                for follower in followers.values():
                    follower.add(model, added)
                yield so_far(model, min(done * len(followed) / model.n_rounds, 0.999))
        else:
            yield so_far(model, min(done, 0.999))
        began = perf_counter()

    finished = so_far(model, 1.0)
    if not 0 < model.n_used == model.n_rounds:
        finished = replace(finished, predictions=Learned.of(model, train, test).predictions)
    yield finished

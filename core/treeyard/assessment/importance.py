"""Permutation importance: the score a model loses when one input is shuffled (Breiman, 2001)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeyard.assessment.metrics import Metric, score
from treeyard.assessment.predictions import Model, Predictions, predict_rows
from treeyard.data.rows import Rows
from treeyard.data.table import Table
from treeyard.errors import TreeyardError
from treeyard.wording import quoted

# Shuffled copies of a small table are predicted together, up to this many rows at a time.
_BATCH_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Importance:
    """How much worse the score got for each input shuffled so far.

    Attributes
    ----------
    losses : ndarray of shape (len(names), repeats)
        Positive where shuffling hurt, whichever way the metric runs.
    progress
        The share of the work done.
    reason
        Why there are no inputs, if the score is undefined on these rows.
    """

    metric: Metric
    names: tuple[str, ...]
    losses: np.ndarray
    progress: float = 1.0
    reason: str = ""

    @property
    def mean(self) -> np.ndarray:
        return self.losses.mean(axis=1)

    @property
    def std(self) -> np.ndarray:
        return self.losses.std(axis=1)


def iter_permutation_importance(
    model: Model, rows: Rows, metric: str | None = None, *, repeats: int = 5, seed: int = 0
) -> Iterator[Importance]:
    """Yield the importances so far after each batch of predictions; the last is complete.

    Every input and every model gets the same shuffles for a seed, so they compare fairly.
    Use held-out rows: on training rows, noise that a model memorised looks important.
    """
    if repeats < 1:
        raise TreeyardError(f"repeats is {repeats}, but must be at least 1.")
    intact = score(predict_rows(model, rows), metric)
    losses = np.zeros((len(rows.table.features), repeats))
    if intact.value is None:
        yield Importance(intact.metric, (), losses[:0], reason=intact.reason)
        return

    random = np.random.default_rng(seed)
    shuffles = [random.permutation(len(rows)) for _ in range(repeats)]
    sign = 1 if intact.metric.higher_is_better else -1
    names = tuple(rows.table.names)
    per_batch = max(1, _BATCH_ROWS // len(rows))
    for start in range(0, losses.size, per_batch):
        stop = min(start + per_batch, losses.size)
        jobs = [divmod(job, repeats) for job in range(start, stop)]
        table = _shuffled_copies(rows.table, [(column, shuffles[run]) for column, run in jobs])
        for job, values in zip(jobs, np.split(model.predict_values(table), len(jobs)), strict=True):
            shuffled = score(Predictions.of(rows, values), metric)
            if shuffled.value is None:
                reason = f"After shuffling {quoted(names[job[0]])}: {shuffled.reason}"
                yield Importance(intact.metric, (), losses[:0], reason=reason)
                return
            losses[job] += sign * (intact.value - shuffled.value)
        done = stop // repeats
        yield Importance(intact.metric, names[:done], losses[:done], stop / losses.size)


def _shuffled_copies(table: Table, shuffles: list[tuple[int, np.ndarray]]) -> Table:
    """One copy of the table after another, each with one column put in a new order."""
    values = np.tile(table.values, len(shuffles))
    for copy, (column, order) in enumerate(shuffles):
        values[column, copy * len(table) : (copy + 1) * len(table)] = table.values[column, order]
    return Table(table.features, values)


def permutation_importance(
    model: Model, rows: Rows, metric: str | None = None, *, repeats: int = 5, seed: int = 0
) -> Importance:
    """Run `iter_permutation_importance` to its end."""
    steps = iter_permutation_importance(model, rows, metric, repeats=repeats, seed=seed)
    return deque(steps, maxlen=1).pop()

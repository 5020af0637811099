"""Cross-validated scores for any way of fitting a model."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from treeyard.assessment.predictions import Model, Predictions
from treeyard.data.rows import Rows
from treeyard.errors import TreeyardError

# A slow fit may be a generator of ever more complete models, of which the last counts.
Fit = Callable[[Rows], Model | Iterator[Model]]
Progress = TypeVar("Progress")


def fitting(fit: Fit, rows: Rows, meanwhile: Progress) -> Generator[Progress, None, Model]:
    """Return the model that `fit` ends with, yielding `meanwhile` whenever it pauses."""
    fitted = fit(rows)
    if not isinstance(fitted, Iterator):
        return fitted
    for model in fitted:  # noqa: B007
        yield meanwhile
    return model


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Each row's prediction by the model that was fitted without its fold.

    Attributes
    ----------
    folds : ndarray of shape (rows,)
        Fold numbers from 0.
    values : ndarray of shape (rows, classes) or (rows, 1)
        NaN for the folds not yet done.
    """

    rows: Rows
    folds: np.ndarray
    values: np.ndarray
    folds_done: int

    @property
    def progress(self) -> float:
        return self.folds_done / (int(self.folds.max()) + 1)

    @property
    def predictions(self) -> Predictions:
        """The held-out predictions pooled, which can be scored even where one fold cannot."""
        return Predictions.of(self.rows, self.values)


def iter_cross_validation(fit: Fit, rows: Rows, folds: ArrayLike) -> Iterator[CrossValidation]:
    """Yield the result so far after every fold, and whenever `fit` yields; the last is complete.

    `folds` holds a fold id for each row.
    """
    ids, numbers = np.unique(np.asarray(folds), return_inverse=True)
    if numbers.shape != (len(rows),) or len(ids) < 2:
        raise TreeyardError(
            f"folds has {numbers.size} ids naming {len(ids)} folds, but needs one id for each of "
            f"the {len(rows)} rows and at least 2 folds."
        )
    values = np.full((len(rows), len(rows.target.classes) or 1), np.nan)
    for fold in range(len(ids)):
        held_out = numbers == fold
        so_far = CrossValidation(rows, numbers, values, fold)
        model = yield from fitting(fit, rows.take(~held_out), so_far)
        values = values.copy()
        values[held_out] = model.predict_values(rows.table.take(held_out))
        yield CrossValidation(rows, numbers, values, fold + 1)


def cross_validate(fit: Fit, rows: Rows, folds: ArrayLike) -> CrossValidation:
    """Run `iter_cross_validation` to its end."""
    return deque(iter_cross_validation(fit, rows, folds), maxlen=1).pop()

"""How much a model's predictions depend on which rows it happened to be trained on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeyard.assessment.cross_validation import Fit, fitting
from treeyard.assessment.members import PairSums
from treeyard.assessment.predictions import Model
from treeyard.data.rows import Rows
from treeyard.data.table import Table
from treeyard.tree import likeliest


@dataclass(frozen=True, eq=False)
class Stability:
    """One model for each resample so far, and what each predicts for the same probe rows.

    Attributes
    ----------
    values : ndarray of shape (resamples, rows, classes) or (resamples, rows, 1)
    """

    models: tuple[Model, ...]
    values: np.ndarray
    progress: float

    @property
    def changed(self) -> float | None:
        """The share of rows whose class differs between two resamples, over all pairs of them."""
        n_models, n_rows, n_classes = self.values.shape
        votes = PairSums(n_rows, n_classes)
        one_hot = np.eye(n_classes).take(likeliest(self.values), axis=0)
        votes.add(one_hot, np.ones((n_models, n_rows), bool))
        agreement = votes.overlap()
        return None if agreement is None else 1 - agreement

    def spread(self, output: int = 0) -> float | None:
        """The root mean variance between resamples of a row's number, or a class's probability."""
        if len(self.values) < 2:
            return None
        return float(np.sqrt(self.values[..., output].var(axis=0, ddof=1).mean()))


def resample(rows: Rows, number: int, size: int, seed: int = 0) -> Rows:
    """`size` rows drawn with replacement: the same ones for the same `number` and `seed`."""
    lots = np.random.default_rng([seed, number]).random(size)
    return rows.take(np.sort((lots * len(rows)).astype(np.intp)))


def iter_stability(
    fit: Fit, rows: Rows, probe: Table, *, resamples: int, size: int, seed: int = 0
) -> Iterator[Stability]:
    """Refit on one `resample` after another, yielding after each and whenever `fit` yields."""
    result = Stability((), np.empty((0, len(probe), len(rows.target.classes) or 1)), 0.0)
    for number in range(resamples):
        model = yield from fitting(fit, resample(rows, number, size, seed), result)
        values = np.concatenate([result.values, model.predict_values(probe)[None]])
        result = Stability((*result.models, model), values, (number + 1) / resamples)
        yield result

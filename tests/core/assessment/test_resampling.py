from dataclasses import dataclass, replace

import numpy as np
import pytest

from treeyard.assessment import (
    Baseline,
    cross_validate,
    iter_cross_validation,
    iter_permutation_importance,
    permutation_importance,
    predict_rows,
    score,
)
from treeyard.data.rows import Rows, Target
from treeyard.data.table import Feature, Table
from treeyard.errors import TreeyardError


@dataclass
class Linear:
    slopes: np.ndarray

    @classmethod
    def fit(cls, rows):
        return cls(np.linalg.lstsq(rows.table.values.T, rows.y)[0])

    def predict_values(self, table):
        return (self.slopes @ table.values)[:, None]


def linear_rows(size):
    random = np.random.default_rng(0)
    values = random.normal(size=(3, size))
    table = Table(tuple(Feature(name) for name in "abc"), values)
    return Rows(table, Target(), 2 * values[0] + values[1] + random.normal(0, 0.1, size))


@pytest.mark.parametrize("size", [700, 5000])
def test_shuffling_an_input_adds_twice_its_variance_to_the_squared_error(size):
    rows = linear_rows(size)
    found = permutation_importance(Linear(np.array([2, 1, 0])), rows, "average_squared_error")
    assert found.names == ("a", "b", "c")
    assert found.mean == pytest.approx(2 * np.array([4, 1, 0]) * rows.table.values.var(1), rel=0.06)
    assert found.std[0] > 0


def test_importance_is_positive_whichever_way_the_metric_runs():
    rows = linear_rows(200)
    by_r2, by_error = (
        permutation_importance(Linear.fit(rows), rows, name).losses
        for name in ("r2", "average_squared_error")
    )
    np.testing.assert_allclose(by_r2, by_error / rows.y.var(), atol=1e-12)


def test_importance_reports_progress_and_leaves_the_table_alone():
    rows = linear_rows(3000)
    steps = list(iter_permutation_importance(Linear.fit(rows), rows, repeats=2))
    assert [step.progress for step in steps] == pytest.approx(np.arange(1, 7) / 6)
    assert [len(step.mean) for step in steps] == [0, 1, 1, 2, 2, 3]
    np.testing.assert_array_equal(rows.table.values, linear_rows(3000).table.values)


def test_importance_without_a_score_gives_the_reason():
    found = permutation_importance(Linear(np.ones(3)), linear_rows(0))
    assert (found.names, len(found.mean), found.reason) == ((), 0, "There are no rows to score.")


def test_cross_validation_matches_scikit_learn():
    selection = pytest.importorskip("sklearn.model_selection")
    peer = pytest.importorskip("sklearn.linear_model").LinearRegression(fit_intercept=False)
    rows, folds = linear_rows(50), np.arange(50) % 4 * 10
    data, split = (rows.table.values.T, rows.y), selection.PredefinedSplit(folds)
    found = cross_validate(Linear.fit, rows, folds)
    expected = selection.cross_val_predict(peer, *data, cv=split)
    np.testing.assert_allclose(found.predictions.predicted, expected)


def test_a_fit_that_yields_is_followed_to_its_last_model():
    def slow_fit(rows):
        yield Baseline.fit(rows)
        yield Linear.fit(rows)

    rows, folds = linear_rows(20), np.arange(20) % 2
    steps = list(iter_cross_validation(slow_fit, rows, folds))
    assert [step.progress for step in steps] == [0, 0, 0.5, 0.5, 0.5, 1]
    assert [len(step.predictions) for step in steps] == [0, 0, 10, 10, 10, 20]
    np.testing.assert_array_equal(steps[-1].values, cross_validate(Linear.fit, rows, folds).values)


@pytest.mark.parametrize("folds", [[0] * 4, [0, 1]])
def test_unusable_folds_are_refused(folds):
    with pytest.raises(TreeyardError, match="each of the 4 rows and at least 2 folds"):
        cross_validate(Linear.fit, linear_rows(4), folds)


def test_the_baseline_predicts_the_weighted_shares_or_mean():
    rows = replace(linear_rows(4), y=np.array([0, 0, 1, 1]), weights=np.array([1.0, 0, 1, 2]))
    assert predict_rows(Baseline.fit(rows), rows).predicted.tolist() == [0.75] * 3
    rows = replace(rows, target=Target("kind", ("a", "b", "absent")))
    assert Baseline.fit(rows).values.tolist() == [0.25, 0.75, 0]
    assert score(predict_rows(Baseline.fit(rows), rows)).value == 0.75

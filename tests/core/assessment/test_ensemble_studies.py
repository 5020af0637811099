from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

from treeyard.assessment import predict_rows, score
from treeyard.assessment.learning import iter_learning
from treeyard.assessment.members import iter_member_study, member_predictions, most_disputed
from treeyard.assessment.stability import iter_stability, resample
from treeyard.data.convert import as_rows
from treeyard.ensembles import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    fit_ensemble,
    fitting_ensemble,
)
from treeyard.pruning import fit_tree
from treeyard.settings import TreeSettings

TASKS = ["classification", "regression"]


def split(task, n=90):
    random = np.random.default_rng(3)
    X = random.normal(size=(n + 40, 4))
    y = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=len(X)) / 2
    rows, _ = as_rows(X, np.digitize(y, [-0.6, 0.6]) if task == "classification" else y, task)
    return rows.take(slice(n)), rows.take(slice(n, None))


def error(task, values, y):
    if task == "classification":
        return np.mean(values.argmax(axis=1) != y)
    return np.sqrt(np.mean((values[:, 0] - y) ** 2))


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("classification", BaggingSettings(n_estimators=9)),
        ("classification", AdaBoostSettings(n_estimators=9)),
        ("classification", BoostingSettings(n_estimators=9)),
        ("regression", BaggingSettings(n_estimators=9)),
        ("regression", BoostingSettings(n_estimators=9)),
    ],
)
def test_each_point_of_a_learning_curve_is_the_error_of_a_fit_that_long(task, settings):
    train, test = split(task)
    *partial, learned = iter_learning(train, test, settings)
    assert len(partial[0].errors["test"]) == 1
    assert max(step.progress for step in partial) < learned.progress == 1
    for n in (1, 4, 9):
        short = fit_ensemble(train, replace(settings, n_estimators=n))
        for name, rows in (("training", train), ("test", test)):
            expected = error(task, short.predict_values(rows.table), rows.y)
            assert learned.errors[name][n - 1] == pytest.approx(expected)
        if isinstance(settings, BaggingSettings):
            values = short.out_of_bag(train)
            omitted = (short.repeats(np.arange(n), train) == 0).any(axis=0)
            assert np.isnan(values[~omitted]).all()
            expected = error(task, values[omitted], train.y[omitted])
            assert learned.errors["out_of_bag"][n - 1] == pytest.approx(expected)


@pytest.mark.parametrize("wanted", [3, 12])
def test_an_earlier_fit_lends_its_trees_and_changes_no_result(wanted):
    train, test = split("regression")
    *_, earlier = iter_learning(train, test, BaggingSettings(n_estimators=7))
    *_, fresh = iter_learning(train, test, BaggingSettings(n_estimators=wanted))
    *_, reused = iter_learning(train, test, BaggingSettings(n_estimators=wanted), earlier)
    assert reused.model.batches[0] is earlier.model.batches[0]
    for name, errors in fresh.errors.items():
        np.testing.assert_allclose(reused.errors[name], errors)


def test_final_predictions_use_only_the_chosen_number_of_trees():
    train, test = split("regression")
    settings = BoostingSettings(n_estimators=25, learning_rate=1.0, choose_trees="validation")
    *_, learned = iter_learning(train, test, settings)
    assert learned.model.n_used < 25
    expected = score(predict_rows(fit_ensemble(train, settings), test)).value
    assert score(learned.predictions["test"]).value == pytest.approx(expected)


@pytest.mark.parametrize("task", TASKS)
def test_member_measures_equal_a_count_over_every_pair_of_trees(task):
    train, _ = split(task)
    *_, (model, _) = fitting_ensemble(train, BaggingSettings(n_estimators=6))
    *_, study = iter_member_study(model, train)
    values = np.array([model.member(i).predict_values(train.table) for i in range(6)])
    said = values.argmax(axis=2) if task == "classification" else values[..., 0]
    np.testing.assert_allclose(member_predictions(model, train.table), said)
    out = model.repeats(np.arange(6), train) == 0
    pairs = [(i, j, out[i] & out[j]) for i, j in permutations(range(6), 2)]
    one = np.concatenate([said[i, both] for i, _, both in pairs])
    other = np.concatenate([said[j, both] for _, j, both in pairs])
    y = np.concatenate([train.y[both] for *_, both in pairs])
    if task == "classification":
        assert study.error == pytest.approx((said != train.y)[out].mean())
        assert study.likeness == pytest.approx((one == other).mean())
        assert study.shared_error == pytest.approx((other != y)[one != y].mean())
    else:
        assert study.error == pytest.approx(np.sqrt(((said - train.y) ** 2)[out].mean()))
        assert study.likeness == pytest.approx(np.corrcoef(one, other)[0, 1])
        assert study.shared_error == pytest.approx((y - one) @ (y - other) / ((y - one) ** 2).sum())


@pytest.mark.parametrize("task", TASKS)
def test_one_tree_has_no_likeness(task):
    train, _ = split(task)
    *_, study = iter_member_study(fit_ensemble(train, BaggingSettings(n_estimators=1)), train)
    assert study.error > 0
    assert study.likeness is study.shared_error is None


def test_no_row_has_a_smaller_majority_than_the_most_disputed():
    train, test = split("classification")
    model = fit_ensemble(train, BaggingSettings(n_estimators=9, voting="vote"))
    majorities = model.predict_values(test.table).max(axis=1)
    assert majorities[most_disputed(model, test.table)] == majorities.min()


@pytest.mark.parametrize("task", TASKS)
def test_stability_measures_equal_direct_ones_and_favour_bagging(task):
    train, test = split(task)

    def bagged(rows):
        return (step.model for step in fitting_ensemble(rows, BaggingSettings(n_estimators=20)))

    def single(rows):
        return fit_tree(rows, TreeSettings())

    *_, tree = iter_stability(single, train, test.table, resamples=5, size=90)
    *_, bag = iter_stability(bagged, train, test.table, resamples=5, size=90)
    values = [single(resample(train, n, 90)).predict_values(test.table) for n in range(5)]
    gaps = [(a[:, 0] - b[:, 0]) ** 2 / 2 for a, b in combinations(values, 2)]
    assert tree.spread() == pytest.approx(np.sqrt(np.mean(gaps)))
    assert bag.spread() < tree.spread()
    if task == "classification":
        flips = [a.argmax(axis=1) != b.argmax(axis=1) for a, b in combinations(values, 2)]
        assert tree.changed == pytest.approx(np.mean(flips))


def test_one_resample_has_no_spread():
    train, test = split("classification")
    fits = iter_stability(
        lambda rows: fit_tree(rows, TreeSettings()), train, test.table, resamples=2, size=20
    )
    first = next(fits)
    assert first.changed is first.spread() is None

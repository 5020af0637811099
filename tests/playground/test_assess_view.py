import numpy as np
import pytest
from sklearn import metrics

import treeyard as ty
from tests.playground.comparing import MARKED, assert_sensible, csv, trees
from tests.playground.driver import Driver
from treeyard.ensembles import BaggingSettings, fit_ensemble
from treeyard.pruning import fit_tree
from treeyard.settings import TreeSettings
from treeyard_playground.toolkit.charts import Dots

TITANIC = f"view=assess&data=titanic&max_depth=3&{trees(5)}"


def counts(page, card="#confusion"):
    return [int(cell.text) for cell in page.find(card).find("table").all("b")]


def marker(page, chart):
    dots = next(mark for mark in page.charts[chart].marks if isinstance(mark, Dots))
    return dots.x[-1], dots.y[-1]


def titanic_scores():
    data = ty.load_sample("titanic")
    tree = fit_tree(data.train, TreeSettings(max_depth=3))
    return tree, data.test.y, tree.predict_values(data.test.table)[:, 1]


def test_one_cutoff_moves_the_matrix_the_metrics_every_marker_and_the_leaves():
    page, (tree, y, scores) = Driver(TITANIC), titanic_scores()
    for cutoff in (0.2, 0.5, 0.88):
        page.set("cutoff", cutoff)
        called = scores >= cutoff
        (tn, fp), (fn, tp) = metrics.confusion_matrix(y, called)
        recall, precision = tp / (tp + fn), tp / (tp + fp)
        assert counts(page) == [tp, fn, fp, tn]
        row = [cell.text for cell in page.find("#statistics-tree").all("td")]
        assert row[2:4] == [f"{precision:.1%}", f"{recall:.1%}"]
        assert row[6] == f"{metrics.roc_auc_score(y, scores):.3f}"
        assert marker(page, "roc") == pytest.approx((fp / (fp + tn), recall))
        assert marker(page, "precision-recall") == pytest.approx((recall, precision))
        assert marker(page, "gains") == pytest.approx((called.mean(), recall))
        assert marker(page, "lift") == pytest.approx((called.mean(), precision / y.mean()))
        assert marker(page, "costs") == pytest.approx((cutoff, fp + fn))
        assert page.charts["deciles"].marks[-1].x == pytest.approx(0.5 + 10 * called.mean())
        labels = ["yes" in leaf.text.split() for leaf in page.find("#leaves").all("g.leaf")]
        assert labels == [leaf.value[1] >= cutoff for leaf in tree.leaves()]


def test_a_budget_reaches_the_positives_in_the_top_rows():
    page, (_, y, scores) = Driver(TITANIC), titanic_scores()
    page.set("budget", 30)
    contacted = 0.3 * len(y)
    lowest = np.sort(scores)[::-1][int(contacted)]
    above, last = scores > lowest, scores == lowest
    expected = y[above].sum() + (contacted - above.sum()) * y[last].mean()
    assert f"reaches {expected:.1f} of the {y.sum()} positives" in page.find("#gains").text


def test_baggings_best_cutoff_is_the_cheapest_on_its_out_of_bag_rows():
    page, train = Driver(TITANIC + "&model=bagging&cost_fn=4"), ty.load_sample("titanic").train
    page.click("#use-best-cutoff")
    values = fit_ensemble(train, BaggingSettings(n_estimators=5)).out_of_bag(train)
    omitted = ~np.isnan(values[:, 1])
    y, scores = train.y[omitted] == 1, values[omitted, 1]
    called = scores >= np.r_[float(page.find("#set-cutoff")["value"]), scores][:, None]
    costs = (called & ~y).sum(axis=1) + 4 * (~called & y).sum(axis=1)
    assert costs[0] == costs.min()
    assert "chosen on the out-of-bag rows" in page.find("#costs").text


def test_two_zero_costs_get_a_reason():
    page = Driver(TITANIC + "&cost_fp=0&cost_fn=0")
    assert "at least one above 0" in page.find("#costs").text


def test_several_classes_are_assessed_one_against_the_rest():
    page = Driver(f"view=assess&data=iris&max_depth=2&{trees(2)}")
    page.set("positive", "virginica")
    data = ty.load_sample("iris")
    predicted = fit_tree(data.train, TreeSettings(max_depth=2)).predict_values(data.test.table)
    full = metrics.confusion_matrix(data.test.y, predicted.argmax(axis=1))
    assert counts(page, "#all-classes") == full.ravel().tolist()
    pair = metrics.confusion_matrix(data.test.y == 2, predicted[:, 2] >= 0.5)
    assert counts(page) == pair.ravel()[::-1].tolist()


@pytest.mark.parametrize(("positive", "reason"), [("yes", "None of these"), ("no", "All of these")])
def test_a_test_set_of_one_class_gets_reasons_in_place_of_curves(positive, reason):
    is_test = np.arange(60) < 12
    table = csv(np.where(is_test | (np.arange(60) % 2 == 0), "no", "yes"), is_test)
    link = f"data=t.csv&{MARKED}&positive={positive}&{trees(3)}"
    page = Driver(f"{link}&view=assess", hosted={"t.csv": table.encode()})
    assert reason in page.find("#roc").text
    assert sum(counts(page)) == 12
    assert_sensible(page)
    page.go(f"{link}&view=compare&score=auc")
    assert "There is no AUC here" in page.find("#reading-leaderboard").text
    assert_sensible(page)


def test_a_hand_made_tree_without_test_rows_offers_the_training_rows():
    page = Driver(f"data=playtennis&{trees(2)}")
    page.call('["model.toggle_node"]', "1")
    page.click("Assess")
    assert "hand edits" in page.text
    page.click("Use the training rows")
    assert sum(counts(page)) == 14
    assert "chosen on the training rows" in page.find("#costs").text


def test_regression_plots_each_rows_prediction_and_residual():
    page = Driver(f"view=assess&data=hitters&max_depth=2&{trees(2)}")
    data = ty.load_sample("hitters")
    predicted = fit_tree(data.train, TreeSettings(max_depth=2)).predict_values(data.test.table)[
        :, 0
    ]
    dots, residuals = page.charts["predicted"].marks[-1], page.charts["residuals"].marks[-1]
    np.testing.assert_allclose([dots.x, dots.y], [predicted, data.test.y])
    np.testing.assert_allclose(residuals.y, data.test.y - predicted)
    assert f"{metrics.r2_score(data.test.y, predicted):.1%}" in page.find("#predicted").text


def test_the_table_says_why_adaboost_calls_no_row_positive():
    page = Driver(f"view=assess&data=penguins&{trees(5)}")
    assert page.find("#statistics-adaboost").all("td")[3].text == "0.0%"
    assert "AdaBoost's probabilities" in page.find("#reading-statistics").text
    page.set("cutoff", 0.3)
    assert "AdaBoost's probabilities" not in page.find("#reading-statistics").text


def test_rows_at_even_odds_are_named_because_other_views_call_them_the_other_way():
    page = Driver()
    page.upload("even.csv", "x,y\n" + "a,no\na,yes\n" * 5 + "b,no\n" * 10 + "c,yes\n" * 10)
    page.go(f"{page.host.fragment}&view=assess&assess_on=training&{trees(1)}")
    assert counts(page) == [15, 0, 5, 10]
    assert "10 rows at exactly 0.5. Other views call such ties “no”" in page.find("#confusion").text
    page.set("cutoff", 0.51)
    assert counts(page) == [10, 5, 0, 15]
    assert "exactly" not in page.find("#confusion").text

import numpy as np
import pytest

import treeyard as ty
from tests.playground.comparing import MARKED, assert_sensible, csv, trees
from tests.playground.driver import Driver
from treeyard.ensembles import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    fit_ensemble,
)
from treeyard.settings import TreeSettings


def test_a_member_opens_with_its_sample_and_the_votes_are_the_members_own():
    page = Driver(f"view=inside&look_at=forest&data=penguins&{trees(15)}&voted_row=300")
    data = ty.load_sample("penguins")
    forest = fit_ensemble(data.train, BaggingSettings(TreeSettings(max_features=2), 15))
    page.click("#next-trees")
    page.click("#member-12")
    page.set("member_nodes", "all")
    assert len(page.find("#member").all("g.leaf")) == forest.member(11).n_leaves
    omitted = np.count_nonzero(forest.repeats(np.array([11]), data.train) == 0)
    assert f"Never (out of bag): {omitted} " in page.find("#sample").text

    said = [forest.member(n).predict_values(data.X.take([299])).argmax() for n in range(15)]
    marks = {mark["title"] for mark in page.find(".ballots").all("i")}
    assert marks == {f"Tree {n + 1}: {data.rows.target.classes[c]}" for n, c in enumerate(said)}
    roots = [forest.member(n).root.feature.name for n in range(15)]
    for row in page.find("#roots").find("tbody").all("tr"):
        name, _, share = (cell.text for cell in row.all("td"))
        assert share == f"{roots.count(name) / 15:.0%}"


def test_a_class_missing_from_a_sample_is_named():
    y = ["rare", *["p", "q"] * 20]
    table = csv(y, np.arange(41) > 33).encode()
    page = Driver(f"data=t.csv&{MARKED}&view=inside&{trees(10)}", hosted={"t.csv": table})
    named = []
    for number in range(1, 11):
        page.click(f"#member-{number}")
        assert_sensible(page)
        named.append("It drew no “rare” row" in page.text)
    assert any(named)
    assert not all(named)


def test_adaboost_enlarges_exactly_the_rows_that_the_last_tree_got_wrong():
    page = Driver(f"view=inside&look_at=adaboost&data=moons&{trees(3)}")
    assert len(set(page.charts["given"].marks[-1].size)) == 1
    page.click("#next-round")
    train = ty.load_sample("moons").train
    first = fit_ensemble(train, AdaBoostSettings(n_estimators=1)).member(0)
    wrong = first.predict_values(train.table).argmax(axis=1) != train.y
    areas = page.charts["given"].marks[-1].size ** 2
    assert areas[wrong].sum() == pytest.approx(areas[~wrong].sum())


def test_boosting_shows_the_residuals_of_the_round_before_and_the_cross_validated_best():
    link = "view=inside&look_at=boosting&data=curve&boosting.n_estimators=15"
    page, train = Driver(link + "&boosting.learning_rate=0.7"), ty.load_sample("curve").train
    page.call(page.find("#chart-held-out")["data-point"], [4.2, 0])
    before = fit_ensemble(train, BoostingSettings(n_estimators=3, learning_rate=0.7))
    expected = train.y - before.predict_values(train.table)[:, 0]
    np.testing.assert_allclose(page.charts["given"].marks[-1].y, expected)
    searched = BoostingSettings(n_estimators=15, learning_rate=0.7, choose_trees="cross_validation")
    best = fit_ensemble(train, searched).n_used
    page.click("#go-to-best")
    assert best < 15
    assert f"Fit tree {best} " in page.text


def test_the_tree_moves_more_than_the_forest_between_resamples():
    page = Driver("view=inside&look_at=instability&data=curve&forest.n_estimators=10")

    def spread(card):
        return float(page.find(card).find(".stat-value").text)

    assert spread("#resampled-tree") > spread("#resampled-ensemble") > 0
    first = page.charts["resampled-tree"].marks[-2].y
    page.click("#next-resample")
    assert not np.array_equal(first, page.charts["resampled-tree"].marks[-2].y)


def test_adaboost_with_no_useful_first_tree_says_so():
    inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 6)
    table = csv(["p", "q", "q", "p"] * 6, np.arange(24) >= 12, inputs).encode()
    page = Driver(f"data=t.csv&{MARKED}&view=inside&look_at=adaboost", hosted={"t.csv": table})
    assert "no better than chance" in page.text


def test_play_steps_through_the_rounds_and_stops_at_the_last():
    page = Driver("view=inside&look_at=adaboost&data=moons&adaboost.n_estimators=3")
    page.click("Play")
    assert "Fit tree 2 " in page.text
    page.click("#autoplay")
    assert "Fit tree 3 " in page.text
    assert not page.all("#autoplay")

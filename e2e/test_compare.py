"""The Compare, Look inside and Assess views in the built site, against the native library."""

import numpy as np
import pytest
from playwright.sync_api import expect

import treeyard as ty
from tests.playground.comparing import MARKED, trees, twins

PAINTED = """(name) => {
  const slot = document.getElementById(`chart-${name}`);
  const plot = [...Bokeh.index.all_views()].find((view) => view.el?.parentNode === slot);
  const dots = plot?.model.renderers.find((layer) => layer.name === "dots")?.data_source;
  return dots && ["x", "y"].map((column) => [...dots.get_column(column)]);
}"""


def dots(app, chart):
    """The x and y of the dots on a chart's canvas."""
    return app.page.wait_for_function(PAINTED, arg=chart).json_value()


def scores(app, rows):
    cells = app.page.locator(f"#leaderboard td.{rows}").all_inner_texts()
    return [cell.strip() for cell in cells]


def test_the_leaderboard_equals_the_library_for_the_same_settings_and_seed(app):
    app.go(f"data=titanic&max_depth=3&view=compare&{trees(12)}&model_seed=7")
    data, same = ty.load_sample("titanic"), {"n_estimators": 12, "random_state": 7}
    models = [
        ty.TreeClassifier(max_depth=3),
        ty.TreeClassifier(),
        ty.BaggingClassifier(**same),
        ty.ForestClassifier(**same),
        ty.AdaBoostClassifier(**same),
        ty.BoostingClassifier(**same),
    ]
    fitted = [model.fit(data.train) for model in models]
    for name, rows in (("training", data.train), ("test", data.test)):
        majority = np.mean(rows.y == np.bincount(data.train.y).argmax())
        expected = [*(model.score(rows) for model in fitted), majority]
        assert scores(app, name) == [f"{value:.1%}" for value in expected]
    ends = [1 - model.score(data.test) for model in fitted[2:]]
    np.testing.assert_allclose(dots(app, "errors"), [[12] * 4, ends])


def test_a_regression_comparison_equals_the_library(app):
    app.go(f"data=auto-mpg&max_depth=3&view=compare&{trees(8)}&without=full,baseline")
    data = ty.load_sample("auto-mpg")
    models = [
        ty.TreeRegressor(max_depth=3),
        ty.BaggingRegressor(n_estimators=8),
        ty.ForestRegressor(n_estimators=8, max_features=len(data.X.features) // 3),
        ty.BoostingRegressor(n_estimators=8),
    ]
    errors = [model.fit(data.train).predict(data.test.table) - data.test.y for model in models]
    assert scores(app, "test") == [f"{np.sqrt(np.mean(each**2)):.3f}" for each in errors]


def test_changing_only_the_test_rows_targets_changes_no_model(app):
    seen = []
    for number, table in enumerate(twins("classification")):
        app.go("data=iris")
        app.upload(f"twin-{number}.csv", table)
        data = next(pair for pair in app.fragment.split("&") if pair.startswith("data="))
        link = f"{data}&{MARKED}&max_depth=3&{trees(6)}&cost_fn=2"
        app.go(f"{link}&view=compare")
        tested = scores(app, "test")
        fitted = scores(app, "training"), scores(app, "out_of_bag")
        texts = [app.page.inner_text("#importance")]
        for view, part in (
            ("assess", "#use-best-cutoff"),
            ("inside&look_at=forest", "#gallery"),
            ("inside&look_at=boosting", "#reading-best-round"),
        ):
            app.go(f"{link}&view={view}")
            texts.append(app.page.inner_text(part))
        seen.append((fitted, texts, tested))
    assert seen[0][:2] == seen[1][:2]
    assert seen[0][2] != seen[1][2]


def test_training_draws_live_and_can_be_cancelled_and_changed(app):
    link = "data=titanic&view=compare&without=bagging,adaboost,boosting&tuning=forest"
    app.page.evaluate("link => { location.hash = link }", f"{link}&forest.n_estimators=500")
    curves = app.page.locator("#error-curves:not([data-points='0'])")
    curves.wait_for()
    app.click("#training button")
    stopped_at = int(curves.get_attribute("data-points"))
    assert 0 < stopped_at < 500
    assert app.page.inner_text("#training button") == "Resume"
    assert dots(app, "errors")[0] == [stopped_at]

    with app.change():
        app.page.locator("[id='set-forest.n_estimators']").press("Home")
    assert curves.get_attribute("data-points") == "1"
    assert "NaN" not in app.page.inner_text("main")


def test_the_cutoff_moves_everything_together_from_the_keyboard(app):
    app.go("data=titanic&max_depth=3&view=assess&without=full,bagging,forest,adaboost,boosting")
    data = ty.load_sample("titanic")
    chances = ty.TreeClassifier(max_depth=3).fit(data.train).predict_proba(data.test.table)[:, 1]
    positive, leaves = data.test.y == 1, []
    for key, cutoff in (("PageUp", 0.6), ("Home", 0), ("End", 1)):
        with app.change():
            app.page.locator("#set-cutoff").press(key)
        called = chances >= cutoff
        cells = [(positive == a) & (called == c) for a in (True, False) for c in (True, False)]
        shown = app.page.locator("#confusion td b").all_inner_texts()
        assert shown == [str(cell.sum()) for cell in cells]
        x, y = dots(app, "roc")
        assert (x[-1], y[-1]) == pytest.approx((called[~positive].mean(), called[positive].mean()))
        leaves.append(app.page.locator("#leaves .leaf:has(text:text-is('yes'))").count())
    assert leaves[1] == 8 > leaves[0] > leaves[2]
    # This chart is out of sight, so it follows a moment later.
    app.page.wait_for_function(f"({PAINTED})('gains')[0].at(-1) === {called.mean()}")


def test_looking_inside_by_clicks_and_keys(app):
    app.go(f"data=moons&view=inside&look_at=forest&{trees(10)}")
    app.click("#member-4")
    assert app.page.inner_text("#member h2") == "Tree 4"
    assert app.page.locator("#member [role=treeitem]").count() > 2
    assert app.page.locator(".ballots i").count() == 10

    app.click("#set-look_at [value=adaboost]")
    with app.change():
        app.page.keyboard.press(".")
    assert app.page.inner_text("#new-tree h2") == "2. Fit tree 2"
    dots(app, "held-out")
    chart = app.page.locator("#chart-held-out")
    with app.change():
        chart.click(position={"x": chart.bounding_box()["width"] - 20, "y": 40})
    assert app.page.inner_text("#new-tree h2") == "2. Fit tree 10"


def test_play_steps_through_the_rounds_pauses_and_stops_at_the_last(app):
    app.go("data=moons&view=inside&look_at=boosting&boosting.n_estimators=4")
    title, play = app.page.locator("#new-tree h2"), app.page.locator("#play")
    app.click("#play")
    app.click("#play")
    paused = title.inner_text()
    app.page.wait_for_timeout(1300)  # Longer than the pause between steps.
    assert (title.inner_text(), play.inner_text()) == (paused, "Play")
    app.go("data=moons&view=inside&look_at=boosting&boosting.n_estimators=4&round=1")
    app.click("#play")
    expect(play).to_have_text("Pause")
    expect(title).to_have_text("2. Fit tree 4", timeout=30_000)
    expect(play).to_have_text("Play")
    expect(app.page.locator("#reading-running")).to_contain_text("After 4 rounds")

"""What is done ahead, in a lull, changes no result."""

from tests.playground.comparing import trees
from tests.playground.driver import Driver
from treeyard_playground.foresight import chores
from treeyard_playground.toolkit.charts import Dots

LINK = f"data=titanic&max_depth=3&{trees(3)}"


def ends(page):
    return [(mark.x, mark.y) for mark in page.charts["errors"].marks if isinstance(mark, Dots)]


def test_after_a_lull_compare_opens_with_its_first_points_and_ends_the_same():
    page, reserved = Driver(LINK), []
    list(chores(page.ws, reserved.append))
    page.settle = False
    page.click("Compare")
    assert [x for x, _ in ends(page)] == [1] * 4
    assert [(chart.y.percent, chart.x.log) for chart in reserved] == [(True, False)]
    page.finish_jobs()
    assert ends(page) == ends(Driver(f"{LINK}&view=compare"))


def test_nothing_is_fitted_ahead_for_a_hidden_view_or_a_large_table(monkeypatch):
    def refuse(*_):
        raise AssertionError

    monkeypatch.setattr("treeyard_playground.comparison.results.result", refuse)
    list(chores(Driver(f"{LINK}&hide=compare").ws, refuse))
    monkeypatch.setattr("treeyard_playground.foresight.MOST_CELLS", 100)
    list(chores(Driver(LINK).ws, lambda chart: None))


def test_the_first_points_are_drawn_as_soon_as_every_ensemble_has_one():
    drawings = Driver(f"{LINK}&view=compare").drawings
    marks = drawings[1].charts["errors"].marks
    assert [mark.x for mark in marks if isinstance(mark, Dots)] == [1] * 4
    assert list(drawings[1].charts) == ["errors"]

"""Charts as Bokeh models."""

import json

import numpy as np
import pytest

from treeyard_playground.toolkit.chart_data import extent
from treeyard_playground.toolkit.charts import Axis, Band, Boxes, Chart, Dots, Line, Rule

Document = pytest.importorskip("bokeh.document").Document
PlotPool = pytest.importorskip("treeyard_playground.toolkit.plots").PlotPool


def chart(*marks, **axes):
    return Chart(marks, axes.get("x", Axis()), axes.get("y", Axis()))


def source(pool, layer):
    return pool.plots[0].model.select_one({"name": layer}).data_source


def test_an_axis_covers_every_mark_and_ignores_what_cannot_be_drawn():
    marks = Line([0, 10, np.nan], [1, 2, np.inf]), Band([0, 1], [-9, 0], [1, 11]), Rule(x=20)
    assert extent(chart(*marks), "x") == (-1, 21)
    assert extent(chart(*marks, y=Axis(high=5)), "y") == (-10, 5)
    low, high = extent(chart(Dots([0, 1, 100], 1), x=Axis(log=True)), "x")
    assert 0 < low < 1 < 100 < high
    assert extent(chart(Dots([], [])), "x")[0] < extent(chart(Dots([], [])), "x")[1]
    assert extent(chart(Dots([3], [3])), "x") == (2.5, 3.5)


def test_a_plot_is_reused_and_keeps_nothing_of_its_last_chart():
    pool = PlotPool()
    first = chart(Dots([1, 2], [3, 4], tips=["<a>", "b"]), Boxes(0, 1, 0, 1))
    assert pool.place({"a": first}, False, may_build=0) == {}
    assert pool.place({"a": first}, False, may_build=1) == {"a": 0}
    assert json.loads(source(pool, "dots").tags[0]) == ["<a>", "b"]
    assert pool.place({"b": chart(Dots([5], [6], "#102030"))}, False, may_build=1) == {"b": 0}
    dots = source(pool, "dots")
    assert (list(dots.data["x"]), list(dots.data["colour"]), dots.tags) == ([5], [0x102030FF], [])
    assert not any(map(len, source(pool, "boxes").data.values()))


def test_only_changed_columns_are_sent():
    pool, document, events = PlotPool(), Document(), []
    pool.place({"a": chart(Dots([1, 2], [3, 4]), Rule(x=1))}, False, 1)
    document.add_root(pool.plots[0].model)
    document.on_change(lambda event: events.append(event))
    pool.place({"a": chart(Dots([1, 2], [3, 4], size=[7, 9]), Rule(x=1))}, False, 0)
    assert [list(event.cols) for event in events] == [["size"]]


def test_tick_labels_cannot_be_read_as_tex():
    pool = PlotPool()
    pool.place({"a": chart(y=Axis(labels=["$$a$$", r"\(b\)"]))}, False, 1)
    labels = pool.plots[0].model.left[0].major_label_overrides.values()
    assert [label.replace("\u2060", "") for label in labels] == ["$$a$$", r"\(b\)"]
    assert not any("$$" in label or r"\(" in label for label in labels)


def test_a_chart_left_for_later_keeps_its_plot_and_then_catches_up():
    pool, moved = PlotPool(), {"a": chart(Dots([2], [3]))}
    assert pool.place({"a": chart(Dots([1], [3]))}, False, 1, later=["a"]) == {"a": 0}
    assert pool.place(moved, False, 0, later=["a"]) == {"a": 0}
    assert source(pool, "dots").data["x"] == [1]
    pool.place(moved, False, 0)
    assert source(pool, "dots").data["x"] == [2]


def test_a_rule_follows_the_axes_and_a_mark_follows_the_theme():
    pool, rule = PlotPool(), Rule(x=1, colour="surface")
    pool.place({"a": chart(rule, y=Axis(low=0, high=1))}, False, 1)
    pool.place({"a": chart(rule, y=Axis(low=0, high=5))}, False, 0)
    assert source(pool, "rules").data["ys"] == [[0, 5]]
    pool.place({"a": chart(rule, y=Axis(low=0, high=5))}, True, 0)
    assert list(source(pool, "rules").data["colour"]) == [0x1A2029FF]

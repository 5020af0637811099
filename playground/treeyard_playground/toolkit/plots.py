"""Bokeh plots for charts. Each is built once, and then only its data and ranges are replaced."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from bokeh import models
from bokeh.core.property.validation import validate
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from treeyard.wording import clipped
from treeyard_playground.toolkit.chart_data import LAYERS, Ends, extent, layer_columns
from treeyard_playground.toolkit.charts import ROLES, Axis, Chart, Mark

FONT = "system-ui, sans-serif"
# Bokeh paints these on a canvas of their own, so a marker moves without the axes being repainted.
OVERLAID = ("rules", "dots", "texts")
# Bokeh compresses every array that it sends, which takes longer than listing this many numbers.
LISTED = 40


def _lines() -> Any:
    return models.MultiLine(
        xs="xs",
        ys="ys",
        line_color="colour",
        line_alpha="alpha",
        line_width="width",
        line_dash={"field": "dash"},
        line_join="round",
    )


GLYPHS: dict[str, Callable[[], Any]] = {
    "images": lambda: models.ImageRGBA(image="image", x="x", y="y", dw="dw", dh="dh"),
    "boxes": lambda: models.Quad(
        left="left",
        right="right",
        bottom="bottom",
        top="top",
        fill_color="colour",
        fill_alpha="alpha",
        line_color=None,
    ),
    "bands": lambda: models.Patches(
        xs="xs", ys="ys", fill_color="colour", fill_alpha="alpha", line_color=None
    ),
    "lines": _lines,
    "rules": _lines,
    "dots": lambda: models.Scatter(
        x="x",
        y="y",
        size="size",
        marker="marker",
        fill_color="colour",
        fill_alpha="fill",
        line_color="colour",
        line_alpha="alpha",
        line_width="width",
    ),
    "texts": lambda: models.Text(
        x="x",
        y="y",
        text="text",
        text_color="colour",
        text_align={"field": "align"},
        y_offset=-7,
        text_font={"value": FONT},
        text_font_size="11px",
    ),
}


def _axis_kind(axis: Axis) -> tuple[bool, ...]:
    return axis.log, axis.percent, bool(axis.named_ticks)


def plot_kind(chart: Chart) -> tuple[Any, ...]:
    """Charts of one kind need the same Bokeh models, so can take over each other's plots."""
    return _axis_kind(chart.x), _axis_kind(chart.y)


def _build_axis(axis: Axis) -> Any:
    look: dict[str, Any] = {
        "major_label_text_font": FONT,
        "major_label_text_font_size": "11px",
        "minor_tick_line_color": None,
        "major_tick_in": 0,
        "major_tick_out": 4,
    }
    formatter: Any = models.BasicTickFormatter(power_limit_high=7, power_limit_low=-5)
    if axis.percent:
        formatter = models.NumeralTickFormatter(format="0.[0]%")
    ticker: Any = models.BasicTicker(desired_num_ticks=5)
    if axis.named_ticks:
        ticker = models.FixedTicker()
    elif axis.log:
        ticker = models.LogTicker(desired_num_ticks=5)
    build = models.LogAxis if axis.log else models.LinearAxis
    return build(ticker=ticker, formatter=formatter, **look)


def _literal(label: str) -> str:
    """Bokeh reads $$…$$, \\(…\\) and \\[…\\] in labels as TeX; a word joiner breaks them up."""
    return clipped(label, 24).replace("$", "$\u2060").replace("\\", "\\\u2060")


class Plot:
    """A Bokeh plot that shows one chart at a time."""

    def __init__(self, chart: Chart) -> None:
        self.kind = plot_kind(chart)
        self._chart: Chart | None = None
        self._look: tuple[Any, ...] = ()
        self._ends: tuple[Ends, ...] = ()
        self._dark = False
        self._layers: dict[str, _Layer] = {}
        self._axes = _build_axis(chart.x), _build_axis(chart.y)
        self._grid = models.Grid(dimension=1, axis=self._axes[1], grid_line_alpha=0.6)
        self.model: Any = models.Plot(
            x_range=models.Range1d(),
            y_range=models.Range1d(),
            x_scale=models.LogScale() if chart.x.log else models.LinearScale(),
            y_scale=models.LogScale() if chart.y.log else models.LinearScale(),
            below=[self._axes[0]],
            left=[self._axes[1]],
            center=[self._grid],
            syncable=False,  # The browser would report every change of size.
            title=None,
            toolbar_location=None,
            sizing_mode="stretch_both",
            background_fill_color=None,
            border_fill_color=None,
            outline_line_color=None,
            min_border=6,
            min_border_right=12,
        )

    def show(self, chart: Chart, dark: bool) -> None:
        """Change only what differs: Bokeh takes long even to find that a value is the same."""
        if (chart, dark) == (self._chart, self._dark):
            return
        colours = {role: pair[dark] for role, pair in ROLES.items()}
        ends, look = (
            (extent(chart, "x"), extent(chart, "y")),
            (dark, _look(chart.x), _look(chart.y)),
        )
        if ends != self._ends:
            self.model.x_range.update(start=ends[0][0], end=ends[0][1])
            self.model.y_range.update(start=ends[1][0], end=ends[1][1])
        if look != self._look:
            self._style(chart, colours)
        n_layers, same_frame = len(self._layers), (ends, dark) == (self._ends, self._dark)
        for kind, name in LAYERS.items():
            marks = [mark for mark in chart.marks if isinstance(mark, kind)]
            if layer := self._layers.get(name):
                if not same_frame or marks != layer.marks:
                    layer.fill(marks, layer_columns(marks, *ends, colours))
            elif marks:
                self._layers[name] = _Layer(name, marks, layer_columns(marks, *ends, colours))
        if len(self._layers) > n_layers:
            layers = (self._layers.get(name) for name in LAYERS.values())
            self.model.renderers = [layer.renderer for layer in layers if layer]
        self._chart, self._dark, self._ends, self._look = chart, dark, ends, look

    def _style(self, chart: Chart, colours: Mapping[str, str]) -> None:
        for model, axis in zip(self._axes, (chart.x, chart.y), strict=True):
            _style_axis(model, axis, colours)
        self._grid.update(
            grid_line_color=colours["line"], visible=chart.y.visible and not chart.y.labels
        )


class _Layer:
    """One plot's marks of one kind."""

    def __init__(self, name: str, marks: Sequence[Mark], columns: dict[str, Any]) -> None:
        self._columns: dict[str, Any] = {}
        self._tips: list[str] = []
        self._source = models.ColumnDataSource()
        self.renderer = GlyphRenderer(
            data_source=self._source,
            glyph=GLYPHS[name](),
            name=name,
            level="overlay" if name in OVERLAID else "glyph",
        )
        self.fill(marks, columns)

    def fill(self, marks: Sequence[Mark], columns: dict[str, Any]) -> None:
        """Send only the columns that changed: with many rows, sending is most of the work."""
        tips, old = columns.pop("tip", []), self._columns
        self.marks = marks
        self._columns = columns or {name: column[:0] for name, column in old.items()}
        changed = {
            name: _sendable(new)
            for name, new in self._columns.items()
            if name not in old or not _same(new, old[name])
        }
        if changed:
            with validate(False):
                self._source.data.update(changed)
        # static/lib/plots.js shows these. As one string they skip Bokeh's item-by-item encoding.
        if tips != self._tips:
            self._tips = tips
            self._source.tags = [json.dumps(tips)] if any(tips) else []


def _sendable(column: Any) -> Any:
    if isinstance(column, list):
        return [_sendable(item) for item in column] if _holds_arrays(column) else column
    return column.tolist() if column.dtype == float and len(column) <= LISTED else column


def _holds_arrays(column: list[Any]) -> bool:
    return bool(column) and isinstance(column[0], np.ndarray)


def _look(axis: Axis) -> tuple[Any, ...]:
    return axis.visible, axis.whole, bool(axis.labels), axis.named_ticks


def _style_axis(model: Any, axis: Axis, colours: Mapping[str, str]) -> None:
    model.update(
        visible=axis.visible,
        axis_line_color=colours["line"],
        major_tick_line_color=colours["line"],
        major_label_text_color=colours["muted"],
    )
    if ticks := {float(at): _literal(label) for at, label in axis.named_ticks.items()}:
        model.ticker.ticks = list(ticks)
        model.major_label_overrides = ticks
    elif not axis.log:
        model.ticker.min_interval = 1 if axis.whole else 0


def _same(new: Any, old: Any) -> bool:
    if isinstance(new, np.ndarray):
        return new.shape == old.shape and new.tobytes() == old.tobytes()
    if _holds_arrays(new):
        return len(new) == len(old) and all(map(_same, new, old))
    return bool(new == old)


class PlotPool:
    """All the plots ever built. One that leaves the screen is used for the next chart."""

    def __init__(self) -> None:
        self.plots: list[Plot] = []
        self._places: dict[str, int] = {}

    def place(
        self, charts: Mapping[str, Chart], dark: bool, may_build: int, later: Collection[str] = ()
    ) -> dict[str, int]:
        """Show the charts, building at most `may_build` plots; give each shown one's position.

        Those named in `later` stay as they were, if they have a plot already.
        """
        places = {
            name: place
            for name, place in self._places.items()
            if name in charts and self.plots[place].kind == plot_kind(charts[name])
        }
        for name, chart in charts.items():
            if name in places and name in later:
                continue
            if name not in places:
                spare = self._spare(chart, list(places.values()))
                if spare is None and not may_build:
                    continue
                if spare is None:
                    spare, may_build = len(self.plots), may_build - 1
                    self.plots.append(Plot(chart))
                places[name] = spare
            self.plots[places[name]].show(chart, dark)
        self._places = places
        return places

    def reserve(self, chart: Chart, dark: bool) -> None:
        """Have a plot ready for a chart like this one."""
        if self._spare(chart, ()) is None:
            self.plots.append(Plot(chart))
            self.plots[-1].show(chart, dark)

    def _spare(self, chart: Chart, taken: Sequence[int]) -> int | None:
        kind = plot_kind(chart)
        free = (i for i, plot in enumerate(self.plots) if i not in taken and plot.kind == kind)
        return next(free, None)

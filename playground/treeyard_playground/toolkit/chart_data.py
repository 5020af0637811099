"""The geometry of a chart: its extent, and its marks as columns, one set for each layer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from treeyard_playground.toolkit.charts import (
    Band,
    Boxes,
    Chart,
    Dots,
    Image,
    Line,
    Mark,
    Rule,
    Texts,
)

# From back to front.
LAYERS = {
    Image: "images",
    Boxes: "boxes",
    Band: "bands",
    Line: "lines",
    Rule: "rules",
    Dots: "dots",
    Texts: "texts",
}
COORDINATES = {"x": ("x", "left", "right"), "y": ("y", "low", "high", "bottom", "top")}
MARGIN = 0.05

Ends = tuple[float, float]


def extent(chart: Chart, dimension: Literal["x", "y"]) -> Ends:
    """An axis's own ends, or else ones that hold every mark with a margin."""
    axis = getattr(chart, dimension)
    low, high = -0.5, len(axis.labels) - 0.5
    if not axis.labels and None in (axis.low, axis.high):
        given = [getattr(m, name, None) for m in chart.marks for name in COORDINATES[dimension]]
        parts = [np.ravel(part) for part in (*given, axis.low, axis.high) if part is not None]
        values = np.concatenate([[], *parts], dtype=float)
        values = np.log10(values[values > 0]) if axis.log else values
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = MARGIN * (high - low) or 0.5
        low, high = low - margin, high + margin
        if axis.log:
            low, high = 10**low, 10**high
    return (
        float(low if axis.low is None else axis.low),
        float(high if axis.high is None else axis.high),
    )


def layer_columns(
    marks: Sequence[Mark], x_ends: Ends, y_ends: Ends, colours: Mapping[str, str]
) -> dict[str, Any]:
    """The columns for marks of one kind: arrays for numbers and colours, and otherwise lists."""
    parts = [_columns(mark, x_ends, y_ends) for mark in marks]
    if not parts:
        return {}
    columns = {name: _concatenate([part[name] for part in parts]) for name in parts[0]}
    if "colour" in columns:
        columns["colour"] = _packed(columns["colour"], colours)
    return columns


def _packed(names: list[str], roles: Mapping[str, str]) -> np.ndarray:
    """Colours as 0xRRGGBBAA, which Bokeh sends far faster than a list of words."""
    codes = {name: int(roles.get(name, name)[1:].ljust(8, "f"), 16) for name in set(names)}
    return np.fromiter(map(codes.__getitem__, names), np.uint32, len(names))


def _concatenate(parts: list[Any]) -> Any:
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return [item for part in parts for item in part]


def _floats(values: Any) -> np.ndarray:
    return np.asarray(values, dtype=float)


def _items(words: Mapping[str, Any], **numbers: Any) -> dict[str, Any]:
    """Columns of one length, from values given once or for each item."""
    arrays = {name: _floats(value) for name, value in numbers.items()}
    size = next((array.size for array in arrays.values() if array.size != 1), 1)
    columns = {name: a if a.shape == (size,) else a.repeat(size) for name, a in arrays.items()}
    return columns | {
        name: [value] * size if isinstance(value, str) else list(map(str, value))
        for name, value in words.items()
    }


def _columns(mark: Mark, x_ends: Ends, y_ends: Ends) -> dict[str, Any]:
    if isinstance(mark, Rule):
        x = x_ends if mark.x is None else (mark.x, mark.x)
        y = y_ends if mark.y is None else (mark.y, mark.y)
        mark = Line(x, y, mark.colour, width=mark.width, dashed=mark.dashed)
    if isinstance(mark, Line):
        words = {"colour": mark.colour, "dash": "dashed" if mark.dashed else "solid"}
        look = _items(words, alpha=mark.alpha, width=mark.width)
        return {"xs": [_floats(mark.x)], "ys": [_floats(mark.y)], **look}
    if isinstance(mark, Band):
        xs = np.concatenate([_floats(mark.x), _floats(mark.x)[::-1]])
        ys = np.concatenate([_floats(mark.low), _floats(mark.high)[::-1]])
        look = _items({"colour": mark.colour}, alpha=mark.alpha)
        return {"xs": [xs], "ys": [ys], **look}
    if isinstance(mark, Dots):
        return _items(
            {"colour": mark.colour, "marker": mark.marker, "tip": mark.tips},
            x=mark.x,
            y=mark.y,
            size=mark.size,
            alpha=mark.alpha,
            fill=0 if mark.hollow else mark.alpha,
            width=1.75 if mark.hollow else 0.5,
            id=mark.ids,
        )
    if isinstance(mark, Boxes):
        return _items(
            {"colour": mark.colour, "tip": mark.tips},
            left=mark.left,
            right=mark.right,
            bottom=mark.bottom,
            top=mark.top,
            alpha=mark.alpha,
        )
    if isinstance(mark, Image):
        packed = np.ascontiguousarray(mark.pixels, dtype=np.uint8).view(np.uint32)[..., 0]
        width, height = mark.right - mark.left, mark.top - mark.bottom
        place = _items({}, x=mark.left, y=mark.bottom, dw=width, dh=height)
        return {"image": [packed], **place}
    words = {"colour": mark.colour, "text": mark.text, "align": mark.align}
    return _items(words, x=mark.x, y=mark.y)

"""Charts of what any model predicts across one or two inputs, with rows plotted on top."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeyard.data.rows import Rows
from treeyard.data.table import Feature
from treeyard.explaining.regions import Plane
from treeyard.export.palette import SCALE, class_colour, class_colours, value_colour
from treeyard.tree import likeliest
from treeyard.wording import number
from treeyard_playground.toolkit import Html, charts, h, swatch
from treeyard_playground.toolkit.figures import value_text

MOST_DOTS = 1500
SHADES = [value_colour(step, 0, 47) for step in range(48)]
DATE_TICKS = 4
SHAPES = ("circle", "square", "triangle", "diamond")


def axis_for(feature: Feature, low: float, high: float, title: str | None = None) -> charts.Axis:
    """An axis that speaks of an input in its own terms: numbers, dates or levels."""
    title = feature.name if title is None else title
    if feature.levels:
        return charts.Axis(title, labels=feature.levels)
    ticks = {}
    if feature.is_date:
        places = np.linspace(low, high, 2 * DATE_TICKS + 1)[1::2]
        places = places.round() if high - low > DATE_TICKS else places
        ticks = {place: value_text(feature, place) for place in places.tolist()}
    return charts.Axis(title, float(low), float(high), ticks=ticks)


def plane_axes(plane: Plane, rows: Rows) -> tuple[charts.Axis, charts.Axis]:
    """With one input, the target goes up the side."""
    found = [
        axis_for(plane.features[axis], edges[0], edges[-1])
        for axis, edges in zip(plane.axes, plane.edges, strict=True)
    ]
    found.append(charts.Axis(rows.target.name, labels=rows.target.classes))
    return found[0], found[1]


def _shade_numbers(values: np.ndarray, scale: Rows) -> np.ndarray:
    low, span = scale.y.min(), np.ptp(scale.y) or 1.0
    return (np.clip((values - low) / span, 0, 1) * (len(SHADES) - 1)).round().astype(np.intp)


def tints(values: np.ndarray, scale: Rows) -> tuple[list[str], np.ndarray, np.ndarray]:
    """A palette, and each prediction's place in it and opacity. Surer classes are stronger."""
    n_classes = len(scale.target.classes)
    if not n_classes:
        return SHADES, _shade_numbers(values[:, 0], scale), np.full(len(values), 0.5)
    sureness = (values.max(axis=1) - 1 / n_classes) / (1 - 1 / n_classes)
    return class_colours(n_classes), likeliest(values), 0.08 + 0.24 * sureness


def step_line(
    left: np.ndarray, right: np.ndarray, heights: np.ndarray, width: float
) -> charts.Line:
    order = left.argsort()
    x = np.column_stack([left[order], right[order]]).ravel()
    return charts.Line(x, heights[order].repeat(2), "ink", width=width)


def model_mark(plane: Plane, values: np.ndarray, rows: Rows) -> charts.Mark:
    """A model's `values` for `plane.table`: shaded regions, or a curve for one-input regression."""
    across = plane.edges[0]
    if len(plane.axes) == 1 and not rows.target.classes:
        return step_line(across[:-1], across[1:], values[:, 0], width=2)
    palette, codes, opacity = tints(values, rows)
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in palette])
    pixels = np.column_stack([channels[codes], 255 * opacity]).astype(np.uint8)
    up = plane.edges[1] if len(plane.axes) > 1 else (-0.5, len(rows.target.classes) - 0.5)
    return charts.Image(pixels.reshape(*plane.shape, 4), across[0], across[-1], up[0], up[-1])


def positions(plane: Plane, rows: Rows) -> np.ndarray:
    """Each row's x and y. Levels are scattered within their cells, the same way every time."""
    points = np.array([*(rows.table.values[axis] for axis in plane.axes), rows.y][:2], float)
    levels = [*(plane.features[axis].levels for axis in plane.axes), rows.target.classes][:2]
    # Steps of irrational length fill a square evenly, with no clumps to mistake for a pattern.
    scatter = np.arange(1, len(rows) + 1) * np.array([[0.7548776662], [0.5698402910]]) % 1 - 0.5
    return points + 0.7 * scatter * np.array([[bool(own)] for own in levels])


def plotted(points: np.ndarray, most: int = MOST_DOTS) -> np.ndarray:
    """The rows to draw: those with both values, thinned evenly if there are too many."""
    complete = (~np.isnan(points).any(axis=0)).nonzero()[0]
    if len(complete) <= most:
        return complete
    return np.sort(np.random.default_rng(0).permutation(complete)[:most])


def _shape(code: int) -> str:
    return SHAPES[code % len(SHAPES)]


def row_dots(points: np.ndarray, y: np.ndarray, scale: Rows, **look: Any) -> charts.Dots:
    """Rows coloured, and if classes shaped, by their target `y`. More of them are drawn smaller."""
    classes = scale.target.classes
    palette = class_colours(len(classes)) if classes else SHADES
    colours = [palette[code] for code in (y if classes else _shade_numbers(y, scale)).tolist()]
    usual: dict[str, Any] = {"size": 9 if len(y) < 60 else 6 if len(y) < 600 else 4, "alpha": 0.9}
    if classes:
        usual["marker"] = [_shape(code) for code in y.tolist()]
    return charts.Dots(points[0], points[1], colours, **(usual | look))


def target_key(rows: Rows, shaped: bool = True) -> Html:
    """What the colours and shapes of rows and regions mean."""
    if classes := rows.target.classes:
        keys = (
            swatch(class_colour(code), name, _shape(code) if shaped else None)
            for code, name in enumerate(classes)
        )
        return h("div.legend", keys)
    ramp = h("i.ramp", style=f"background:linear-gradient(90deg,{','.join(SCALE)})")
    low, high = number(rows.y.min()), number(rows.y.max())
    return h("div.legend", h("span.key", f"{rows.target.name}: {low}", ramp, high))


def held_text(plane: Plane, names: Sequence[str], most: int = 6) -> str:
    """The values at which the named inputs are held, leaving out those on the axes."""
    held = [
        f"{feature.name} = {value_text(feature, plane.held[index]) or 'missing'}"
        for index, feature in enumerate(plane.features)
        if feature.name in names and index not in plane.axes
    ]
    return ", ".join(held[:most]) + (f" and {len(held) - most} more" if len(held) > most else "")

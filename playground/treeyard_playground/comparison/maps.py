"""The plane on which models are pictured side by side: its inputs, its rows, and its charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treeyard.data.rows import Rows
from treeyard.data.table import Table
from treeyard.explaining import impurity_importance
from treeyard.explaining.neighbourhoods import typical_nearby
from treeyard.explaining.regions import Plane, plane_of
from treeyard.growing import grow_tree
from treeyard.settings import TreeSettings
from treeyard.tree import likeliest
from treeyard.wording import listed, number, percent
from treeyard_playground.dataset import DATA, TARGET, dataset
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    derived,
    h,
    options,
    regions,
    select,
)
from treeyard_playground.toolkit.charts import Dots, Line, Mark, chart

MOST_DOTS = 400
CELLS_ACROSS = {1: 240, 2: 72}
NO_INPUT = ""


def _input_option(name: str, label: str) -> Option[str | None]:
    """None leaves the choice to the page."""
    return Option(name, None, str, str, label, kept="link", follows=(DATA, TARGET), group="Compare")


ACROSS, UP = _input_option("across", "Across"), _input_option("up", "Up")
OTHERS = options.choice(
    "others",
    "nearby",
    {"nearby": "As in nearby rows", "fixed": "Held fixed"},
    label="Other inputs",
    kept="link",
    group="Compare",
)


@derived
def _by_promise(ws: Workspace) -> list[str]:
    """The inputs that make the best picture come first: useful ones, and of those the numeric."""
    train = dataset(ws).train
    worth = impurity_importance(grow_tree(train, TreeSettings(max_depth=4)))
    numeric = np.array([feature.kind == "numeric" for feature in train.table.features])
    order = np.argsort(-(worth + 1e-6) * np.where(numeric, 4, 1), kind="stable")
    return [train.table.names[index] for index in order]


@derived
def inputs(ws: Workspace) -> tuple[str, ...]:
    """The one or two inputs on the axes. A numeric target opens with one, as a fitted curve."""
    names, across, up = _by_promise(ws), ws[ACROSS], ws[UP]
    first = across if across in names else next((n for n in names if n != up), names[0])
    others = [name for name in names if name != first]
    if up in others:
        return str(first), str(up)
    wants_two = up != NO_INPUT and dataset(ws).task == "classification"
    pair = (str(first), *others[:wants_two])
    in_file_order = tuple(name for name in dataset(ws).X.names if name in pair)
    return pair if across in names else in_file_order


@derived
def plane(ws: Workspace) -> Plane:
    return plane_of(dataset(ws).train.table, inputs(ws), CELLS_ACROSS[len(inputs(ws))])


def _has_others(ws: Workspace) -> bool:
    return len(inputs(ws)) < len(dataset(ws).X.features)


@derived
def cells(ws: Workspace) -> Table:
    """A row for each cell of the plane, for the models to predict."""
    if ws[OTHERS] == "nearby" and _has_others(ws):
        return typical_nearby(plane(ws), dataset(ws).train.table)
    return plane(ws).table


def shows_curves(ws: Workspace) -> bool:
    return len(inputs(ws)) == 1 and dataset(ws).task == "regression"


class Plotted(NamedTuple):
    """The positions of the rows that are drawn, and their x and y."""

    rows: np.ndarray
    points: np.ndarray


def plot_rows(ws: Workspace, rows: Rows) -> Plotted:
    points = regions.positions(plane(ws), rows)
    shown = regions.plotted(points, MOST_DOTS)
    return Plotted(shown, points[:, shown])


def dots_of(ws: Workspace, rows: Rows) -> Dots:
    shown, points = plot_rows(ws, rows)
    size = 7 if len(shown) < 60 else 4
    if shows_curves(ws):
        return Dots(points[0], points[1], "muted", size=size, alpha=0.3)
    return regions.row_dots(points, rows.y[shown], dataset(ws).train, size=size)


@derived
def dots(ws: Workspace) -> Dots:
    return dots_of(ws, dataset(ws).train)


def prediction_mark(ws: Workspace, values: np.ndarray, colour: str) -> Mark:
    """Regions in the target's colours, or a curve in the model's own."""
    mark = regions.model_mark(plane(ws), values, dataset(ws).train)
    return replace(mark, colour=colour, width=2.5) if isinstance(mark, Line) else mark


def in_words(ws: Workspace, values: np.ndarray) -> str:
    """What a picture of these predictions shows, to follow "predicts"."""
    across = " and ".join(inputs(ws))
    if not (classes := dataset(ws).rows.target.classes):
        return f"from {number(values.min())} to {number(values.max())} across {across}"
    shares = np.bincount(likeliest(values)) / len(values)
    largest = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    parts = listed([f"{classes[code]} on {percent(shares[code])}" for code in largest])
    return f"{parts} of the picture of {across}"


def map_chart(ws: Workspace, name: str, marks: Sequence[Mark], summary: str) -> Html:
    """A chart on the shared axes."""
    train = dataset(ws).train
    x, y = regions.plane_axes(plane(ws), train)
    if shows_curves(ws):
        margin = 0.06 * float(np.ptp(train.y)) or 0.5
        y = replace(y, low=train.y.min() - margin, high=train.y.max() + margin)
    return chart(ws, name, marks, x, y, summary=summary, height=None)


def pickers(ws: Workspace, *others: Html) -> Html:
    """The controls for what the pictures show, after any `others`."""
    names, shown = dataset(ws).X.names, inputs(ws)
    ups = {NO_INPUT: "The target"} | {name: name for name in names if name != shown[0]}
    return h(
        "div.pickers",
        others,
        select(ws, ACROSS, {name: name for name in names}, value=shown[0]),
        select(ws, UP, ups, value=(*shown, NO_INPUT)[1]),
        _has_others(ws) and select(ws, OTHERS),
    )


@derived
def key(ws: Workspace, shaped: bool = True) -> Html | None:
    return None if shows_curves(ws) else regions.target_key(dataset(ws).train, shaped)


@derived
def caption(ws: Workspace) -> str:
    """Which rows are drawn, and how the other inputs are held."""
    rows = "The dots are " + "a sample of " * (len(dots(ws).x) == MOST_DOTS) + "the training rows."
    if not _has_others(ws):
        return rows
    if ws[OTHERS] == "nearby":
        return f"{rows} At each spot, the other inputs are typical of the rows nearby."
    held = regions.held_text(plane(ws), _by_promise(ws), most=3)
    return f"{rows} The other inputs are held at {held}, so the picture may miss the dots."

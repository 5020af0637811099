"""Figures that lay one curve for each model over the others, with the one in focus on top."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from treeyard_playground.comparison.assess.state import focus
from treeyard_playground.comparison.contenders import BASELINE, Contender
from treeyard_playground.comparison.wording import reading
from treeyard_playground.toolkit import Html, Workspace, card
from treeyard_playground.toolkit.charts import Axis, Dots, Line, Mark, chart

# More points than this would share pixels.
MOST_POINTS = 400


def figure(
    ws: Workspace,
    name: str,
    title: str,
    marks: Sequence[Mark],
    axes: tuple[Axis, Axis],
    *sentences: str,
    control: Html | None = None,
) -> Html:
    """A card with a chart, and the sentences that read it."""
    drawn = chart(ws, name, marks, *axes, summary=" ".join(sentences), height=None)
    return card(title, drawn, control, reading(*sentences, name=name), id=name)


def thinned(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept = np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).round().astype(np.intp)
    return x[kept], y[kept]


def steps(ends: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line that holds each of `levels` from one of `ends` to the next."""
    return ends.repeat(2)[1:-1], levels.repeat(2)


def line(ws: Workspace, who: Contender, x: Any, y: Any) -> Line:
    width, alpha = (3, 1) if who is focus(ws) else (1.5, 0.7)
    return Line(x, y, who.colour, width=width, dashed=who is BASELINE, alpha=alpha)


def markers(ws: Workspace, points: Mapping[Contender, tuple[float, float] | None]) -> Dots:
    """Where the cut-off puts each model on its curve."""
    placed = {who: point for who, point in points.items() if point}
    lead = focus(ws)
    return Dots(
        [x for x, _ in placed.values()],
        [y for _, y in placed.values()],
        [who.colour for who in placed],
        size=[14 if who is lead else 5 if who is BASELINE else 9 for who in placed],
        marker=["circle" if who is BASELINE else who.marker for who in placed],
        tips=[who.label for who in placed],
    )

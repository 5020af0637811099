"""Error against leaves, with the user's own tree marked."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count, takewhile

import numpy as np

from treeyard.pruning import CrossValidation
from treeyard.wording import counted
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Html, Workspace, charts, derived, do, h, percentage
from treeyard_playground.toolkit.figures import figure
from treeyard_playground.workbench.pruning.choosing import ALPHA, choose_step
from treeyard_playground.workbench.pruning.preview import hovered_preview
from treeyard_playground.workbench.pruning.sequence import (
    Standing,
    cross_validated,
    errors_by_step,
    judging_rows,
    own_standing,
    sequence,
)

LOG_SCALE_PAST = 40
LANDMARKS = (
    "The tree with the lowest cross-validated error",
    "The smallest tree within one standard error of the lowest",
)


def error_text(ws: Workspace, error: float) -> str:
    return percentage(error) if dataset(ws).task == "classification" else figure(error)


@derived
def _sequence_marks(ws: Workspace) -> list[charts.Mark]:
    """The curves, which stay as they are while the slider moves."""
    leaves, (training, held_back) = sequence(ws).n_leaves, errors_by_step(ws)
    curves = [("Training", training, "training")]
    marks: list[charts.Mark] = []
    if result := cross_validated(ws):
        curves.append(("Cross-validated", result.errors, "validation"))
        spread = result.standard_errors
        low = np.maximum(result.errors - spread, 0)
        marks.append(charts.Band(leaves, low, result.errors + spread, "validation"))
        marks += _landmarks(result, *_error_range(ws))
    if held_back is not None:
        curves.append(("Validation", held_back, "ink"))
    size = 5 if len(leaves) < LOG_SCALE_PAST else 2
    for label, errors, colour in curves:
        marks.append(charts.Line(leaves, errors, colour, dashed=label == "Validation"))
        tips = [
            f"{counted(n, 'leaf', 'leaves')}\n{label} error {error_text(ws, error)}"
            for n, error in zip(leaves.tolist(), errors.tolist(), strict=True)
        ]
        steps = np.arange(len(leaves))
        marks.append(charts.Dots(leaves, errors, colour, size=size, tips=tips, ids=steps))
    return marks


@derived
def _error_range(ws: Workspace) -> tuple[float, float]:
    errors = [own for own in errors_by_step(ws) if own is not None]
    if result := cross_validated(ws):
        errors.append(result.errors + result.standard_errors)
    low, high = float(np.min(errors)), float(np.max(errors))
    return (low, high) if low < high else (0.0, 1.25 * high or 1.0)


def _name_heights(result: CrossValidation, low: float, high: float) -> np.ndarray:
    """For "min" and "1-SE": clear of their points and, at different heights, of each other."""
    floor = max(low + 0.5 * (high - low), result.errors[result.one_se_step] + 0.15 * (high - low))
    return floor + np.array([0.24, 0]) * max(high - low, 2 * (floor - low))


def _landmarks(result: CrossValidation, low: float, high: float) -> list[charts.Mark]:
    steps = [result.best_step, result.one_se_step]
    x, y = result.sequence.n_leaves[steps], result.errors[steps]
    tops = _name_heights(result, low, high)
    stems = (charts.Line([x[i]] * 2, [y[i], tops[i]], "validation", width=0.75) for i in (1, 0))
    return [
        charts.Rule(y=result.one_se_limit, colour="validation", width=0.75),
        *(list(stems)[: 1 if x[0] == x[1] else 2]),
        charts.Dots(x, y, "validation", size=12, marker="diamond", ids=steps),
        # Unseen dots under the two names, to explain them.
        charts.Dots(x, tops, alpha=0, tips=LANDMARKS, ids=steps),
        charts.Texts(x, tops, ["min", "1-SE"], "validation"),
    ]


def _round_steps(least: float) -> Iterator[float]:
    """1, 2, 5, 10, 20… times a power of ten, from `least` upwards."""
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in (1, 2, 5) if (step := digit * 10.0**power) >= least)


def _leaf_axis(most: int) -> charts.Axis:
    if most > LOG_SCALE_PAST:
        sizes = takewhile(lambda size: size <= most, _round_steps(1))
        ticks = {size: f"{size:,.0f}" for size in sizes if most < 300 or f"{size}"[0] != "2"}
        return charts.Axis("Leaves", 0.8, most * 1.3, log=True, ticks=ticks)
    step, margin = int(next(_round_steps(max(most / 8, 1)))), max(0.4, 0.06 * most)
    ticks = {size: str(size) for size in (1, *range(step, most + 1, step))}
    return charts.Axis("Leaves", 1 - margin, most + margin, ticks=ticks)


def _error_axis(title: str, low: float, high: float, is_rate: bool, n_ticks: int) -> charts.Axis:
    step, margin = next(_round_steps((high - low) / n_ticks)), 0.1 * (high - low)
    places = np.arange(math.ceil(max(low - margin, 0) / step), (high + margin) / step) * step
    ticks = {at: f"{100 * at:g}%" if is_rate else f"{at:,.7g}" for at in places.tolist()}
    return charts.Axis(title, low - margin, high + margin, ticks=ticks)


def _rings(ws: Workspace, standing: Standing, colour: str) -> list[charts.Mark]:
    """A tree's own errors. It has a cross-validated one only if it is in the sequence."""
    heights, result = [standing.training], cross_validated(ws)
    if standing.validation is not None:
        heights.append(standing.validation)
    if result and standing.step is not None:
        heights.append(result.errors[standing.step])
    return [
        charts.Rule(x=standing.n_leaves, colour=colour, width=0.75, dashed=colour != "ink"),
        charts.Dots(standing.n_leaves, heights, colour, size=11, hollow=True),
    ]


@derived
def curve(ws: Workspace, is_large: bool) -> Html:
    own, is_rate = own_standing(ws), dataset(ws).task == "classification"
    marks = [*_sequence_marks(ws), *_rings(ws, own, "ink")]
    standings = [own]
    if preview := hovered_preview(ws):
        standings.append(preview.standing)
        marks += _rings(ws, preview.standing, "muted")
    leaves = sequence(ws).n_leaves
    summary = f"Error against leaves for {counted(len(leaves), 'pruned tree')}."
    if result := cross_validated(ws):
        best, one_se = leaves[result.best_step], leaves[result.one_se_step]
        summary += f" Cross-validation is best at {best} leaves, and within one SE at {one_se}."
    name = "Error rate" if is_rate else "Mean squared error" if is_large else "Mean sq. error"
    heights = [*_error_range(ws), *(each.training for each in standings)]
    heights += [each.validation for each in standings if each.validation is not None]
    if result:
        upper, lower = _name_heights(result, *_error_range(ws))
        heights.append(2 * upper - lower)
    return charts.chart(
        ws,
        "errors-large" if is_large else "errors",
        marks,
        _leaf_axis(max(int(leaves[0]), *(each.n_leaves for each in standings))),
        _error_axis(name, min(heights), max(heights), is_rate, 7 if is_large else 4),
        summary=summary,
        height=None,
        on_pick=None if ws.locked(ALPHA.name) else do(choose_step),
    )


def legend(ws: Workspace) -> Html:
    keys = [("line", "training", "Training"), ("line banded", "validation", "Cross-validated")]
    if judging_rows(ws)[1] is not None:
        keys.append(("dashed", "ink", "Validation"))
    keys.append(("hollow", "ink", "My tree"))
    return h(
        "div.legend",
        (
            h("span.key", h("i.swatch", class_=shape, style=f"--colour:var(--{colour})"), label)
            for shape, colour, label in keys
        ),
    )


def folds_reading(ws: Workspace, standing: Standing) -> str:
    """A tree's cross-validated error or, marked with ≈, the curve's at its size."""
    if (result := cross_validated(ws)) is None:
        return "…"
    error = result.error_at(standing.n_leaves)
    if math.isnan(error):
        return "–"
    return ("≈ " if standing.step is None else "") + error_text(ws, error)

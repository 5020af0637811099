"""An ordered input's histogram under its score at every cut, with a cut to drag or type."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from treeyard.explaining import Candidate
from treeyard.explaining.histograms import Histogram
from treeyard.export.palette import class_colour, value_colour
from treeyard.export.summaries import prediction_range
from treeyard.growing.worth import CERTAIN
from treeyard.tree import Tree
from treeyard.wording import amount, counted, listed
from treeyard_playground.toolkit import Html, Workspace, action, charts, do, field, h
from treeyard_playground.toolkit.figures import figure, read_value, value_text, without_dust
from treeyard_playground.toolkit.regions import axis_for
from treeyard_playground.workbench.focus import focus, try_split
from treeyard_playground.workbench.pieces import worth_of

# The bars fill heights 0 to 1, and the curve has a storey of its own above them.
CURVE_FLOOR, CURVE_TOP, CHART_TOP = 1.12, 2.0, 2.45
CURVE_POINTS = 600


def _cuts(candidate: Candidate) -> list[float]:
    """Where the split cuts the axis; for an ordinal input, between level codes."""
    if candidate.feature.kind == "numeric":
        return list(candidate.cuts)
    return sorted(max(each.levels) + 0.5 for each in candidate.conditions if each.levels)[:-1]


def _gap_of(histogram: Histogram, value: float, strict: bool = False) -> int:
    """Which pair of neighbouring values `value` falls between."""
    after = int(histogram.distinct.searchsorted(value, "left" if strict else "right"))
    return min(max(after - 1, 0), len(histogram.distinct) - 2)


def _move_cut(ws: Workspace, candidate: Candidate, histogram: Histogram, gap: int) -> None:
    """Move the nearest of the split's cuts into a gap between values."""
    feature, cut, cuts = candidate.feature, histogram.cut_after(gap), _cuts(candidate)
    nearest = min(cuts, key=lambda own: abs(own - cut), default=None)
    strict = candidate.conditions[0].strict
    others = (own for own in cuts if own != nearest and _gap_of(histogram, own, strict) != gap)
    cuts = sorted([cut, *others])
    if feature.kind == "numeric":
        try_split(ws, feature.name, cuts=tuple(cuts))
        return
    codes = histogram.distinct.astype(np.intp).tolist()
    groups = (
        tuple(feature.levels[code] for code in codes if low < code <= high)
        for low, high in pairwise([-1, *cuts, math.inf])
    )
    try_split(ws, feature.name, groups=tuple(filter(None, groups)))


@action
def drag_cut(ws: Workspace, point: tuple[float, float]) -> None:
    if candidate := focus(ws):
        histogram = candidate.study.histogram(candidate.feature.name)
        _move_cut(ws, candidate, histogram, _gap_of(histogram, point[0]))


@action
def slide_cut(ws: Workspace, gap: str) -> None:
    if candidate := focus(ws):
        histogram = candidate.study.histogram(candidate.feature.name)
        _move_cut(ws, candidate, histogram, min(int(gap), len(histogram.distinct) - 2))


@action
def type_cuts(ws: Workspace, text: str) -> None:
    if candidate := focus(ws):
        cuts = (read_value(candidate.feature, part) for part in text.split(";") if part.strip())
        try_split(ws, candidate.feature.name, cuts=tuple(cuts))


def _bars(tree: Tree, histogram: Histogram) -> charts.Boxes:
    """Stacked by class, or coloured by their mean target."""
    weight, inset = histogram.statistics[0], 0.05 * np.diff(histogram.edges)
    left, right = histogram.edges[:-1] + inset, histogram.edges[1:] - inset
    if not tree.target.classes:
        ends = prediction_range(tree)
        colours = [value_colour(mean, *ends) for mean in histogram.statistics[1].tolist()]
        return charts.Boxes(left, right, 0, weight / weight.max(), colours)
    heights = histogram.statistics[1:] / weight.max()
    code, at = heights.nonzero()
    top = heights.cumsum(axis=0)[code, at]
    colours = [class_colour(each) for each in code.tolist()]
    return charts.Boxes(left[at], right[at], top - heights[code, at], top, colours)


def _curve_marks(candidate: Candidate, middle: float) -> tuple[list[charts.Mark], str, str]:
    """The curve with its peak named, what it measures, and a sentence on that peak."""
    found, feature = candidate.study, candidate.feature
    curve = found.curve(feature.name)
    if not len(curve.cuts):
        return [], curve.measure, "The size limits allow no cut."
    peak = int(curve.best.argmax())
    top = without_dust(float(curve.scores[peak]), found.node.impurity)
    # A perfect split has an infinite F, which is drawn at the top.
    scale = curve.scores[curve.scores < CERTAIN].max(initial=0) * (1.3 if top >= CERTAIN else 1)
    heights = np.minimum(curve.scores, scale) / scale if top and scale else curve.best * bool(top)
    y = CURVE_FLOOR + (CURVE_TOP - CURVE_FLOOR) * heights
    kept = np.union1d(np.arange(0, len(y), -(-len(y) // CURVE_POINTS)), [peak, len(y) - 1])
    x, best = curve.cuts[kept], curve.best.nonzero()[0][:20]
    label = f"highest {curve.measure} {figure(top if top < CERTAIN else math.inf)}"
    if curve.best.sum() > 1:
        label += f" ({curve.best.sum()} cuts tie)"
    side = "left" if curve.cuts[peak] < middle else "right"
    marks: list[charts.Mark] = [
        charts.Band(x, np.full(len(x), CURVE_FLOOR), y[kept], alpha=0.12),
        charts.Line(x, y[kept]),
        charts.Dots(curve.cuts[best], y[best], size=8),
        charts.Texts(curve.cuts[peak], CURVE_TOP, label, "accent", side),
    ]
    if len(x) < 30:
        marks.append(charts.Dots(x, y[kept], size=4))
    cut = float(curve.cuts[peak])
    place = f"{'after' if feature.levels else 'at'} {value_text(feature, cut)}"
    return marks, curve.measure, f"The {label} is {place}."


def _summary(candidate: Candidate, histogram: Histogram, peak: str) -> str:
    """The chart in words, for those who cannot see it."""
    feature = candidate.feature
    low, high = (value_text(feature, value) for value in histogram.distinct[[0, -1]].tolist())
    pairs = zip(candidate.conditions, candidate.arithmetic.branches, strict=True)
    branches = listed([f"{each.label} ({counted(part.weight)})" for each, part in pairs])
    return (
        f"In this node {feature.name} runs from {low} to {high}. {peak} The split shown scores "
        f"{figure(worth_of(candidate))}, with the branches {branches}."
    )


def threshold(ws: Workspace, candidate: Candidate, histogram: Histogram) -> Html:
    feature, tree, cuts = candidate.feature, candidate.study.tree, _cuts(candidate)
    low, high = histogram.edges[0], histogram.edges[-1]
    curve, measure, peak = _curve_marks(candidate, low / 2 + high / 2)
    marks = [
        _bars(tree, histogram),
        charts.Rule(y=CURVE_FLOOR, colour="line", dashed=False, width=1),
        *curve,
        *(charts.Line([cut, cut], [0, CURVE_TOP], "ink") for cut in cuts),
        charts.Dots(cuts, (1 + CURVE_FLOOR) / 2, "ink", size=13, marker="diamond"),
    ]
    chart = charts.chart(
        ws,
        "threshold",
        marks,
        axis_for(feature, low, high, title=""),
        charts.Axis(low=0, high=CHART_TOP, visible=False),
        summary=_summary(candidate, histogram, peak),
        height=None,
        on_point=do(drag_cut),
    )
    caption = f"Drag the cut. The curve is the {measure} of each cut; the bars count the rows"
    caption += "" if tree.target.classes else ", coloured by their mean"
    caption += f" (not the {amount(histogram.missing)} missing)." if histogram.missing else "."
    slider = h(
        "input",
        type="range",
        id="cut-slider",
        min=0,
        max=len(histogram.distinct) - 2,
        value=_gap_of(histogram, cuts[0], candidate.conditions[0].strict) if cuts else 0,
        disabled=len(cuts) > 1,
        aria_label="Move the cut from value to value",
        aria_valuetext=candidate.conditions[0].label,
        data_do=do(slide_cut),
    )
    return h("div.threshold", h("p.help", caption), h("div.threshold-chart", chart, slider))


def cut_box(candidate: Candidate) -> Html:
    """A box for typing the cuts of a numeric input."""
    bounded = (each for each in candidate.conditions if each.low < each.high < math.inf)
    box = h(
        "input",
        type="text",
        id="cut-text",
        value="; ".join(each.shown(each.high) for each in bounded),
        autocomplete="off",
        title="For more than two branches, put semicolons between cuts: 3; 5.5",
        data_do=do(type_cuts),
    )
    return field("cut-text", "Cut at", box)

"""The curves of a ranking: ROC, precision-recall, gains and lift."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from treeyard.assessment import Curve, Ranking, score
from treeyard.wording import amount, capital, counted
from treeyard_playground.comparison.assess.overlay import figure, line, markers, steps, thinned
from treeyard_playground.comparison.assess.state import (
    CUTOFF,
    assessed,
    focus,
    positive,
    positive_name,
    rankings,
)
from treeyard_playground.comparison.contenders import BASELINE, Contender
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    card,
    derived,
    note,
    options,
    percentage,
    slider,
)
from treeyard_playground.toolkit.charts import Axis, Boxes, Dots, Line, Mark, Rule

BUDGET = options.number(
    "budget",
    20,
    0,
    100,
    label="Budget",
    group="Assess",
    help="The share of the rows that you can afford to follow up, likeliest first.",
)

Kind = Callable[[Ranking], Curve]


def _share(title: str) -> Axis:
    return Axis(title, -0.03, 1.04, percent=True)


PICKED = _share("Rows picked, likeliest first")


@derived
def _curves(ws: Workspace, kind: Kind) -> dict[Contender, Curve]:
    return {who: kind(ranking) for who, ranking in rankings(ws).items()}


@derived
def _lines(ws: Workspace, kind: Kind) -> list[Line]:
    lines = []
    for who, curve in _curves(ws, kind).items():
        x, y = thinned(curve.x, curve.y)
        if kind is Ranking.precision_recall:
            # Straight lines between these points would claim precision that no cut-off gives.
            x, y = steps(np.r_[0, x], y)
        lines.append(line(ws, who, x, y))
    return lines


def _own(ws: Workspace, kind: Kind) -> Curve:
    return _curves(ws, kind)[focus(ws)]


def _overlaid(ws: Workspace, kind: Kind) -> list[Mark]:
    points = {who: curve.at(ws[CUTOFF]) for who, curve in _curves(ws, kind).items()}
    return [*_lines(ws, kind), markers(ws, points)]


def _undefined(name: str, title: str, curve: Curve) -> Html:
    return card(title, note(f"There is no curve. {curve.reason}"), id=name)


@derived
def _auc_sentence(ws: Workspace) -> str:
    who = focus(ws)
    auc = score(assessed(ws)[who].against_rest(positive(ws)), "auc").value or 0.0
    return (
        f"{capital(who.noun)} has an AUC of {auc:.3f}: it ranks the positive row higher "
        f"in {percentage(auc)} of positive–negative pairs, counting ties as half."
    )


@derived
def roc(ws: Workspace) -> Html:
    title, own = "ROC curve", _own(ws, Ranking.roc)
    if own.reason:
        return _undefined("roc", title, own)
    alarms, found = own.at(ws[CUTOFF]) or (0, 0)
    sentences = [
        _auc_sentence(ws),
        f"At its marker it finds {percentage(found)} of the positives and flags "
        f"{percentage(alarms)} of the negatives.",
    ]
    axes = _share("False positive rate"), _share("True positive rate")
    return figure(ws, "roc", title, _overlaid(ws, Ranking.roc), axes, *sentences)


@derived
def precision_recall(ws: Workspace) -> Html:
    title, own = "Precision and recall", _own(ws, Ranking.precision_recall)
    if own.reason:
        return _undefined("precision-recall", title, own)
    point = own.at(ws[CUTOFF])
    sentences = [
        f"Of the rows that {focus(ws).noun} calls {positive_name(ws)}, {percentage(point[1])} "
        f"are (precision), and they make up {percentage(point[0])} of all that are (recall)."
        if point
        else f"At this cut-off {focus(ws).noun} calls no row positive, so it has no precision.",
        f"Picking at random would be right {percentage(own.y[-1])} of the time.",
    ]
    marks, axes = _overlaid(ws, Ranking.precision_recall), (_share("Recall"), _share("Precision"))
    return figure(ws, "precision-recall", title, marks, axes, *sentences)


@derived
def _budget_sentences(ws: Workspace) -> list[str]:
    who, share = focus(ws), ws[BUDGET] / 100
    reached = {other: ranking.reach(share) for other, ranking in rankings(ws).items()}
    own, best = reached[who], max(reached, key=lambda other: reached[other].positives)
    if not share:
        return ["With no budget, no row is picked and no positive is reached."]
    sentences = [
        f"Picking the top {ws[BUDGET]}% by {who.noun} ({counted(own.contacted)}) reaches "
        f"{amount(own.positives)} of the {counted(rankings(ws)[who].positives, 'positive')}, "
        f"against {amount(own.by_chance)} at random."
    ]
    if reached[best].positives >= own.positives + 0.5:
        sentences.append(f"{capital(best.noun)} reaches {amount(reached[best].positives)}.")
    return sentences


@derived
def gains(ws: Workspace) -> Html:
    title, own = "Cumulative gains", _own(ws, Ranking.gains)
    if own.reason:
        return _undefined("gains", title, own)
    marks = [Rule(x=ws[BUDGET] / 100, colour="accent"), *_overlaid(ws, Ranking.gains)]
    control = slider(ws, BUDGET, shown=f"pick the top {ws[BUDGET]}%")
    axes = PICKED, _share("Positives reached")
    return figure(ws, "gains", title, marks, axes, *_budget_sentences(ws), control=control)


@derived
def cumulative_lift(ws: Workspace) -> Html:
    title, own = "Cumulative lift", _own(ws, Ranking.cumulative_lift)
    if own.reason:
        return _undefined("lift", title, own)
    point, who = own.at(ws[CUTOFF]), focus(ws)
    sentences = [
        f"At the cut-off, {who.noun} picks the top {percentage(point[0])} of the rows, where "
        f"{positive_name(ws)} is {point[1]:.2f} times as common as among all rows."
        if point
        else f"At this cut-off {who.noun} picks no rows.",
        "A lift of 1 is no better than chance, and every model ends there.",
    ]
    marks = _overlaid(ws, Ranking.cumulative_lift)
    return figure(ws, "lift", title, marks, (PICKED, Axis("Lift", low=0)), *sentences)


@derived
def _decile_marks(ws: Workspace) -> list[Mark]:
    marks: list[Mark] = [Rule(y=1)]
    for who, curve in _curves(ws, Ranking.decile_lift).items():
        tips = [f"{who.label}: {lift:.2f}" for lift in curve.y]
        if who is focus(ws):
            bars = curve.x - 0.4, curve.x + 0.4, 0, curve.y
            marks.append(Boxes(*bars, who.colour, alpha=0.35, tips=tips))
        elif who is not BASELINE:
            marks.append(line(ws, who, curve.x, curve.y))
            marks.append(Dots(curve.x, curve.y, who.colour, size=6, marker=who.marker, tips=tips))
    return marks


@derived
def decile_lift(ws: Workspace) -> Html:
    title, own = "Lift by decile", _own(ws, Ranking.decile_lift)
    if own.reason:
        return _undefined("deciles", title, own)
    called, _ = _own(ws, Ranking.gains).at(ws[CUTOFF]) or (0, 0)
    who = focus(ws)
    sentences = [
        f"The bars are {who.noun}. Its top tenth holds {own.y[0]:.2f} times its share of the "
        f"positives, and its bottom tenth {abs(own.y[-1]):.2f} times.",
        "Rows to the left of the upright line pass the cut-off.",
    ]
    cutoff = Rule(x=0.5 + 10 * called, colour=who.colour, width=2, dashed=False)
    tenths = Axis(
        "Tenth of the rows, likeliest first", 0.3, 10.7, ticks={n: str(n) for n in range(1, 11)}
    )
    axes = tenths, Axis("Lift", low=0)
    return figure(ws, "deciles", title, [*_decile_marks(ws), cutoff], axes, *sentences)

"""One round of boosting: what the tree was given, the tree, and the prediction after it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from treeyard.assessment.learning import error_metric
from treeyard.assessment.metrics import written
from treeyard.data.rows import Rows
from treeyard.ensembles import AdaBoost, Boosting, boosted_rows, residuals, row_weights
from treeyard.export import draw_tree
from treeyard.wording import counted, number, quoted
from treeyard_playground.comparison import maps
from treeyard_playground.comparison.contenders import Contender
from treeyard_playground.comparison.inside.stepping import stepper
from treeyard_playground.comparison.results import result
from treeyard_playground.comparison.wording import error_name, reading
from treeyard_playground.dataset import dataset, has_test
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    card,
    derived,
    h,
    join,
    options,
    percentage,
    regions,
    select,
)
from treeyard_playground.toolkit.charts import Axis, Dots, Rule, chart
from treeyard_playground.toolkit.diagram import diagram

ROUND = options.number("round", 1, 1, 100_000, label="Round", kept="link", group="Look inside")
CLASS = options.text("round_class", label="Class", kept="link", group="Look inside")

NODES_DRAWN = 63


def current_round(ws: Workspace, who: Contender) -> int:
    return min(ws[ROUND], result(ws, who).model.n_rounds)


def _class_code(ws: Workspace) -> int:
    """Of a round's trees, one for each class, the one shown. Two classes need only one tree."""
    classes = dataset(ws).rows.target.classes
    return classes.index(ws[CLASS]) if len(classes) > 2 and ws[CLASS] in classes else 0


@derived
def _grown_on(ws: Workspace, who: Contender) -> tuple[Rows, maps.Plotted]:
    """The rows that the trees saw, which leaves out any validation rows, and those drawn."""
    rows = boosted_rows(dataset(ws).train, result(ws, who).model.settings)
    return rows, maps.plot_rows(ws, rows)


@derived
def render(ws: Workspace, who: Contender) -> Html:
    model, now = result(ws, who).model, current_round(ws, who)
    given = (
        _weights(ws, who, model, now)
        if isinstance(model, AdaBoost)
        else _residuals(ws, who, model, now)
    )
    panels = h(
        "div.figures.round",
        given,
        _new_tree(ws, who, now),
        _running(ws, who, now),
        class_="deep" * (model.tree_settings.max_depth > 2),
    )
    return join(stepper(ws, ROUND, now, model.n_rounds), panels, maps.pickers(ws))


def _sized(rows: Rows, shown: maps.Plotted, sizes: np.ndarray) -> Dots:
    """Rows whose areas are in proportion to `sizes`, where 1 is an ordinary dot."""
    diameters = np.clip(6 * np.sqrt(sizes[shown.rows]), 1.5, 30)
    return regions.row_dots(shown.points, rows.y[shown.rows], rows, size=diameters, alpha=0.7)


def _weights(ws: Workspace, who: Contender, model: AdaBoost, now: int) -> Html:
    rows, shown = _grown_on(ws, who)
    weights = row_weights(model, rows, now - 1)
    heaviest = np.sort(weights)[::-1][: -(-len(rows) // 10)]
    sentence = (
        "Every row starts with the same weight."
        if now == 1
        else f"Rows that earlier trees got wrong have grown: the heaviest {counted(len(heaviest))} "
        f"of {len(rows):,} carry {percentage(heaviest.sum() / weights.sum(), 0)} of the weight."
    )
    values = model.member(now - 1).predict_values(maps.cells(ws))
    marks = [
        maps.prediction_mark(ws, values, who.colour),
        _sized(rows, shown, weights / weights.mean()),
    ]
    return card(
        "1. Weigh the rows",
        maps.key(ws),
        maps.map_chart(ws, "given", marks, sentence),
        reading(sentence, f"The shading is what tree {now} makes of them.", name="given"),
        id="given",
    )


@derived
def _first_residuals(ws: Workspace, who: Contender) -> np.ndarray:
    return residuals(result(ws, who).model, _grown_on(ws, who)[0], 0)[_class_code(ws)]


def _residuals(ws: Workspace, who: Contender, model: Boosting, now: int) -> Html:
    rows, shown = _grown_on(ws, who)
    left, first = residuals(model, rows, now - 1)[_class_code(ws)], _first_residuals(ws, who)
    typical, at_first = float(np.abs(left).mean()), float(np.abs(first).mean())
    classes = rows.target.classes
    if classes:
        name = quoted(classes[_class_code(ws) if len(classes) > 2 else 1])
        meaning = f"A residual is 1 for {name} or else 0, minus its probability so far."
    else:
        meaning = "A residual is the actual value minus the prediction so far."
    sentence = f"Before round {now} their mean size is {number(typical)}" + (
        "." if now == 1 else f", from {number(at_first)} at the start."
    )
    if maps.shows_curves(ws):
        plane, reach = maps.plane(ws), 1.08 * float(np.abs(first).max()) or 1.0
        step = model.member(now - 1).predict_values(maps.cells(ws))
        dots = replace(maps.dots(ws), x=shown.points[0], y=left[shown.rows])
        marks = [Rule(y=0), maps.prediction_mark(ws, step, who.colour), dots]
        axes = regions.plane_axes(plane, rows)[0], Axis("Residual", -reach, reach)
        drawn = chart(ws, "given", marks, *axes, summary=sentence, height=None)
        look = f"The line is tree {now}, fitted to them."
    else:
        sized = _sized(rows, shown, 2.5 * np.abs(left) / (at_first or 1))
        signs = np.where(left[shown.rows] > 0, "triangle", "inverted_triangle").tolist()
        drawn = maps.map_chart(ws, "given", [replace(sized, marker=signs)], sentence)
        look = "Larger marks are larger residuals: ▲ positive, ▼ negative."
    return card(
        "1. Find what is left",
        maps.key(ws, shaped=False),
        drawn,
        reading(meaning, sentence, look, name="given"),
        id="given",
    )


def _new_tree(ws: Workspace, who: Contender, now: int) -> Html:
    model = result(ws, who).model
    per_round = model.trees_per_round
    tree = model.member((now - 1) * per_round + _class_code(ws) * (per_round > 1))
    if isinstance(model, AdaBoost):
        sentences = [
            f"It gets {percentage(model.errors[now - 1])} of the weight wrong, which earns it a "
            f"say of {model.says[now - 1]:.2f} in the vote.",
            _why_it_stopped(model) if now == model.n_rounds else "",
        ]
    else:
        unit = "log-odds" if per_round == 1 else "score of this class"
        unit = unit if model.target.classes else "prediction"
        sentences = [
            f"Each leaf holds a correction to the {unit}.",
            f"It is multiplied by the learning rate, {model.settings.learning_rate:g}, and added.",
            f"Each round grows one such tree for each of the {per_round} classes."
            * (per_round > 1),
        ]
    svg = draw_tree(tree, legend=False, max_nodes=NODES_DRAWN, themed=True).svg
    classes = dataset(ws).rows.target.classes
    picker = per_round > 1 and h(
        "div.pickers", select(ws, CLASS, {c: c for c in classes}, value=classes[_class_code(ws)])
    )
    return card(
        f"2. Fit tree {now}",
        diagram("round", svg, subject=f"{who.key} {now}"),
        reading(*sentences, name="new-tree"),
        tools=picker,
        id="new-tree",
    )


def _why_it_stopped(model: AdaBoost) -> str:
    if model.n_rounds == model.settings.n_estimators:
        return ""
    if model.errors[-1] == 0:
        return "With no mistakes left to weigh, AdaBoost stops here."
    return "The next tree did no better than chance, so AdaBoost stops here."


def _running(ws: Workspace, who: Contender, now: int) -> Html:
    learned = result(ws, who).learned
    assert learned is not None
    metric = error_metric(learned.model.target)
    values = learned.model.predict_values(maps.cells(ws), now)
    scores = (
        f"{written(metric, learned.errors[rows][now - 1])} on the {rows} rows"
        for rows in ("training", "test")[: 1 + has_test(ws)]
    )
    sentence = f"After {counted(now, 'round')} the {error_name(metric)} is {' and '.join(scores)}."
    marks = [maps.prediction_mark(ws, values, who.colour), maps.dots(ws)]
    return card(
        "3. Add it to the rest",
        maps.key(ws),
        maps.map_chart(ws, "running", marks, sentence),
        reading(sentence, h("span.muted", maps.caption(ws)), name="running"),
        id="running",
    )

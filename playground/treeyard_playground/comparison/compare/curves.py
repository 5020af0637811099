"""Error against the number of trees, drawn as the ensembles train."""

from __future__ import annotations

from typing import Any

import numpy as np

from treeyard.assessment import Metric, score
from treeyard.assessment.learning import error_metric
from treeyard.assessment.metrics import written
from treeyard.wording import capital, counted
from treeyard_playground.comparison.contenders import (
    ADABOOST,
    BAGGING,
    BOOSTING,
    ENSEMBLES,
    FOREST,
    FULL,
    MINE,
    Contender,
)
from treeyard_playground.comparison.results import RowSet, results
from treeyard_playground.comparison.settings import ensemble_settings
from treeyard_playground.comparison.wording import ROW_SETS, error_name, reading
from treeyard_playground.dataset import dataset, has_test
from treeyard_playground.toolkit import Html, Workspace, card, derived, h, options, segmented
from treeyard_playground.toolkit.charts import Axis, Chart, Dots, Line, Mark, Rule, chart

ROWS: options.Option[Any] = options.choice(
    "curve_rows",
    "test",
    {rows: label for rows, label in ROW_SETS.items() if rows != "cv"},
    label="Rows behind the error curves",
    group="Compare",
    kept="link",
)
LONGEST_LINEAR = 500

Errors = dict[Contender, np.ndarray]


def trees_axis(most: int) -> Axis:
    """Fixed ends, so that the curves advance across a chart that stands still."""
    if most > LONGEST_LINEAR:
        return Axis("Number of trees (log scale)", 0.9, most * 1.15, log=True)
    return Axis("Number of trees", 0, most * 1.03 + 0.5, whole=True)


def error_axis(metric: Metric, rows: str = "", high: float | None = None) -> Axis:
    return Axis(
        capital(f"{rows} {error_name(metric)}".strip()), high=high, percent=metric.kind == "share"
    )


def likeness(ws: Workspace) -> Chart:
    """A chart that needs the same plot as this card's."""
    marks = Rule(y=0), Line([], []), Dots([], [])
    return Chart(marks, trees_axis(1), error_axis(error_metric(dataset(ws).rows.target)))


@derived
def render(ws: Workspace) -> Html:
    offered = {
        rows: label for rows, label in ROWS.choices.items() if rows != "test" or has_test(ws)
    }
    rows: RowSet = ws[ROWS] if ws[ROWS] in offered else "out_of_bag"
    metric, found = error_metric(dataset(ws).rows.target), results(ws)
    curves: Errors = {}
    levels: dict[Contender, float] = {}
    for each in found:
        errors = each.learned.errors.get(rows) if each.learned else None
        if errors is not None and np.isfinite(errors).any():
            curves[each.contender] = errors
        elif each.contender in (MINE, FULL) and (predictions := each.predictions(rows)):
            levels[each.contender] = score(predictions, metric.name).value or 0.0

    marks: list[Mark] = [Rule(y=error, colour=who.colour) for who, error in levels.items()]
    for who, errors in curves.items():
        marks.append(Line(np.arange(1, len(errors) + 1), errors, who.colour))
        tip = f"{who.label}, {counted(len(errors), 'tree')}: {written(metric, errors[-1])}"
        marks.append(
            Dots(len(errors), errors[-1], who.colour, size=11, marker=who.marker, tips=tip)
        )
    wanted = [ensemble_settings(ws, e.contender) for e in found if e.contender in ENSEMBLES]
    finished = all(each.run.done for each in found)
    sentences = _read(metric, rows, curves, levels) if finished else []
    return card(
        "Do more trees help?",
        h("div.legend", (who.named() for who in (*levels, *curves))),
        chart(
            ws,
            "errors",
            marks,
            trees_axis(max((settings.n_estimators for settings in wanted), default=1)),
            error_axis(metric, ROW_SETS[rows], _ceiling(curves, levels)),
            summary=" ".join(sentences) or "Error against the number of trees, still training.",
            height=None,
        ),
        reading(*sentences, name="errors"),
        tools=segmented(ws, ROWS, offered, value=rows),
        id="error-curves",
        data_points=sum(len(errors) for errors in curves.values()),
    )


def _ceiling(curves: Errors, levels: dict[Contender, float]) -> float | None:
    """Boosting starts so high that showing its first trees would flatten everything else."""
    if not curves:
        return None
    kept = [*levels.values()]
    for who, errors in curves.items():
        kept.append(np.nanmax(errors[len(errors) // 8 if who in (ADABOOST, BOOSTING) else 0 :]))
    ceiling = 1.15 * max(kept)
    return ceiling if 0 < ceiling < max(map(np.nanmax, curves.values())) else None


def _read(
    metric: Metric, rows: RowSet, curves: Errors, levels: dict[Contender, float]
) -> list[str]:
    if not curves:
        if rows == "out_of_bag":
            return ["Only bagging and the random forest leave rows out of bag. Tick one of them."]
        return ["Tick an ensemble in the table to see its error as trees are added."]

    def course(who: Contender) -> str:
        known = np.isfinite(curves[who]).nonzero()[0]
        first, last = (
            f"{written(metric, curves[who][n])} with {counted(n + 1, 'tree')}"
            for n in known[[0, -1]]
        )
        return f"scores {first}" if len(known) == 1 else f"goes from {first} to {last}"

    sentences = []
    for pair, why in (
        ((BAGGING, FOREST), "averaging cancels the errors that its trees do not share"),
        ((BOOSTING, ADABOOST), "each tree works on the errors of those before it"),
    ):
        if who := next((each for each in pair if each in curves), None):
            first, last = curves[who][[0, -1]]
            lucky = ": a single tree can be lucky" if who in (BAGGING, FOREST) else ""
            cause = f": {why}" if last < first else lucky if last > first else ""
            sentences.append(f"{capital(who.noun)} {course(who)}{cause}.")
    if rows == "training":
        sentences.append("These are rows that the models have seen, so low is not yet good.")
    elif rows == "out_of_bag":
        sentences.append("Boosting and single trees leave no rows out of bag.")
    elif FULL in levels:
        alone = written(metric, levels[FULL])
        sentences.append(f"The dashed lines are single trees: fully grown, one scores {alone}.")
    return sentences

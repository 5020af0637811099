"""Predicted against actual, residuals, and the sizes of errors."""

from __future__ import annotations

import numpy as np

from treeyard.assessment import Predictions, score
from treeyard.assessment.residuals import error_quantiles, residual_trend
from treeyard.wording import capital, counted, number
from treeyard_playground.comparison.assess.overlay import figure, line
from treeyard_playground.comparison.assess.state import assessed, focus, row_set
from treeyard_playground.comparison.contenders import BASELINE
from treeyard_playground.comparison.wording import these_rows
from treeyard_playground.toolkit import Html, Workspace, derived, percentage
from treeyard_playground.toolkit.charts import Axis, Dots, Line, Rule

MOST_DOTS = 2000
GROUPS = 6


def _dots(ws: Workspace, found: Predictions, y: np.ndarray) -> Dots:
    """Evenly spaced rows of the model in focus, with their predictions along the x axis."""
    shown = slice(None, None, -(-len(found) // MOST_DOTS))
    size, alpha = (7, 0.55) if len(found) <= 300 else (4, 0.35)
    return Dots(found.predicted[shown], y[shown], focus(ws).colour, size=size, alpha=alpha)


@derived
def predicted_against_actual(ws: Workspace) -> Html:
    who = focus(ws)
    found = assessed(ws)[who]
    values = np.r_[found.y, found.predicted]
    ends = [values.min(), values.max()]
    explained, distinct = score(found, "r2"), len(np.unique(found.predicted))
    if explained.value is None:
        fit = explained.reason
    elif explained.value > 0:
        fit = f"{capital(who.noun)} explains {percentage(explained.value)} of the variance (R²)."
    else:
        fit = f"{capital(who.noun)} does no better than these rows' own mean."
    return figure(
        ws,
        "predicted",
        "Predicted against actual",
        [Line(ends, ends, "muted", width=1.5, dashed=True), _dots(ws, found, found.y)],
        (Axis(f"Predicted {found.target.name}"), Axis(f"Actual {found.target.name}")),
        f"The dots are {'a sample of ' * (len(found) > MOST_DOTS)}{these_rows(ws, row_set(ws))}; "
        "perfect predictions would lie on the line.",
        fit,
        f"It makes only {counted(distinct, 'different prediction')}, hence the stripes."
        * (3 * distinct <= len(found)),
    )


@derived
def residuals(ws: Workspace) -> Html:
    who, models = focus(ws), assessed(ws)
    found = models[who]
    trends = {other: residual_trend(each, GROUPS) for other, each in models.items()}
    lines = [line(ws, o, t.predicted, t.residual) for o, t in trends.items() if o is not BASELINE]
    bias, own = float(residual_trend(found, 1).residual[0]), trends[who]
    size = number(abs(bias), float(own.rmse.max()))
    return figure(
        ws,
        "residuals",
        "Residuals",
        [Rule(y=0), *lines, _dots(ws, found, found.residuals)],
        (Axis(f"Predicted {found.target.name}"), Axis("Actual minus predicted")),
        "Each line is a model's mean residual, and should stay near zero.",
        f"On average {who.noun} predicts {size} too {'low' if bias > 0 else 'high'}.",
        f"Its RMSE is {number(own.rmse[0])} for its lowest predictions and "
        f"{number(own.rmse[-1])} for its highest." * (len(own.rmse) > 1),
    )


@derived
def error_sizes(ws: Workspace) -> Html:
    shares = np.arange(101) / 100
    sizes = {who: error_quantiles(found, shares) for who, found in assessed(ws).items()}
    own = sizes[focus(ws)]
    widest = max(float(each[95]) for each in sizes.values())
    return figure(
        ws,
        "error-sizes",
        "How large are the errors?",
        [line(ws, who, each, shares) for who, each in sizes.items()],
        (
            Axis("Size of error", 0, widest or None),
            Axis("Rows with an error no larger", -0.03, 1.04, percent=True),
        ),
        f"{capital(focus(ws).noun)} is within {number(own[50])} for half of the rows, and within "
        f"{number(own[90])} for nine in ten.",
        "The sooner a curve rises, the better the model.",
    )


FIGURES = (predicted_against_actual, residuals, error_sizes)

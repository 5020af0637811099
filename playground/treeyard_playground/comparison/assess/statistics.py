"""The table of fit statistics."""

from __future__ import annotations

import numpy as np

from treeyard.assessment import METRICS, Score, is_positive, score
from treeyard.assessment.metrics import written
from treeyard_playground.comparison.assess.state import (
    CUTOFF,
    assessed,
    decisions,
    focus,
    positive,
    positive_name,
    row_set,
)
from treeyard_playground.comparison.contenders import ADABOOST, CONTENDERS, Contender
from treeyard_playground.comparison.wording import in_sentence, nouns, reading, these_rows
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Html, Workspace, card, derived, fold, h, table

AT_CUTOFF = ("accuracy", "misclassification", "precision", "recall", "specificity", "f1")
OF_PROBABILITIES = ("log_loss", "average_squared_error")
OF_NUMBERS = ("rmse", "mae", "average_squared_error", "r2")

Column = dict[Contender, Score]


@derived
def _whatever_the_cutoff(ws: Workspace) -> dict[str, Column]:
    models = assessed(ws)
    if dataset(ws).task == "regression":
        return {name: {who: score(p, name) for who, p in models.items()} for name in OF_NUMBERS}
    auc = {who: score(p.against_rest(positive(ws)), "auc") for who, p in models.items()}
    return {"auc": auc} | {
        name: {who: score(p, name) for who, p in models.items()} for name in OF_PROBABILITIES
    }


def _leaders(column: Column) -> list[Contender]:
    """The models that show the best figure."""
    known = [found for found in column.values() if found.value is not None]
    if not known:
        return []
    pick = max if known[0].metric.higher_is_better else min
    best = written(known[0].metric, pick(found.value or 0.0 for found in known))
    shown = {who: written(found.metric, found.value) for who, found in column.items()}
    return [who for who in CONTENDERS.values() if shown.get(who) == best]


@derived
def _highest_chances(ws: Workspace) -> dict[Contender, float]:
    code = positive(ws)
    return {who: float(found.values[:, code].max()) for who, found in assessed(ws).items()}


def _out_of_reach(ws: Workspace) -> str:
    """Why a good model may find no positives: AdaBoost's probabilities stay close to even."""
    highest = _highest_chances(ws).get(ADABOOST)
    if highest is None or is_positive(np.array(highest), ws[CUTOFF]):
        return ""
    return (
        f"AdaBoost's probabilities stay close together and reach only {highest:.1%} here, so at "
        f"this cut-off it calls no row {positive_name(ws)}. Its AUC is a fairer measure."
    )


@derived
def _meanings(ws: Workspace, names: tuple[str, ...]) -> Html:
    terms = ((h("dt", METRICS[name].label), h("dd", METRICS[name].help)) for name in names)
    return fold("What the columns mean", h("dl.terms", terms))


@derived
def render(ws: Workspace) -> Html:
    n_classes, columns = len(dataset(ws).rows.target.classes), _whatever_the_cutoff(ws)
    if n_classes:
        decided = decisions(ws).items()
        columns = {
            name: {who: score(p, name) for who, p in decided} for name in AT_CUTOFF
        } | columns
    leaders = {name: _leaders(column) for name, column in columns.items()}

    models, lead = assessed(ws), focus(ws)

    def cell(who: Contender, name: str) -> Html:
        found = columns[name][who]
        text = written(found.metric, found.value)
        return h(
            "td.num", h("b", text) if who in leaders[name] else text, title=found.reason or None
        )

    body = (
        h(
            "tr",
            h("th", who.named(), scope="row"),
            (cell(who, name) for name in columns),
            id=f"statistics-{who.key}",
            class_="chosen" * (who is lead),
        )
        for who in CONTENDERS.values()
        if who in models
    )
    headline = "auc" if leaders.get("auc") else "log_loss" if n_classes else "rmse"
    best, metric = leaders[headline], METRICS[headline]
    scope = n_classes and (
        f"The first six columns are for {positive_name(ws)} at a cut-off of {ws[CUTOFF]:g}"
        + ("; the last two cover all the classes." if n_classes > 2 else "; the rest need none.")
    )
    return card(
        "Fit statistics",
        table("Fit statistics", ["Model", *(METRICS[name].label for name in columns)], body),
        reading(
            f"On {these_rows(ws, row_set(ws))}, the best {in_sentence(metric)} is "
            f"{written(metric, columns[headline][best[0]].value)}, from {nouns(best)}.",
            scope,
            n_classes and _out_of_reach(ws),
            "Bold marks the best in each column; the Compare view tests the gaps.",
            name="statistics",
        ),
        _meanings(ws, tuple(columns)),
        id="statistics",
        class_="whole",
    )

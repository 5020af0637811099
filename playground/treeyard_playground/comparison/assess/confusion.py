"""Confusion matrices: at the cut-off, and of all the classes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from treeyard.assessment import score
from treeyard.assessment.metrics import written
from treeyard.export import class_colour
from treeyard.wording import amount, counted, quoted
from treeyard_playground.comparison.assess.state import (
    CUTOFF,
    assessed,
    decisions,
    focus,
    positive,
    positive_name,
    row_set,
)
from treeyard_playground.comparison.wording import reading, these_rows
from treeyard_playground.toolkit import Html, Workspace, card, derived, h, stat, swatch

OUTCOMES = (("true positives", "false negatives"), ("false positives", "true negatives"))
RATES = ("accuracy", "precision", "recall", "specificity")


def _matrix(counts: np.ndarray, names: Sequence[Html | str], outcomes: bool) -> Html:
    """Each cell is shaded by its share of the actual class, so rare classes show too."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)

    def cell(actual: int, called: int) -> Html:
        return h(
            "td",
            h("b", amount(counts[actual, called])),
            outcomes and h("small", OUTCOMES[actual][called]),
            class_="right" if actual == called else "wrong" if counts[actual, called] else "none",
            style=f"--share:{shares[actual, called]:.2f}",
        )

    codes = range(len(names))
    corner = h("th.corner", h("span", "Predicted →"), h("span", "Actual ↓"), scope="col")
    head = h("tr", corner, (h("th", name, scope="col") for name in names))
    body = (h("tr", h("th", names[a], scope="row"), (cell(a, c) for c in codes)) for a in codes)
    return h("table.confusion", h("thead", head), h("tbody", body), class_="two" * outcomes)


def _even_odds(ws: Workspace) -> str | None:
    """Why a cut-off of one half can disagree with the other views, where ties go to the first."""
    own, decided = assessed(ws)[focus(ws)], decisions(ws)[focus(ws)]
    if len(own.target.classes) > 2 or ws[CUTOFF] != 0.5:
        return None
    n_tied = int(np.count_nonzero(decided.predicted != own.against_rest(positive(ws)).predicted))
    if not n_tied:
        return None
    return (
        f"Its calls include {counted(n_tied, 'row')} at exactly 0.5. Other views call such ties "
        f"{quoted(own.target.classes[0])}, so their accuracy can differ."
    )


@derived
def at_cutoff(ws: Workspace) -> Html:
    who = focus(ws)
    decided = decisions(ws)[who]
    counts = decided.confusion_matrix()[::-1, ::-1]
    (found, missed), (alarms, _) = counts
    scores = (score(decided, name) for name in RATES)
    rates = (
        h("div", stat(s.metric.label, written(s.metric, s.value)), title=s.reason or s.metric.help)
        for s in scores
    )
    return card(
        "Confusion matrix",
        _matrix(counts, decided.target.classes[::-1], outcomes=True),
        h("div.rates", rates),
        h(
            "div",
            reading(
                f"At a cut-off of {ws[CUTOFF]:g}, {who.noun} calls {amount(found + alarms)} of "
                f"{these_rows(ws, row_set(ws))} {positive_name(ws)}.",
                f"It finds {amount(found)} of the {amount(found + missed)} that really are, with "
                f"{counted(alarms, 'false alarm')}."
                if found + missed
                else "None of them really is.",
                len(assessed(ws)[who].target.classes) > 2
                and "Mix-ups among the other classes do not count against this accuracy.",
                _even_odds(ws),
                name="confusion",
            ),
            role="status",
        ),
        tools=who.named(),
        id="confusion",
    )


@derived
def all_classes(ws: Workspace) -> Html:
    who = focus(ws)
    predictions = assessed(ws)[who]
    counts, classes = predictions.confusion_matrix(), predictions.target.classes
    mistakes = counts - np.diag(counts.diagonal())
    actual, called = np.unravel_index(mistakes.argmax(), mistakes.shape)
    names = [swatch(class_colour(code), name) for code, name in enumerate(classes)]
    matrix = _matrix(counts, names, outcomes=False)
    return card(
        "All the classes",
        h("div.scroll", matrix, role="group", aria_label="Confusion of all classes", tabindex=0),
        reading(
            f"Giving each row its likeliest class, with no cut-off, {who.noun} gets "
            f"{amount(counts.trace())} of {counted(counts.sum())} right.",
            mistakes.any()
            and f"Its commonest mistake is to call {quoted(classes[actual])} "
            f"{quoted(classes[called])}: {counted(mistakes.max())}.",
            name="classes",
        ),
        tools=who.named(),
        id="all-classes",
        class_="whole",
    )

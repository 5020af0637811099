"""The current tree's size, and its training and test scores."""

from __future__ import annotations

from treeyard.assessment import Predictions, score
from treeyard.assessment.metrics import written
from treeyard.wording import counted
from treeyard_playground.model import current_tree, predictions
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    derived,
    h,
    stat,
    unless_test_hidden,
)
from treeyard_playground.toolkit.term_links import term_button


def _headline(found: Predictions) -> str:
    """Accuracy, or RMSE for a numeric target."""
    usual = score(found)
    return written(usual.metric, usual.value)


@derived
def render(ws: Workspace) -> Html:
    tree, training, test = current_tree(ws), predictions(ws, False), predictions(ws, True)
    assert training is not None
    metric = "accuracy" if tree.target.classes else term_button("RMSE", "RMSE", tabindex=-1)
    if test is None:
        tested = stat(("Test ", metric), "–", "all rows train")
    else:
        value = unless_test_hidden(ws, h("span", _headline(test), id="test-score"))
        tested = stat(("Test ", metric), value, counted(len(test), "unseen row"))
    return h(
        "section.card.scores.stats",
        stat(
            ("Training ", metric),
            h("span", _headline(training), id="training-score"),
            counted(len(training)),
        ),
        tested,
        stat("Leaves", h("span", f"{tree.n_leaves:,}", id="leaf-count"), f"depth {tree.depth}"),
        id="scores",
        role="status",
        aria_label="Scores",
    )

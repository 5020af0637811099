"""How CHAID merged the focused input's levels into branches."""

from __future__ import annotations

from treeyard.explaining.merges import MergeStep
from treeyard.growing.finders.merging import Why
from treeyard.tree import Condition
from treeyard_playground.toolkit import Html, Workspace, h, join
from treeyard_playground.toolkit.figures import three_digits
from treeyard_playground.workbench.focus import focus
from treeyard_playground.workbench.pieces import shortened

STEPS_LISTED = 60


def _chips(conditions: list[Condition]) -> Html:
    return join((h("span.chip", shortened(condition.label, 48)), " ") for condition in conditions)


def _merge(step: MergeStep, alpha: float) -> Html:
    p = "" if step.p is None else f"p = {three_digits(step.p)}"
    reason = {
        Why.ALIKE: f"{p} is above {alpha:g}",
        Why.TOO_SMALL: f"one has too few rows for a leaf ({p})",
        Why.TOO_MANY: f"there are too many branches ({p})",
    }[step.why]
    return h("li", _chips([step.first]), "+ ", _chips([step.second]), h("span.muted", reason))


def render(ws: Workspace) -> Html:
    candidate = focus(ws)
    if candidate is None or (merges := candidate.merges) is None:
        return Html()
    alpha, feature, steps = (
        candidate.study.tree.settings.alpha_merge,
        candidate.feature,
        merges.steps,
    )
    pairs = "every pair" if feature.kind == "nominal" else "each pair of neighbours"
    end = steps[-1].groups_after if steps else merges.start
    why_end = "Only two are left" if len(end) <= 2 else "No other pair is alike enough"
    unlisted = len(steps) - STEPS_LISTED
    return join(
        h(
            "p.help",
            f"CHAID tests {pairs}, merges the two that differ least (the largest p), and repeats.",
        ),
        h(
            "p.small",
            h("b", f"{feature.name} starts as {len(merges.start)} groups: "),
            _chips(merges.start[:STEPS_LISTED]),
        ),
        h("ol.story", (_merge(step, alpha) for step in steps[:STEPS_LISTED]), id="merges"),
        unlisted > 0 and h("p.help", f"{unlisted} more merges follow."),
        h("p.small", h("b", f"{why_end}, so it stops at: "), _chips(end)),
    )

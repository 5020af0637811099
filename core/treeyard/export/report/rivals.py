"""What the tree was up against: other splits at its root, and other models."""

from __future__ import annotations

import math
from collections.abc import Mapping

from treeyard.assessment import Model, Predictions, compare_scores, score
from treeyard.data.rows import Rows
from treeyard.ensembles import Ensemble
from treeyard.explaining import Candidate, study
from treeyard.export.report.blocks import section, table
from treeyard.tree import Tree
from treeyard.wording import clipped, markup, number

_MOST_CANDIDATES = 5


def root_section(tree: Tree, train: Rows) -> str:
    found = study(tree.root, train)
    ranked, current = found.candidates, found.current
    if current is None or tree.root.is_leaf:
        return ""
    scale = tree.root.impurity if found.criterion.is_plain else 1.0

    def line(candidate: Candidate) -> list[str]:
        branches = " | ".join(clipped(each.label, 60) for each in candidate.conditions)
        remarks = ["In use."] * candidate.same_partition(current) + ["Tied."] * candidate.tied
        return [
            markup(candidate.feature.name),
            markup(clipped(branches, 200)),
            "∞" if math.isinf(candidate.worth) else number(candidate.worth, scale),
            " ".join([*remarks, candidate.barred]).strip(),
        ]

    shown = ranked[:_MOST_CANDIDATES]
    if not any(map(current.same_partition, shown)):
        shown.append(current)
    caption = (
        f"Inputs offer their best splits of the training rows, and the highest {found.measure} "
        f"under the {found.criterion.label} criterion is preferred."
    )
    head = ["Input", "Branches", found.measure.capitalize(), "Note"]
    return section("The first split", table(head, map(line, shown), caption))


def models_table(others: Mapping[str, tuple[Model, Predictions]], own: Predictions | None) -> str:
    """Each model's settings and, given the tree's `own` test predictions, how it compares."""
    if not others:
        return ""
    head = ["Model", "Settings"]
    if own is not None:
        head.append(f"{score(own).metric.label} against the tree")
    rows = (
        [markup(label), markup(_settings(model)), *([] if own is None else [_verdict(theirs, own)])]
        for label, (model, theirs) in others.items()
    )
    caption = "A gap is within noise unless a paired test on the test rows gives p < 0.05."
    return table(head, rows, "" if own is None else markup(caption))


def _settings(model: Model) -> str:
    if not isinstance(model, Ensemble):
        return ""
    settings = model.settings.notable(model.task, ("n_estimators", "learning_rate"))
    settings += model.settings.tree.notable(model.member_target.task, ("max_depth",))
    return "; ".join(f"{setting.label}: {words}" for setting, words in settings)


def _verdict(theirs: Predictions, own: Predictions) -> str:
    gap = compare_scores(theirs, own)
    if not gap.value:
        return "The same score"
    side = "Better" if (gap.value > 0) == gap.metric.higher_is_better else "Worse"
    return f"{side}, {'but within' if gap.within_noise else 'beyond'} noise"

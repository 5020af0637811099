"""The split editor: an input, where to cut or how to group it, and the branches that result."""

from __future__ import annotations

from treeyard.explaining import Candidate
from treeyard.explaining.arithmetic import Part
from treeyard.tree import Condition
from treeyard.wording import capital, counted
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    choice_list,
    derived,
    do,
    field,
    fold,
    h,
    join,
    note,
)
from treeyard_playground.toolkit.figures import figure
from treeyard_playground.workbench.focus import TRIAL, choose_input, focus, use_button
from treeyard_playground.workbench.pieces import (
    class_bar,
    class_counts,
    mean_bar,
    measure_name,
    shortened,
    summaries,
    worth_of,
)
from treeyard_playground.workbench.splitting.grouping import grouping
from treeyard_playground.workbench.splitting.threshold import cut_box, threshold

BRANCHES_SHOWN = 12


def _input_picker(candidate: Candidate) -> Html:
    found = candidate.study
    labels = {
        each.feature.name: f"{each.feature.name} (best {figure(worth_of(each))})"
        for each in found.candidates
    }
    labels |= {each.name: each.name for each in found.training.features if each.name not in labels}
    # The chosen input's score is shown below, and here would crowd out its name.
    labels[candidate.feature.name] = candidate.feature.name
    items = choice_list(labels, candidate.feature.name, str)
    return field(
        "split-input", "Input", h("select", items, id="split-input", data_do=do(choose_input))
    )


def _branch(ws: Workspace, candidate: Candidate, condition: Condition, part: Part) -> Html:
    tree, size = candidate.study.tree, counted(part.weight)
    if tree.settings.class_weight:
        size = f"weight {figure(part.weight)}"
    head = h("span.row.spread", h("b", shortened(condition.label)), h("span.muted", size))
    if part.weight <= 0:
        return h("div.branch", head)
    if part.mean is None:
        weights = part.class_weights
        return h("div.branch", head, class_bar(weights), class_counts(tree.target, weights))
    mean = h("span.legend", h("span", "mean ", h("b", summaries(ws).number(part.mean))))
    return h("div.branch", head, mean_bar(tree, part.mean, part.impurity), mean)


def _outcome(ws: Workspace, candidate: Candidate) -> Html:
    terms, name = candidate.arithmetic, candidate.feature.name
    pairs = list(zip(candidate.conditions, terms.branches, strict=True))
    remarks = []
    if len(pairs) > BRANCHES_SHOWN:
        remarks.append(f"These are the first {BRANCHES_SHOWN} of {len(pairs)} branches.")
    if terms.set_aside > 0:
        remarks.append(f"Still to be shared out, having no {name}: {counted(terms.set_aside)}.")
    score = h(
        "p",
        capital(measure_name(candidate.study)),
        " ",
        h("b", figure(worth_of(candidate))),
        id="split-score",
    )
    back = ws[TRIAL] and button(
        "Reset",
        do(choose_input, name),
        kind="link small",
        key="c",
        help="Back to this input's best split",
    )
    cards = (_branch(ws, candidate, *pair) for pair in pairs[:BRANCHES_SHOWN])
    return join(
        h("div.branches", cards, id="split-branches"),
        bool(remarks) and h("p.help", " ".join(remarks)),
        h(
            "div.row.spread.split-verdict",
            h("div.row", score, back),
            use_button(ws, candidate, id="use-split"),
        ),
    )


@derived
def editor(ws: Workspace) -> Html:
    if (candidate := focus(ws)) is None:
        return note("No input tells the rows of this node apart, so it cannot be split.")
    feature = candidate.feature
    histogram = candidate.study.histogram(feature.name)
    if len(histogram.distinct) < 2:
        controls = note(f"{feature.name} has one value here; only its gaps tell rows apart.")
    elif feature.kind == "nominal":
        controls = grouping(candidate, histogram)
    else:
        controls = threshold(ws, candidate, histogram)
    by_level = feature.kind == "ordinal" and len(histogram.distinct) > 2
    return join(
        h(
            "div.cutting",
            _input_picker(candidate),
            feature.kind == "numeric" and cut_box(candidate),
        ),
        controls,
        _outcome(ws, candidate),
        by_level and fold("Choose each level's branch", grouping(candidate, histogram)),
    )

"""The what-if form, and the story of its case's way through the tree."""

from __future__ import annotations

import math

import numpy as np

from treeyard.data.table import Feature
from treeyard.explaining import Step
from treeyard.explaining.importance import inputs_asked
from treeyard.tree import likeliest
from treeyard.wording import percent
from treeyard_playground.dataset import dataset
from treeyard_playground.model import current_tree
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    choice_list,
    derived,
    do,
    field,
    h,
    hides_test,
    join,
    percentage,
)
from treeyard_playground.toolkit.figures import value_text
from treeyard_playground.workbench.mapping.case import (
    TYPED,
    case,
    case_path,
    set_value,
    trace_row,
    traced_row,
)
from treeyard_playground.workbench.pieces import class_bar, class_counts, shortened, summaries

STEPS_LISTED = 40


def _box(index: int, feature: Feature, value: float) -> Html:
    name, text = f"case-{index}", value_text(feature, value)
    wiring = {"id": name, "data_do": do(set_value, feature.name)}
    if feature.levels:
        choices = {"": "(missing)"} | {level: level for level in feature.levels}
        return field(name, feature.name, h("select", choice_list(choices, text, str), **wiring))
    box = h("input", type="text", value=text, placeholder="missing", autocomplete="off", **wiring)
    return field(name, feature.name, box)


def _cause(step: Step, values: dict[str, tuple[Feature, float]]) -> Html:
    """Why the case takes the branch into this step's node."""
    parent, branch = step.node.parent, step.node.condition
    assert parent is not None and parent.feature is not None and branch is not None

    def said(name: str) -> Html:
        text = value_text(*values[name])
        return join(name, " is ", h("b", shortened(text, 30) if text else "missing"))

    name, side = parent.feature.name, h("span.chip", shortened(branch.label, 40))
    if step.how == "split":
        return join(said(name), ", so take ", side)
    trouble = join(said(name), "" if math.isnan(values[name][1]) else ", new to this node")
    if step.how == "surrogate" and step.condition is not None:
        other = step.condition
        stand_in = join(said(other.feature.name), f" ({other.label})")
        return join(trouble, ". Ask a surrogate: ", stand_in, ", so take ", side)
    if step.how == "spread":
        return join(trouble, f", so {percent(step.share)} of the case takes ", side)
    return join(trouble, ", so take the default branch, ", side)


def _story(ws: Workspace) -> Html:
    table, steps = case(ws), case_path(ws)
    values = {each.name: (each, table.values[i, 0]) for i, each in enumerate(table.features)}
    lines = []
    for step in sorted(steps[1:], key=lambda step: step.node.path)[:STEPS_LISTED]:
        share = step.share < 1 and f" for {percent(step.share)} of it"
        end = step.is_end and join(" → ", h("b", summaries(ws).prediction(step.node.id)), share)
        lines.append(h("li", _cause(step, values), end))
    if any(step.is_end and not step.node.is_leaf for step in steps):
        lines.append(h("li", "Nothing decides the next split, so that node itself predicts."))
    unlisted = len(steps) - 1 - STEPS_LISTED
    return join(
        h("ol.story", lines, id="case-path"),
        unlisted > 0 and h("p.help", f"{unlisted:,} more steps follow."),
    )


def _prediction(ws: Workspace) -> Html:
    tree, data, row = current_tree(ws), dataset(ws), traced_row(ws)
    values, classes = tree.predict_values(case(ws))[0], tree.target.classes

    def worded(value: float | np.ndarray) -> str:
        return classes[int(value)] if classes else summaries(ws).number(float(value))

    line = join("Predicts ", h("b", worded(likeliest(values) if classes else values[0])))
    if row is not None and not ws[TYPED] and not (data.is_test[row] and hides_test(ws)):
        line = join(line, "; it really is ", h("b", worded(data.rows.y[row])))
    # Whole percentages, unless they would not add up to 100.
    write = percent if np.floor(100 * values + 0.5).sum() == 100 else percentage
    chances = bool(classes) and (class_bar(values), class_counts(tree.target, values, write))
    return h("div.node-head", h("p", line), chances, id="case-prediction", role="status")


@derived
def render(ws: Workspace) -> Html:
    table, data, row = case(ws), dataset(ws), traced_row(ws)
    asked = inputs_asked(current_tree(ws))
    boxes = (
        _box(index, feature, table.values[index, 0])
        for index, feature in enumerate(table.features)
        if feature.name in asked
    )
    origin = "A typical row"
    if row is not None:
        origin = f"Line {data.lines[row]}, a {'test' if data.is_test[row] else 'training'} row"
    origin += ", with your changes. " if ws[TYPED] else ". Change a value, or empty it. "
    if len(asked) < len(table.features):
        origin += "Inputs that the tree never asks about are left out. "
    is_changed = row is not None or bool(ws[TYPED])
    reset = is_changed and button("Start again", do(trace_row, None), kind="link", key="c")
    return join(h("p.help", origin, reset), h("div.case", boxes), _prediction(ws), _story(ws))

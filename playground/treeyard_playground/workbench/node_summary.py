"""The selected node in brief: its rule, its rows, and why it is a leaf if it is one."""

from __future__ import annotations

from treeyard.explaining import NodeStudy
from treeyard.tree import Node, Stop
from treeyard.wording import amount, counted
from treeyard_playground.model import format_path, selected_node, toggle_node
from treeyard_playground.toolkit import Html, Workspace, derived, do, h, join, note
from treeyard_playground.toolkit.figures import figure, power_of_ten
from treeyard_playground.workbench.focus import edit_button, node_study
from treeyard_playground.workbench.pieces import (
    class_bar,
    class_counts,
    mean_bar,
    shortened,
    summaries,
)


def rule_text(node: Node) -> Html:
    if not node.id:
        return join("The root")
    parts = (
        (h("span.muted", " and " if position else "If "), shortened(str(condition), 90))
        for position, condition in enumerate(node.rule)
    )
    return join(parts)


def _contents(ws: Workspace, node: Node) -> Html:
    tree, said = node.tree, summaries(ws)
    size = counted(node.count, "training row")
    if said.is_weighted(node.id):
        size += f" weighing {amount(node.weight)}"
    verb = "predicts" if node.is_leaf and not node.is_ghost else "as a leaf, would predict"
    line = h("p.small", f"{size}; {verb} ", h("b", said.prediction(node.id)))
    if node.weight <= 0:
        return line
    if tree.target.classes:
        weights = node.class_weights
        return join(line, class_bar(weights), class_counts(tree.target, weights))
    mean, spread = said.mean_and_sd(node.id)
    key = f"Mean {tree.target.name} {said.number(mean)}, standard deviation {figure(spread)}"
    return join(line, mean_bar(tree, mean, node.impurity), h("span.legend", key))


def _evidence(found: NodeStudy) -> str:
    """The numbers behind a stopping rule."""
    node, settings = found.node, found.tree.settings
    if node.stop == Stop.DEPTH:
        return f"It is set to {settings.max_depth}."
    if node.stop == Stop.SMALL:
        sizes = {"to split": settings.min_samples_split, "per leaf": settings.min_samples_leaf}
        limits = (
            f"{size:.1%} of the rows {use}" if isinstance(size, float) else f"{counted(size)} {use}"
            for use, size in sizes.items()
        )
        return f"They ask for {' and '.join(limits)}."
    if node.stop not in (Stop.NO_GAIN, Stop.LOW_GAIN, Stop.NOT_SIGNIFICANT) or not found.candidates:
        return ""
    best = found.candidates[0]
    name, test = best.feature.name, best.arithmetic.test
    if test is not None:
        adjusted = " after adjustment" if test.log10_multiplier else ""
        p = power_of_ten(-test.adjusted_logworth)
        return f"The best, on {name}, has p = {p}{adjusted}; the limit is {settings.alpha_split:g}."
    if node.stop == Stop.LOW_GAIN:
        share = node.weight / node.tree.root.weight
        return (
            f"On {name} it gains {figure(best.arithmetic.gain)} for {share:.1%} of the rows; "
            f"their product must reach {settings.min_impurity_decrease:g}."
        )
    return "The method looks only one split ahead. You can still split it by hand."


def _why_a_leaf(found: NodeStudy) -> Html:
    node = found.node
    if node.is_ghost:
        return note("This node is a ghost: it was pruned away, and predicts nothing for now.")
    if not node.is_leaf:
        return Html()
    return note(h("b", "Why a leaf? "), node.stop.sentence, " ", _evidence(found))


@derived
def node_summary(ws: Workspace, is_brief: bool = False) -> Html:
    """A brief one leaves the rows to the split editor, and states only stops that are news."""
    node, switch = selected_node(ws), None
    if node.all_children or node.is_ghost:
        is_pruned = node.is_leaf or node.is_ghost
        switch = edit_button(
            ws,
            "Restore" if is_pruned else "Prune here",
            do(toggle_node, format_path(node.path)),
            kind="small",
            icon="plus" if is_pruned else "cut",
            key="x",
            help="Bring its branches back" if is_pruned else "Remove the branches below this node",
            id="cut-node",
        )
    return h(
        "div.node-head",
        h("div.row.spread", h("h2", rule_text(node)), switch),
        not is_brief and _contents(ws, node),
        not (is_brief and node.stop == Stop.NOT_GROWN) and _why_a_leaf(node_study(ws)),
        id="node-summary",
    )

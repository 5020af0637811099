"""The current tree, as a diagram or as rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeyard.data.samples import SAMPLES
from treeyard.export import Box, draw_tree
from treeyard.export.drawing.picture import MAX_NODES
from treeyard.tree import Node, Path, Stop, Tree
from treeyard.tree.tally import Tally, tally
from treeyard.wording import counted
from treeyard_playground.dataset import DATA, TARGET, dataset, has_test
from treeyard_playground.model import (
    EDITS,
    NODE,
    current_tree,
    format_path,
    nearest_node,
    parse_path,
    replayed,
    selected_node,
    toggle_node,
)
from treeyard_playground.panels.rules import rule_list, sentences
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    button,
    derived,
    do,
    h,
    hides_test,
    join,
    options,
    region,
    segmented,
    sets,
    shortcut,
    toggle,
)
from treeyard_playground.toolkit.actions import set_option
from treeyard_playground.toolkit.diagram import diagram
from treeyard_playground.toolkit.pieces import piece
from treeyard_playground.workbench.mapping.case import lit_paths

# Numbers of nodes.
WHOLE_GHOSTS = 41
SEEN_AT_ONCE = 19
DRAWN_WHOLE = 200
TOP_LEVELS = 3

FORM = options.choice(
    "form",
    "diagram",
    {"diagram": "Diagram", "rules": "Rules"},
    label="Diagram or rules",
    group="Tree",
    kept="link",
)
COUNTS = options.choice(
    "counts",
    "training",
    {"training": "Training", "test": "Test"},
    label="Rows counted",
    group="Tree",
    help="Which rows the nodes count.",
    kept="link",
)
DETAIL = options.choice(
    "detail",
    "simple",
    {"simple": "Simple", "full": "Detailed"},
    label="Node detail",
    group="Tree",
    kept="link",
)
GHOSTS = options.flag("ghosts", True, label="Show pruned branches", group="Tree", kept="link")
EVERY_NODE = options.flag("every_node", label="Draw every node", group="Tree", kept="link")
ENLARGED = options.flag("enlarged", kept="link")
TOP: Option[Path] = Option("top", (), parse_path, format_path, kept="link", follows=(DATA, TARGET))
HOVERED: Option[Path | None] = Option("hovered", None, parse_path, kept="nowhere")


@action
def hover_node(ws: Workspace, path: str | None) -> None:
    ws.change({HOVERED: None if path is None else parse_path(path)})


def _can_edit(ws: Workspace) -> bool:
    return not (ws.locked(EDITS.name) or ws.hidden(EDITS.name))


def _handle(node: Node, box: Box) -> str:
    """A minus on each split and a plus on each pruned one, where its branches leave it."""
    if node.is_ghost or node.feature is None:
        return ""
    kind, sign, tip = ("", "", "Prune the branches below")
    if node.is_leaf:
        kind, sign, tip = (" restore", "M0-3.5v7", "Restore the branches below")
    return (
        f'<g class="node-handle{kind}" transform="translate({box.centre:.1f} {box.bottom + 5})">'
        f'<title>{tip}</title><circle class="reach" r="13"/><circle r="8"/>'
        f'<path d="M-3.5 0h7{sign}"/></g>'
    )


def _hint(ws: Workspace) -> str:
    if ws[FORM] == "rules":
        return "One rule for each leaf. Click one to inspect it."
    if _drawing(ws)[1] > DRAWN_WHOLE and not ws[EVERY_NODE]:
        return "This is the top of a large tree. Click a node that hides others to open its branch."
    pruning = " Click it again, or its ⊖, to prune it." if _can_edit(ws) else ""
    return f"Click a node to inspect it.{pruning}"


def _status(ws: Workspace) -> Html:
    """How to prune, until there are hand edits to account for."""
    made, applied = len(ws[EDITS]), len(replayed(ws).applied)
    if not made:
        return h("p.hint", _hint(ws))
    return h(
        "p.hint",
        counted(made, "hand edit"),
        applied < made and f", {made - applied} of them waiting for a tree that they fit",
        ". ",
        _can_edit(ws) and button("Remove", sets(EDITS, ()), kind="link", id="remove-edits"),
    )


def shown_counts(ws: Workspace, tree: Tree) -> Tally | None:
    test = dataset(ws).test
    return tally(tree, test) if test and ws[COUNTS] == "test" and not hides_test(ws) else None


def _with_short_ghosts(tree: Tree) -> Tree:
    """Keep one level of each pruned branch, so that a large tree pruned hard is drawn small."""
    nodes = tree.nodes
    stubs = replace(nodes.with_stop(~nodes.live, Stop.BY_HAND), forks=nodes.forks.only(nodes.live))
    return tree.with_nodes(stubs.take(nodes.live[nodes.parent].nonzero()[0], 1))


@derived
def _drawing(ws: Workspace) -> tuple[str, int]:
    """The SVG, and the number of nodes in the branch that it shows, folded away or not."""
    tree = current_tree(ws)
    if ws[GHOSTS] and len(tree.nodes) > WHOLE_GHOSTS and not tree.nodes.live.all():
        tree = _with_short_ghosts(tree)
    counts, top = shown_counts(ws, tree), nearest_node(tree, ws[TOP])
    size = int(np.count_nonzero(tree.nodes.below(top.id) & tree.nodes.live))
    only_top = size > DRAWN_WHOLE and not ws[EVERY_NODE]
    drawing = draw_tree(
        tree,
        counts=counts,
        caption="counts: test rows" if counts else "",
        detailed=ws[DETAIL] == "full",
        ghosts=ws[GHOSTS],
        top=top.path,
        max_nodes=2 * SEEN_AT_ONCE if only_top else MAX_NODES,
        max_levels=TOP_LEVELS if only_top else None,
        themed=True,
        extra=_handle if _can_edit(ws) else None,
        enclose=piece,
    )
    return drawing.svg, size


@action
def open_branch(ws: Workspace, path: str) -> None:
    ws.change({TOP: parse_path(path), NODE: parse_path(path)})


def _switch(ws: Workspace, option: Option[bool], key: str) -> Html:
    keyed = not ws.hidden(option.name) and shortcut(key, option.label, sets(option, not ws[option]))
    return join(toggle(ws, option), keyed)


def _branch_tools(ws: Workspace) -> Html:
    """For a large tree, a way into one branch and out again; for a pruned one, its ghosts."""
    node, top, size = selected_node(ws), ws[TOP], _drawing(ws)[1]
    enter = button(
        "Only this branch", sets(TOP, node.path), kind="small", key="o", id="enter-branch"
    )
    leave = button("Whole tree", sets(TOP, ()), kind="small", key="u", id="leave-branch")
    return h(
        "div.row.small",
        enter if size > SEEN_AT_ONCE and node.children and node.path != top else None,
        leave if top else None,
        size > DRAWN_WHOLE and _switch(ws, EVERY_NODE, "e"),
        not current_tree(ws).nodes.live.all() and _switch(ws, GHOSTS, "h"),
    )


@derived
def _sentences(ws: Workspace) -> list[tuple[int, str, Html]]:
    return sentences(current_tree(ws), shown_counts(ws, current_tree(ws)))


@derived
def _rules(ws: Workspace) -> Html:
    return rule_list(current_tree(ws), _sentences(ws), selected_node(ws).id)


@derived
def _head(ws: Workspace) -> Html:
    data, sample = dataset(ws), SAMPLES.get(ws[DATA])
    asks_its_own = sample and sample.choices.target == data.target_column
    question = sample.question if sample and asks_its_own else f"Predicting {data.rows.target.name}"
    switches = [*[(COUNTS, "t")] * has_test(ws), (FORM, "r")]
    if ws[FORM] == "diagram":
        switches.insert(0, (DETAIL, "d"))
    keys = (
        shortcut(key, option.label, sets(option, other))
        for option, key in switches
        for other in option.choices
        if other != ws[option] and not ws.hidden(option.name)
    )
    enlarge = button(
        "Show the panels again" if ws[ENLARGED] else "Give the tree the whole page",
        sets(ENLARGED, not ws[ENLARGED]),
        kind="quiet icon small",
        icon="shrink" if ws[ENLARGED] else "enlarge",
        key="f",
        id="enlarge",
    )
    return h(
        "div.canvas-head",
        h("h2", question),
        h("div.row", (segmented(ws, option) for option, _ in switches), keys, enlarge),
    )


def render(ws: Workspace, tools: Sequence[Html]) -> Html:
    if ws[FORM] == "rules":
        body = region("rules", _rules(ws), class_="rules")
    else:
        body = diagram(
            "tree",
            _drawing(ws)[0],
            subject=(ws[DATA], ws[TARGET], ws[TOP], ws[EVERY_NODE]),
            on_open=do(open_branch),
            selected=format_path(selected_node(ws).path),
            on_select=do(set_option, NODE.name),
            on_toggle=do(toggle_node) if _can_edit(ws) else None,
            lit=lit_paths(ws),
            on_hover=do(hover_node),
        )
    return h(
        "section.card.canvas",
        _head(ws),
        body,
        h("div.canvas-tools", _status(ws), ws[FORM] == "diagram" and _branch_tools(ws), tools),
        id="canvas",
    )

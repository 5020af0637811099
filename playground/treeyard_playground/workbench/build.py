"""The Build panel: grow a tree one greedy step at a time, or split its nodes by hand."""

from __future__ import annotations

from functools import partial

from treeyard.editing import Edit, grow_step
from treeyard.errors import TreeyardError
from treeyard.tree import Path, Tree
from treeyard.wording import counted
from treeyard_playground.dataset import DATA, TARGET, dataset
from treeyard_playground.model import (
    EDITS,
    NODE,
    add_edit,
    current_tree,
    replayed,
    selected_node,
)
from treeyard_playground.parts import PANEL, VIEW
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    action,
    autoplay,
    derived,
    do,
    h,
    options,
    sets,
)
from treeyard_playground.toolkit.figures import figure
from treeyard_playground.workbench.focus import edit_button, edit_selected, node_study
from treeyard_playground.workbench.node_summary import node_summary
from treeyard_playground.workbench.pieces import measure_name, worth_of
from treeyard_playground.workbench.splitting.editor import editor

# Anything else that the user does to the tree, or leaving the panel, pauses the playing.
PLAYING = options.flag("playing", kept="nowhere", follows=(DATA, TARGET, EDITS, NODE, PANEL, VIEW))
STEP = Edit("step")


@derived
def next_split(ws: Workspace) -> Path | None:
    """Where the greedy algorithm would split next, if anywhere."""
    return grow_step(current_tree(ws), dataset(ws).train)[1]


@action
def start_afresh(ws: Workspace) -> None:
    ws.change({EDITS: (Edit("clear"),), NODE: ()})


@action
def take_step(ws: Workspace) -> None:
    playing, path = ws[PLAYING], next_split(ws)
    add_edit(ws, STEP)
    ws.change({NODE: ws[NODE] if path is None else path})
    if path is not None and next_split(ws) is None:
        # A step with nothing to split has each leaf record the rule that stops it.
        add_edit(ws, STEP)
    ws.change({PLAYING: playing and next_split(ws) is not None})


@action
def keep_playing(ws: Workspace) -> None:
    if ws[PLAYING]:
        take_step(ws)


@action
def play(ws: Workspace) -> None:
    if next_split(ws) is None:
        start_afresh(ws)
    ws.change({PLAYING: True})


@action
def grow_here(ws: Workspace) -> None:
    edit_selected(ws, Edit("grow"))
    if (node := selected_node(ws)).is_leaf:
        raise TreeyardError(f"The settings stop growth here. {node.stop.sentence}")


@action
def prune_weakest(ws: Workspace) -> None:
    add_edit(ws, Edit("prune_weakest"))


def _commentary(ws: Workspace, tree: Tree) -> str:
    is_done = next_split(ws) is None
    if replayed(ws).applied[-1:] == (STEP,) and not is_done and not selected_node(ws).is_leaf:
        node, made = selected_node(ws), node_study(ws).current
        assert made is not None
        return (
            f"{counted(node.count)} "
            f"split on {made.feature.name}, {measure_name(made.study)} {figure(worth_of(made))}."
        )
    if not is_done:
        return "Each step makes the split that helps most right now."
    if tree.root.is_leaf:
        return "The settings allow no split, but you can make one below."
    return "The tree is complete. Play regrows it, one split at a time."


def _algorithm(ws: Workspace) -> Html:
    tree, playing = current_tree(ws), ws[PLAYING]
    is_done, is_bare = next_split(ws) is None, not tree.root.all_children
    # Where the panel is under the tree, these scroll the tree into sight above them.
    driver = partial(edit_button, ws, data_reveal=".greedy")
    buttons = (
        driver(
            "Bare root",
            do(start_afresh),
            is_bare,
            kind="small",
            key="z",
            help="Start again with no splits",
        ),
        driver("Step", do(take_step), is_done, kind="small", icon="step", id="step", key="."),
        driver(
            "Pause" if playing else "Play",
            sets(PLAYING, False) if playing else do(play),
            is_done and is_bare,
            icon="pause" if playing else "play",
            kind="primary small",
            key="p",
            id="play",
        ),
    )
    return h(
        "div.stack.greedy",
        h("div.row", buttons),
        h("p.help", _commentary(ws, tree), role="status", id="commentary"),
        playing and autoplay(do(keep_playing)),
    )


@derived
def render(ws: Workspace) -> Html:
    node = selected_node(ws)
    can_split = node.impurity > 0
    grow = edit_button(
        ws,
        "Grow from here",
        do(grow_here),
        not can_split,
        kind="small",
        key="g",
        help="Let the algorithm grow everything below this node",
    )
    weakest = edit_button(
        ws,
        "Prune the weakest split",
        do(prune_weakest),
        node.tree.root.is_leaf,
        kind="small",
        key=",",
        help="Prune the split, anywhere in this tree, that does least for its leaves",
    )
    by_hand = node_summary(ws, is_brief=can_split), can_split and editor(ws)
    return h("div.stack.build", _algorithm(ws), by_hand, h("div.row", grow, weakest))

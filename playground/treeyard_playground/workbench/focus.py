"""The selected node's study, and the one split of it that the panels are looking at."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from treeyard.editing import Edit
from treeyard.errors import TreeyardError
from treeyard.explaining import Candidate, NodeStudy, study
from treeyard_playground.dataset import dataset
from treeyard_playground.model import EDITS, NODE, add_edit, grown_tree, nearest_node, selected_node
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    button,
    derived,
    do,
    options,
)

INPUT = options.text("input", kept="link", follows=(NODE, EDITS))
TRIAL: Option[Edit | None] = options.structured(
    "trial",
    None,
    lambda record: None if record is None else Edit.from_json(record),
    lambda edit: edit and edit.to_json(),
    kept="link",
    follows=(INPUT,),
)


@derived
def _grown_study(ws: Workspace) -> NodeStudy:
    return study(nearest_node(grown_tree(ws), ws[NODE]), dataset(ws).train)


@derived
def node_study(ws: Workspace) -> NodeStudy:
    node = selected_node(ws)
    if node.tree.nodes.forks is not grown_tree(ws).nodes.forks:
        return study(node, dataset(ws).train)
    grown = _grown_study(ws)
    is_untouched = node.stop == grown.node.stop and not node.is_ghost
    return grown if is_untouched else grown.after_pruning(node)


@derived
def focus(ws: Workspace) -> Candidate | None:
    """The split being tried, else the chosen input's best, else the node's own, else the best.

    A choice that the present data and settings cannot honour gives way to the next.
    """
    found, trial, name = node_study(ws), ws[TRIAL], ws[INPUT]
    if not len(found.positions):
        return None
    if trial and trial.feature:
        with suppress(TreeyardError):
            return found.what_if(trial.feature, trial.cuts, trial.groups)
    if name:
        with suppress(TreeyardError):
            return found.best_on(name)
    with suppress(TreeyardError):
        return found.current or found.best_on()
    return None


def is_in_use(candidate: Candidate) -> bool:
    """Whether the node is split in this very way."""
    node, current = candidate.study.node, candidate.study.current
    if current is None or node.is_leaf or current.index != candidate.index:
        return False
    return _same_partition(current, candidate)


# A panel asks several times, and again after each prune.
_same_partition = lru_cache(maxsize=1)(Candidate.same_partition)


@action
def choose_input(ws: Workspace, name: str) -> None:
    node_study(ws).best_on(name)
    ws.change({INPUT: name, TRIAL: None})


def try_split(ws: Workspace, name: str, **place: Any) -> None:
    """Look at the split with these `cuts` or `groups`, or raise the reason why there is none."""
    node_study(ws).what_if(name, **place)
    ws.change({INPUT: name, TRIAL: Edit("split", (), name, **place)})


def edit_selected(ws: Workspace, edit: Edit) -> None:
    add_edit(ws, replace(edit, path=selected_node(ws).path))


@action
def use_focus(ws: Workspace) -> None:
    if (candidate := focus(ws)) is None:
        raise TreeyardError("No input tells the rows of this node apart.")
    edit_selected(ws, candidate.edit())


def edit_button(ws: Workspace, label: str, call: str, disabled: bool = False, **look: Any) -> Html:
    """A button for a hand edit, unless the link forbids those."""
    if ws.hidden(EDITS.name):
        return Html()
    return button(label, call, disabled=disabled or ws.locked(EDITS.name), **look)


def use_button(ws: Workspace, candidate: Candidate, **attributes: Any) -> Html:
    in_use = is_in_use(candidate) and not ws[TRIAL]
    label = "This split is in use" if in_use else "Split here"
    if not in_use and not candidate.study.node.is_leaf:
        label = "Use this split instead"
    kind = "" if in_use else "primary"
    return edit_button(ws, label, do(use_focus), in_use, kind=kind, key="s", **attributes)

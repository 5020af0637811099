"""The user's tree: its settings, growing, pruning, hand edits, and the selected node."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from treeyard.assessment import Predictions, predict_rows
from treeyard.data.rows import Task
from treeyard.editing import Edit
from treeyard.errors import TreeyardError
from treeyard.pruning import fit_unpruned, prune
from treeyard.settings import PRESETS, TreeSettings, preset
from treeyard.tree import Node, Path, Tree
from treeyard_playground.dataset import DATA, PREDICTED, TARGET, dataset
from treeyard_playground.toolkit import Option, Workspace, action, derived, options
from treeyard_playground.toolkit.declared import UNSET, SettingOptions


def parse_path(text: str) -> Path:
    """Branch numbers joined by dots, as in the drawing's `data-path`; the root is empty."""
    return tuple(int(branch) for branch in text.split(".")) if text else ()


def format_path(path: Path) -> str:
    return ".".join(map(str, path))


METHOD = options.choice(
    "method",
    "cart",
    {name: known.label for name, known in PRESETS.items()},
    label="Method",
    help="Start from the default settings of a well-known program.",
)
# The α that pruned one tree well could leave nothing of the next table's.
SETTINGS = SettingOptions(follows={"ccp_alpha": PREDICTED})
NODE: Option[Path] = Option(
    "node", (), parse_path, format_path, kept="link", follows=(DATA, TARGET)
)
EDITS: Option[tuple[Edit, ...]] = options.structured(
    "edits",
    (),
    lambda records: tuple(map(Edit.from_json, records)),
    lambda edits: [edit.to_json() for edit in edits],
    label="Hand editing",
    follows=(DATA, TARGET),
)

# Changing these prunes the same grown tree again.
PRUNING_ONLY = ("ccp_alpha", "cp", "risk", "cv_folds", "confidence")
REPLAYS_KEPT = 16


def suits(task: Task, parameters: dict[str, Any]) -> bool:
    try:
        TreeSettings(**parameters).for_task(task)
    except TreeyardError:
        return False
    return True


def method(ws: Workspace) -> str:
    """The preset in force: the chosen one, unless it cannot predict this kind of target."""
    return ws[METHOD] if suits(dataset(ws).task, preset(ws[METHOD])) else METHOD.default


def _wanted(ws: Workspace, without: tuple[str, ...] = ()) -> TreeSettings:
    """The preset under the user's changes, but for a criterion for the other kind of target."""
    chosen = SETTINGS.chosen(ws, without=without)
    if not _criterion_suits(ws):
        del chosen["criterion"]
    return TreeSettings(**preset(method(ws)) | chosen)


def _criterion_suits(ws: Workspace) -> bool:
    criterion = ws[SETTINGS["criterion"]]
    return criterion is UNSET or suits(dataset(ws).task, {"criterion": criterion})


@derived
def tree_settings(ws: Workspace, without: tuple[str, ...] = ()) -> TreeSettings:
    """The settings in force. A choice that cannot apply lies dormant until it can."""
    return _wanted(ws, without).reconciled(dataset(ws).task)[0]


@derived
def set_aside(ws: Workspace) -> tuple[str, ...]:
    """A sentence on each choice that lies dormant, and on what stands in for it."""
    task = dataset(ws).task
    settings, conflicts = _wanted(ws).reconciled(task)
    target = "a number" if task == "regression" else "a class"
    changes = []
    if method(ws) != ws[METHOD]:
        cause = f"{METHOD.choices[ws[METHOD]]} cannot predict {target}"
        changes.append((cause, METHOD.label, METHOD.choices[method(ws)]))
    if not _criterion_suits(ws):
        option = SETTINGS["criterion"]
        cause = f"{SETTINGS.settings['criterion'].in_words(ws[option])} does not apply to {target}"
        changes.append((cause, option.label, settings.method(task).label))
    for _, name, cause in conflicts:
        instead = SETTINGS.settings[name].in_words(getattr(settings, name))
        changes.append((cause, SETTINGS[name].label, instead))
    return tuple(f"{cause}, so {label} is “{now}” for now." for cause, label, now in changes)


@action
def choose_method(ws: Workspace, name: str) -> None:
    """Take a program's defaults whole, apart from settings that the link fixes."""
    free = (o for o in SETTINGS.options.values() if not (ws.locked(o.name) or ws.hidden(o.name)))
    ws.change({METHOD: METHOD.read(name)} | dict.fromkeys(free, UNSET))


@derived
def grown_tree(ws: Workspace) -> Tree:
    """Kept while only `PRUNING_ONLY` settings change; its own copy of those is the preset's."""
    return fit_unpruned(dataset(ws).train, tree_settings(ws, PRUNING_ONLY))


@derived
def unpruned_tree(ws: Workspace) -> Tree:
    """The tree that pruning starts from."""
    return replace(grown_tree(ws), settings=tree_settings(ws))


@derived
def fitted_tree(ws: Workspace) -> Tree:
    """The tree that the settings alone give."""
    return prune(unpruned_tree(ws), dataset(ws).train)


class Replay(NamedTuple):
    """A tree after hand edits, and those of them that fitted it."""

    tree: Tree
    applied: tuple[Edit, ...]


@derived
def _replays(ws: Workspace) -> dict[tuple[Edit, ...], Replay]:
    """Recent results for one fitted tree, so that a new edit does not repeat the earlier ones."""
    return {(): Replay(fitted_tree(ws), ())}


@derived
def replayed(ws: Workspace) -> Replay:
    """The hand edits on the fitted tree. One that does not fit it waits for one that it does."""
    edits, known = ws[EDITS], _replays(ws)
    start = max((done for done in known if edits[: len(done)] == done), key=len)
    tree, applied = known[start]
    for edit in edits[len(start) :]:
        with suppress(TreeyardError):
            tree, applied = edit.apply(tree, dataset(ws).train), (*applied, edit)
    _keep_replay(ws, edits, Replay(tree, applied))
    return known[edits]


def _keep_replay(ws: Workspace, edits: tuple[Edit, ...], replay: Replay) -> None:
    known = _replays(ws)
    known[edits] = replay
    if len(known) > REPLAYS_KEPT:
        del known[next(filter(None, known))]


def current_tree(ws: Workspace) -> Tree:
    """The tree on screen: grown, pruned and edited."""
    return replayed(ws).tree


def add_edit(ws: Workspace, edit: Edit) -> None:
    """Edit the current tree, or raise the reason why that cannot be done."""
    tree, applied = replayed(ws)
    edits = (*ws[EDITS], edit)
    _keep_replay(ws, edits, Replay(edit.apply(tree, dataset(ws).train), (*applied, edit)))
    ws.change({EDITS: edits})


@action
def toggle_node(ws: Workspace, path_text: str) -> None:
    """Prune the branches below a node, or bring them back."""
    path = parse_path(path_text)
    node = current_tree(ws).at(path)
    step, opposite = ("collapse", "restore")
    if node.is_leaf or node.is_ghost:
        step, opposite = opposite, step
    edits = ws[EDITS]
    ws.change({NODE: path})
    if edits[-1:] == (Edit(opposite, path),):
        # Taking the last edit back keeps the link short, if it was the whole cause.
        ws.change({EDITS: edits[:-1]})
        now = current_tree(ws).at(path)
        if (now.is_leaf, now.is_ghost) == (step == "collapse", False):
            return
    add_edit(ws, Edit(step, path))


@derived
def predictions(ws: Workspace, test: bool) -> Predictions | None:
    """The current tree's predictions for the training or the test rows, if there are any."""
    rows = dataset(ws).test if test else dataset(ws).train
    return None if rows is None else predict_rows(current_tree(ws), rows)


def nearest_node(tree: Tree, path: Path) -> Node:
    """The node at `path`, or its deepest ancestor that this tree has."""
    node = tree.root
    for branch in path:
        children = node.all_children
        if not 0 <= branch < len(children):
            break
        node = children[branch]
    return node


def selected_node(ws: Workspace) -> Node:
    return nearest_node(current_tree(ws), ws[NODE])

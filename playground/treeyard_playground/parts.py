"""Everything that the page can show, and where.

A part is a module with ``render(ws) -> Html``, imported when it is first shown.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal

from treeyard_playground.state.workspace import part_token
from treeyard_playground.toolkit import Html, Workspace, options

Place = Literal["view", "side", "dock", "tools", "banner", "dialog"]


@dataclass(frozen=True)
class Part:
    """One part of the page.

    Attributes
    ----------
    name
        Its name in links. The hidden list holds options' names too, so it must differ from them.
    place
        "view": a tab of the header. "side": a tab beside the tree. "dock": under the tree.
        "tools": over the tree. "banner": over every view. "dialog": opened from the header.
    icon
        For a dialog's button.
    has_bar
        Whether a view shows the bar of main controls.
    """

    place: Place
    name: str
    label: str
    module: str
    icon: str = ""
    has_bar: bool = False

    def load(self) -> ModuleType:
        return import_module(f"treeyard_playground.{self.module}")

    def render(self, ws: Workspace) -> Html:
        return self.load().render(ws)


# Within a place, parts appear in this order, and the first is open to begin with.
PARTS = (
    Part("view", "tree", "Tree", "views.tree", has_bar=True),
    Part("view", "data", "Data", "views.data"),
    Part("view", "compare", "Compare", "comparison.compare", has_bar=True),
    Part("view", "inside", "Look inside", "comparison.inside"),
    Part("view", "assess", "Assess", "comparison.assess", has_bar=True),
    Part("view", "export", "Export", "take_away"),
    Part("view", "lessons", "Lessons", "lessons.view"),
    # Beside, over and under the tree.
    Part("dock", "prune", "Prune", "workbench.pruning.dock"),
    Part("tools", "panel_keys", "Panel keys", "workbench.keys"),
    Part("side", "inspector", "Node", "workbench.inspector.panel"),
    Part("side", "build", "Build", "workbench.build"),
    Part("side", "methods", "Prune", "workbench.pruning.methods"),
    Part("side", "map", "Map", "workbench.mapping.panel"),
    Part("side", "settings", "Settings", "panels.settings"),
    # Across all views.
    Part("banner", "arrival", "Notes on a new file", "panels.arrival"),
    Part("banner", "guide", "Running lesson", "lessons.place"),
    Part("dialog", "share", "Share", "panels.share", icon="share"),
    Part("dialog", "glossary", "Glossary", "glossary.dialog", icon="book"),
    Part("dialog", "keys", "Keys", "panels.keys", icon="keys"),
)


def _opener(name: str, place: Place) -> options.Option[str]:
    labels = {part.name: part.label for part in PARTS if part.place == place}
    return options.choice(name, next(iter(labels)), labels, kept="link")


VIEW = _opener("view", "view")
PANEL = _opener("panel", "side")
DIALOG = options.text("dialog", kept="nowhere")


def parts_at(ws: Workspace, place: Place) -> list[Part]:
    """The parts for a place that the link does not hide."""
    return [part for part in PARTS if part.place == place and not ws.hidden(part_token(part.name))]


def open_part(ws: Workspace, place: Place, name: str) -> Part | None:
    """The named part, or the place's first if that one is hidden."""
    parts = parts_at(ws, place)
    return next((part for part in parts if part.name == name), parts[0] if parts else None)


def import_all_parts() -> None:
    """Have every option declared."""
    for part in PARTS:
        part.load()

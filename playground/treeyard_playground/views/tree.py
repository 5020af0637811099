"""The Tree view: the diagram, with scores and panels around it."""

from __future__ import annotations

from treeyard_playground.frame import contained, tabs
from treeyard_playground.panels import canvas, scores
from treeyard_playground.parts import PANEL, Part, open_part, parts_at
from treeyard_playground.toolkit import Html, Workspace, button, h, sets
from treeyard_playground.workbench.widening import WIDE, widener


def _panel(ws: Workspace, part: Part) -> Html:
    with ws.lock_of(part.name):
        return contained(ws, part)


def render(ws: Workspace) -> Html:
    tools = [contained(ws, part) for part in parts_at(ws, "tools")]
    if ws[canvas.ENLARGED]:
        return h("div.workbench.alone.enlarged", scores.render(ws), canvas.render(ws, tools))
    if any(part.name == "inspector" for part in parts_at(ws, "side")):
        # For narrow pages, where the panel that a click on a node fills is out of sight.
        look = sets(PANEL, "inspector")
        tools.append(
            button("Inspect the node", look, kind="small", id="inspect", data_reveal=".side")
        )
    docks = (
        h("section.card.dock", _panel(ws, part), id=f"dock-{part.name}", aria_label=part.label)
        for part in parts_at(ws, "dock")
    )
    panel = open_part(ws, "side", ws[PANEL])
    side = panel and h(
        "section.card.side",
        tabs("Panels", parts_at(ws, "side"), panel, PANEL),
        widener(ws),
        h(
            "div.side-body",
            _panel(ws, panel),
            id=f"panel-{panel.name}",
            role="group",
            aria_label=panel.label,
            tabindex=0,
        ),
    )
    layout = "alone" if side is None else "wide" * ws[WIDE]
    return h(
        "div.workbench", scores.render(ws), canvas.render(ws, tools), docks, side, class_=layout
    )

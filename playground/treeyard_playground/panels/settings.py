"""Every tree setting that applies, generated from the library's declarations."""

from __future__ import annotations

from treeyard.settings import PRESETS
from treeyard_playground.bar import IN_THE_BAR
from treeyard_playground.dataset import dataset
from treeyard_playground.model import (
    METHOD,
    SETTINGS,
    choose_method,
    method,
    set_aside,
    tree_settings,
)
from treeyard_playground.toolkit import Html, Workspace, button, derived, do, fold, h, note
from treeyard_playground.toolkit.term_links import with_terms


@derived
def render(ws: Workspace) -> Html:
    settings, task, start = tree_settings(ws), dataset(ws).task, PRESETS[method(ws)]
    groups: dict[str, list[Html]] = {}
    for name, setting in SETTINGS.settings.items():
        if name not in IN_THE_BAR and not ws.hidden(name) and setting.applies(settings, task):
            most = len(dataset(ws).X.features) if name == "max_features" else None
            control = SETTINGS.control(ws, name, getattr(settings, name), typed=True, most=most)
            groups.setdefault(setting.group, []).append(control)
    changed = ", ".join(SETTINGS[name].label.lower() for name in SETTINGS.chosen(ws))
    reset = not ws.locked(METHOD.name) and button(
        "Reset", do(choose_method, method(ws)), kind="link", id="reset-settings"
    )
    return h(
        "div.stack",
        h("p", h("b", f"{start.label}. "), with_terms(start.help)),
        h("p", h("b", f"{settings.method(task).label}. "), with_terms(settings.method(task).help)),
        h(
            "div",
            (
                fold(title, controls, id=f"settings-{title.lower().replace(' ', '-')}")
                for title, controls in groups.items()
            ),
            id="settings-groups",
        ),
        # These come and go, so above the controls they would move one that is being dragged.
        changed and h("p.muted", f"Changed from {start.label}: {changed}. ", reset),
        (note(sentence) for sentence in set_aside(ws)),
    )

"""What surrounds every view: the header, the bar of main controls, messages and dialogs."""

from __future__ import annotations

from treeyard_playground import bar
from treeyard_playground.dataset import DATA, dataset, table_name
from treeyard_playground.parts import DIALOG, VIEW, Part, open_part, parts_at
from treeyard_playground.state.derived import explain
from treeyard_playground.state.links import state_pairs, write_fragment
from treeyard_playground.state.workspace import THEME
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    button,
    card,
    derived,
    do,
    h,
    join,
    note,
    sets,
)
from treeyard_playground.toolkit.charts import ROLES
from treeyard_playground.toolkit.icons import icon

ROLE_COLOURS = "".join(f"--{role}:light-dark({a},{b});" for role, (a, b) in ROLES.items())

LOGO = Html(
    '<svg viewBox="0 0 32 32" aria-hidden="true"><path d="M7 24 16 8l9 16" fill="none" '
    'stroke="var(--muted)" stroke-width="2.5"/><circle cx="16" cy="8" r="6" fill="#2274d3"/>'
    '<circle cx="7" cy="24" r="6" fill="#ed8f18"/><circle cx="25" cy="24" r="6" fill="#3ab390"/>'
    "</svg>"
)


@action
def undo(ws: Workspace) -> None:
    ws.undo()


@action
def redo(ws: Workspace) -> None:
    ws.redo()


@action
def dismiss_notice(ws: Workspace) -> None:
    ws.notice = None


@action
def stop_waiting(ws: Workspace) -> None:
    ws.awaited = {}


def render(ws: Workspace, forgiving: bool = False) -> Html:
    """The whole page. A view that fails raises, unless `forgiving`, which shows the reason."""
    view = open_part(ws, "view", ws[VIEW])
    dataset(ws)
    if ws.awaited:
        content = _awaited_file(ws)
    elif view is None:
        content = note("This link hides every view.")
    else:
        content = contained(ws, view) if forgiving else view.render(ws)
    return h(
        "div",
        Html(f"<style>:root{{{ROLE_COLOURS}}}</style>"),
        h("header.top", _header(ws, view, bool(ws.past), bool(ws.future)), _new_tab(ws)),
        h(
            "main",
            h(
                "div.banners",
                (contained(ws, part) for part in parts_at(ws, "banner")),
                id="banners",
            ),
            view and view.has_bar and not ws.awaited and bar.render(ws),
            h("div.view", content, id=f"view-{view.name if view else 'none'}"),
        ),
        _dialog(ws),
        None if ws[DIALOG] else _notice(ws),
        id="page",
        data_theme=ws[THEME],
        data_view=view.name if view and not ws.awaited else None,
    )


def contained(ws: Workspace, part: Part) -> Html:
    """A part, or the reason why it cannot be shown, so that the rest of the page still works."""
    try:
        return part.render(ws)
    except Exception as error:
        return note(explain(error), kind="error")


def tabs(label: str, parts: list[Part], current: Part | None, option: Option[str]) -> Html:
    buttons = (
        h(
            "button.tab",
            part.label,
            type="button",
            id=f"tab-{part.name}",
            data_do=sets(option, part.name),
            aria_current="true" if part is current else None,
        )
        for part in parts
    )
    return h("nav.tabs", buttons, aria_label=label)


@derived
def _header(ws: Workspace, view: Part | None, can_undo: bool, can_redo: bool) -> Html:
    views = parts_at(ws, "view")
    dialogs = (
        button(
            part.label,
            sets(DIALOG, part.name),
            kind="quiet icon" if part.name == "keys" else "quiet compact",
            icon=part.icon,
            key="?" if part.name == "keys" else "",
            id=f"open-{part.name}",
        )
        for part in parts_at(ws, "dialog")
    )
    # These stay enabled to the browser, which would otherwise drop the keyboard's focus.
    history = (
        button(
            label,
            do(act),
            kind="quiet icon",
            icon=act.__name__,
            key=key,
            id=act.__name__,
            aria_disabled=not possible,
        )
        for label, act, key, possible in (
            ("Undo", undo, "Control+z", can_undo),
            ("Redo", redo, "Control+Shift+z", can_redo),
        )
    )
    theme = (
        button(f"Use the {name} theme", sets(THEME, name), kind=f"quiet icon to-{name}", icon=sign)
        for name, sign in (("dark", "moon"), ("light", "sun"))
    )
    return join(
        h("h1", LOGO, h("span", "Treeyard")),
        len(views) > 1 and tabs("Views", views, view, VIEW),
        h("div.top-tools", history, theme, dialogs),
    )


def _new_tab(ws: Workspace) -> Html:
    """A way out of a cramped frame, with the work as it stands."""
    if not ws.host.embedded:
        return join()
    fragment = write_fragment(ws.awaited or state_pairs(ws.state))
    label = "Open in a new tab"
    return h(
        "a.button.quiet.icon.new-tab",
        icon("open"),
        h("span.text", label),
        href=f"{ws.host.url}#{fragment}",
        target="_blank",
        title=label,
    )


def _notice(ws: Workspace) -> Html:
    notice = ws.notice and h(
        "div.notice",
        h("p", ws.notice.text),
        button("Dismiss", do(dismiss_notice), kind="quiet icon small", icon="close"),
        class_=ws.notice.kind,
    )
    return h("div", notice, id="notices", role="alert")


def _dialog(ws: Workspace) -> Html:
    part = next((part for part in parts_at(ws, "dialog") if part.name == ws[DIALOG]), None)
    if part is None:
        return join()
    close = button("Close", sets(DIALOG, ""), kind="quiet icon", icon="close", id="close-dialog")
    return h(
        "dialog",
        h("div.dialog-head", h("h2", part.label, id="dialog-title"), close),
        h("div.dialog-body", contained(ws, part), role="group", aria_label=part.label, tabindex=0),
        _notice(ws),
        id=f"dialog-{part.name}",
        aria_labelledby="dialog-title",
    )


def _awaited_file(ws: Workspace) -> Html:
    name = table_name(ws.awaited[DATA.name])
    return card(
        "This work needs its table",
        h(
            "p",
            "It was made with ",
            h("b", name),
            ", which stayed on its owner's device. Choose that file, or drop it here, and the "
            "settings and the tree will be restored.",
        ),
        h(
            "div.row",
            button("Choose the file", kind="primary", icon="upload", data_pick_file=True),
            button("Go on without it", do(stop_waiting)),
        ),
        class_="prompt",
    )

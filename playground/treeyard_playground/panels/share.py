"""The Share dialog: the link, an iframe, what they hide or lock, and the work file."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from pathlib import PurePosixPath

from treeyard_playground.dataset import DATA, UPLOAD, table_name
from treeyard_playground.opening import work_pairs
from treeyard_playground.parts import PARTS, VIEW, Part, import_all_parts
from treeyard_playground.state import links
from treeyard_playground.state.options import OPTIONS
from treeyard_playground.state.work_file import write_work
from treeyard_playground.state.workspace import (
    HIDDEN,
    LOCKED,
    TEST_HIDDEN,
    THEME,
    State,
    part_token,
)
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    button,
    derived,
    do,
    fold,
    h,
    join,
    note,
    options,
    sets,
    tick_box,
)
from treeyard_playground.toolkit.actions import set_option
from treeyard_playground.toolkit.icons import icon

SANDBOX = (
    "allow-scripts allow-same-origin allow-downloads allow-popups allow-popups-to-escape-sandbox"
)
LONGEST_TEXT = 500_000
LOCKABLE = ("view", "side", "dock")
MAIN_CONTROLS = ("data", "target", "method", "criterion", "max_depth", "edits")

# The dialog's ticks shape the link, not this page. Each is held as how it differs from this page.
FLIPPED = {
    HIDDEN: options.names("share_hide", kept="nowhere"),
    LOCKED: options.names("share_lock", kept="nowhere"),
}
FLIP_TEST = options.flag("share_test", kept="nowhere")
WITH_TABLE = options.flag("share_table", kept="nowhere", follows=(DATA,))
ON_CLICK = options.flag("share_click", kept="nowhere")
AS_TEXT = options.flag("share_text", kept="nowhere")


def _listed(ws: Workspace, names: Option[frozenset[str]]) -> frozenset[str]:
    return ws[names] ^ ws[FLIPPED[names]]


@action
def tick(ws: Workspace, list_name: str, name: str, ticked: str) -> None:
    names = OPTIONS[list_name]
    if (name in _listed(ws, names)) != (ticked == "true"):
        ws.change({FLIPPED[names]: ws[FLIPPED[names]] ^ {name}})


@action
def tick_test(ws: Workspace, ticked: str) -> None:
    ws.change({FLIP_TEST: (ticked == "true") != ws[TEST_HIDDEN]})


def _work_text(ws: Workspace) -> str:
    return write_work(work_pairs(ws), ws.files.get(ws[DATA]))


@action
def save_work(ws: Workspace) -> None:
    name = f"{PurePosixPath(table_name(ws[DATA])).stem}.treeyard.json"
    ws.download(name, "application/json", _work_text(ws))


@derived
def _packed_table(ws: Workspace) -> str | None:
    """The uploaded table as it goes in a link; None if it is too large for one."""
    content = ws.files[ws[DATA]]
    # No real table shrinks a hundredfold, so a large one need not be packed to find out.
    if len(content) > 100 * links.LONGEST_TABLE:
        return None
    packed = links.pack_table(content)
    return packed if len(packed) <= links.LONGEST_TABLE else None


def shared_fragment(ws: Workspace) -> str:
    hidden = _listed(ws, HIDDEN)
    views = (name for name in (ws[VIEW], *VIEW.choices) if part_token(name) not in hidden)
    restrictions: State = {
        VIEW: next(views, VIEW.default),
        HIDDEN: hidden,
        LOCKED: _listed(ws, LOCKED),
        TEST_HIDDEN: ws[TEST_HIDDEN] != ws[FLIP_TEST],
        THEME: THEME.default,
    }
    pairs = work_pairs(ws, restrictions)
    if ws[WITH_TABLE] and (packed := _packed_table(ws)):
        pairs["table"] = packed
    return links.write_fragment(pairs)


def _copyable(name: str, label: str, text: str, rows: int, *more: Html) -> Html:
    return h(
        "div.copyable",
        h("textarea", text, id=name, rows=rows, readonly=True, aria_label=label),
        h("div.row", button("Copy", icon="copy", data_copy=name, id=f"copy-{name}"), more),
    )


def _about_the_table(ws: Workspace) -> Html:
    if not ws[DATA].startswith(UPLOAD):
        return join()
    name = table_name(ws[DATA])
    asks = "Whoever opens the link is asked for that file, and then gets the rest."
    if _packed_table(ws) is None:
        return note(f"“{name}” is too large to go in a link. {asks} A work file holds both.")
    included = "Anyone who has the link can read every row."
    return join(
        tick_box(
            f"Put “{name}” in the link",
            ws[WITH_TABLE],
            do(set_option, WITH_TABLE.name),
            id="share-table",
        ),
        note(included, kind="warning") if ws[WITH_TABLE] else h("p.help", asks),
    )


def _ticks(ws: Workspace, title: str, items: Iterable[tuple[str, str, bool]]) -> Html:
    """A fold with Hide, and Lock where it applies, for each (name, label, lockable)."""

    def box(names: Option[frozenset[str]], name: str, label: str) -> Html:
        verb = names.name.title()
        return tick_box(
            verb,
            name in _listed(ws, names),
            do(tick, names.name, name),
            id=f"{names.name}-{name}",
            aria_label=f"{verb} {label}",
        )

    rows = (
        h("li", h("span", label), box(HIDDEN, name, label), lockable and box(LOCKED, name, label))
        for name, label, lockable in items
    )
    return fold(title, h("ul.restrictions", rows))


def _describe(part: Part) -> tuple[str, str, bool]:
    kind = {"view": " view", "side": " panel", "dock": " strip"}.get(part.place, "")
    return part_token(part.name), part.label + kind, part.place in LOCKABLE


@derived
def _restrictions(ws: Workspace) -> Html:
    import_all_parts()
    groups: dict[str, list[tuple[str, str, bool]]] = {"Data": [], "Tree": []}
    for option in OPTIONS.values():
        if option.label and option.name not in MAIN_CONTROLS:
            groups.setdefault(option.group, []).append((option.name, option.label, True))
    groups[""] = groups.pop("", [])
    others = (_ticks(ws, title or "Elsewhere", its) for title, its in groups.items() if its)
    return join(
        tick_box(
            "Hide the test score until it is revealed",
            ws[TEST_HIDDEN] != ws[FLIP_TEST],
            do(tick_test),
            id="share-hide-test",
        ),
        h(
            "div",
            _ticks(ws, "Views and panels", map(_describe, PARTS)),
            _ticks(ws, "Main controls", ((n, OPTIONS[n].label, True) for n in MAIN_CONTROLS)),
            fold("Every other control", h("div.nested", others)),
        ),
    )


def _work_file(ws: Workspace) -> Html:
    text = ws[AS_TEXT] and _work_text(ws)
    if not text:
        fallback = button("Download blocked? Show it as text", sets(AS_TEXT, True), kind="link")
    elif len(text) > LONGEST_TEXT:
        fallback = note("This work is too large to copy as text. Open it in a new tab to save it.")
    else:
        fallback = join(
            _copyable("work-text", "The work file's text", text, 4),
            h("p.help", "Keep this text anywhere. Pasting it on the playground opens the work."),
        )
    return join(
        h(
            "div.row",
            button("Save work file", do(save_work), icon="download", id="save-work"),
            button(
                "Open work file", icon="upload", data_pick_file=True, disabled=ws.locked(DATA.name)
            ),
        ),
        h("div.stack.small", fallback),
    )


def render(ws: Workspace) -> Html:
    fragment, url = shared_fragment(ws), ws.host.url
    link = f"{url}#{fragment}"
    source = f"{url}?start=click#{fragment}" if ws[ON_CLICK] else link
    snippet = (
        f'<iframe src="{escape(source)}" title="Treeyard decision-tree playground" '
        f'width="100%" height="720" style="border:0" loading="lazy" sandbox="{SANDBOX}"></iframe>'
    )
    new_tab = h("a.button", icon("open"), "Open in a new tab", href=link, target="_blank")
    on_click = "Start on a click (for a page with several frames)"
    return h(
        "div.share",
        h(
            "div.stack",
            h("h3", "Link to this work"),
            _copyable("share-link", "Link", link, 3, new_tab),
            _about_the_table(ws),
            h("h3", "Embed it in a course page"),
            _copyable("share-iframe", "Iframe snippet", snippet, 3),
            tick_box(on_click, ws[ON_CLICK], do(set_option, ON_CLICK.name), id="share-click"),
            h("h3", "Keep it, with its data"),
            _work_file(ws),
        ),
        h(
            "div.stack",
            h("h3", "Make it an exercise"),
            h("p.help", "Hide or lock parts for whoever opens the link. This page stays as it is."),
            _restrictions(ws),
        ),
    )

"""Cards, tables, notes and the other blocks that views are made of."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from treeyard_playground.state.options import flag
from treeyard_playground.state.workspace import TEST_HIDDEN, Workspace
from treeyard_playground.toolkit.actions import action, do, sets
from treeyard_playground.toolkit.controls import button
from treeyard_playground.toolkit.html import Html, h, join

TEST_REVEALED = flag("revealed", kept="nowhere")


def card(title: Any, *children: Any, tools: Any = None, **attributes: Any) -> Html:
    """A titled surface, with `tools` at the right of its title."""
    head = title and h("div.card-head", h("h2", title), tools and h("div.row", tools))
    return h("section.card", head, children, **attributes)


def fold(title: Any, *children: Any, **attributes: Any) -> Html:
    """Details that the user opens. It stays as they left it."""
    return h("details.fold", h("summary", title), h("div.stack", children), **attributes)


def note(*children: Any, kind: str = "") -> Html:
    """A sentence set apart. `kind` may be "warning" or "error"."""
    return h("p.note", children, class_=kind)


def stat(label: Any, value: Any, detail: Any = None) -> Html:
    """A large number under its label. Put several in ``h("div.stats", ...)``."""
    return h("div.stat", h("div.stat-label", label), h("div.stat-value", value), h("small", detail))


def swatch(colour: str, label: Any = None, shape: str | None = None) -> Html:
    """A dot of colour, or a marker's shape, before a label."""
    return h("span.key", h("i.swatch", class_=shape, style=f"--colour:{colour}"), label)


def table(caption: str, head: Sequence[Any], rows: Iterable[Any], *, text_columns: int = 1) -> Html:
    """A table that scrolls if it must. Columns after the first `text_columns` hold numbers.

    Each row is a sequence of cells, or an ``h("tr", ...)`` of its own; the classes "chosen" and
    "flagged" highlight one. The caption is for screen readers.
    """

    def cells(tag: str, row: Sequence[Any]) -> Html:
        kinds = (tag if i < text_columns else f"{tag}.num" for i in range(len(row)))
        return h("tr", map(h, kinds, row))

    body = (row if isinstance(row, Html) else cells("td", row) for row in rows)
    return h(
        "div.scroll",
        h("table.table", h("thead", cells("th", head)), h("tbody", body)),
        role="group",
        aria_label=caption,
        tabindex=0,
    )


def breakable(name: str) -> Html:
    """A column's name for a narrow cell, which then wraps after _ or . and not inside a word."""
    return Html("<wbr/>".join(map(join, re.split(r"(?<=[_.])(?=[^\W\d])", name))))


def percentage(share: float, digits: int = 1) -> str:
    """A share as a percentage, or a dash where it is undefined."""
    return f"{share:.{digits}%}" if math.isfinite(share) else "–"


def hides_test(ws: Workspace) -> bool:
    """Whether nothing computed from the test rows' targets may be shown yet."""
    return ws[TEST_HIDDEN] and not ws[TEST_REVEALED]


def unless_test_hidden(ws: Workspace, *children: Any) -> Html:
    """The children, or a button that reveals the test scores."""
    if hides_test(ws):
        return button("Reveal test score", sets(TEST_REVEALED, True), kind="small", icon="eye")
    return join(children)


@action
def stop_jobs(ws: Workspace, stopped: bool) -> None:
    for run in ws.running:
        run.stopped = stopped


def progress(label: str, share: float | None, stopped: bool = False) -> Html:
    """A progress bar whose button stops, or resumes, all the jobs in sight."""
    return h(
        "div.progress",
        h("span", "Stopped" if stopped else label),
        h("progress", value=None if share is None else f"{share:.3f}", aria_label=label),
        button("Resume" if stopped else "Cancel", do(stop_jobs, not stopped), kind="small"),
    )

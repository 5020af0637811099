"""The case being traced: a row of the table or a typical one, under what the user has typed."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from treeyard.data.table import Table
from treeyard.errors import TreeyardError
from treeyard.explaining import Step, trace
from treeyard.explaining.regions import typical_values
from treeyard_playground.dataset import DATA, TARGET, dataset
from treeyard_playground.model import NODE, current_tree, format_path
from treeyard_playground.parts import PANEL
from treeyard_playground.toolkit import Option, Workspace, action, derived, options
from treeyard_playground.toolkit.figures import read_value
from treeyard_playground.workbench.pieces import OPEN

WHAT_IF = "what_if"


def _read_pairs(stored: Any) -> tuple[tuple[str, str], ...]:
    return tuple((str(name), str(text)) for name, text in dict(stored).items())


# Links hold a row's position and what was typed, never the cells of an uploaded table.
ROW: Option[Any] = options.number("row", None, 0, 2**31, kept="link", follows=(DATA, TARGET))
TYPED: Option[tuple[tuple[str, str], ...]] = options.structured(
    "case", (), _read_pairs, dict, kept="link", follows=(ROW,)
)


def traced_row(ws: Workspace) -> int | None:
    row = ws[ROW]
    return row if row is not None and row < len(dataset(ws).rows) else None


@derived
def case(ws: Workspace) -> Table:
    data, row = dataset(ws), traced_row(ws)
    table = data.rows.table
    values = typical_values(data.train.table) if row is None else table.values[:, row].copy()
    for name, text in ws[TYPED]:
        # What was typed for a column that has since gone, or changed kind, no longer applies.
        with suppress(TreeyardError):
            index = table.position(name)
            values[index] = read_value(table.features[index], text)
    return Table(table.features, values[:, None])


def is_tracing(ws: Workspace) -> bool:
    return ws[PANEL] == "map" and WHAT_IF in ws[OPEN] and not ws.hidden(WHAT_IF)


@derived
def case_path(ws: Workspace) -> list[Step]:
    return trace(current_tree(ws), case(ws))


def lit_paths(ws: Workspace) -> list[str]:
    """The nodes that the traced case passes through, for the diagram to light."""
    return [format_path(step.node.path) for step in case_path(ws)] if is_tracing(ws) else []


def _follow(ws: Workspace) -> None:
    """Select the leaf that takes most of the case."""
    end = max((step for step in case_path(ws) if step.is_end), key=lambda step: step.share)
    ws.change({NODE: end.node.path})


@action
def trace_row(ws: Workspace, row: int | None) -> None:
    """Start from a row of the table, or from a typical one."""
    ws.change({ROW: row, TYPED: (), PANEL: "map", OPEN: ws[OPEN] | {WHAT_IF}})
    _follow(ws)


@action
def set_value(ws: Workspace, name: str, text: str) -> None:
    table = dataset(ws).rows.table
    read_value(table.features[table.position(name)], text)
    ws.change({TYPED: tuple((dict(ws[TYPED]) | {name: text}).items())})
    _follow(ws)

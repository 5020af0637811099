"""Actions that change the choices about one column."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from treeyard.data.choices import ColumnChoices
from treeyard.data.identifiers import identifier_reason
from treeyard.errors import TreeyardError
from treeyard.wording import quoted
from treeyard_playground.dataset import CHOICES, change_choices, dataset, pin_target
from treeyard_playground.toolkit import Workspace, action

COLUMNS = CHOICES["columns"]


@action
def set_column(ws: Workspace, name: str, field: str, value: Any) -> None:
    choices = pin_target(ws).with_column(name, **{field: value})
    # The labels that these two name may be about to merge or vanish.
    if name == choices.target:
        choices = replace(choices, positive=None)
    elif name == choices.test_column:
        choices = replace(choices, test_label=None)
    change_choices(ws, choices)


@action
def tick_column(ws: Workspace, name: str, field: str, ticked: str) -> None:
    set_column(ws, name, field, ticked == "true")


@action
def choose_kind(ws: Workspace, name: str, kind: str) -> None:
    choices = pin_target(ws).with_column(name, kind=kind, order=(), rare_below=0)
    data = dataset(ws)
    column = data.sheet.column(choices.column(name))
    if not column.known.any():
        raise TreeyardError(f"{quoted(name)} cannot be {kind} because {column.unusable}.")
    if name in data.X.names and identifier_reason(column, data.sheet.text(name).is_named):
        # As levels, measurements that rarely repeat would be left out as an identifier.
        choices = choices.with_column(name, use=True)
    change_choices(ws, choices)


@action
def move_level(ws: Workspace, name: str, label: str, step: int) -> None:
    shown = next(report.column for report in dataset(ws).columns if report.column.name == name)
    order = list(shown.feature.levels)
    position = order.index(label)
    order.insert(max(position + step, 0), order.pop(position))
    set_column(ws, name, "order", tuple(order))


@action
def group_rare(ws: Workspace, name: str, below: str) -> None:
    if below and not below.isdecimal():
        raise TreeyardError("Give a whole number of rows, or nothing to keep every level.")
    set_column(ws, name, "rare_below", int(below or 0))


@action
def use_only(ws: Workspace, name: str) -> None:
    """Make one column the only input or, given no name, go back to the reader's own choice."""
    choices = pin_target(ws)
    names = [r.column.name for r in dataset(ws).columns if r.role in ("input", "unused")]
    own = (replace(choices.column(each), use=each == name if name else None) for each in names)
    others = (each for each in choices.columns if each.name not in names)
    made = (each for each in (*own, *others) if each != ColumnChoices(each.name))
    change_choices(ws, replace(choices, columns=tuple(sorted(made, key=lambda each: each.name))))

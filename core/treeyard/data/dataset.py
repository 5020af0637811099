"""A parsed file and a person's choices, combined into rows to learn from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from treeyard.data.cells.column import Column
from treeyard.data.cells.labels import group_rare, with_levels_ordered
from treeyard.data.choices import DataChoices
from treeyard.data.holdout import held_out_rows, settle_holdout
from treeyard.data.identifiers import identifier_reason
from treeyard.data.rows import Rows, Target, Task
from treeyard.data.sheet import Sheet
from treeyard.data.table import Table
from treeyard.data.target import can_be_target, derive_target, guess_target, positive_class
from treeyard.errors import TreeyardError
from treeyard.wording import counted, on_lines, quoted

Role = Literal["input", "target", "marker", "unused"]


@dataclass(frozen=True, eq=False)
class ColumnReport:
    """What became of one column of the file. `column` covers all of the file's rows."""

    column: Column
    role: Role
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table ready for fitting, with an account of how it was read.

    Attributes
    ----------
    rows
        Every row that has a target.
    kept : ndarray of shape (n_rows,)
        The position of each of those rows among the rows of `sheet`.
    is_test : bool ndarray of shape (n_rows,)
    positive
        Code of the class that counts as positive; None in regression.
    choices
        The choices in force, with the target and the test share or label filled in.
    derived_target
        What is predicted, for every row of the file: after any threshold or logarithm.
    table_notes
        The notes that concern no single column.
    """

    name: str
    rows: Rows
    kept: np.ndarray
    is_test: np.ndarray
    positive: int | None
    choices: DataChoices
    columns: tuple[ColumnReport, ...]
    derived_target: Column
    table_notes: tuple[str, ...]
    sheet: Sheet

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name!r}: {counted(len(self.rows), 'row')}, "
            f"{counted(len(self.X.features), 'input')}, {self.task} of {self.rows.target.name!r}>"
        )

    @property
    def X(self) -> Table:
        return self.rows.table

    @cached_property
    def y(self) -> np.ndarray:
        """The target of each row, as labels or numbers."""
        classes = self.rows.target.classes
        return np.array(classes, dtype=object)[self.rows.y] if classes else self.rows.y

    @property
    def task(self) -> Task:
        return self.rows.target.task

    @property
    def numeric(self) -> list[str]:
        return [feature.name for feature in self.X.features if feature.kind == "numeric"]

    @property
    def categorical(self) -> list[str]:
        return [feature.name for feature in self.X.features if feature.kind != "numeric"]

    @property
    def notes(self) -> list[str]:
        """Everything that was guessed, merged or left out."""
        return [*self.table_notes, *(note for report in self.columns for note in report.notes)]

    @cached_property
    def train(self) -> Rows:
        return self.rows.take(~self.is_test) if self.is_test.any() else self.rows

    @cached_property
    def test(self) -> Rows | None:
        return self.rows.take(self.is_test) if self.is_test.any() else None

    @property
    def lines(self) -> np.ndarray:
        """Each row's line in the file."""
        return self.sheet.grid.lines[self.kept]

    @property
    def target_source(self) -> Column:
        """The column that the target comes from."""
        return next(report.column for report in self.columns if report.role == "target")

    @property
    def target_column(self) -> str:
        return self.target_source.name

    @cached_property
    def target_candidates(self) -> list[str]:
        """The columns that could be predicted."""
        return [
            r.column.name for r in self.columns if r.role == "target" or can_be_target(r.column)
        ]


def build_dataset(sheet: Sheet, choices: DataChoices, name: str) -> Dataset:
    """Apply `choices` to a parsed file. Choices about columns that it lacks are ignored."""
    if len(sheet.texts) < 2:
        raise TreeyardError(
            "This table has only one column, and a tree needs a target and at least one input. "
            "Check that commas, semicolons or tabs separate the values."
        )
    columns = {key: sheet.column(choices.column(key)) for key in sheet.texts}
    notes = list(sheet.grid.notes)
    target_name = choices.target
    if target_name is None:
        candidates = {key: own for key, own in columns.items() if key != choices.test_column}
        target_name = guess_target(candidates, sheet)
        notes.append(f"No target was chosen, so {quoted(target_name)} is predicted.")
    elif target_name == choices.test_column:
        raise TreeyardError("The target cannot also mark the test rows. Choose another column.")

    target = derive_target(sheet, target_name, choices)
    kept = np.flatnonzero(target.known)
    if len(lost := sheet.grid.lines[~target.known]):
        notes.append(f"Left out {counted(len(lost), 'row')} with no target ({on_lines(lost)}).")
    classes = target.feature.levels
    y = target.values[kept].astype(np.intp if classes else float)
    choices, holdout_notes = settle_holdout(sheet, replace(choices, target=target_name), len(y))
    is_test = held_out_rows(sheet, choices, kept, y)

    reports = _reports(sheet, columns, choices, target, kept, is_test)
    inputs = [report.column for report in reports if report.role == "input"]
    values = np.empty((len(inputs), len(kept)))
    for position, column in enumerate(inputs):
        column.values.take(kept, out=values[position])
    table = Table(tuple(column.feature for column in inputs), values)
    return Dataset(
        name=name,
        rows=Rows(table, Target(target.name, classes), y),
        kept=kept,
        is_test=is_test,
        positive=positive_class(classes, y[~is_test], choices.positive) if classes else None,
        choices=choices,
        columns=reports,
        derived_target=target,
        table_notes=(*notes, *holdout_notes),
        sheet=sheet,
    )


def _reports(
    sheet: Sheet,
    columns: dict[str, Column],
    choices: DataChoices,
    target: Column,
    kept: np.ndarray,
    is_test: np.ndarray,
) -> tuple[ColumnReport, ...]:
    """Give every column its role, and every input its levels, without looking at the test rows."""
    seen = np.ones(len(target.values), bool)
    seen[kept[is_test]] = False
    open_to_use = [
        name
        for name, column in columns.items()
        if name not in (choices.target, choices.test_column)
        and not column.unusable
        and choices.column(name).use is not False
    ]
    doubts = {
        name: _doubt(columns[name], sheet.text(name).is_named, seen)
        for name in open_to_use
        if not choices.column(name).use
    }
    inputs = {name for name in open_to_use if not doubts.get(name)}
    if not inputs and not any(own.use is False for own in choices.columns):
        # A running number may be the x of a curve, and a refused table could not be corrected.
        inputs = set(open_to_use)

    reports = []
    for name, column in columns.items():
        own = choices.column(name)
        if name == choices.target:
            reports.append(ColumnReport(column, "target", target.notes))
        elif name == choices.test_column:
            reports.append(ColumnReport(column, "marker", ()))
        elif name in inputs:
            column = with_levels_ordered(column, sheet.text(name), own, seen)
            if own.rare_below and column.feature.kind == "nominal":
                column = group_rare(column, kept[~is_test], own.rare_below)
            reports.append(ColumnReport(column, "input", column.notes))
        else:
            reason = "" if own.use is False else column.unusable or doubts[name]
            notes = (f"{quoted(name)} is left out because {reason}.",) if reason else ()
            reports.append(ColumnReport(column, "unused", notes))
    if not inputs:
        reasons = [note for report in reports if report.role == "unused" for note in report.notes]
        raise TreeyardError(
            " ".join([f"No input is left to predict {quoted(target.name)} from.", *reasons[:2]])
            + " A tree needs at least one."
        )
    return tuple(reports)


def _doubt(column: Column, is_named: bool, seen: np.ndarray) -> str:
    """Why a column is no input unless a person asks for it, worded to follow "because"."""
    if not column.known[seen].any():
        return "only test rows have a value"
    return identifier_reason(column, is_named, seen)

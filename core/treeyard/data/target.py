"""Choosing and deriving what is to be predicted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from treeyard.data.cells.column import Column
from treeyard.data.cells.spelling import number_label
from treeyard.data.choices import DataChoices
from treeyard.data.identifiers import identifier_reason
from treeyard.data.limits import MAX_CLASSES
from treeyard.data.rows import Task
from treeyard.data.sheet import Sheet
from treeyard.data.table import Feature
from treeyard.errors import TreeyardError
from treeyard.wording import counted, no_such, quoted

FORMS = {
    "classes": "Classification",
    "above": "Above a threshold?",
    "value": "Regression",
    "log": "Regression on the logarithm",
}
_MOST_NUMBERED_CLASSES = 10
_SURE_NAMES = ("target", "label", "outcome")
_LIKELY_NAMES = (*_SURE_NAMES, "class", "result", "response", "y")
_YES = ("yes", "y", "true", "t", "1", "+", "positive", "pos", "present", "pass", "ja", "oui", "sí")
_NO = ("no", "n", "false", "f", "0", "-", "negative", "neg", "absent", "fail", "nein", "non")


def can_be_target(column: Column) -> bool:
    if column.unusable or column.feature.is_date or len(column.feature.levels) > MAX_CLASSES:
        return False
    known = column.values[column.known]
    return bool(known.min() < known.max())


def guess_target(columns: Mapping[str, Column], sheet: Sheet) -> str:
    """A column named as a target, or else the last one that could be predicted."""
    last = list(columns.values())[-1]
    labels = [label.casefold() for label in last.feature.levels]
    is_answer = last.name.casefold() in _LIKELY_NAMES or (labels and labels[0] in _YES + _NO)
    if is_answer and len(last.distinct) == 1:
        # Predicting some other column instead would hide the fault.
        return last.name
    usable = [name for name, column in columns.items() if can_be_target(column)]
    usable = [
        name for name in usable if not identifier_reason(columns[name], sheet.text(name).is_named)
    ] or usable
    if len(usable) == 1 and len(last.distinct) == 1:
        return last.name
    named = [name for name in usable if name.casefold() in _SURE_NAMES]
    return (named or usable or [last.name])[-1]


def derive_target(sheet: Sheet, name: str, choices: DataChoices) -> Column:
    """The target for every row of the file, missing where a row cannot be used.

    It is categorical for classification and numeric for regression.
    """
    own = choices.column(name)
    column = sheet.column(own)
    if choices.task == "regression" or choices.log or choices.above is not None:
        column = _as_numbers(sheet, column, choices)
    if column.unusable:
        raise TreeyardError(f"{quoted(name)} cannot be the target because {column.unusable}.")
    if column.feature.is_date:
        raise TreeyardError(f"{quoted(name)} holds dates. Choose labels or numbers as the target.")

    if choices.above is not None:
        column = _above(column, choices.above)
    elif choices.log:
        column = _logarithm(column, choices)
    elif column.feature.kind == "numeric":
        if choices.task is None and own.kind is None and _are_numbered_classes(column):
            column = _as_classes(column)
            if len(column.distinct) > 2:
                note = (
                    f"{quoted(name)} has only {len(column.distinct)} different numbers, so they "
                    "are taken as classes. Choose regression to predict their value."
                )
                column = replace(column, notes=(*column.notes, note))
        elif choices.task == "classification":
            column = _as_classes(column)
    _check_variety(column)
    return column


def positive_class(classes: tuple[str, ...], y: np.ndarray, chosen: str | None) -> int:
    """The code of the `chosen` class; by default of a "yes", or else of the rarer of two."""
    if chosen is not None:
        if chosen not in classes:
            raise no_such("class", chosen, classes)
        return classes.index(chosen)
    labels = [label.casefold() for label in classes]
    if len(classes) > 2:
        return 0
    for code, label in enumerate(labels):
        if label in _YES or labels[1 - code] in _NO:
            return code
    return int(np.count_nonzero(y) <= len(y) / 2)


def _as_numbers(sheet: Sheet, column: Column, choices: DataChoices) -> Column:
    if column.feature.kind == "numeric":
        return column
    numbers = sheet.column(replace(choices.column(column.name), kind="numeric"))
    if numbers.known.sum() <= column.known.sum() / 2:
        raise TreeyardError(
            f"{quoted(column.name)} holds labels, not numbers, so it can only be classified. "
            "Choose classification, or a numeric target."
        )
    return numbers


def _are_numbered_classes(column: Column) -> bool:
    n_distinct = len(column.distinct)
    repeated = n_distinct <= min(_MOST_NUMBERED_CLASSES, column.known.sum() / 3)
    return column.is_whole and (n_distinct <= 2 or bool(repeated))


def _as_classes(column: Column) -> Column:
    _check_class_count(column.name, len(column.distinct))
    levels = tuple(map(number_label, column.distinct))
    codes = np.where(column.known, np.searchsorted(column.distinct, column.values), np.nan)
    return replace(column, feature=Feature(column.name, "ordinal", levels), values=codes)


def _above(column: Column, threshold: float) -> Column:
    low, high = column.distinct[[0, -1]]
    if not low <= threshold < high:
        raise TreeyardError(
            f"A threshold of {threshold:g} puts every row in one class: {quoted(column.name)} "
            f"runs from {low:g} to {high:g}. Choose a threshold between them."
        )
    feature = Feature(f"{column.name} > {number_label(threshold)}", "nominal", ("No", "Yes"))
    codes = np.where(column.known, column.values > threshold, np.nan)
    return replace(column, feature=feature, values=codes)


def _logarithm(column: Column, choices: DataChoices) -> Column:
    if choices.task == "classification":
        raise TreeyardError("A logarithm is a number, not a class. Choose regression.")
    if n_bad := int(np.count_nonzero(column.values <= 0)):
        raise TreeyardError(
            f"{quoted(column.name)} is zero or negative in {counted(n_bad, 'row')}, where it has "
            "no logarithm. Predict it as it is."
        )
    return replace(column, feature=Feature(f"log({column.name})"), values=np.log(column.values))


def _check_class_count(name: str, n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise TreeyardError(
            f"{quoted(name)} has {n_classes:,} different values, more than the limit of "
            f"{MAX_CLASSES} classes. Choose another target, or regression if it holds numbers."
        )


def _check_variety(column: Column) -> None:
    levels = column.feature.levels
    _check_class_count(column.name, len(levels))
    if len(column.distinct) == 1:
        only = levels[0] if levels else number_label(column.distinct[0])
        raise TreeyardError(
            f"The target {quoted(column.name)} has only one {'class' if levels else 'value'}, "
            f"{quoted(only)}, so there is nothing to predict. Choose another target, or add rows "
            "with a different outcome."
        )


def target_form(choices: DataChoices, task: Task) -> str:
    """The key in `FORMS` of what these choices predict."""
    if choices.above is not None:
        return "above"
    return "log" if choices.log else "value" if task == "regression" else "classes"


def target_forms(column: Column) -> list[str]:
    """The keys in `FORMS` that this column allows."""
    if column.feature.kind != "numeric":
        return ["classes"]
    allowed = {"classes": len(column.distinct) <= MAX_CLASSES, "log": column.distinct[0] > 0}
    return [form for form in FORMS if allowed.get(form, True)]


def middle_threshold(column: Column, training: np.ndarray) -> float:
    """A round number that about half of the rows at the positions `training` lie above."""
    values = column.values[training]
    middle = min(float(np.quantile(values, 0.5, method="lower")), float(column.distinct[-2]))
    share = np.mean(values > middle)
    for digits in range(1, 17):
        rounded = float(f"{middle:.{digits}g}")
        if 0 < (own := np.mean(values > rounded)) < 1 and abs(own - share) < 0.05:
            return rounded
    return middle

"""The card for what is predicted."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from treeyard.data.cells.spelling import number_label
from treeyard.data.dataset import Dataset
from treeyard.data.target import FORMS, middle_threshold, target_form, target_forms
from treeyard_playground.bar import target_picker
from treeyard_playground.dataset import (
    CHOICES,
    TARGET,
    change_choices,
    choose,
    dataset,
    pin_target,
)
from treeyard_playground.toolkit import Html, Workspace, action, card, derived, do, h
from treeyard_playground.views.data.widgets import chooser, number_box


@action
def choose_task(ws: Workspace, form: str) -> None:
    data = dataset(ws)
    changes: dict[str, dict[str, Any]] = {
        "classes": {"task": "classification"},
        "value": {"task": "regression"},
        "log": {"log": True},
    }
    if form == "above":
        changes[form] = {"above": middle_threshold(data.target_source, data.kept[~data.is_test])}
    plain = pin_target(ws).with_target(data.target_column)
    change_choices(ws, replace(plain, **changes[form]))


@derived
def render(ws: Workspace) -> Html:
    data = dataset(ws)
    form = target_form(data.choices, data.task)
    forms = {key: FORMS[key] for key in (*target_forms(data.target_source), form)}
    task = chooser(
        ws,
        TARGET,
        "task",
        "Task",
        forms,
        form,
        do(choose_task),
        "Classification predicts a label and regression a number. A numeric target allows both.",
    )
    threshold = data.choices.above is not None and number_box(
        ws,
        TARGET,
        "threshold",
        "Threshold",
        number_label(data.choices.above),
        do(choose, "above"),
        step="any",
    )
    return card(
        "What to predict",
        h("div.data-pair", target_picker(ws), _positive(ws, data)),
        h("div.data-pair.wide-first", task, threshold),
    )


def _positive(ws: Workspace, data: Dataset) -> Html:
    classes = data.rows.target.classes
    if data.positive is None:
        return Html()
    return chooser(
        ws,
        CHOICES["positive"],
        "positive",
        CHOICES["positive"].label,
        {label: label for label in classes},
        classes[data.positive],
        do(choose, "positive"),
        CHOICES["positive"].help,
    )

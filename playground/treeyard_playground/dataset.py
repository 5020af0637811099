"""Which table is open, the choices made about it, and the rows that result."""

from __future__ import annotations

import hashlib
import json
from dataclasses import fields, replace
from typing import Any

from treeyard.data.choices import DataChoices
from treeyard.data.dataset import Dataset
from treeyard.data.samples import SAMPLES
from treeyard.data.source import Source
from treeyard.errors import TreeyardError
from treeyard.json_text import read_json
from treeyard_playground.toolkit import Option, Workspace, action, derived, hides_test, options
from treeyard_playground.toolkit.declared import UNSET

UPLOAD = "file:"

DATA = options.text(
    "data",
    "penguins",
    label="Data",
    group="Data",
    help="A sample, or a table of your own, which never leaves this tab.",
)

TEXT_CHOICES = ("target", "task", "positive", "test_column", "test_label", "sheet")
LABELS = {
    "target": ("Target", "The column that the tree learns to predict from the others."),
    "test_share": ("Test share", "The share of rows that no model sees until it is scored."),
    "seed": ("Split seed", "Another seed holds out other rows."),
    "positive": (
        "Positive class",
        "The class to find: precision, recall, ROC and lift refer to it.",
    ),
    "size": ("Rows", "How many points are drawn."),
    "noise": ("Noise", "How far each point strays from the true pattern."),
    "columns": ("Column choices", "Each column's kind, use and levels."),
}


def _choice_option(name: str) -> Option[Any]:
    """An option for one field of `DataChoices`, whose value is that field as JSON text."""
    is_text = name in TEXT_CHOICES

    def parse(text: str) -> str:
        value = (text or None) if is_text else read_json(text or "null")
        DataChoices.from_json({name: value})
        return _as_json(value)

    def format(value: str) -> str:
        return json.loads(value) or "" if is_text else value

    label, help = LABELS.get(name, ("", ""))
    return Option(name, UNSET, parse, format, label, help, follows=(DATA,), group="Data")


def _as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


CHOICES = {spec.name: _choice_option(spec.name) for spec in fields(DataChoices)}
TARGET = CHOICES["target"]
# When one of these changes, the tree's errors are in other units.
PREDICTED = (DATA, TARGET, CHOICES["task"], CHOICES["log"], CHOICES["above"])


def upload_key(name: str, content: bytes) -> str:
    """The `data` value of an upload. Its digest lets a link tell whether it has the same file."""
    return f"{UPLOAD}{hashlib.sha256(content).hexdigest()[:12]}:{name}"


def table_name(key: str) -> str:
    """What to call the table that a `data` value names."""
    if key in SAMPLES:
        return SAMPLES[key].title
    return key.split(":", 2)[-1] if key.startswith(UPLOAD) else key.rsplit("/", 1)[-1]


def course_tables(ws: Workspace) -> list[str]:
    return sorted(path.name for path in (ws.host.course / "data").glob("*"))


async def load_table(ws: Workspace) -> None:
    """Get whatever reading the open table needs: a course's file, the workbook reader."""
    key = ws[DATA]
    if key in SAMPLES:
        return
    if key not in ws.files:
        if key.startswith(UPLOAD):
            raise TreeyardError(f"“{table_name(key)}” is not in this tab. Open the file again.")
        if key in course_tables(ws):
            ws.files[key] = (ws.host.course / "data" / key).read_bytes()
        elif "." in key:
            ws.files[key] = await ws.host.fetch(key)
        else:
            raise TreeyardError(f"There is no sample “{key}”. Choose from {', '.join(SAMPLES)}.")
    if source(ws).is_workbook:
        await ws.host.load("workbooks")


@derived
def source(ws: Workspace) -> Source:
    key = ws[DATA]
    return SAMPLES[key].source() if key in SAMPLES else Source(ws.files[key], table_name(key))


def _opening_choices(ws: Workspace) -> DataChoices:
    return SAMPLES[ws[DATA]].choices if ws[DATA] in SAMPLES else DataChoices()


@derived
def data_choices(ws: Workspace) -> DataChoices:
    """The sample's own choices, or none for a file, under those that the user has made."""
    made = {name: json.loads(ws[opt]) for name, opt in CHOICES.items() if ws[opt] is not UNSET}
    return _opening_choices(ws).with_changes(made)


def change_choices(ws: Workspace, choices: DataChoices) -> None:
    """Put `choices` in force, recording only how they differ from the table's opening ones."""
    opening = _opening_choices(ws)
    differing = {"target"} if choices.target != opening.target else set()
    if differing and choices.target is not None:
        opening = opening.with_target(choices.target)
    differing |= {name for name in CHOICES if getattr(choices, name) != getattr(opening, name)}
    stored = choices.to_json()
    ws.change(
        {
            option: _as_json(stored.get(name, getattr(choices, name)))
            if name in differing
            else UNSET
            for name, option in CHOICES.items()
        }
    )


@derived
def dataset(ws: Workspace) -> Dataset:
    """The open table: `.train`, `.test` (None if all rows train), `.task` and so on."""
    return source(ws).dataset(data_choices(ws))


def has_test(ws: Workspace) -> bool:
    """Whether there are test rows, and their scores may be shown."""
    return dataset(ws).test is not None and not hides_test(ws)


@action
def choose_target(ws: Workspace, name: str) -> None:
    change_choices(ws, data_choices(ws).with_target(name))


@action
def choose(ws: Workspace, name: str, text: str) -> None:
    """Set one field of `DataChoices` from a control's text."""
    value: Any = text or None
    if text and name not in TEXT_CHOICES:
        value = int(number) if (number := float(text)).is_integer() else number
    change_choices(ws, replace(data_choices(ws), **{name: value}))


def pin_target(ws: Workspace) -> DataChoices:
    """Make a guessed target definite, so that changing the choices returned cannot move it."""
    if data_choices(ws).target is None and not ws.locked(TARGET.name):
        # Not `change`: the target is the same, so the hand edits and all else that follows it stay.
        ws.state = {**ws.state, TARGET: _as_json(dataset(ws).target_column)}
    return data_choices(ws)

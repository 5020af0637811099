"""The report's account of what went in: data, settings and changes by hand."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from treeyard.data.dataset import Dataset
from treeyard.data.table import Feature
from treeyard.editing import Edit
from treeyard.export.report.blocks import listing, section, table
from treeyard.tree import Tree
from treeyard.tree.conditions import format_value
from treeyard.wording import counted, markup

_MOST_LEVELS = 6
_ALWAYS_SHOWN = ("criterion", "max_depth", "min_samples_leaf", "missing")
_EDITS = {
    "collapse": "Pruned the branches of {node}.",
    "restore": "Restored the branches of {node}.",
    "clear": "Removed everything below {node}.",
    "split": "Split {node}{how}.",
    "grow": "Grew the tree on from {node}.",
    "step": "Made the next greedy split.",
    "prune_weakest": "Pruned the weakest link.",
}


def data_section(data: Dataset) -> str:
    """Describes the training rows only, so that nothing of a hidden test set shows."""
    train, target = data.train, data.rows.target
    predicted = Feature(target.name, "nominal" if target.classes else "numeric", target.classes)
    columns = [
        (predicted, train.y.astype(float), "target"),
        *(
            (feature, values, "date" if feature.is_date else feature.kind)
            for feature, values in zip(train.table.features, train.table.values, strict=True)
        ),
    ]
    rows = (
        [
            markup(feature.name),
            role,
            f"{np.isnan(values).sum():,}",
            markup(_summary(feature, values)),
        ]
        for feature, values, role in columns
    )
    held_out = "and none is held out for testing"
    if data.test is not None:
        choices = data.choices
        how = f"at random with seed {choices.seed}"
        if choices.test_column:
            how = f"where {choices.test_column} is {choices.test_label}"
        held_out = f"and {len(data.test):,} are held out for testing, {how}"
    opening = f"Of {counted(len(data.rows))}, {len(train):,} are for training {held_out}."
    return section(
        "Data",
        f"<p>{markup(opening)}</p>",
        table(["Column", "Kind", "Missing", "Values in the training rows"], rows),
        listing(map(markup, data.notes)),
    )


def _summary(feature: Feature, values: np.ndarray) -> str:
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return ""
    if feature.kind == "numeric":
        middle = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
        # More digits where six would hide the range, or turn a whole number into a power of ten.
        digits = 6 if 1e-3 * abs(middle) < known[-1] / 2 - known[0] / 2 < 1e5 else 12
        low, median, high = (
            format_value(feature, np.floor(value)) if feature.is_date else f"{value:,.{digits}g}"
            for value in (known[0], middle, known[-1])
        )
        return f"{low} to {high}, median {median}"
    counts = np.bincount(known.astype(np.intp))
    present = counts.nonzero()[0]
    commonest = np.sort(present[np.argsort(-counts[present], kind="stable")[:_MOST_LEVELS]])
    parts = [f"{feature.levels[code]} ({counts[code]:,})" for code in commonest]
    rest = len(present) - len(commonest)
    return ", ".join(parts) + f" and {rest:,} more" * bool(rest)


def settings_section(tree: Tree, edits: Sequence[Edit]) -> str:
    rows = (
        [setting.label, markup(words), f"<small>{markup(setting.help)}</small>"]
        for setting, words in tree.settings.notable(tree.task, _ALWAYS_SHOWN)
    )
    return section(
        "Settings",
        table(["Setting", "Value", "Meaning"], rows, "All other settings are at their defaults."),
        "<p>Changes made by hand, in order:</p>" * bool(edits),
        listing((markup(_in_words(edit)) for edit in edits), "ol"),
    )


def _in_words(edit: Edit) -> str:
    node = "the root"
    if edit.path:
        node = f"the node down branch {', then '.join(str(branch + 1) for branch in edit.path)}"
    how = f" on {edit.feature or 'the best input'}"
    if edit.cuts:
        how += f" at {', '.join(f'{cut:.15g}' for cut in edit.cuts)}"
    if edit.groups:
        how += " into " + " and ".join("{" + ", ".join(group) + "}" for group in edit.groups)
    return _EDITS[edit.action].format(node=node, how=how)

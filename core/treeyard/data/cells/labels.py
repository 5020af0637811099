"""Reading a whole column as levels."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from treeyard.data.cells.column import Column
from treeyard.data.cells.numerals import read_number
from treeyard.data.cells.spelling import BLANKS, MISSING_WORDS, label_key, tidy, whole
from treeyard.data.choices import ColumnChoices
from treeyard.data.files.grid import TextColumn
from treeyard.data.table import Feature
from treeyard.wording import counted, listed, listed_quoted, quoted

# Only a first guess at the order of an ordinal column: a person can always rearrange it.
_SCALES = [
    scale.split()
    for scale in (
        "none verylow vlow low medium med moderate normal mid high veryhigh vhigh",
        "none xs tiny s small m medium med l large big xl xxl",
        "verybad bad poor fair medium average ok good verygood vgood great excellent",
        "cold cool mild warm hot",
        "none weak mild moderate strong severe",
        "never rarely seldom sometimes often usually always",
        "stronglydisagree disagree neutral agree stronglyagree",
        "first second third fourth fifth",
        "mon monday tue tuesday wed wednesday thu thursday fri friday sat saturday sun sunday",
        "jan january feb february mar march apr april may jun june jul july aug august sep "
        "september oct october nov november dec december",
    )
]


def read_labels(column: TextColumn, choices: ColumnChoices, ordinal: bool) -> Column:
    cells = column.cells()
    spelling, sizes = _count_spellings(cells)
    name, notes, switches = quoted(column.name), [], []
    # Beside a plus, a minus is a level.
    words = (sizes.keys() & MISSING_WORDS) - {*column.levels, "-" if "+" in sizes else ""}
    if words:
        switches.append("keep_na")
        if not choices.keep_na:
            n_cells = sum(sizes.pop(word) for word in words)
            notes.append(
                f"In {name}, {listed_quoted(sorted(words))} is read as missing "
                f"({counted(n_cells, 'row')})."
            )

    label_of = {label: label for label in sizes}
    groups = [] if column.levels else _spellings_of_one_label(sizes)
    if groups:
        switches.append("keep_spellings")
        if not choices.keep_spellings:
            label_of |= {other: group[0] for group in groups for other in group}
            merges = [f"{listed_quoted(group[1:])} into {quoted(group[0])}" for group in groups]
            notes.append(f"In {name}, spellings were merged: {listed(merges, 4)}.")
    if unused := [level for level in column.levels if whole(level) not in sizes]:
        notes.append(f"{name} declares {listed_quoted(unused)}, which no row has.")

    levels = sorted(set(label_of.values()))
    if ordinal:
        levels = _in_order(levels, levels, choices.order or column.levels)
    feature = Feature(column.name, "ordinal" if ordinal else "nominal", tuple(levels))
    codes = feature.codes()
    lookup = {
        cell: codes[label_of[text]] if text in label_of else np.nan
        for cell, text in spelling.items()
    }
    values = np.fromiter(map(lookup.__getitem__, cells), float, len(cells))
    return Column(feature, values, tuple(notes), tuple(switches))


def with_levels_ordered(
    column: Column, text: TextColumn, choices: ColumnChoices, seen: np.ndarray
) -> Column:
    """The column with its levels in an order that only the rows marked in `seen` have a say in.

    The order settles ties between groupings, and where an ordinal input can be cut.
    """
    feature = column.feature
    if feature.kind == "ordinal":
        codes = np.unique(column.values[seen & column.known]).astype(np.intp)
        present = [feature.levels[code] for code in codes]
        levels = _in_order(sorted(feature.levels), present, choices.order or text.levels)
    elif "keep_spellings" in column.switches and not choices.keep_spellings:
        sizes = _count_spellings(compress(text.cells(), seen & column.known))[1]
        commonest = {label_key(own): own for own in _commonest_first(sizes, sizes)[::-1]}
        levels = sorted(feature.levels, key=lambda label: commonest.get(label_key(label), label))
    else:
        return column
    if tuple(levels) == feature.levels:
        return column
    ordered = replace(feature, levels=tuple(levels))
    return replace(column, feature=ordered, values=ordered.recode(column.values, feature))


def _count_spellings(cells: Iterable[str]) -> tuple[dict[str, str], Counter[str]]:
    """The tidy spelling of each different cell, and how many cells have each but the blanks."""
    cell_counts = Counter(cells)
    spelling = {cell: whole(tidy(cell)) for cell in cell_counts}
    sizes: Counter[str] = Counter()
    for cell, size in cell_counts.items():
        if spelling[cell] not in BLANKS:
            sizes[spelling[cell]] += size
    return spelling, sizes


def _commonest_first(labels: Iterable[str], sizes: Counter[str]) -> list[str]:
    return sorted(labels, key=lambda label: (-sizes[label], label))


def _spellings_of_one_label(sizes: Counter[str]) -> list[list[str]]:
    """Groups of labels that differ only in case or spacing, the commonest spelling first."""
    by_key = defaultdict(list)
    for label in sizes:
        by_key[label_key(label)].append(label)
    return sorted(_commonest_first(group, sizes) for group in by_key.values() if len(group) > 1)


def _in_order(levels: Collection[str], present: Collection[str], given: Sequence[str]) -> list[str]:
    rank = {label: position for position, label in enumerate(given)}
    return sorted(_natural_order(levels, present), key=lambda label: rank.get(label, len(given)))


def _natural_order(levels: Collection[str], present: Collection[str]) -> list[str]:
    """By value, along a familiar scale, or else with digits read as numbers.

    The first way that suits all the `present` levels is used; any others go last.
    """
    numbers = {label: number[0] for label in levels if (number := read_number(label, "."))}
    if numbers.keys() >= set(present):
        return sorted(levels, key=lambda label: numbers.get(label, math.inf))
    keys = {label: re.sub("[-_]", "", label_key(label)) for label in levels}
    for scale in _SCALES:
        rank = {key: position for position, key in enumerate(scale)}
        if all(keys[label] in rank for label in present):
            return sorted(levels, key=lambda label: rank.get(keys[label], len(scale)))

    def digits_as_numbers(label: str) -> tuple[bool, list[str]]:
        parts = re.split(r"(\d+)", label.casefold().lstrip("<>=≤≥ "))
        return label[0] not in "<≤", [p.zfill(20) if p.isdecimal() else p for p in parts]

    return sorted(levels, key=digits_as_numbers)


def group_rare(column: Column, tallied: np.ndarray, below: int) -> Column:
    """Make one last level of those that fewer than `below` of the `tallied` rows have."""
    feature = column.feature
    levels = np.array(feature.levels, dtype=object)
    sizes = np.bincount(feature.level_index(column.values[tallied]), minlength=len(levels) + 1)
    rare = sizes[:-1] < below
    if rare.sum() < 2:
        return column
    grouped = feature.with_other(levels[~rare].tolist(), levels[rare].tolist())
    note = (
        f"In {quoted(column.name)}, {counted(len(grouped.grouped), 'level')} with fewer than "
        f"{below} training rows are grouped as {quoted(grouped.levels[-1])}."
    )
    values = grouped.recode(column.values, feature)
    return replace(column, feature=grouped, values=values, notes=(*column.notes, note))

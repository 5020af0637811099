"""The tables that a split's arithmetic starts from."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from treeyard.explaining import Candidate
from treeyard.explaining.arithmetic import Part
from treeyard.export.palette import class_colour
from treeyard.export.summaries import Summaries
from treeyard.wording import counted
from treeyard_playground.toolkit import Html, breakable, h, swatch, table
from treeyard_playground.toolkit.figures import figure, without_dust
from treeyard_playground.workbench.formulas import step
from treeyard_playground.workbench.pieces import shortened


def cell_writer(cells: np.ndarray) -> Callable[[float], str]:
    """Whole numbers as they are; others with enough decimals that every total can be checked."""
    if np.allclose(cells, cells.round(), rtol=0, atol=1e-9):
        return lambda value: f"{value:,.0f}"

    def adds_up(decimals: int) -> bool:
        return all(
            np.allclose(cells.round(decimals).sum(axis), cells.sum(axis).round(decimals), 0, 1e-9)
            for axis in (0, 1)
        )

    decimals = next(filter(adds_up, (2, 3, 4)), 2)
    return lambda value: f"{value:,.{decimals}f}"


def class_table(candidate: Candidate, caption: str, cells: np.ndarray, totals: bool = True) -> Html:
    """Branches by classes, leaving out the classes that the node lacks."""
    codes, classes = np.flatnonzero(cells.any(axis=0)), candidate.study.tree.target.classes
    cells, write = cells[:, codes], cell_writer(cells)
    head: list[str] = [
        swatch(class_colour(code), shortened(classes[code], 16)) for code in codes.tolist()
    ]
    labels: list[str] = [shortened(condition.label, 30) for condition in candidate.conditions]
    if totals:
        cells = np.column_stack([cells, cells.sum(axis=1)])
        cells, head, labels = (
            np.vstack([cells, cells.sum(axis=0)]),
            [*head, "All"],
            [*labels, "All"],
        )
    rows = ([label, *map(write, line)] for label, line in zip(labels, cells.tolist(), strict=True))
    shown = table(caption, [breakable(candidate.feature.name), *head], rows)
    return h("div.tight", shown, class_="totalled" if totals else None)


def _mean_table(candidate: Candidate) -> Html:
    terms, said = candidate.arithmetic, Summaries(candidate.study.tree)
    write = cell_writer(np.array([[part.weight] for part in terms.branches]))

    def row(label: str, part: Part) -> list[str]:
        squares = without_dust(part.impurity, terms.parent.impurity) * part.weight
        mean = said.number(part.mean or 0) if part.weight else "–"
        return [shortened(label, 30), write(part.weight), mean, figure(squares)]

    rows = map(row, (condition.label for condition in candidate.conditions), terms.branches)
    head = [breakable(candidate.feature.name), "Rows", "Mean", "SSE"]
    return h("div.tight", table("Rows by branch", head, [*rows, row("Unsplit", terms.parent)]))


def branch_table(candidate: Candidate) -> Html:
    terms, tree = candidate.arithmetic, candidate.study.tree
    why = "" if tree.target.classes else "SSE adds up each target's squared distance from the mean."
    if terms.set_aside > 0:
        why += f" Left out for having no {candidate.feature.name}: {counted(terms.set_aside)}."
    if tree.settings.class_weight:
        why += " Each row counts by its class's weight."
    if tree.target.classes:
        cells = np.array([part.class_weights for part in terms.branches])
        return step("Count the rows", why, class_table(candidate, "Rows by branch", cells))
    return step("Summarise each branch", why, _mean_table(candidate))

"""The combinations of tree settings that are refused."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from treeyard.data.rows import Task

if TYPE_CHECKING:
    from treeyard.settings.tree import TreeSettings


class Conflict(NamedTuple):
    """Why some settings cannot be used together.

    `reason` is for code, and names parameters. Putting `setting` back to its default ends the
    conflict, and `cause` says why in the page's words.
    """

    reason: str
    setting: str
    cause: str


def conflicts(settings: TreeSettings, task: Task) -> Iterator[Conflict]:
    method = settings.method(task)
    multiway = (settings.max_branches or 2) > 2
    if task == "regression" and settings.pruning == "pessimistic":
        yield Conflict(
            "pruning='pessimistic' counts misclassified rows, so it needs a class target.",
            "pruning",
            "Pessimistic pruning needs a class target",
        )
    if task == "regression" and settings.class_weight:
        yield Conflict(
            "class_weight needs a class target. Use case weights for regression.",
            "class_weight",
            "Balancing needs a class target",
        )
    if settings.is_c45(task) and multiway:
        yield Conflict(
            "igr_form='c45' cuts numbers in two and gives each level a branch, so "
            "max_branches cannot apply. Use igr_form='sas' for a branch limit.",
            "max_branches",
            "C4.5's gain ratio decides the number of branches itself",
        )
    if settings.missing == "surrogate" and (
        multiway
        or settings.is_c45(task)
        or (
            settings.max_branches is None
            if method.merges
            else settings.nominal_split == "per_level"
        )
    ):
        yield Conflict(
            "missing='surrogate' needs two-way splits, but these settings allow more branches. "
            "Handle missing values another way, or use max_branches=2 with grouped levels.",
            "missing",
            "Surrogates need two-way splits and this tree may make wider ones",
        )
    if settings.oblivious and (method.test or method.ratio):
        yield Conflict(
            f"oblivious=True adds up gains across a depth, which criterion={method.name!r} "
            "does not allow. Use Gini, entropy or variance.",
            "oblivious",
            f"{method.label} scores cannot be added up across a depth",
        )
    if settings.oblivious and (
        multiway
        or settings.nominal_split == "per_level"
        or settings.missing != "best"
        or settings.max_leaf_nodes
    ):
        yield Conflict(
            "oblivious=True shares one two-way split across a depth. Use it with grouped "
            "levels, missing='best', and no max_branches or max_leaf_nodes.",
            "oblivious",
            "A shared split needs two branches, gaps on the best side and no leaf limit",
        )

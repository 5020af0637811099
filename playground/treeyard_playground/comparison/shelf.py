"""Keeps each model, and the work done on it, for exactly as long as that model is current.

An ordinary job remembers its last few results, and a few forests can fill the memory. The shelf
holds one of each, and compares the rows themselves, so that a choice which leaves them as they
were, such as the positive class, refits nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from treeyard.assessment.learning import Learned
from treeyard.data.dataset import Dataset
from treeyard.data.rows import Rows, same_rows
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Run, Workspace, derived

T = TypeVar("T")


@dataclass
class Slot:
    """One model's place.

    Attributes
    ----------
    recipe
        What decides the model, given the training rows.
    work
        By name: the arguments that each run or value was made with, and that run or value.
    lender
        The longest fit so far whose trees the present one can reuse.
    """

    recipe: Any = None
    work: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    lender: Learned | None = None

    def keep(self, name: str, arguments: Any, compute: Callable[[], T]) -> T:
        """The value of this name, computed afresh if its arguments have changed."""
        if name not in self.work or self.work[name][0] != arguments:
            self.work[name] = arguments, compute()
        return self.work[name][1]

    def run(
        self, ws: Workspace, name: str, arguments: Any, start: Callable[[], Iterator[T]]
    ) -> Run[T]:
        """As `keep`, for a job that the page advances while its drawings ask for it."""
        run = self.keep(name, arguments, lambda: Run(start()))
        ws.trace.ask_for(run)
        return run


@dataclass
class Shelf:
    """The models of one set of training rows. `checked` is the last dataset found to have them."""

    train: Rows
    test: Rows | None
    slots: dict[str, Slot] = field(default_factory=dict)
    checked: Dataset | None = None

    def slot(self, key: str, recipe: Any) -> Slot:
        """A model's slot, emptied of all work on any other recipe."""
        slot = self.slots.setdefault(key, Slot(recipe))
        if slot.recipe is not recipe and slot.recipe != recipe:
            slot.recipe, slot.work = recipe, {}
        return slot


@derived
def _cupboard(ws: Workspace) -> list[Shelf]:
    """It reads no option, so it lasts as long as the workspace."""
    return []


def shelf(ws: Workspace) -> Shelf:
    """The shelf for the present training rows."""
    data, held = dataset(ws), _cupboard(ws)
    if held and held[0].checked is data:
        return held[0]
    if not held or not same_rows(held[0].train, data.train):
        # An unfinished run points back at its slot, which would keep its model in memory.
        for slot in held[0].slots.values() if held else ():
            slot.work.clear()
        held[:] = [Shelf(data.train, data.test)]
    elif not same_rows(held[0].test, data.test):
        held[0].test = data.test
    held[0].checked = data
    return held[0]

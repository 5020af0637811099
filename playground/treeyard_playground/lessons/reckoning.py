"""Works out a step's quantities in states of their own, whatever the student has changed."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from treeyard.data.samples import SAMPLES
from treeyard.errors import TreeyardError
from treeyard.wording import amount, no_such, quoted
from treeyard_playground.dataset import DATA, course_tables
from treeyard_playground.host import Host
from treeyard_playground.lessons.formulas import (
    ARITHMETIC,
    COMPARISONS,
    Comparison,
    Formula,
    Named,
    Sum,
    Value,
)
from treeyard_playground.lessons.lesson import Step
from treeyard_playground.lessons.measures import MEASURES, Pending
from treeyard_playground.lessons.reading import at, read_state
from treeyard_playground.opening import read_values
from treeyard_playground.state.derived import Trace
from treeyard_playground.state.links import Pairs
from treeyard_playground.state.workspace import Workspace, without_defaults
from treeyard_playground.toolkit import derived, percentage
from treeyard_playground.toolkit.figures import figure

T = TypeVar("T")


def settled(ws: Workspace, compute: Callable[[], T]) -> T:
    """What `compute` gives once the jobs that it asks for have finished."""
    while True:
        ws.trace = Trace()
        with suppress(Pending):
            outcome = compute()
            if not ws.trace.unfinished:
                return outcome
        for run in ws.trace.unfinished:
            while not run.done:
                run.advance(ws)


class Reckoner:
    """A workspace that is never drawn, and the values that have been taken in it."""

    def __init__(self, host: Host) -> None:
        self._ws = Workspace(host)
        self._known: dict[tuple[Step, Named], Value] = {}

    def workspace(self, pairs: Pairs) -> Workspace:
        """That workspace, in this state until the next call."""
        ws, table = self._ws, pairs[DATA.name]
        if table not in SAMPLES and table not in ws.files:
            if table not in course_tables(ws):
                known = [*course_tables(ws), *SAMPLES]
                raise TreeyardError(f"{no_such('table', table, known)} --data adds your own.")
            ws.files[table] = (ws.host.course / "data" / table).read_bytes()
        ws.state, ws.trace = without_defaults(read_values(pairs, [])), Trace()
        return ws

    def measure(self, name: str, pairs: Pairs) -> Value:
        ws = self.workspace(pairs)
        with at(name):
            return settled(ws, lambda: MEASURES[name].value(ws))

    def value(self, step: Step, formula: Formula) -> Value:
        if isinstance(formula, Value):
            return formula
        if isinstance(formula, Sum):
            left, right = self.value(step, formula.left), self.value(step, formula.right)
            return _combined(left, formula.sign, right)
        if formula.name in step.values:
            return self.value(step, step.values[formula.name])
        if (step, formula) not in self._known:
            pairs = step.state | read_state(formula.changes)
            self._known[step, formula] = self.measure(formula.name, pairs)
        return self._known[step, formula]

    def holds(self, step: Step, fact: Comparison) -> bool:
        return compare(self.value(step, fact.left), fact.sign, self.value(step, fact.right))


@derived
def reckoner(ws: Workspace) -> Reckoner:
    """It reads no option, so a page has one for good."""
    return Reckoner(ws.host)


def _combined(left: Value, sign: str, right: Value) -> Value:
    if isinstance(left.raw, str) or isinstance(right.raw, str) or (sign == "/" and not right.raw):
        raise TreeyardError(f"{quoted(f'{left.text} {sign} {right.text}')} cannot be worked out.")
    raw = ARITHMETIC[sign](left.raw, right.raw)
    if sign in "+-" and left.is_percentage:
        return Value(raw, percentage(raw))
    return Value(raw, figure(raw) if raw % 1 or raw < 0 else amount(raw))


def compare(left: Value, sign: str, right: Value) -> bool:
    """Numbers that differ only by rounding are equal. A text is only ever equal or unequal."""
    if isinstance(left.raw, str) or isinstance(right.raw, str):
        return sign in ("=", "!=") and COMPARISONS[sign](left.text, right.text)
    if math.isclose(left.raw, right.raw, rel_tol=1e-9):
        return sign in ("=", "<=", ">=")
    return COMPARISONS[sign](left.raw, right.raw)

"""What a setting is: its default, allowed values and help, and how values are checked."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from treeyard.data.rows import Task
from treeyard.errors import TreeyardError

# More than any table has rows, and small enough to double in the browser's 32-bit integers.
LARGEST_COUNT = 10**9


def _always(settings: Any, task: Task) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Setting:
    """One parameter.

    Attributes
    ----------
    kind
        int, float or bool; str when only `choices` are allowed.
    choices
        Allowed words, each with its label.
    low, high
        Inclusive limits of a number.
    usual_high
        Where a slider should end, if well short of `high`.
    none
        What None means, such as "No limit"; empty if None is not allowed.
    share
        A float up to 1 is also allowed, and means that share of the rows or inputs.
    applies
        Whether the setting has any effect, given the other settings and the task.
    """

    default: Any
    label: str
    help: str
    kind: type = str
    choices: Mapping[str, str] = field(default_factory=dict)
    low: float = 0
    high: float = math.inf
    usual_high: float | None = None
    none: str = ""
    share: bool = False
    group: str = ""
    applies: Callable[[Any, Task], bool] = _always
    name: str = ""

    def allowed(self) -> str:
        """The allowed values, in words."""
        options = [repr(choice) for choice in self.choices]
        if self.kind is bool:
            options += ["True", "False"]
        elif self.kind is not str:
            noun = "a whole number" if self.kind is int else "a number"
            upper = f"to {self.high:.10g}" if self.high < math.inf else "up"
            options.append(f"{noun} from {self.low:g} {upper}")
        options += ["a share above 0 and up to 1.0"] * self.share + ["None"] * bool(self.none)
        return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))

    def accepts(self, value: Any) -> bool:
        if value is None:
            return bool(self.none)
        if isinstance(value, str):
            return value in self.choices
        if isinstance(value, tuple) and isinstance(self.default, tuple):
            return all(map(self.accepts, value))
        if isinstance(value, bool | np.bool_):
            return self.kind is bool
        if self.kind not in (int, float) or not isinstance(value, Real):
            return False
        if self.kind is int and not isinstance(value, Integral):
            return self.share and 0 < float(value) <= 1
        return self.low <= cast(float, value) <= self.high and value != math.inf

    def check(self, value: Any) -> Any:
        """Return `value` if it is allowed."""
        if not self.accepts(value):
            raise TreeyardError(f"{self.name}={value!r} is not allowed. Use {self.allowed()}.")
        return value

    def parse(self, text: str) -> Any:
        """Read a value from a link or the command line; the inverse of `format`."""
        if text in self.choices:
            return text
        words = {"none": None, "true": True, "false": False}
        value: Any = words.get(text.lower(), text)
        for number in (int, float):
            try:
                value = number(text)
                break
            except ValueError:
                continue
        if self.kind is int and self.high == math.inf and isinstance(value, int):
            value = min(value, LARGEST_COUNT)
        return self.check(value)

    def format(self, value: Any) -> str:
        return value if isinstance(value, str) else str(value).lower()

    def in_words(self, value: Any) -> str:
        """A value as the page's controls show it."""
        if isinstance(value, bool):
            return "On" if value else "Off"
        return self.none if value is None else self.choices.get(value, str(value))


def setting(default: Any, label: str, help: str, kind: type = str, **details: Any) -> Any:
    """Declare a field of a `Declared` dataclass."""
    declared = Setting(default, label, help, kind, **details)
    return field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Declared:
    """Base of frozen dataclasses whose fields come from `setting`; checks them when built."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            value = getattr(self, name)
            if value is not declared.default:
                declared.check(value)

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        """Every setting by name, in the order declared."""
        return _declarations(cast(Any, cls))

    def changed(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        values = {name: getattr(self, name) for name in self.declared()}
        defaults = self.declared()
        return {
            name: value
            for name, value in values.items()
            # A share of 1.0 equals a count of 1 but means something else.
            if value != defaults[name].default
            or (defaults[name].share and isinstance(value, float))
        }

    def notable(self, task: Task, always: Collection[str] = ()) -> list[tuple[Setting, str]]:
        """The settings in force that were changed or are named `always`, with values in words."""
        wanted = {*self.changed(), *always}
        return [
            (own, own.in_words(getattr(self, name)))
            for name, own in self.declared().items()
            if name in wanted and own.applies(self, task)
        ]


@cache
def _declarations(owner: Any) -> dict[str, Setting]:
    return {
        item.name: replace(item.metadata["setting"], name=item.name)
        for item in fields(owner)
        if "setting" in item.metadata
    }

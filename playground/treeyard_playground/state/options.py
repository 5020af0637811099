"""Options: the declared pieces of the page's state.

An option is declared once, beside the code that reads it. That declaration feeds its control,
the link, the work file, undo and the Share dialog.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from treeyard.errors import TreeyardError
from treeyard.json_text import read_json
from treeyard.wording import quoted

T = TypeVar("T")

OPTIONS: dict[str, Option[Any]] = {}


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    """One named, immutable value.

    Attributes
    ----------
    name
        Its key in links, so never renamed.
    parse, format
        From and to the text in links and controls. `parse` checks text that anyone may have
        typed, and raises ValueError, TypeError or LookupError when it is unusable.
    label, help
        For its control. Options with a label can be hidden or locked in the Share dialog.
    group
        The heading that the Share dialog lists it under.
    kept
        "history": in the link, and each change is a step to undo. "link": in the link only,
        like the open view. "nowhere": forgotten on reload, like an open dialog.
    follows
        It returns to its default when one of these changes, as a column name must with the data.
    choices, low, high, step
        What its control offers.
    """

    name: str
    default: T
    parse: Callable[[str], T]
    format: Callable[[T], str] = str
    label: str = ""
    help: str = ""
    group: str = ""
    kept: Literal["history", "link", "nowhere"] = "history"
    follows: tuple[Option[Any], ...] = ()
    choices: Mapping[Any, str] = field(default_factory=dict)
    low: float | None = None
    high: float | None = None
    step: float | None = None

    def __post_init__(self) -> None:
        if self.name in OPTIONS:
            raise ValueError(f"The option {self.name!r} is declared twice.")
        OPTIONS[self.name] = self

    def read(self, text: str) -> T:
        """The value that `text` stands for, or an error that names this option."""
        try:
            value = self.parse(text)
            self.format(value).encode()  # JSON can spell half a character, which no link can hold.
            return value
        except (ValueError, TypeError, LookupError, OverflowError) as error:
            reason = f" {error}" if isinstance(error, TreeyardError) else ""
            name = self.label or self.name
            raise TreeyardError(f"{name} cannot be {quoted(text)}.{reason}") from None


def same(a: Any, b: Any) -> bool:
    """Equality that tells a count of 1 from a share of 1.0."""
    return a is b or (a == b and isinstance(a, float) == isinstance(b, float))


def plain(value: Any) -> str:
    """The shortest text that reads back as exactly this flag, number, word or None."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def choice(name: str, default: T, choices: Mapping[T, str], **details: Any) -> Option[T]:
    """One of a fixed set of values, each with its label."""
    by_text = {plain(value): value for value in choices}

    def parse(text: str) -> T:
        if text not in by_text:
            raise TreeyardError(f"Choose from {', '.join(by_text)}.")
        return by_text[text]

    return Option(name, default, parse, plain, choices=choices, **details)


def flag(name: str, default: bool = False, **details: Any) -> Option[bool]:
    """On or off."""
    return choice(name, default, {False: "Off", True: "On"}, **details)


def number(
    name: str, default: T, low: float, high: float, step: float = 1, **details: Any
) -> Option[T]:
    """A number from `low` to `high`: whole if `step` is an int. A default of None allows None."""
    whole = isinstance(step, int)

    def parse(text: str) -> Any:
        if default is None and text in ("", "none"):
            return None
        value = float(text or "nan")
        if not (math.isfinite(value) and low <= value <= high) or (whole and value % 1):
            kind = "whole number" if whole else "number"
            raise TreeyardError(f"Give a {kind} from {low:.10g} to {high:.10g}.")
        return int(value) if whole else value

    return Option(name, default, parse, plain, low=low, high=high, step=step, **details)


def text(name: str, default: str = "", **details: Any) -> Option[str]:
    """Any text, such as a column's name. Its reader checks it against the data."""
    return Option(name, default, str, **details)


def structured(
    name: str,
    default: T,
    from_json: Callable[[Any], T],
    to_json: Callable[[T], Any] = lambda value: value,
    **details: Any,
) -> Option[T]:
    """A value written as JSON. `from_json` checks it and returns something immutable."""
    return Option(
        name,
        default,
        lambda text: from_json(read_json(text)),
        lambda value: json.dumps(to_json(value), separators=(",", ":"), ensure_ascii=False),
        **details,
    )


def names(name: str, **details: Any) -> Option[frozenset[str]]:
    """A set of the page's own names, written with commas."""
    return Option(
        name,
        frozenset(),
        lambda text: frozenset(filter(None, text.split(","))),
        lambda value: ",".join(sorted(value)),
        **details,
    )

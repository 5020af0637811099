"""The state, its history, and the results derived from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from treeyard.errors import TreeyardError
from treeyard_playground.host import Host
from treeyard_playground.state.derived import Run, Trace
from treeyard_playground.state.options import OPTIONS, Option, choice, flag, names, same

T = TypeVar("T")

# Only the options that differ from their defaults. Never modified: a change makes a new one.
State = Mapping[Option[Any], Any]

HISTORY_KEPT = 500

HIDDEN = names("hide", kept="link")
LOCKED = names("lock", kept="link")
TEST_HIDDEN = flag("hide_test", kept="link")
THEME = choice("theme", "auto", {"auto": "Auto", "light": "Light", "dark": "Dark"}, kept="link")


@dataclass(frozen=True)
class Notice:
    """A message shown above the view until it is dismissed or the work changes."""

    text: str
    kind: Literal["note", "error"] = "note"


class Workspace:
    """Everything a view may read. `ws[OPTION]` reads the state and `ws.change` changes it.

    Attributes
    ----------
    files
        The bytes of uploaded and fetched tables, by the `data` value that names them.
    running
        The unfinished jobs that the last drawing asked for.
    results, interim
        What `derived` functions gave. Those that rest on unfinished jobs last only one drawing.
    awaited
        A link that waits for its uploaded table to be picked again.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        self.state: State = {}
        self.past: tuple[State, ...] = ()
        self.future: tuple[State, ...] = ()
        self.files: dict[str, bytes] = {}
        self.notice: Notice | None = None
        self.awaited: dict[str, str] = {}
        self.running: list[Run[Any]] = []
        self.results: dict[Any, dict[Any, list[tuple[Trace, Any]]]] = {}
        self.interim: dict[Any, tuple[Trace, Any]] = {}
        self.trace = Trace()

    def __getitem__(self, option: Option[T]) -> T:
        value = self.trace.reads[option] = self.state.get(option, option.default)
        return value

    def change(self, changes: Mapping[Option[Any], Any]) -> None:
        """Set some options, and reset those that follow them.

        Whatever one gesture changes is one step to undo, and is taken back if it fails.
        """
        changed = {option for option, value in changes.items() if not same(value, self[option])}
        for option in changed:
            if self.locked(option.name):
                raise TreeyardError(f"{option.label or 'That'} is locked in this exercise.")

        def is_stale(option: Option[Any]) -> bool:
            return any(leader in changed or is_stale(leader) for leader in option.follows)

        kept = {option: value for option, value in self.state.items() if not is_stale(option)}
        self.state = without_defaults({**kept, **changes})

    def hidden(self, name: str) -> bool:
        """Whether the link hides the option or part of this name."""
        return name in self[HIDDEN]

    def locked(self, name: str) -> bool:
        """Whether the link forbids changing the option of this name, or any work in this view."""
        if not (locked := self[LOCKED]):
            return False
        is_work = name in OPTIONS and OPTIONS[name].kept == "history"
        return name in locked or (is_work and part_token(self[OPTIONS["view"]]) in locked)

    @contextmanager
    def lock_of(self, panel: str) -> Iterator[None]:
        """Draw a locked panel as it would be in a locked view. The rest of the page stays free."""
        state = self.state
        if panel in self[LOCKED]:
            self.state = {**state, LOCKED: self[LOCKED] | {part_token(self[OPTIONS["view"]])}}
        try:
            yield
        finally:
            self.state = state

    def say(self, text: str, kind: Literal["note", "error"] = "note") -> None:
        self.notice = Notice(text, kind)

    def download(self, name: str, media_type: str, data: bytes | str) -> None:
        self.host.send("download", {"name": name, "type": media_type, "data": data})

    def remember(self, before: State) -> None:
        """Make the move from `before` to the present state a step to undo."""
        self.past, self.future = (*self.past[1 - HISTORY_KEPT :], before), ()

    def undo(self) -> None:
        if self.past:
            self.future = (self.state, *self.future)
            self.past, self.state = self.past[:-1], self._revisit(self.past[-1])

    def redo(self) -> None:
        if self.future:
            self.past = (*self.past, self.state)
            self.future, self.state = self.future[1:], self._revisit(self.future[0])

    def _revisit(self, state: State) -> State:
        """An earlier state, with the theme, dialogs and the like as they are now."""

        def stays(option: Option[Any]) -> bool:
            return option is THEME or (option.kept == "nowhere" and not option.follows)

        earlier = {option: v for option, v in saved_part(state).items() if not stays(option)}
        return earlier | {option: v for option, v in self.state.items() if stays(option)}

    @contextmanager
    def tracing(self, trace: Trace) -> Iterator[None]:
        outer, self.trace = self.trace, trace
        try:
            yield
        finally:
            self.trace = outer


def part_token(name: str) -> str:
    """A part's name in the hidden and locked lists, where "data" alone is the list of tables."""
    return "data_view" if name == "data" else name


def without_defaults(values: State) -> State:
    return {option: value for option, value in values.items() if not same(value, option.default)}


def saved_part(state: State) -> State:
    """The part of a state that goes in links and work files."""
    return {option: value for option, value in state.items() if option.kept != "nowhere"}


def work_of(state: State) -> State:
    """The part of a state whose changes are steps to undo."""
    return {option: value for option, value in state.items() if option.kept == "history"}

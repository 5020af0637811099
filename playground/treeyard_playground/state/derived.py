"""Values and long jobs computed from the state, and kept until what they read changes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from treeyard.errors import TreeyardError
from treeyard_playground.state.options import Option, same

if TYPE_CHECKING:
    from treeyard_playground.state.workspace import State, Workspace

T = TypeVar("T")
P = ParamSpec("P")

# Enough that undo and a flip between two settings find their results; few enough that memory
# stays level however long the page is used.
RESULTS_KEPT = 3
CALLS_KEPT = 24


@dataclass
class Trace:
    """What a computation read and asked for, so that a cached result can ask for it again."""

    reads: dict[Option[Any], Any] = field(default_factory=dict)
    charts: dict[str, Any] = field(default_factory=dict)
    unfinished: list[Run[Any]] = field(default_factory=list)
    _matched: State | None = None

    def holds_in(self, state: State) -> bool:
        """Whether everything read has the same value in `state`."""
        # A drawing asks many times about one state, and states never change.
        if state is self._matched:
            return True
        # A state lists only the few options that are not at their defaults.
        for option in self.reads if self._matched is None else (*state, *self._matched):
            now = state.get(option, option.default)
            if now is not (value := self.reads.get(option, now)) and not same(now, value):
                return False
        self._matched = state
        return True

    def absorb(self, inner: Trace) -> None:
        self.reads.update(inner.reads)
        self.charts.update(inner.charts)
        for run in inner.unfinished:
            self.ask_for(run)

    def ask_for(self, run: Run[Any]) -> None:
        """Have the page advance a run."""
        if not run.done and run not in self.unfinished:
            self.unfinished.append(run)


@dataclass(eq=False)
class Run(Generic[T]):
    """A job's progress. `value` is the last thing it yielded, and None before the first."""

    steps: Iterator[T]
    trace: Trace = field(default_factory=Trace)
    value: T | None = None
    done: bool = False
    stopped: bool = False
    error: str = ""
    n_steps: int = 0

    def advance(self, ws: Workspace) -> None:
        """Do one step. A failure ends the run and is kept in `error`."""
        self.n_steps += 1
        ws.interim.clear()
        with ws.tracing(self.trace):
            try:
                self.value = next(self.steps)
            except StopIteration:
                self.done = True
            except Exception as error:
                self.done, self.error = True, explain(error)


def explain(error: Exception) -> str:
    """A sentence for the user about any failure."""
    if isinstance(error, TreeyardError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The browser ran out of memory. Try fewer rows, columns or trees."
    import traceback

    traceback.print_exception(error)
    return f"Something went wrong inside Treeyard ({type(error).__name__}: {error})."


def _recall(ws: Workspace, function: Any, call: Any, compute: Callable[[Trace], T]) -> T:
    calls = ws.results.setdefault(function, {})
    # Popping and re-inserting keeps the calls in order of last use.
    results = calls[call] = calls.pop(call, [])
    if len(calls) > CALLS_KEPT:
        del calls[next(iter(calls))]
    for position, (trace, result) in enumerate(results):
        if trace.holds_in(ws.state):
            results.insert(0, results.pop(position))
            ws.trace.absorb(trace)
            return result
    if (interim := ws.interim.get((function, call))) and interim[0].holds_in(ws.state):
        ws.trace.absorb(interim[0])
        return interim[1]
    trace = Trace()
    try:
        with ws.tracing(trace):
            result = compute(trace)
    finally:
        # A caller that catches a failure still depends on what led to it.
        ws.trace.absorb(trace)
    if trace.unfinished:
        ws.interim[function, call] = trace, result
    else:
        results[:] = [(trace, result), *results[: RESULTS_KEPT - 1]]
    return result


def derived(
    function: Callable[Concatenate[Workspace, P], T],
) -> Callable[Concatenate[Workspace, P], T]:
    """Cache `function(ws, *hashable_arguments)` until an option that it read changes.

    Reads through other derived functions count. The result, which may be HTML, is shared, so
    callers must not modify it.
    """

    @functools.wraps(function)
    def cached(ws: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = (args, tuple(kwargs.items()))
        return _recall(ws, function, call, lambda _: function(ws, *args, **kwargs))

    return cached


def job(
    function: Callable[Concatenate[Workspace, P], Iterator[T]],
) -> Callable[Concatenate[Workspace, P], Run[T]]:
    """Turn a generator function into long work whose call returns its `Run` at once.

    The page advances the runs that its last drawing asked for, between gestures, and redraws as
    they go. So a run that is out of sight pauses, one whose options changed is abandoned, and one
    whose options did not is never repeated. Yield at least every 50 ms or so.
    """

    @functools.wraps(function)
    def started(ws: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> Run[T]:
        call = (args, tuple(kwargs.items()))
        run = _recall(ws, function, call, lambda trace: Run(function(ws, *args, **kwargs), trace))
        ws.trace.ask_for(run)
        return run

    return started

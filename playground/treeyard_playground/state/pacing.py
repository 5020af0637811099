"""Which job takes the next step, and when its progress is drawn. Times are in seconds."""

from __future__ import annotations

from time import monotonic
from typing import Any

from treeyard_playground.state.derived import Run
from treeyard_playground.state.workspace import Workspace

# How long jobs run before gestures get a turn; longer while some have yet to take a step.
SLICE, FIRST_SLICE = 0.012, 0.08
REDRAW_EVERY = 0.2
# Jobs that are under way wait this long after a drawing that the user is waiting for. On two
# cores, they would slow the browser as it paints.
HEAD_START = 0.05


class Pacer:
    """Runs the jobs in sight in turn. New ones go first, and are drawn once each has had a step."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._turns = 0
        self._redraw_at = self._resume_at = 0.0

    @property
    def active(self) -> list[Run[Any]]:
        return [run for run in self._ws.running if not (run.done or run.stopped)]

    @property
    def new(self) -> list[Run[Any]]:
        return [run for run in self.active if not run.n_steps]

    def note_drawing(self, is_awaited: bool) -> None:
        now = monotonic()
        self._redraw_at = now + REDRAW_EVERY
        self._resume_at = now + HEAD_START * (is_awaited and not self.new)

    def work_a_slice(self) -> bool:
        """Whether to draw afterwards."""
        if (began := monotonic()) < self._resume_at:
            return False
        if self.new:
            while self.new and monotonic() < began + FIRST_SLICE:
                self.new[0].advance(self._ws)
            return not self.new
        while runs := self.active:
            runs[self._turns % len(runs)].advance(self._ws)
            self._turns += 1
            if monotonic() > began + SLICE:
                break
        return not self.active or monotonic() > self._redraw_at

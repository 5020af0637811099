"""Turns gestures into changes, and changes into drawings. It needs no browser, Panel or Bokeh."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from treeyard_playground import frame
from treeyard_playground.dataset import DATA, load_table
from treeyard_playground.host import Host, Message
from treeyard_playground.keeping import Keeper
from treeyard_playground.model import set_aside
from treeyard_playground.opening import open_file, open_link
from treeyard_playground.parts import import_all_parts
from treeyard_playground.state.derived import Trace, explain
from treeyard_playground.state.pacing import Pacer
from treeyard_playground.state.workspace import Notice, Workspace, saved_part, work_of
from treeyard_playground.toolkit.actions import ACTIONS, FILE_ACTIONS
from treeyard_playground.toolkit.charts import Chart

# In seconds. With no real pause between slices of work, the browser would hold gestures back.
PAUSE = 0.003
# After this long with nothing to draw, a gesture is unlikely to be near.
LULL = 0.35


@dataclass(frozen=True)
class Drawing:
    """The whole page, the charts that go in it, and whether jobs will redraw it."""

    html: str
    charts: Mapping[str, Chart]
    working: bool


def _immutable(value: Any) -> Any:
    return tuple(map(_immutable, value)) if isinstance(value, list) else value


class Page:
    """One open playground. `show` gets each drawing, with the number of the batch it answers."""

    def __init__(self, host: Host, show: Callable[[Drawing, int | None], None]) -> None:
        self.ws = Workspace(host)
        self._show = show
        self._keeper = Keeper(self.ws)
        self._pacer = Pacer(self.ws)
        self._turn = asyncio.Lock()
        self._pump: asyncio.Task[None] | None = None
        self._html = ""
        self._charts: Mapping[str, Chart] = {}
        self._last_step: object = None
        self._set_aside: tuple[str, ...] = ()
        host.on("fragment", self._on_fragment)
        host.on("file", self._on_file)
        host.on("error", self._on_error)

    async def receive(self, gestures: Sequence[Message], batch: int = 0) -> None:
        """Apply gestures in order and draw once. The first batch, even if empty, opens the page.

        A gesture has a "call", ``[action name, *arguments]``. Neighbours with the same "drag"
        number make one step to undo.
        """
        async with self._turn:
            if not self._html:
                await self._attempt(open_link, self.ws.host.fragment)
                self._keeper.in_address_bar()
            for gesture in gestures:
                await self._attempt(_call, *_immutable(gesture["call"]), drag=gesture.get("drag"))
            self._draw(batch)

    async def _on_fragment(self, message: Message) -> None:
        async with self._turn:
            # The answer to an earlier gesture may have crossed this link, and replaced it.
            self.ws.host.send("fragment", message)
            await self._attempt(open_link, message["fragment"])
            self._keeper.in_address_bar()
            self._draw()

    async def _on_file(self, message: Message) -> None:
        async with self._turn:
            opener = FILE_ACTIONS.get(message["purpose"], open_file)
            await self._attempt(opener, message["name"], message["data"])
            self._draw()

    async def _on_error(self, message: Message) -> None:
        async with self._turn:
            await self._attempt(Workspace.say, message["message"], "error")
            self._draw()

    async def _attempt(self, act: Callable[..., Any], *arguments: Any, drag: Any = None) -> None:
        """Make a change and render it; if either fails, go back and say why."""
        ws = self.ws
        state, past, future, awaited, notice = ws.state, ws.past, ws.future, ws.awaited, ws.notice
        files, ws.trace = dict(ws.files), Trace()
        try:
            if inspect.isawaitable(result := act(ws, *arguments)):
                await result
            await load_table(ws)
            if ws.awaited is awaited and ws.state.get(DATA) != state.get(DATA):
                ws.awaited = {}
            # The opening link has nothing before it to go back to.
            is_step = self._html and ws.past is past and ws.future is future
            if is_step and work_of(ws.state) != work_of(state):
                if drag is None or drag != self._last_step:
                    ws.remember(state)
                self._last_step = drag
            moved_on = act is not _call or saved_part(ws.state) != saved_part(state)
            if moved_on and ws.notice is notice:
                ws.notice = None
            self._name_what_gave_way()
            self._render()
        except Exception as error:
            ws.state, ws.past, ws.future, ws.awaited = state, past, future, awaited
            ws.files = files
            ws.say(explain(error), "error")
            self._render(forgiving=True)

    def _name_what_gave_way(self) -> None:
        known, self._set_aside = self._set_aside, set_aside(self.ws)
        if news := [sentence for sentence in self._set_aside if sentence not in known]:
            notice = self.ws.notice or Notice("")
            self.ws.say(" ".join([notice.text, *news]).strip(), notice.kind)

    def _render(self, forgiving: bool = False) -> None:
        trace = self.ws.trace = Trace()
        self.ws.interim.clear()
        self._html = frame.render(self.ws, forgiving)
        self._charts, self.ws.running = trace.charts, trace.unfinished

    def _draw(self, batch: int | None = None, is_awaited: bool = True) -> None:
        working = bool(self._pacer.active)
        self._keeper.keep()
        self._show(Drawing(self._html, self._charts, working), batch)
        self._pacer.note_drawing(is_awaited)
        if working and (self._pump is None or self._pump.done()):
            self._pump = asyncio.create_task(self._work())

    async def _work(self) -> None:
        """Advance the jobs in sight until none is left."""
        while True:
            await asyncio.sleep(PAUSE)
            async with self._turn:
                if not self._pacer.active:
                    return
                are_new = bool(self._pacer.new)
                if self._pacer.work_a_slice():
                    self._render(forgiving=True)
                    self._draw(is_awaited=are_new)

    async def use_lull(self, chores: Iterator[None]) -> None:
        """Do the chores one by one, letting gestures in between. Cancel this at each drawing."""
        await asyncio.sleep(LULL)
        while True:
            async with self._turn:
                with self.ws.tracing(Trace()):
                    if next(chores, "no more"):
                        return
            await asyncio.sleep(PAUSE)

    async def settle(self, patience: float | None = None) -> None:
        """Wait until the jobs in sight have finished, or for `patience` seconds."""
        if self._pump:
            await asyncio.wait([self._pump], timeout=patience)


def _call(ws: Workspace, name: str, *arguments: Any) -> Any:
    if name not in ACTIONS:
        import_all_parts()
    return ACTIONS[name](ws, *arguments)

"""The Panel application: one component that carries the page, with Bokeh plots as its children."""

from __future__ import annotations

import asyncio
from collections.abc import Collection
from typing import Any

from panel.pane import Bokeh
from panel.viewable import Viewer

from treeyard_playground.foresight import chores
from treeyard_playground.host import Host
from treeyard_playground.page import Drawing, Page
from treeyard_playground.state.workspace import THEME
from treeyard_playground.surface import Surface
from treeyard_playground.toolkit.charts import Chart
from treeyard_playground.toolkit.pieces import PieceSender
from treeyard_playground.toolkit.plots import PlotPool

# Charts that are out of sight get their new data once gestures have paused for this many seconds.
CATCH_UP = 0.15


class Playground(Viewer):
    """Passes gestures to the page, and its drawings and charts to the browser."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._page = Page(host, self._show)
        self._surface = Surface(self._receive)
        self._plots = PlotPool()
        self._pieces = PieceSender()
        self._drawing = Drawing("", {}, False)
        self._prefers_dark = False
        self._unseen: Collection[str] = ()
        self._tasks: set[asyncio.Task[None]] = set()
        self._building = False
        self._afterwards: asyncio.Task[None] | None = None

    def __panel__(self) -> Surface:
        return self._surface

    @property
    def _dark(self) -> bool:
        theme = self._page.ws[THEME]
        return self._prefers_dark if theme == "auto" else theme == "dark"

    def _start(self, work: Any) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The event loop holds tasks only weakly.
        task.add_done_callback(self._tasks.discard)
        return task

    def _receive(self, message: dict[str, Any]) -> None:
        self._prefers_dark, self._unseen = message["dark"], message["unseen"]
        self._start(self._page.receive(message["gestures"], message["batch"]))

    def _show(self, drawing: Drawing, batch: int | None) -> None:
        self._drawing = drawing
        message = self._pieces.abridge(drawing.html) | {"batch": batch, "working": drawing.working}
        try:
            message["plots"] = self._place_charts(later=self._unseen if batch else ())
        finally:
            # Even if a chart fails, the browser must get its answer or it would wait for ever.
            self._surface.tell(message)
        if self._afterwards:
            self._afterwards.cancel()
        self._afterwards = self._start(self._use_the_pause())

    async def _use_the_pause(self) -> None:
        """Do what no gesture should wait for. The next drawing cancels this."""
        await asyncio.sleep(CATCH_UP)
        self._place_charts()
        if not self._drawing.working:
            await self._page.use_lull(chores(self._page.ws, self._reserve_plot))

    def _place_charts(self, may_build: int = 0, later: Collection[str] = ()) -> dict[str, int]:
        places = self._plots.place(self._drawing.charts, self._dark, may_build, later)
        if len(places) < len(self._drawing.charts) and not self._building:
            self._building = True
            self._start(self._build_a_plot())
        return places

    async def _build_a_plot(self) -> None:
        """Bokeh's models are slow to build, so the page is drawn first and gestures get a turn."""
        await asyncio.sleep(0.01)
        if not self._plots.plots:
            # The first plot is by far the slowest, and the opening screen's own jobs are brief.
            await self._page.settle(patience=0.5)
        self._building = False
        places = self._place_charts(may_build=1)
        self._adopt_plots()
        self._surface.tell({"plots": places})

    def _adopt_plots(self) -> None:
        panes = self._surface.plots
        if new := self._plots.plots[len(panes) :]:
            self._surface.plots = [*panes, *(Bokeh(plot.model) for plot in new)]

    def _reserve_plot(self, chart: Chart) -> None:
        self._plots.reserve(chart, self._dark)
        self._adopt_plots()


def create_app(host: Host) -> Playground:
    return Playground(host)

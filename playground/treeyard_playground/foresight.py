"""Work that nothing on the screen needs yet, but that the next view would have to wait for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from treeyard_playground.dataset import dataset
from treeyard_playground.parts import PARTS, parts_at
from treeyard_playground.state.workspace import Workspace
from treeyard_playground.toolkit.charts import Chart

# On a larger table, growing one tree could noticeably delay a gesture.
MOST_CELLS = 30_000


def chores(ws: Workspace, reserve_plot: Callable[[Chart], None]) -> Iterator[None]:
    """Yields after each short chore. One that has been done before costs next to nothing."""
    for part in PARTS:
        part.load()
        yield
    if not any(part.name == "compare" for part in parts_at(ws, "view")):
        return
    from treeyard_playground.comparison.compare import curves
    from treeyard_playground.comparison.results import results

    reserve_plot(curves.likeness(ws))
    yield
    if dataset(ws).train.table.values.size <= MOST_CELLS:
        for each in results(ws):
            if not each.run.n_steps and not each.run.done:
                each.run.advance(ws)
                yield

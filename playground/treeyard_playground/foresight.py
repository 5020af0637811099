"""Work that nothing on the screen needs yet, but that the next view would have to wait for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from treeyard.errors import TreeyardError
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
    from treeyard_playground.comparison.contenders import MINE, entered
    from treeyard_playground.comparison.results import result

    reserve_plot(curves.likeness(ws))
    yield
    if dataset(ws).train.table.values.size > MOST_CELLS:
        return
    # The view itself will say so if the link's settings for a model are impossible.
    with suppress(TreeyardError):
        for run in (result(ws, who).run for who in entered(ws) if who is not MINE):
            if not run.n_steps:
                run.advance(ws)
                yield

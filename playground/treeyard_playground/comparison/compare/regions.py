"""Every model's decision regions, or fitted curve, side by side on shared axes."""

from __future__ import annotations

from functools import partial

import numpy as np

from treeyard.wording import capital, counted
from treeyard_playground.comparison import maps
from treeyard_playground.comparison.contenders import BASELINE, ENSEMBLES, FULL, Contender, entered
from treeyard_playground.comparison.results import result
from treeyard_playground.comparison.wording import reading
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Html, Workspace, card, derived, h


def _values(ws: Workspace, who: Contender) -> np.ndarray | None:
    """A finished model's predictions across the plane; an ensemble's take a background job."""
    found, cells = result(ws, who), maps.cells(ws)
    if found.model is None:
        return None
    if who not in ENSEMBLES:
        return found.slot.keep("map", cells, partial(found.model.predict_values, cells))
    run = found.study(ws, "map", cells, lambda: (found.model.predict_values(t) for t in [cells]))
    return run.value if run.done else None


@derived
def _panel(ws: Workspace, who: Contender) -> Html:
    if (values := _values(ws, who)) is None:
        drawn = h("p.awaited", "Still being worked out…")
    else:
        marks = [maps.prediction_mark(ws, values, who.colour), maps.dots(ws)]
        summary = f"{capital(who.noun)} predicts {maps.in_words(ws, values)}."
        drawn = maps.map_chart(ws, f"map-{who.key}", marks, summary)
    return h("div.map", h("h3", who.named()), drawn, id=f"map-of-{who.key}")


@derived
def _levels(ws: Workspace, who: Contender) -> int | None:
    values = _values(ws, who)
    return None if values is None else len(np.unique(values.round(12), axis=0))


@derived
def render(ws: Workspace) -> Html:
    shown = [who for who in entered(ws) if who is not BASELINE and not result(ws, who).run.error]
    levels = {who: n for who in shown if (n := _levels(ws, who))}
    single = FULL if FULL in levels else shown[0]
    finest = max(levels, key=levels.__getitem__, default=single)
    graded = single in levels and finest in ENSEMBLES and levels[finest] > levels[single]
    noun = "distinct estimate" if dataset(ws).rows.target.classes else "distinct value"
    return card(
        "What does each model predict?",
        maps.key(ws),
        h("div.maps", (_panel(ws, who) for who in shown)),
        reading(
            graded
            and f"Across this picture {single.noun} gives {counted(levels[single], noun)} and "
            f"{finest.noun} {levels[finest]:,}: many trees that cut in different places turn a few "
            "hard steps into a gradual change.",
            bool(dataset(ws).rows.target.classes) and "Fainter regions are less certain.",
            maps.caption(ws),
            name="maps",
        ),
        tools=maps.pickers(ws),
        id="regions",
    )

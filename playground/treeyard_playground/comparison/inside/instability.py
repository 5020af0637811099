"""One tree and an ensemble, each refitted to the same resamples of the training rows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from treeyard.assessment.stability import Stability, iter_stability, resample
from treeyard.data.table import Table
from treeyard.ensembles import BaggingSettings
from treeyard.tree import Tree
from treeyard.wording import capital, counted, number, quoted
from treeyard_playground.comparison import maps
from treeyard_playground.comparison.contenders import (
    CONTENDERS,
    ENSEMBLES,
    FOREST,
    FULL,
    Contender,
    entered,
)
from treeyard_playground.comparison.inside.sketch import first_question, sketch
from treeyard_playground.comparison.inside.stepping import stepper
from treeyard_playground.comparison.results import (
    fitter,
    floating,
    progress_bar,
    settings_of,
    slot_of,
)
from treeyard_playground.comparison.settings import SEED
from treeyard_playground.comparison.shelf import shelf
from treeyard_playground.comparison.wording import reading
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import (
    Html,
    Run,
    Workspace,
    card,
    derived,
    h,
    join,
    note,
    options,
    percentage,
    select,
    stat,
)
from treeyard_playground.toolkit.charts import Axis, Dots, Line, Mark, chart

RESAMPLES = 10
# All the resamples' models are kept, so that any of them can be drawn at once on any axes.
MOST_ROWS, MOST_TREES = 1000, 50
MOST_PROBES, PROBES_DRAWN = 500, 12

RESAMPLE = options.number(
    "resample", 1, 1, RESAMPLES, label="Resample", kept="link", group="Look inside"
)
RIVAL = options.choice(
    "rival",
    FOREST.key,
    {who.key: who.label for who in ENSEMBLES},
    label="Ensemble",
    kept="link",
    group="Look inside",
)


def _rivals(ws: Workspace) -> list[Contender]:
    return [who for who in entered(ws) if who in ENSEMBLES]


def _rival(ws: Workspace) -> Contender:
    chosen = CONTENDERS[ws[RIVAL]]
    return chosen if chosen in _rivals(ws) else _rivals(ws)[0]


def _size(ws: Workspace) -> int:
    return min(len(dataset(ws).train), MOST_ROWS)


@derived
def _probes(ws: Workspace) -> Table:
    """Rows to predict, preferably unseen ones. Their targets play no part."""
    table = (dataset(ws).test or dataset(ws).train).table
    return table.take(slice(None, None, -(-len(table) // MOST_PROBES)))


def stability(ws: Workspace, who: Contender) -> Run[Stability]:
    settings, data = settings_of(ws, who), dataset(ws)
    if isinstance(settings, BaggingSettings):
        settings = replace(settings, n_estimators=min(settings.n_estimators, MOST_TREES))
    plan = {"resamples": RESAMPLES, "size": _size(ws), "seed": ws[SEED]}
    start = partial(iter_stability, fitter(settings), data.train, _probes(ws), **plan)
    return slot_of(ws, who).run(ws, "stability", (plan, shelf(ws).test), start)


def _on_plane(ws: Workspace, who: Contender, index: int) -> np.ndarray:
    run, cells = stability(ws, who), maps.cells(ws)
    assert run.value is not None
    predict = partial(run.value.models[index].predict_values, cells)
    return slot_of(ws, who).keep(f"resample {index}", (run, cells), predict)


def render(ws: Workspace) -> Html:
    rival = _rival(ws)
    runs = {who: stability(ws, who) for who in (FULL, rival)}
    rivals = select(ws, RIVAL, {who.key: who.label for who in _rivals(ws)}, value=rival.key)
    introduction = h(
        "p.reading.lead",
        f"What if the data had come out a little differently? Each resample draws {_size(ws):,} "
        "of the training rows with replacement, and both models are fitted afresh. Step through "
        "the resamples and see which one moves.",
    )
    failure = next((run.error for run in runs.values() if run.error), "")
    figures = h("div.figures.round", (_panel(ws, who) for who in runs), _spread(ws, rival))
    bar = floating(progress_bar("Refitting", runs.values()))
    return join(
        introduction,
        stepper(ws, RESAMPLE, ws[RESAMPLE], RESAMPLES),
        note(failure, kind="warning") if failure else figures,
        maps.pickers(ws, rivals),
        bar,
    )


@derived
def _sample_dots(ws: Workspace) -> Dots:
    rows = resample(dataset(ws).train, ws[RESAMPLE] - 1, _size(ws), ws[SEED])
    return maps.dots_of(ws, rows)


@derived
def _panel(ws: Workspace, who: Contender) -> Html:
    run, index = stability(ws, who), ws[RESAMPLE] - 1
    found = run.value
    name = "resampled-tree" if who is FULL else "resampled-ensemble"
    marks: list[Mark] = []
    sentence, figure, shapes = "This resample is not ready yet.", None, []
    if found and index < len(found.models):
        if maps.shows_curves(ws):
            others = (_on_plane(ws, who, n) for n in range(len(found.models)) if n != index)
            curves = [maps.prediction_mark(ws, values, who.colour) for values in others]
            marks += [replace(c, width=1, alpha=0.3) for c in curves if isinstance(c, Line)]
        marks.append(maps.prediction_mark(ws, _on_plane(ws, who, index), who.colour))
        model: Any = found.models[index]
        if isinstance(model, Tree):
            shapes = [sketch(model)]
            size = counted(model.n_leaves, "leaf", "leaves")
            sentence = f"This time it has {size}, and starts with {quoted(first_question(model))}."
        else:
            shapes = [sketch(model.member(n)) for n in range(min(model.n_trees, 4))]
            sentence = f"It combines {counted(model.n_trees, 'tree')}, all grown on this resample."
    if found and found.spread() is not None:
        figure = (
            stat("Rows that change class", percentage(found.changed or 0), "between two resamples")
            if dataset(ws).rows.target.classes
            else stat(
                "A prediction's spread", number(found.spread() or 0), "its standard deviation"
            )
        )
    return card(
        who.named(),
        maps.key(ws),
        maps.map_chart(ws, name, [*marks, _sample_dots(ws)], sentence),
        h("div.movement", figure, h("div.shapes", shapes)),
        reading(sentence, maps.shows_curves(ws) and "Faint lines are the other resamples."),
        id=name,
    )


@derived
def _spread(ws: Workspace, rival: Contender) -> Html:
    title, data = "The spread of predictions", dataset(ws)
    found = {who: stability(ws, who).value for who in (FULL, rival)}
    tree, ensemble = found[FULL], found[rival]
    if not tree or not ensemble or min(len(tree.models), len(ensemble.models)) < 2:
        return card(title, h("p.muted", "It takes two resamples to measure a spread."), id="spread")
    output, classes = data.positive or 0, data.rows.target.classes
    # Rows spaced evenly over the range of the predictions, where most would sit at its ends.
    means = ensemble.values[..., output].mean(axis=0)
    goals = np.linspace(means.min(), means.max(), PROBES_DRAWN)
    rows = list(dict.fromkeys(np.abs(means - goals[:, None]).argmin(axis=1).tolist()))
    marks: list[Mark] = []
    for who, own, shift in ((FULL, tree, -0.18), (rival, ensemble, 0.18)):
        values, x = own.values[:, rows, output], np.arange(1, len(rows) + 1) + shift
        ends = np.column_stack([values.min(axis=0), values.max(axis=0), np.full(len(x), np.nan)])
        marks.append(Line(x.repeat(3), ends.ravel(), who.colour, width=2, alpha=0.6))
        across = np.tile(x, len(values))
        marks.append(
            Dots(across, values.ravel(), who.colour, size=7, marker=who.marker, alpha=0.55)
        )
    what = f"Probability of {classes[output]}" if classes else f"Predicted {data.rows.target.name}"
    spreads = [own.spread(output) or 0 for own in (tree, ensemble)]
    sds = [f"{100 * sd:.1f} points" if classes else number(sd) for sd in spreads]
    sentences = [
        "Each column is one row's predictions over the resamples.",
        f"Over {counted(len(means))} they have a standard deviation of {sds[0]} for the tree and "
        f"{sds[1]} for {rival.noun}.",
        "One different split near the root changes everything below it; in an ensemble, such "
        "accidents largely cancel."
        if spreads[1] < 0.9 * spreads[0]
        else f"{capital(rival.noun)} is not much steadier here.",
    ]
    axes = Axis("Rows, from low predictions to high", whole=True), Axis(what, percent=bool(classes))
    return card(
        title,
        h("div.legend", FULL.named(), rival.named()),
        chart(ws, "spread", marks, *axes, summary=" ".join(sentences), height=None),
        reading(*sentences, name="spread"),
        id="spread",
    )

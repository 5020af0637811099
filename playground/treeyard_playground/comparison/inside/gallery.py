"""The trees of a bagged ensemble: thumbnails of all, and one opened with its sample."""

from __future__ import annotations

import numpy as np

from treeyard.assessment import predict_rows, score
from treeyard.assessment.learning import error_metric
from treeyard.assessment.metrics import written
from treeyard.export import draw_tree
from treeyard.wording import counted, listed_quoted
from treeyard_playground.comparison.contenders import Contender
from treeyard_playground.comparison.inside.sketch import first_question, sketch
from treeyard_playground.comparison.results import result
from treeyard_playground.comparison.wording import error_name, reading
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    card,
    charts,
    derived,
    h,
    join,
    options,
    percentage,
    segmented,
    sets,
    stat,
)
from treeyard_playground.toolkit.diagram import diagram

MEMBER = options.number("member", 1, 1, 100_000, kept="link")
WHOLE = options.choice(
    "member_nodes",
    "top",
    {"top": "Top levels", "all": "Whole tree"},
    label="How much of a member tree",
    kept="link",
    group="Look inside",
)

TOP_LEVELS = 3
PER_PAGE = 10
SQUARES, SQUARES_ACROSS = 360, 30
TIMES = ("Never (out of bag)", "Once", "Twice", "3 or more")


def member(ws: Workspace, who: Contender) -> int:
    """The open tree's number, from 1."""
    return min(ws[MEMBER], result(ws, who).model.n_trees)


@derived
def _thumbnail(ws: Workspace, who: Contender, number: int) -> Html:
    tree = result(ws, who).model.member(number - 1)
    leaves = h("span.muted", counted(tree.n_leaves, "leaf", "leaves"))
    question = first_question(tree)
    return join(
        h("span.row.spread", h("b", f"Tree {number}"), leaves),
        sketch(tree),
        h("span.question", question, title=question),
    )


@derived
def render(ws: Workspace, who: Contender) -> Html:
    model, chosen = result(ws, who).model, member(ws, who)
    first = chosen - (chosen - 1) % PER_PAGE
    last = min(first + PER_PAGE - 1, model.n_trees)
    thumbnails = (
        h(
            "button.thumbnail",
            _thumbnail(ws, who, number),
            type="button",
            id=f"member-{number}",
            data_do=sets(MEMBER, number),
            aria_pressed=number == chosen,
        )
        for number in range(first, last + 1)
    )

    def turn(label: str, to: int) -> Html:
        icon, exists = label.split()[0].lower(), 1 <= to <= model.n_trees
        call = sets(MEMBER, to if exists else chosen)
        return button(
            label, call, kind="icon small", icon=icon, id=f"{icon}-trees", aria_disabled=not exists
        )

    roots = len(set(model.root_features()[first - 1 : last].tolist()) - {-1})
    start = "the same input" if roots == 1 else f"{roots} different inputs"
    return card(
        "The trees",
        h("div.gallery", thumbnails),
        reading(
            "Each tree grew on its own sample of the training rows.",
            last > first and roots > 0 and f"These {last - first + 1} start with {start}.",
            "Choose one to open it below.",
            name="gallery",
        ),
        tools=(
            h("span.muted.small", f"{first:,}–{last:,} of {model.n_trees:,}"),
            turn("Previous trees", first - PER_PAGE),
            turn("Next trees", last + 1),
        ),
        id="gallery",
        class_="double",
    )


@derived
def opened(ws: Workspace, who: Contender) -> Html:
    number = member(ws, who)
    tree = result(ws, who).model.member(number - 1)
    most = TOP_LEVELS if ws[WHOLE] == "top" else None
    svg = draw_tree(tree, caption="counts: its own sample", max_levels=most, themed=True).svg
    drawing = diagram("member", svg, subject=f"{who.key} {number} {most}")
    tools = tree.depth > TOP_LEVELS and segmented(ws, WHOLE)
    return join(
        card(f"Tree {number}", drawing, tools=tools, id="member", class_="double"),
        _sample(ws, who, number),
    )


def _squares(times: np.ndarray) -> Html:
    """A square for each row, shaded by how often it was drawn."""
    paths = []
    for level in range(len(TIMES)):
        down, across = np.divmod((times == level).nonzero()[0], SQUARES_ACROSS)
        squares = "".join(
            f"M{10 * x + 1} {10 * y + 1}h8v8h-8z" for x, y in zip(across, down, strict=True)
        )
        paths.append(f'<path class="times-{level}" d="{squares}"/>')
    size = f"0 0 {10 * SQUARES_ACROSS} {10 * -(-len(times) // SQUARES_ACROSS)}"
    return Html(f'<svg class="squares" viewBox="{size}" aria-hidden="true">{"".join(paths)}</svg>')


def _sample(ws: Workspace, who: Contender, number: int) -> Html:
    model, train = result(ws, who).model, dataset(ws).train
    tree, metric = model.member(number - 1), error_metric(train.target)
    repeats = model.repeats(np.array([number - 1]), train)[0]
    times, omitted = np.minimum(repeats, len(TIMES) - 1), repeats == 0
    predictions = predict_rows(tree, train)
    seen, unseen = (score(predictions.take(rows), metric.name) for rows in (~omitted, omitted))
    counts = np.bincount(times, minlength=len(TIMES))
    keys = (
        h("span.key", h("i.swatch.square", class_=f"times-{level}"), f"{label}: {counts[level]:,}")
        for level, label in enumerate(TIMES)
    )
    classes = train.target.classes
    absent = [classes[code] for code in np.setdiff1d(train.y, train.y[~omitted])] if classes else []
    name = error_name(metric)
    return card(
        f"The sample behind tree {number}",
        h("div.legend", h("b", "Rows drawn"), keys),
        _squares(times[:SQUARES]),
        h(
            "div.stats",
            stat("On its sample", written(metric, seen.value), name),
            stat("Out of bag", written(metric, unseen.value), name),
        ),
        reading(
            f"Each square is a training row{f' (the first {SQUARES})' * (len(train) > SQUARES)}.",
            f"{counted(len(train), 'draw')} with replacement missed {counted(int(counts[0]))} "
            f"({percentage(omitted.mean(), 0)}).",
            "The tree never saw those, so they test it for free."
            if omitted.any()
            else "So no row is left to test this tree.",
            bool(absent) and f"It drew no {listed_quoted(absent)} row, so it never predicts that.",
            name="sample",
        ),
        id="sample",
        style=f"--colour:{charts.css_colour(who.colour)}",
    )

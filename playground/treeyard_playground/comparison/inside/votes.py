"""What each tree of a bagged ensemble says about one row."""

from __future__ import annotations

from typing import Any

import numpy as np

from treeyard.assessment.members import member_predictions, most_disputed
from treeyard.data.rows import Rows
from treeyard.export import class_colour
from treeyard.tree import likeliest
from treeyard.wording import counted, number, quoted
from treeyard_playground.comparison.contenders import Contender
from treeyard_playground.comparison.inside.gallery import MEMBER, member
from treeyard_playground.comparison.inside.stepping import step_button
from treeyard_playground.comparison.results import result
from treeyard_playground.comparison.wording import reading
from treeyard_playground.dataset import DATA, TARGET, dataset, has_test
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    card,
    derived,
    do,
    entry,
    fold,
    h,
    options,
    sets,
    swatch,
)
from treeyard_playground.toolkit.charts import Axis, Dots, Mark, Rule, chart
from treeyard_playground.toolkit.figures import value_text

ROW: Option[Any] = options.number(
    "voted_row",
    None,
    1,
    10_000_000,
    label="Row",
    kept="link",
    follows=(DATA, TARGET),
    group="Look inside",
)
ROWS_SEARCHED = 300
INPUTS_LISTED = 30


@derived
def _disputed(ws: Workspace, who: Contender) -> int:
    """The most telling row to open with. Finding it needs no targets."""
    data = dataset(ws)
    among = (data.is_test if has_test(ws) else ~data.is_test).nonzero()[0][:ROWS_SEARCHED]
    # A row with nothing filled in would always win, and teach nothing.
    gaps = np.isnan(data.X.values[:, among]).sum(axis=0)
    among = among[gaps <= np.median(gaps)]
    return int(among[most_disputed(result(ws, who).model, data.X.take(among))])


def _position(ws: Workspace, who: Contender) -> int:
    """Rows are numbered as in the table; one without a target gives way to the next."""
    kept = dataset(ws).kept
    if ws[ROW] is None:
        return _disputed(ws, who)
    return min(int(np.searchsorted(kept, ws[ROW] - 1)), len(kept) - 1)


@derived
def _said(ws: Workspace, who: Contender, position: int) -> tuple[np.ndarray, ...]:
    """Each tree's answer, whether its sample held the row, and the ensemble's prediction."""
    data, model = dataset(ws), result(ws, who).model
    row, seen = data.X.take([position]), np.zeros(model.n_trees, bool)
    if not data.is_test[position]:
        index = np.count_nonzero(~data.is_test[:position])
        seen = (
            np.array([model.repeats(np.array([n]), data.train)[0, index] for n in range(len(seen))])
            > 0
        )
    return member_predictions(model, row)[:, 0], seen, model.predict_values(row)[0]


@derived
def render(ws: Workspace, who: Contender) -> Html:
    data, position = dataset(ws), _position(ws, who)
    row, is_test = data.rows.take([position]), bool(data.is_test[position])
    said, seen, values = _said(ws, who, position)
    actual = None if is_test and not has_test(ws) else row.y[0]
    show = _ballots if row.target.classes else _estimates
    figure, sentences = show(ws, who, row, said, seen, values, actual)
    numbers = (
        data.kept[[max(position - 1, 0), position, min(position + 1, len(data.kept) - 1)]] + 1
    ).tolist()
    picker = h(
        "div.row-picker",
        step_button(ws, ROW, "Previous row", numbers[0], numbers[2]),
        entry(ws, ROW, value=numbers[1]),
        step_button(ws, ROW, "Next row", numbers[2], numbers[2]),
    )
    inputs = (
        (h("dt", feature.name), h("dd", value_text(feature, float(value)) or "missing"))
        for feature, value in zip(
            row.table.features[:INPUTS_LISTED], row.table.values[:, 0], strict=False
        )
    )
    # The other views name a row by its line, which counts the header too.
    place = f"This row, on line {data.lines[position]:,},"
    return card(
        "The vote on one row" if row.target.classes else "The answers for one row",
        figure,
        reading(
            *sentences,
            f"{place} is a test row, new to every tree."
            if is_test
            else f"{place} is a training row, seen by {counted(seen.sum(), 'tree')} (hollow).",
            name="votes",
        ),
        fold("This row's inputs", h("dl.terms", inputs)),
        tools=picker,
        id="votes",
    )


def _ballots(
    ws: Workspace,
    who: Contender,
    row: Rows,
    said: np.ndarray,
    seen: np.ndarray,
    values: np.ndarray,
    actual: Any,
) -> tuple[Html, list[str]]:
    classes, chosen = row.target.classes, member(ws, who)
    votes, winner = np.bincount(said, minlength=len(classes)), int(likeliest(values))
    marks = (
        h(
            "i",
            class_=" ".join(["seen"] * int(seen[tree]) + ["open"] * (tree + 1 == chosen)),
            style=f"--colour:{class_colour(said[tree])}",
            title=f"Tree {tree + 1}: {classes[said[tree]]}",
            data_do=sets(MEMBER, tree + 1),
        )
        # Grouped by class, so that the count can be seen without telling colours apart.
        for tree in np.lexsort((said, -votes[said])).tolist()
    )
    tallies = (
        swatch(class_colour(code), (classes[code], h("b", f"{votes[code]:,}")))
        for code in np.argsort(-votes, kind="stable").tolist()
        if votes[code]
    )
    verb = "votes" if votes[winner] == 1 else "vote"
    count = f"{votes[winner]:,} of {counted(len(said), 'tree')} {verb} {quoted(classes[winner])}"
    sentences = [
        f"{count}, which is what {who.noun} predicts."
        if votes[winner] == votes.max()
        else f"Only {count}, yet {who.noun} predicts it: it averages the trees' probabilities, "
        "so a sure tree counts for more than a doubtful one."
    ]
    if actual is not None:
        wrong = len(said) - votes[actual]
        outvoted = f", so the {counted(wrong, 'tree')} that erred did no harm" * int(wrong > 0)
        sentences.append(
            f"That is right{outvoted}."
            if actual == winner
            else f"That is wrong: it is {quoted(classes[actual])}."
        )
    ballots = h("div.ballots", marks, class_="many" * (len(said) > 150), aria_hidden=True)
    return h("div.stack", h("div.legend.tally", tallies), ballots), sentences


def _estimates(
    ws: Workspace,
    who: Contender,
    row: Rows,
    said: np.ndarray,
    seen: np.ndarray,
    values: np.ndarray,
    actual: Any,
) -> tuple[Html, list[str]]:
    trees, mean, spread = np.arange(1, len(said) + 1), float(values[0]), float(said.std())
    marks: list[Mark] = [
        Rule(y=mean, colour=who.colour, label="Their mean", dashed=False, width=2.5)
    ]
    for hollow in (False, True):
        own = seen == hollow
        tips = [
            f"Tree {n}: {number(value)}" for n, value in zip(trees[own], said[own], strict=True)
        ]
        marks.append(
            Dots(
                trees[own], said[own], who.colour, size=6, hollow=hollow, tips=tips, ids=trees[own]
            )
        )
    sentences = [
        f"The trees say from {number(said.min(), spread)} to {number(said.max(), spread)}, and "
        f"{who.noun} gives their mean, {number(mean, spread)}."
    ]
    if actual is not None:
        marks.append(Rule(y=float(actual), colour="ink", label="Actual"))
        beaten = np.count_nonzero(np.abs(said - actual) > abs(mean - actual) * (1 + 1e-9))
        sentences.append(
            f"It is really {number(actual, spread)}: the mean is nearer than {beaten:,} of "
            f"{counted(len(said), 'tree')}."
        )
    axes = Axis("Tree", whole=True), Axis(row.target.name)
    summary, pick = " ".join(sentences), do(open_member)
    return chart(
        ws, "estimates", marks, *axes, summary=summary, height=None, on_pick=pick
    ), sentences


@action
def open_member(ws: Workspace, tree: int) -> None:
    ws.change({MEMBER: MEMBER.read(str(tree))})

"""Which inputs each model leans on, by impurity and by permutation."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from treeyard.assessment import iter_permutation_importance
from treeyard.explaining import impurity_importance
from treeyard.explaining.importance import normalised
from treeyard.tree import Tree
from treeyard.wording import counted, quoted
from treeyard_playground.comparison.contenders import BASELINE, FOREST, MINE, Contender
from treeyard_playground.comparison.results import Result, progress_bar, results
from treeyard_playground.comparison.settings import SEED
from treeyard_playground.comparison.shelf import shelf
from treeyard_playground.comparison.wording import meter, nouns, reading, these_rows
from treeyard_playground.dataset import dataset, has_test
from treeyard_playground.toolkit import (
    Html,
    Run,
    Workspace,
    breakable,
    card,
    derived,
    h,
    options,
    percentage,
    segmented,
    table,
)

KIND = options.choice(
    "importance",
    "impurity",
    {"impurity": "Impurity", "permutation": "Permutation"},
    label="Kind of importance",
    group="Compare",
    kept="link",
)
INPUTS_LISTED = 15


def _by_impurity(ws: Workspace, found: Result) -> np.ndarray | None:
    """An ensemble has many nodes to add up, so it does that in the background."""
    if isinstance(found.model, Tree):
        return found.slot.keep("impurity", None, partial(impurity_importance, found.model))
    return found.study(ws, "impurity", None, lambda: (m.importance() for m in [found.model])).value


def _permutation_run(ws: Workspace, found: Result) -> Run[Any]:
    held = shelf(ws)
    rows, seed = held.test if held.test and has_test(ws) else held.train, ws[SEED]
    start = partial(iter_permutation_importance, found.model, rows, seed=seed)
    return found.study(ws, "permutation", (rows, seed), start)


@derived
def render(ws: Workspace) -> Html:
    shuffling, names = ws[KIND] == "permutation", dataset(ws).X.names
    found = [e for e in results(ws) if e.contender is not BASELINE and not e.run.error]
    fitted = [each for each in found if each.model]
    runs = {each.contender: _permutation_run(ws, each) for each in fitted if shuffling}
    known = {each.contender: _by_impurity(ws, each) for each in fitted if not shuffling}
    known |= {who: run.value.mean for who, run in runs.items() if run.done and run.value}
    amounts = {who: values for who, values in known.items() if values is not None}
    shares = [normalised(np.maximum(values, 0)) for values in amounts.values()]
    order = np.argsort(-sum(shares, np.zeros(len(names))), kind="stable")
    longest = max((np.abs(values).max() for values in amounts.values()), default=0) or 1

    def cell(who: Contender, index: int) -> Html:
        if who not in amounts:
            return h("span.muted", "…")
        value = amounts[who][index]
        return meter(who, value / longest, _amount(ws, value, longest))

    columns = [each.contender for each in found]
    body = (
        [breakable(names[i]), *(cell(who, i) for who in columns)] for i in order[:INPUTS_LISTED]
    )
    head = ["Input", *(who.named() for who in columns)]
    more = len(names) - INPUTS_LISTED
    return card(
        "Which inputs matter?",
        shuffling and progress_bar("Shuffling", runs.values(), len(found) - len(runs)),
        table("Importance of each input to each model", head, body, text_columns=len(head)),
        more > 0 and h("p.help", f"{counted(more, 'less important input')} not listed."),
        reading(*_read(ws, amounts, int(order[0])), name="importance"),
        tools=segmented(ws, KIND),
        id="importance",
    )


def _amount(ws: Workspace, value: float, longest: float) -> str:
    if ws[KIND] == "impurity":
        return percentage(value, 0)
    if dataset(ws).rows.target.classes:
        return f"{100 * value:z.1f}".replace("-", "−")
    decimals = min(max(2 - math.floor(math.log10(longest)), 0), 12)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def _read(ws: Workspace, amounts: dict[Contender, np.ndarray], top: int) -> list[str]:
    names = dataset(ws).X.names
    agreed = [who for who, v in amounts.items() if v[top] > 0 and v.argmax() == top]
    sentences = []
    if agreed:
        who = "every model" if len(agreed) == len(amounts) else nouns(agreed)
        sentences.append(f"{quoted(names[top])} matters most to {who}.")
    if ws[KIND] == "permutation":
        lost = "points of accuracy lost" if dataset(ws).rows.target.classes else "rise in RMSE"
        rows = these_rows(ws, "test" if has_test(ws) else "training")
        caution = "" if has_test(ws) else " On training rows, memorised noise looks important too."
        return [
            *sentences,
            f"Each number is the {lost} on {rows} when that input is shuffled, averaged over five "
            f"shuffles. An input can score near zero because a similar one stands in.{caution}",
        ]
    if MINE in amounts and FOREST in amounts:
        mine, forest = (int((amounts[who] > 1e-12).sum()) for who in (MINE, FOREST))
        if mine < forest:
            sentences.append(f"My tree draws on {counted(mine, 'input')}, the forest on {forest}.")
    return [
        *sentences,
        "Each number is that input's share of the impurity removed in training, which favours "
        "inputs with many distinct values; permutation checks it.",
    ]

"""Each input's best split of the selected node, ranked."""

from __future__ import annotations

import math

from treeyard.explaining import Candidate, NodeStudy
from treeyard.wording import listed
from treeyard_playground.toolkit import Html, Workspace, button, do, h, shortcut
from treeyard_playground.toolkit.figures import figure, ranking
from treeyard_playground.toolkit.term_links import with_terms
from treeyard_playground.workbench.focus import choose_input, is_in_use, use_button
from treeyard_playground.workbench.pieces import (
    OPEN,
    measure_name,
    set_open,
    split_text,
    worth_of,
)

SHOWN_AT_FIRST = 5
ALL_INPUTS = "all_inputs"


def _line(candidate: Candidate, score: str, best: float, is_focus: bool) -> Html:
    worth = worth_of(candidate)
    share = 1.0 if math.isinf(worth) else worth / best if best else 0.0
    name = h(
        "span",
        h("b", candidate.feature.name),
        " ",
        h("span.muted", split_text(candidate.conditions)),
        is_in_use(candidate) and (" ", h("span.chip.accent", "in use")),
        candidate.tied and (" ", h("span.chip.warning", "tie")),
    )
    return h(
        "li",
        h(
            "button.candidate",
            name,
            h("span.score", score),
            h("i.worth", style=f"width:{100 * share:.1f}%"),
            candidate.barred and h("small", "Cannot win. ", candidate.barred),
            type="button",
            data_do=do(choose_input, candidate.feature.name),
            aria_pressed=is_focus,
        ),
    )


def _remarks(found: NodeStudy) -> list[str]:
    ranked, current, remarks = found.candidates, found.current, []
    if ranked and ranked[0].tied:
        remarks.append("A tie goes to the input that comes first in the table.")
    if found.average_gain is not None and ranked:
        remarks.append(
            f"C4.5 admits only gains of at least the average, {figure(found.average_gain)}."
        )
    if current and not found.node.is_leaf and not (ranked and is_in_use(ranked[0])):
        cause = (
            "is shared by every node at this depth" if found.tree.settings.oblivious else "differs"
        )
        remarks.append(
            f"The split in use {cause}: {current.feature.name} "
            f"{current.conditions[0].label}, which scores {figure(worth_of(current))}."
        )
    offered = {candidate.index for candidate in ranked}
    if rest := [each.name for i, each in enumerate(found.training.features) if i not in offered]:
        remarks.append(f"No allowed split here: {listed(rest, 4)}.")
    return remarks


def render(ws: Workspace, looked_at: Candidate) -> Html:
    found = looked_at.study
    ranked, is_whole = found.candidates, ALL_INPUTS in ws[OPEN]
    place = next((i for i, each in enumerate(ranked) if each.index == looked_at.index), -1)
    has_more = len(ranked) > SHOWN_AT_FIRST + 1
    shown = ranked[: max(SHOWN_AT_FIRST, place + 1)] if has_more and not is_whole else ranked
    worths = [worth_of(candidate) for candidate in shown]
    best = max((worth for worth in worths if math.isfinite(worth)), default=0.0)
    lines = (
        _line(candidate, score, best, candidate.index == looked_at.index)
        for candidate, score in zip(shown, ranking(worths), strict=True)
    )
    more = has_more and button(
        "Show the best only" if is_whole else f"Show all {len(ranked)} inputs",
        do(set_open, ALL_INPUTS, not is_whole),
        kind="link small",
        key="l",
    )
    keys = (
        shortcut(key, label, do(choose_input, ranked[place + step].feature.name))
        for key, label, step in (("j", "Next input", 1), ("k", "Previous input", -1))
        if 0 <= place + step < len(ranked)
    )
    use = not is_in_use(looked_at) and "cut" not in ws[OPEN] and use_button(ws, looked_at)
    remarks = " ".join(_remarks(found))
    return h(
        "div.why",
        h("h3", "What could split it?" if found.node.is_leaf else "Why this split?"),
        h(
            "p.help",
            with_terms(
                f"Each input offers its best split. The highest {measure_name(found)} wins."
            ),
        ),
        h("ol.candidates", lines, id="candidates"),
        remarks and h("p.help", remarks),
        bool(use or more) and h("div.row.spread", use, more),
        keys,
    )

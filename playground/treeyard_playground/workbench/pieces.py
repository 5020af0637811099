"""Small blocks that the workbench's panels share."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from treeyard.data.rows import Target
from treeyard.explaining import Candidate, NodeStudy
from treeyard.export.palette import class_colour, value_colour
from treeyard.export.summaries import Summaries, prediction_range
from treeyard.tree import Condition, Tree
from treeyard.wording import amount, clipped
from treeyard_playground.model import current_tree
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    action,
    derived,
    do,
    h,
    join,
    options,
    swatch,
)
from treeyard_playground.toolkit.figures import without_dust

OPEN = options.names("open", kept="link")
LONGEST_SPLIT = 44


@action
def set_open(ws: Workspace, name: str, is_open: bool) -> None:
    ws.change({OPEN: ws[OPEN] | {name} if is_open else ws[OPEN] - {name}})


def section(ws: Workspace, name: str, title: Any, key: str, body: Callable[..., Any]) -> Html:
    """A fold that is kept in the link, and whose `body(ws)` is computed only while it is open."""
    if ws.hidden(name):
        return Html()
    is_open = name in ws[OPEN]
    opener = h(
        "button",
        title,
        type="button",
        id=f"open-{name}",
        data_do=do(set_open, name, not is_open),
        aria_expanded=is_open,
        aria_keyshortcuts=key,
        title=f"Key: {key.upper()}",
    )
    content = is_open and h("div.stack", body(ws))
    return h("section.part", h("h3", opener), content, id=f"part-{name}")


@derived
def summaries(ws: Workspace) -> Summaries:
    return Summaries(current_tree(ws))


def class_bar(weights: np.ndarray, width: float = 1) -> Html:
    """The mix of classes, in a bar that takes `width` of its room."""
    parts = (
        h("i", style=f"flex:{1000 * weight / weights.sum():.1f};background:{class_colour(code)}")
        for code, weight in enumerate(weights.tolist())
        if weight > 0
    )
    return h("span.mix", parts, style=f"width:{100 * width:.1f}%", aria_hidden=True)


def class_counts(target: Target, weights: np.ndarray, text: Callable[..., str] = amount) -> Html:
    present = ((code, weight) for code, weight in enumerate(weights.tolist()) if weight > 1e-12)
    keys = (
        swatch(class_colour(code), h("span", h("b", text(weight)), " ", target.classes[code]))
        for code, weight in present
    )
    return h("span.legend", keys)


def mean_bar(tree: Tree, mean: float, variance: float) -> Html:
    """A mean and one standard deviation each way, on a track that is the same for every node."""
    weight, centre, squares = tree.nodes.statistics[:, 0].tolist()
    reach = 2.5 * math.sqrt(squares / weight) or 1.0

    def along(value: float) -> float:
        return 50 + 50 * min(max((value - centre) / reach, -1), 1)

    spread = math.sqrt(variance)
    low, high = along(mean - spread), along(mean + spread)
    return h(
        "span.spread-bar",
        h("i", style=f"left:{low:.1f}%;width:{high - low:.1f}%"),
        h("b", style=f"left:{along(mean):.1f}%"),
        style=f"--colour:{value_colour(mean, *prediction_range(tree))}",
        aria_hidden=True,
    )


def shortened(text: str, most: int = 60) -> Html:
    """Text that may be very long, such as thirty levels, with the whole of it on hover."""
    return join(text) if len(text) <= most else h("span", clipped(text, most), title=text)


def split_text(conditions: list[Condition]) -> Html:
    """A split in few words: "≤ 4.5", "sunny | rain | overcast" or "in 6 branches"."""
    labels = [condition.label for condition in conditions]
    if len(labels) == 2 and not conditions[0].feature.levels:
        return h("span.cut", labels[0])
    if len(whole := " | ".join(labels)) <= LONGEST_SPLIT:
        return join(whole)
    brief = f"in {len(labels)} branches"
    if len(labels) == 2:
        brief = " | ".join(clipped(label, LONGEST_SPLIT // 2) for label in labels)
    return h("span", brief, title=whole)


def measure_name(found: NodeStudy) -> str:
    """What inputs compete on."""
    names = {"gini": "Gini gain", "entropy": "information gain", "variance": "fall in variance"}
    return names.get(found.criterion.name, found.measure)


def worth_of(candidate: Candidate) -> float:
    is_gain = candidate.study.criterion.is_plain
    return without_dust(candidate.worth, candidate.study.node.impurity if is_gain else 1.0)

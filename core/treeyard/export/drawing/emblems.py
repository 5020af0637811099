"""Each node's card, tag and description, drawn at the origin and kept for the next drawing.

Pruning or growing again moves most nodes and changes few, so few have to be worded again.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from treeyard.export.drawing.cards import Card, Cards
from treeyard.export.drawing.layout import Box
from treeyard.export.drawing.sprigs import Sprig
from treeyard.export.drawing.tags import NO_TAG, Tag, tag_for
from treeyard.export.summaries import Summaries, gap_note
from treeyard.tree import Condition
from treeyard.wording import counted, markup

TAG_LIFT = 5
_STYLES_KEPT, _EMBLEMS_KEPT = 4, 2000


class Emblem(NamedTuple):
    """`svg` has the card's top left corner at the origin."""

    card: Card
    tag: Tag
    svg: str


class _Facts(NamedTuple):
    """All that an emblem says besides its node's numbers. `asks` is None for a leaf."""

    condition: Condition | None
    label: str | None
    asks: str | None
    gap_note: str
    hidden: int
    ghost: bool


@lru_cache(_STYLES_KEPT)
def _kept(style: tuple[Any, ...]) -> dict[tuple[Any, ...], Emblem]:
    return {}


class Emblems:
    """The emblems of one tree's nodes."""

    def __init__(self, summaries: Summaries, detailed: bool) -> None:
        self._summaries, self._painter = summaries, Cards(summaries, detailed)
        self._known = _kept(self._painter.style)

    def of(self, sprig: Sprig, label: str | None, is_leaf: bool, ghost: bool) -> Emblem:
        node, tree = sprig.node, self._summaries.tree
        asks, note = None, ""
        if not is_leaf:
            asks = tree.features[tree.nodes.forks.splits.feature[node]].name
            note = gap_note(tree, node)
        facts = _Facts(sprig.condition, label, asks, note, sprig.hidden, ghost)
        # Inputs are equal whatever their resolution, which decides how many digits a cut shows.
        resolution = sprig.condition and sprig.condition.feature.resolution
        key = facts, resolution, self._summaries.numbers(node)
        if (emblem := self._known.get(key)) is None:
            if len(self._known) >= _EMBLEMS_KEPT:
                self._known.clear()
            emblem = self._known[key] = self._draw(node, facts)
        return emblem

    def _draw(self, node: int, facts: _Facts) -> Emblem:
        prediction = facts.label or self._summaries.prediction(node)
        notes = [facts.gap_note] * bool(facts.gap_note)
        notes += [f"+{facts.hidden:,} hidden"] * bool(facts.hidden)
        heading = prediction if facts.asks is None else facts.asks
        card = self._painter.compose(node, heading, facts.asks is None, notes)
        tag = tag_for(facts.condition) if facts.condition else NO_TAG
        box = Box(0, 0, card.width, card.height)
        # The title is the accessible name. An aria-label would have to repeat the visible words.
        title = "\n".join(f"{markup(line)}." for line in self._sentences(node, facts, prediction))
        above = tag.svg(box.centre, -TAG_LIFT, facts.ghost) if tag.lines else ""
        inside = self._painter.svg(node, card, box, facts.ghost)
        return Emblem(card, tag, f"<title>{title}</title>{above}{inside}")

    def _sentences(self, node: int, facts: _Facts, prediction: str) -> list[str]:
        """Everything about a node, unshortened, for its tooltip and for screen readers."""
        sentences = [
            str(facts.condition or "All rows"),
            self._summaries.contents(node),
            f"{'Leaf, predicts' if facts.asks is None else 'Predicts'} {prediction}",
        ]
        if facts.asks is not None:
            note = facts.gap_note
            sentences.append(f"Splits on {facts.asks}" + f" ({note})" * bool(note))
        if facts.hidden:
            sentences.append(f"{counted(facts.hidden, 'node')} below it hidden")
        return sentences + ["Pruned away"] * facts.ghost

"""Puts cards, tags, ribbons and the legend together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from treeyard.export.drawing.emblems import TAG_LIFT, Emblems
from treeyard.export.drawing.layout import Box, tidy_centres
from treeyard.export.drawing.legend import legend as draw_legend
from treeyard.export.drawing.lettering import FONTS, SMALL, SURFACE, THEME, rect
from treeyard.export.drawing.ribbons import THINNEST, Course, Exit, fan, ribbon
from treeyard.export.drawing.sprigs import Sprig, choose_sprigs
from treeyard.export.summaries import Summaries
from treeyard.tree import Node, Path, Tree
from treeyard.tree.tally import Tally
from treeyard.wording import counted, markup

MAX_NODES = 1200

_MARGIN = 8
_GAP, _WIDEST_GAP = 7, 22
# Nodes move apart while the tree still fits the smallest of these screens that it fitted before.
_PHONE, _LAPTOP = 328, 800
_TRUNK = 34  # the width of a ribbon that carries every row
_DROP = 38
_LEGEND_ROOM = 300, 1000
_LEAST_CORNER, _BESIDE_ROOT = 140, 18

# Colours are written as plain attributes, which every SVG reader understands. In a page these
# rules swap them for the theme's, and :where lets any rule of the page's own win.
_THEME_RULES = "".join(
    f':where(.tree-drawing [{paint}="{colour}"]){{{paint}:var(--{name},{colour})}}'
    for name, colour in THEME.items()
    for paint in ("fill", "stroke")
)


@dataclass(frozen=True)
class Drawing:
    """An SVG document, its size in pixels, and the box of each node drawn, by node id.

    `hidden` counts the nodes left out to stay within the limit.
    """

    svg: str
    width: int
    height: int
    boxes: dict[int, Box]
    hidden: int

    def _repr_svg_(self) -> str:
        return self.svg


def draw_tree(
    tree: Tree,
    *,
    counts: Tally | None = None,
    caption: str = "",
    detailed: bool = False,
    ghosts: bool = False,
    labels: Mapping[int, str] | None = None,
    top: Path = (),
    max_nodes: int = MAX_NODES,
    max_levels: int | None = None,
    legend: bool = True,
    themed: bool = False,
    extra: Callable[[Node, Box], str] | None = None,
    enclose: Callable[[str], str] = str,
) -> Drawing:
    """Draw a tree.

    Parameters
    ----------
    counts
        Show these rows, from `tally(tree, rows)`, in place of the training rows.
    caption
        A note for the legend, such as which rows are counted.
    detailed
        Add each class's count and the impurity, or the mean, SD and variance.
    ghosts
        Keep pruned branches, dashed.
    labels
        Text to head leaves with in place of their predictions, by node id.
    top
        Draw only the subtree at this path.
    max_nodes
        Beyond this many, the branches with fewest rows are folded and say what they hide.
    max_levels
        Also fold whatever lies more than this many levels below the top.
    themed
        For use inside a page: no background, and colours from the CSS variables --ink, --muted,
        --line and --surface.
    extra
        Gives SVG to add inside a node's group, whose origin is the top left corner of its card.
    enclose
        Rewrites the SVG inside each node's and branch's group. That SVG is the same wherever the
        group stands, so a page can keep it from one drawing to the next.
    """
    summaries = Summaries(tree, counts)
    sprigs = choose_sprigs(tree.at(top), ghosts, max_nodes, max_levels)
    scene = _Scene(sprigs, summaries, detailed, labels or {})
    hidden = sum(sprig.hidden for sprig in sprigs)

    key, key_width, key_height, is_beside = "", 0.0, 0.0, False
    if legend:
        notes = [caption] * bool(caption)
        notes += ["dashed: pruned"] * (not all(scene.live))
        notes += [f"{hidden:,} of {hidden + len(sprigs):,} nodes hidden"] * bool(hidden)
        key, key_width, key_height = draw_legend(summaries, [], max(scene.corner, _LEAST_CORNER))
        # Screens run out of height first, so the key takes the empty corners by the root if it can.
        # The notes have the other corner, so that pruning does not move the tree down.
        if key_width <= scene.corner and key_height <= scene.cards[0].height:
            key, key_width = _around_root(scene, key, key_width, notes)
            key_height, is_beside = 0, True
        else:
            room = min(max(scene.width, _LEGEND_ROOM[0]), _LEGEND_ROOM[1])
            key, key_width, key_height = draw_legend(summaries, notes, room)
            key_height += 8
    inner = max(scene.width, key_width)
    scene.place(_MARGIN + (0 if is_beside else (inner - scene.width) / 2), _MARGIN + key_height)
    width = math.ceil(inner + 2 * _MARGIN)
    height = math.ceil(max(box.bottom for box in scene.boxes) + _MARGIN)
    # The key stays by the root, which is where a reader of a wide tree starts.
    key_x = max(min(scene.boxes[0].centre - key_width / 2, width - _MARGIN - key_width), _MARGIN)
    if is_beside:
        key_x = _MARGIN

    leaves = counted(tree.n_leaves, "leaf", "leaves")
    svg = "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="tree-drawing" width="{width}" '
            f'height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" '
            f'text-anchor="middle" role="tree" '
            f'aria-label="{markup(f"Decision tree for {tree.target.name}, {leaves}")}">',
            f"<style>{_THEME_RULES}</style>"
            if themed
            else rect(0, 0, width, height, f'fill="{SURFACE}"'),
            f'<g class="tree-key" aria-hidden="true" transform="translate({key_x:.1f} {_MARGIN})">',
            key,
            '</g><g class="tree-branches" aria-hidden="true" fill="none" stroke-opacity="0.66">',
            *scene.branches(enclose),
            "</g>",
            *(scene.item(position, extra, enclose) for position in range(len(sprigs))),
            "</svg>",
        ]
    )
    boxes = {sprig.node: box for sprig, box in zip(sprigs, scene.boxes, strict=True)}
    return Drawing(svg, width, height, boxes, hidden)


def _around_root(scene: _Scene, key: str, width: float, notes: list[str]) -> tuple[str, float]:
    """The key to the left of the top node and the notes to its right, and where they end."""
    start = 2 * scene.centres[0] - scene.corner
    lines = (SMALL.write(note, start, 11 + 15 * line, "start") for line, note in enumerate(notes))
    end = max((start + SMALL.width(note) for note in notes), default=0)
    return f'<g transform="translate({scene.corner - width:.1f} 0)">{key}</g>{"".join(lines)}', end


class _Scene:
    """The drawn nodes with their sizes and places. Every list follows the order of `sprigs`."""

    def __init__(
        self, sprigs: list[Sprig], summaries: Summaries, detailed: bool, labels: Mapping[int, str]
    ) -> None:
        self.sprigs, self.summaries, self.tree = sprigs, summaries, summaries.tree
        drawn, emblems = [sprig.node for sprig in sprigs], Emblems(summaries, detailed)
        self.live = self.tree.nodes.live[drawn].tolist()
        stops = self.tree.nodes.stop[drawn].astype(bool).tolist()
        self.emblems = [
            emblems.of(
                sprig, labels.get(sprig.node), stop and (live or not sprig.children), not live
            )
            for sprig, stop, live in zip(sprigs, stops, self.live, strict=True)
        ]
        self.cards = [emblem.card for emblem in self.emblems]
        self.tags = [emblem.tag for emblem in self.emblems]
        widths = [max(a.width, b.width) for a, b in zip(self.cards, self.tags, strict=True)]
        self._arrange(widths, _GAP)
        n_gaps = sum(not sprig.children for sprig in sprigs) - 1
        spare = (_PHONE if self.width < 1.15 * _PHONE else _LAPTOP) - self.width
        if n_gaps and spare > 0:
            self._arrange(widths, min(_GAP + spare / n_gaps, _WIDEST_GAP))

    @property
    def corner(self) -> float:
        """The width that is free to the left of the top node."""
        return self.centres[0] - max(self.cards[0].width, self.tags[0].width) / 2 - _BESIDE_ROOT

    def _arrange(self, widths: list[float], gap: float) -> None:
        self.centres = tidy_centres([sprig.children for sprig in self.sprigs], widths, gap)
        self.width = max(x + width / 2 for x, width in zip(self.centres, widths, strict=True))

    def place(self, left: float, top: float) -> None:
        """Give each level a band for its ribbons, one for its tags and one for its cards."""
        n_levels = max(sprig.level for sprig in self.sprigs) + 1
        tags, cards, reach, delay = ([0.0] * n_levels for _ in range(4))
        self.exits = [self._exits(position) for position in range(len(self.sprigs))]
        for position, sprig in enumerate(self.sprigs):
            level = sprig.level
            tags[level] = max(tags[level], self.tags[position].height)
            cards[level] = max(cards[level], self.cards[position].height)
            if sprig.children:
                across = self.centres[sprig.children[-1]] - self.centres[position]
                reach[level] = max(reach[level], across)
                delay[level] = max(delay[level], *(way.delay for way in self.exits[position]))
        tops, self.crossings = [], []
        y = top + (tags[0] + TAG_LIFT if tags[0] else 0)
        for level in range(n_levels):
            tops.append(y)
            if level + 1 < n_levels:
                # Long branches get more height, or a wide tree's would lie on top of each other.
                drop = _DROP + min(max(reach[level] - 250, 0) / 14, 110)
                leave = y + cards[level]
                self.crossings.append((leave, leave + drop))
                y = round(leave + drop + delay[level] + tags[level + 1] + TAG_LIFT - 3)
        self.boxes = [
            Box(round(left + x - card.width / 2), tops[sprig.level], card.width, card.height)
            for sprig, card, x in zip(self.sprigs, self.cards, self.centres, strict=True)
        ]

    def _exits(self, position: int) -> list[Exit]:
        children, count = self.sprigs[position].children, self.summaries.count
        if not children:
            return []
        scale = _TRUNK / (count[self.sprigs[0].node] or 1)
        return fan(
            [count[self.sprigs[child].node] * scale * self.live[child] for child in children],
            [self.centres[child] - self.centres[position] for child in children],
            room=self.cards[position].width - 16,
            # A wide tree is seen from far off, where hairlines would vanish.
            thinnest=min(max(self.width / 4000, THINNEST), 4),
        )

    def branches(self, enclose: Callable[[str], str]) -> Iterator[str]:
        for sprig, box, exits in zip(self.sprigs, self.boxes, self.exits, strict=True):
            for child, (shift, width, delay) in zip(sprig.children, exits, strict=True):
                end, (leave, arrive) = self.boxes[child], self.crossings[sprig.level]
                # Measured from its parent, a ribbon is the same wherever its subtree moves to.
                x, y = box.centre, box.bottom
                turns = round(leave + delay - y, 2), round(arrive + delay - y, 2)
                course = Course(shift, 0, turns[0], end.centre - x, turns[1], end.y - y)
                strands = ribbon(course, width, self.cards[child].parts if self.live[child] else ())
                path, inside = self.sprigs[child].path, enclose(strands)
                yield f'<g data-branch="{path}" transform="translate({x} {y})">{inside}</g>'

    def item(
        self, position: int, extra: Callable[[Node, Box], str] | None, enclose: Callable[[str], str]
    ) -> str:
        sprig, card, box = self.sprigs[position], self.cards[position], self.boxes[position]
        ghost, node = not self.live[position], self.tree.node(sprig.node)
        kinds = ["tree-node", "leaf" if card.is_leaf else "split"]
        kinds += ["ghost"] * ghost + ["folded"] * bool(sprig.hidden)
        kinds += ["pruned"] * (card.is_leaf and node.is_pruned)
        state = "" if card.is_leaf else f' aria-expanded="{str(bool(sprig.children)).lower()}"'
        added = extra(node, Box(0, 0, box.width, box.height)) if extra else ""
        return (
            f'<g class="{" ".join(kinds)}" role="treeitem" data-path="{sprig.path}" tabindex="-1" '
            f'aria-level="{sprig.level + 1}" aria-posinset="{sprig.branch + 1}" '
            f'aria-setsize="{sprig.n_siblings}"{state} transform="translate({box.x} {box.y})">'
            f"{enclose(self.emblems[position].svg + added)}</g>"
        )

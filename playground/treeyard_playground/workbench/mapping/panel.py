"""The partition map: rows on two inputs, over the regions of the tree's leaves."""

from __future__ import annotations

import numpy as np

from treeyard.data.rows import Rows
from treeyard.explaining import impurity_importance
from treeyard.explaining.importance import inputs_asked
from treeyard.explaining.regions import (
    Plane,
    Regions,
    node_region,
    plane_of,
    tree_regions,
    with_commonest_branches,
)
from treeyard.tree import Tree, likeliest
from treeyard.tree.tally import rows_in
from treeyard.wording import counted, listed
from treeyard_playground.dataset import DATA, TARGET, dataset, has_test
from treeyard_playground.model import current_tree, grown_tree, selected_node
from treeyard_playground.panels.canvas import COUNTS
from treeyard_playground.toolkit import Html, Workspace, charts, derived, do, h, options, select
from treeyard_playground.toolkit.regions import (
    held_text,
    plane_axes,
    plotted,
    positions,
    row_dots,
    step_line,
    target_key,
    tints,
)
from treeyard_playground.workbench.mapping import what_if
from treeyard_playground.workbench.mapping.case import (
    TYPED,
    WHAT_IF,
    case,
    is_tracing,
    trace_row,
    traced_row,
)
from treeyard_playground.workbench.pieces import section, summaries

ACROSS = options.text("map_x", label="Across", kept="link", follows=(DATA, TARGET))
UP = options.text("map_y", label="Up", kept="link", follows=(DATA, TARGET))
REGIONS_NAMED = 6


@derived
def axis_names(ws: Workspace) -> tuple[str, ...]:
    """The chosen inputs, or else the most important; just one if the target goes up the side."""
    data = dataset(ws)
    names, target = data.rows.table.names, data.rows.target.name
    # The grown tree's ranking, so that the axes hold still while the user prunes and edits.
    order = np.argsort(-impurity_importance(grown_tree(ws)), kind="stable")
    ranked = [names[index] for index in order]
    across = (
        ws[ACROSS] if ws[ACROSS] in names else next((n for n in ranked if n != ws[UP]), names[0])
    )
    others = [name for name in ranked if name != across]
    if ws[UP] == target or not others:
        return (across,)
    if ws[UP] in others:
        return across, ws[UP]
    return (across, others[0]) if len(names) > 2 or ws[ACROSS] else (names[0], names[1])


def _slice(ws: Workspace) -> tuple[Tree, Plane, str]:
    """The tree and the plane to draw, and how the inputs off the axes are held."""
    tree, table, names = current_tree(ws), dataset(ws).train.table, axis_names(ws)
    others = [name for name in inputs_asked(tree) if name not in names]
    if is_tracing(ws):
        plane = plane_of(table, names, 1, case(ws).values[:, 0])
        return (
            tree,
            plane,
            f"The ring is the case, which also has {held_text(plane, others)}." * bool(others),
        )
    plane, node = plane_of(table, names, 1, np.full(len(table.features), np.nan)), selected_node(ws)
    holding = f"Where it asks about {listed(others, 3)}, the map follows most of the rows there"
    if any(above.feature and above.feature.name in others for above in node.lineage[:-1]):
        holding += ", except on the way to the selected node"
    return with_commonest_branches(tree, names, node.id), plane, f"{holding}." * bool(others)


def _outlines(
    regions: Regions, bottom: np.ndarray, top: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    left, right, gap = regions.left, regions.right, np.full(len(top), np.nan)
    x = np.column_stack([left, right, right, left, left, gap]).ravel()
    return x, np.column_stack([bottom, bottom, top, top, bottom, gap]).ravel()


def _in_words(ws: Workspace, tree: Tree, regions: Regions) -> str:
    """What is predicted where, for the regions of the leaves with most rows."""
    leaves = np.unique(regions.node[regions.node >= 0])
    if not len(leaves):
        return "Everywhere on it, the tree blends several leaves."
    named = leaves[np.argsort(-tree.nodes.weight[leaves], kind="stable")[:REGIONS_NAMED]]

    def region(leaf: int) -> str:
        bounds = [str(c) for c in tree.node(leaf).rule if c.feature.name in axis_names(ws)]
        where = f"where {' and '.join(bounds)}" if bounds else "everywhere"
        return f"{summaries(ws).prediction(leaf)} {where}"

    rest = len(leaves) - len(named)
    others = f" {counted(rest, 'smaller region')} not described." * bool(rest)
    return f"The tree predicts {'; '.join(map(region, named.tolist()))}.{others}"


def _region_marks(ws: Workspace, tree: Tree, plane: Plane, regions: Regions) -> list[charts.Mark]:
    train, node = dataset(ws).train, selected_node(ws)
    place = train.table, axis_names(ws), plane.held
    lit = node_region(tree, node.id, *place) if node.id else regions.take(np.zeros(0, np.intp))
    n_classes = len(tree.target.classes)

    def heights(own: Regions) -> tuple[np.ndarray, np.ndarray]:
        if len(plane.axes) > 1:
            return own.bottom, own.top
        low, high = (-0.5, n_classes - 0.5) if n_classes else (train.y.min(), train.y.max())
        return np.full(len(own.left), low), np.full(len(own.left), high)

    if len(plane.axes) == 1 and not n_classes:
        return [
            charts.Boxes(lit.left, lit.right, *heights(lit), "accent", alpha=0.12),
            step_line(regions.left, regions.right, regions.values[:, 0], width=3),
        ]
    palette, codes, opacity = tints(regions.values, train)
    colours = [palette[code] for code in codes.tolist()]
    return [
        charts.Boxes(regions.left, regions.right, *heights(regions), colours, alpha=opacity),
        charts.Line(*_outlines(regions, *heights(regions)), colour="muted", width=0.75, alpha=0.6),
        charts.Line(*_outlines(lit, *heights(lit)), colour="ink", width=2.5),
    ]


def _row_marks(
    ws: Workspace, plane: Plane, rows: Rows, ids: np.ndarray
) -> tuple[list[charts.Mark], str]:
    """The dots, and a sentence on any that are left out."""
    data, node, points = dataset(ws), selected_node(ws), positions(plane, rows)
    shown, classes = plotted(points), rows.target.classes
    inside = np.zeros(len(rows), bool)
    inside[rows_in(node.tree, node.id, rows, training=rows is data.train).row] = True
    word = classes.__getitem__ if classes else summaries(ws).number
    lines, y = data.lines[ids[shown]].tolist(), rows.y[shown]
    tips = [f"Line {line}: {word(own)}" for line, own in zip(lines, y.tolist(), strict=True)]
    alpha = np.where(inside[shown], 0.9, 0.2)
    marks: list[charts.Mark] = [
        row_dots(points[:, shown], y, data.train, alpha=alpha, tips=tips, ids=ids[shown])
    ]
    if is_tracing(ws):
        own = (ids == traced_row(ws)).nonzero()[0]
        if len(own) and not ws[TYPED]:
            x, y = points[:, own[0]]
        else:
            predicted = node.tree.predict_values(case(ws))[0]
            x, y = [
                *plane.held[list(plane.axes)],
                likeliest(predicted) if classes else predicted[0],
            ][:2]
        marks.append(charts.Dots(x, y, "ink", size=17, hollow=True))
    n_gaps, remark = int(np.isnan(points).any(axis=0).sum()), ""
    if n_gaps:
        remark += f" Not shown for lack of a value: {counted(n_gaps)}."
    if len(shown) + n_gaps < len(rows):
        remark += f" A random {len(shown):,} are drawn."
    return marks, remark


@derived
def _map(ws: Workspace) -> Html:
    data, names, (tree, plane, holding) = dataset(ws), axis_names(ws), _slice(ws)
    test = data.test if ws[COUNTS] == "test" and has_test(ws) else None
    rows = data.train if test is None else test
    dots, remark = _row_marks(ws, plane, rows, (data.is_test == (test is not None)).nonzero()[0])
    kind = "training row" if test is None else "test row"
    meaning = "The shading is what the tree predicts"
    if len(names) == 1 and data.task == "regression":
        meaning = "The steps are what the tree predicts"
    regions = tree_regions(tree, data.train.table, names, plane.held)
    drawn = f"{counted(len(rows), kind)} by {' and '.join(names)}."
    chart = charts.chart(
        ws,
        "map",
        [*_region_marks(ws, tree, plane, regions), *dots],
        *plane_axes(plane, data.train),
        summary=f"{drawn} {_in_words(ws, tree, regions)}",
        height=None,
        on_pick=None if ws.hidden(WHAT_IF) else do(trace_row),
    )
    clicking = "" if ws.hidden(WHAT_IF) else "; click one to trace it"
    caption = f"Each dot is a {kind}{clicking}. {meaning}. {holding}{remark}"
    return h(
        "div.why",
        target_key(data.train),
        h("div.map-chart", chart),
        h("p.help", caption, id="map-caption"),
    )


def render(ws: Workspace) -> Html:
    rows, names = dataset(ws).rows, axis_names(ws)
    inputs, target = {name: name for name in rows.table.names}, rows.target.name
    others = {name: name for name in inputs if name != names[0]} | {target: f"{target} (target)"}
    axes = h(
        "div.map-axes",
        select(ws, ACROSS, inputs, value=names[0]),
        select(ws, UP, others, value=[*names, target][1]),
    )
    tracing = section(ws, WHAT_IF, "What if…? Trace a case", "w", what_if.render)
    return h("div.panes", h("div.stack", axes, _map(ws)), tracing)

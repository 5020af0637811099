"""The training rows in the selected node."""

from __future__ import annotations

from treeyard.export.palette import class_colour
from treeyard.wording import percent
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Html, Workspace, button, derived, do, h, join, swatch, table
from treeyard_playground.toolkit.figures import value_text
from treeyard_playground.workbench.focus import node_study
from treeyard_playground.workbench.mapping.case import trace_row
from treeyard_playground.workbench.pieces import summaries

ROWS_LISTED = 50
INPUTS_LISTED = 20


@derived
def render(ws: Workspace) -> Html:
    found, data = node_study(ws), dataset(ws)
    features, classes = data.rows.table.features, data.rows.target.classes
    on_path = [node.feature.name for node in found.node.lineage if node.feature]
    names = list(dict.fromkeys([*on_path, *data.rows.table.names]))[:INPUTS_LISTED]
    columns = [data.rows.table.position(name) for name in names]
    listed = (~data.is_test).nonzero()[0][found.positions[:ROWS_LISTED]].tolist()
    shares = found.shares[:ROWS_LISTED].tolist()

    def cells(row: int, share: float) -> list[object]:
        y, values = data.rows.y[row], data.rows.table.values[:, row]
        line = str(data.lines[row])
        return [
            join(
                line if ws.hidden("map") else button(line, do(trace_row, row), kind="link"),
                share < 1 and h("span.muted", f" ({percent(share)} of it)"),
            ),
            swatch(class_colour(y), classes[y]) if classes else summaries(ws).number(y),
            *(value_text(features[i], values[i]) or h("i.muted", "missing") for i in columns),
        ]

    shown = table(
        "Rows in this node",
        ["Line", data.rows.target.name, *names],
        map(cells, listed, shares),
        text_columns=2,
    )
    caption = "Click a line number to trace that row." * (not ws.hidden("map"))
    if len(found.positions) > ROWS_LISTED:
        caption = f"The first {ROWS_LISTED} of {len(found.positions):,}. {caption}"
    return join(h("p.help", caption), h("div.node-rows.tight", shown, id="node-rows"))

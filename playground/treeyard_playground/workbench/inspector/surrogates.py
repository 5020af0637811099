"""The stand-in splits of the selected node."""

from __future__ import annotations

from treeyard_playground.model import selected_node
from treeyard_playground.toolkit import Html, Workspace, h, join, table
from treeyard_playground.toolkit.figures import figure
from treeyard_playground.workbench.pieces import shortened


def render(ws: Workspace) -> Html:
    node = selected_node(ws)
    own = node.tree.conditions(node.id)[0]
    if not node.surrogates:
        return h(
            "p.small",
            f"No other input mimics this split better than guessing, so a row with no "
            f"{own.feature.name} goes to the larger side.",
        )
    rows = (
        [shortened(str(each.conditions[0])), figure(each.agreement), figure(each.adjusted)]
        for each in node.surrogates
    )
    head = [shortened(f"In place of {own}"), "Agreement", "Adjusted"]
    return join(
        h("p.small", f"A row with no {own.feature.name} follows the first of these that it can."),
        h("div.tight", table("Surrogates", head, rows), id="surrogates"),
        h(
            "p.help",
            "Agreement is the share of rows that it sends the same way as the real split. "
            "Adjusted is 0 for no better than choosing the larger side, and 1 for perfect.",
        ),
    )

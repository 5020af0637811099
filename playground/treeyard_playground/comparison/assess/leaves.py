"""My tree, with its leaves labelled by the cut-off."""

from __future__ import annotations

import numpy as np

from treeyard.assessment import is_positive
from treeyard.assessment.cutoffs import at_cutoff
from treeyard.export import draw_tree
from treeyard.wording import counted
from treeyard_playground.comparison.assess.state import CUTOFF, positive, positive_name
from treeyard_playground.comparison.wording import reading
from treeyard_playground.dataset import DATA, dataset
from treeyard_playground.model import current_tree
from treeyard_playground.toolkit import Html, Workspace, card, derived, percentage
from treeyard_playground.toolkit.diagram import diagram
from treeyard_playground.toolkit.pieces import piece

# The drawing is redone as the slider moves, and more nodes than this could not be read.
NODES_DRAWN = 63


@derived
def _drawing(ws: Workspace, lowest_positive: float) -> str:
    """Taking a node's probability, and not the cut-off, redraws only when a label changes."""
    relabelled = at_cutoff(current_tree(ws), positive(ws), lowest_positive)
    return draw_tree(relabelled, max_nodes=NODES_DRAWN, themed=True, enclose=piece).svg


@derived
def render(ws: Workspace) -> Html:
    nodes, name = current_tree(ws).nodes, positive_name(ws)
    chances = nodes.value[:, positive(ws)]
    passes = is_positive(chances, ws[CUTOFF])
    above, below = chances[passes & nodes.is_leaf], chances[~passes & nodes.is_leaf]
    svg = _drawing(ws, float(chances[passes].min(initial=np.inf)))
    return card(
        "The leaves of my tree at this cut-off",
        diagram("cutoff", svg, subject=ws[DATA]),
        reading(
            f"{len(above):,} of its {counted(len(above) + len(below), 'leaf', 'leaves')} "
            f"{'says' if len(above) == 1 else 'say'} {name}.",
            len(dataset(ws).rows.target.classes) > 2
            and "The others show the likeliest of the other classes.",
            bool(below.any())
            and f"The next to switch as the cut-off falls is {percentage(below.max())} {name}.",
            "A tree has only as many probabilities as leaves, so its curves move in jumps.",
            name="leaves",
        ),
        id="leaves",
        class_="double",
    )

"""The dock under the tree: the pruning slider, a small curve, and this tree's errors."""

from __future__ import annotations

import json

from treeyard.wording import counted
from treeyard_playground.parts import PANEL
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    derived,
    do,
    field,
    h,
    join,
    sets,
    shortcut,
    table,
)
from treeyard_playground.toolkit.term_links import term_button
from treeyard_playground.workbench.pruning.choosing import ALPHA, choose_neighbour, choose_step
from treeyard_playground.workbench.pruning.curve import curve, error_text, folds_reading, legend
from treeyard_playground.workbench.pruning.preview import shown_preview
from treeyard_playground.workbench.pruning.sequence import (
    cross_validation_run,
    judging_rows,
    own_standing,
    sequence,
)


@derived
def _slider(ws: Workspace) -> Html:
    """Small trees are at the left, as on the curve."""
    if ws.hidden(ALPHA.name):
        return Html()
    sizes, own = sequence(ws).n_leaves, own_standing(ws)
    shown = f"{own.n_leaves:,} of {counted(sizes[0], 'leaf', 'leaves')}"
    if own.n_leaves > sizes[0]:
        shown = counted(own.n_leaves, "leaf", "leaves")
    fixed = ws.locked(ALPHA.name) or len(sizes) == 1
    widget = h(
        "input",
        type="range",
        id="prune-slider",
        min=0,
        max=len(sizes) - 1,
        value=int((sizes <= own.n_leaves).sum()) - 1,
        data_stops=json.dumps(list(range(len(sizes)))[::-1], separators=(",", ":")),
        data_do=do(choose_step),
        disabled=fixed,
        aria_valuetext=shown,
        title="Slide left to prune the branches that do least for their leaves (keys [ and ]).",
    )
    keys = not fixed and (
        shortcut("[", "Prune to the next smaller tree", do(choose_neighbour, False)),
        shortcut("]", "Go back to the next larger tree", do(choose_neighbour, True)),
    )
    return join(field("prune-slider", "Prune", widget, shown=shown), keys)


@derived
def _readout(ws: Workspace) -> Html:
    preview, (growing, held_back) = shown_preview(ws), judging_rows(ws)
    standings = [own_standing(ws), *([preview.standing] if preview else [])]
    error = "error" if growing.target.classes else term_button("MSE", "MSE", -1)
    rows = [
        ["Leaves", *(f"{own.n_leaves:,}" for own in standings)],
        [join("Training ", error), *(error_text(ws, own.training) for own in standings)],
    ]
    source = f"From the {counted(len(growing), 'training row')} alone."
    if held_back is not None:
        errors = (error_text(ws, own.validation or 0) for own in standings)
        rows.append([join("Validation ", error), *errors])
        source = f"{len(growing):,} rows grew it; {len(held_back):,} validate it."
    else:
        name = term_button("Cross-validated", "cross-validated", -1)
        rows.append([name, *(folds_reading(ws, own) for own in standings)])
        if any(cell.startswith("≈") for cell in rows[-1]):
            source = "≈ is read off the curve at that size."
        elif "–" in rows[-1] and not cross_validation_run(ws).error:
            source = "The curve has no tree this large."
    head = ["", "Now", *([preview.label] if preview else [])]
    errors_table = table("This tree's errors", head, rows)
    return h("div.prune-readout", errors_table, h("p.help", source), id="prune-readout")


def render(ws: Workspace) -> Html:
    run = cross_validation_run(ws)
    share = run.value if isinstance(run.value, float) else 0
    waiting = not run.done and h(
        "progress.folds", value=f"{share:.2f}", aria_label="Cross-validating"
    )
    more = not ws.hidden("methods") and button(
        "Let a method choose", sets(PANEL, "methods"), kind="link small", data_reveal=".side"
    )
    return h(
        "div.prune",
        h("div.prune-controls", _slider(ws), legend(ws), more),
        h("div.prune-curve", curve(ws, is_large=False), waiting),
        _readout(ws),
    )

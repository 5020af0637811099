"""The card about the table as a whole: which it is, where it is from, and how it is read."""

from __future__ import annotations

from treeyard.data.choices import DataChoices
from treeyard.data.samples import SAMPLES
from treeyard.wording import counted
from treeyard_playground.bar import data_picker
from treeyard_playground.dataset import CHOICES, DATA, change_choices, data_choices, dataset
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    action,
    card,
    do,
    h,
    join,
    tick_box,
)
from treeyard_playground.views.data.widgets import choice_slider, chooser

SIZES = (20, 50, 100, 200, 400, 1_000, 2_000, 5_000, 10_000, 20_000)
NOISES = tuple(step / 20 for step in range(21))


@action
def choose_sheet(ws: Workspace, name: str) -> None:
    change_choices(ws, DataChoices(sheet=name))


@action
def choose_header(ws: Workspace, ticked: str) -> None:
    # Every column gets another name, so the choices about them no longer apply.
    change_choices(ws, DataChoices(sheet=data_choices(ws).sheet, header=ticked == "true"))


def render(ws: Workspace) -> Html:
    # Not cached: the list of the user's files is no part of the state.
    data, sample = dataset(ws), SAMPLES.get(ws[DATA])
    size = f"{counted(len(data.rows), 'row')}, {counted(len(data.X.features), 'input')}"
    if sample is None:
        details = _file_controls(ws)
    elif sample.is_generated:
        rows, noise = data.choices.size, data.choices.noise
        details = h(
            "div.data-pair",
            choice_slider(ws, "size", SIZES, rows, f"{rows:,}"),
            choice_slider(ws, "noise", NOISES, noise, f"{noise:.2f}"),
        )
    else:
        details = h("p.muted.small", f"{sample.credit} Licence: {sample.licence}.", id="credit")
    return card(
        "Table",
        data_picker(ws),
        sample and data.target_column == sample.choices.target and h("p.question", sample.question),
        details,
        tools=h("span.muted", size, id="table-size"),
    )


def _file_controls(ws: Workspace) -> Html:
    grid = dataset(ws).sheet.grid
    sheets = {name: name for name in grid.sheets}
    return join(
        len(sheets) > 1
        and chooser(
            ws, CHOICES["sheet"], "sheet", "Sheet", sheets, grid.sheet or "", do(choose_sheet)
        ),
        # ARFF declares its names.
        bool(grid.separator or grid.sheet)
        and tick_box(
            "The first row holds names",
            grid.has_header,
            do(choose_header),
            id="has-header",
            disabled=ws.locked(DATA.name),
        ),
        h("p.muted.small", "Your file never leaves this tab. If you edit it, open it again."),
    )

"""What views are written with. Nothing imported here needs Panel or Bokeh."""

from treeyard_playground.state import options
from treeyard_playground.state.derived import Run, derived, job
from treeyard_playground.state.options import Option
from treeyard_playground.state.workspace import Workspace
from treeyard_playground.toolkit import charts
from treeyard_playground.toolkit.actions import action, do, file_action, sets
from treeyard_playground.toolkit.blocks import (
    breakable,
    card,
    fold,
    hides_test,
    note,
    percentage,
    progress,
    stat,
    swatch,
    table,
    unless_test_hidden,
)
from treeyard_playground.toolkit.controls import (
    autoplay,
    button,
    choice_list,
    entry,
    field,
    segmented,
    select,
    shortcut,
    slider,
    tick_box,
    toggle,
)
from treeyard_playground.toolkit.html import Html, h, join, region

__all__ = [
    "Html",
    "Option",
    "Run",
    "Workspace",
    "action",
    "autoplay",
    "breakable",
    "button",
    "card",
    "charts",
    "choice_list",
    "derived",
    "do",
    "entry",
    "field",
    "file_action",
    "fold",
    "h",
    "hides_test",
    "job",
    "join",
    "note",
    "options",
    "percentage",
    "progress",
    "region",
    "segmented",
    "select",
    "sets",
    "shortcut",
    "slider",
    "stat",
    "swatch",
    "table",
    "tick_box",
    "toggle",
    "unless_test_hidden",
]

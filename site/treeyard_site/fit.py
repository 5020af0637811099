"""`treeyard fit`: read a file, fit one tree, and report on it in text."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from treeyard.assessment import fit_statistics, predict_rows
from treeyard.data.choices import DataChoices
from treeyard.data.dataset import Dataset
from treeyard.data.rows import Task
from treeyard.data.source import read_table
from treeyard.errors import TreeyardError
from treeyard.export.text import tree_text
from treeyard.json_text import read_json
from treeyard.pruning import fit_tree
from treeyard.settings import PRESETS, Setting, TreeSettings, preset
from treeyard.tree.tree import Tree
from treeyard.wording import counted

_COLUMNS = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
_SWITCH = {"action": argparse.BooleanOptionalAction}


def _column_choices(text: str) -> Any:
    try:
        columns = read_json(text)
        DataChoices.from_json({"columns": columns})
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return columns


# Arguments of `read_table`, which checks their values.
READING_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COLUMN", "help": "what to predict (default: the last suitable column)"},
    "task": {"choices": get_args(Task), "help": "default: judged from the target"},
    "inputs": {**_COLUMNS, "help": "use only these columns (default: all but identifiers)"},
    "categorical": {**_COLUMNS, "help": "read these columns as unordered levels"},
    "ordinal": {**_COLUMNS, "help": "read these columns as ordered levels"},
    "columns": {
        "type": _column_choices,
        "metavar": "JSON",
        "help": 'choices by column name, such as {"born": {"day_first": true}}',
    },
    "above": {"type": float, "metavar": "NUMBER", "help": "predict whether the target exceeds it"},
    "log": {"action": "store_true", "help": "predict the logarithm of the target"},
    "positive": {"metavar": "LABEL", "help": "the class that counts as positive"},
    "sheet": {"metavar": "NAME", "help": "which sheet of a workbook to read"},
    "header": {**_SWITCH, "help": "whether the first row holds names (default: judged from it)"},
    "test_share": {"type": float, "metavar": "SHARE", "help": "rows to hold out; 0 trains on all"},
    "seed": {"type": int, "metavar": "N", "help": "decides which rows are held out"},
    "test_column": {"metavar": "COLUMN", "help": "a column that marks the test rows"},
    "test_label": {"metavar": "LABEL", "help": "that column's mark for a test row"},
}


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    """An option that is not given leaves no attribute, so presets and defaults show through."""
    parser.usage = "%(prog)s FILE --target COLUMN [options]"
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, text, Excel, ODS or ARFF")
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        default="cart",
        help="start from this program's default tree (default: cart); other options override it",
    )
    reading = parser.add_argument_group("Reading the file")
    for name, details in READING_OPTIONS.items():
        reading.add_argument(_flag(name), default=argparse.SUPPRESS, **details)

    settings = TreeSettings.declared().values()
    titles = dict.fromkeys(setting.group for setting in settings)
    groups = {title: parser.add_argument_group(title) for title in titles}
    for setting in settings:
        groups[setting.group].add_argument(
            _flag(setting.name),
            type=_parser_of(setting),
            default=argparse.SUPPRESS,
            metavar="VALUE",
            help=_help(setting).replace("%", "%%"),
        )


def fit_report(options: argparse.Namespace) -> str:
    given = vars(options)
    data = read_table(options.file, **{n: given[n] for n in READING_OPTIONS if n in given})
    chosen = {name: given[name] for name in TreeSettings.declared() if name in given}
    tree = fit_tree(data.train, TreeSettings(**preset(options.preset) | chosen))
    heading = (
        f"{options.file.name}: {counted(len(data.rows), 'row')}, "
        f"{counted(len(data.X.features), 'input')}, {data.task} of {data.rows.target.name}"
    )
    notes = "".join(f"\n- {note}" for note in data.notes)
    scores = _scores(tree, data, positive_chosen="positive" in given)
    return "\n\n".join([heading + notes, tree_text(tree).rstrip(), scores])


def _scores(tree: Tree, data: Dataset, positive_chosen: bool) -> str:
    """A line for each statistic and a column for each set of rows, then why any is missing."""
    sets = {"Training": data.train} | ({} if data.test is None else {"Test": data.test})
    predictions = [predict_rows(tree, rows) for rows in sets.values()]
    classes, footnotes = data.rows.target.classes, []
    if data.positive is not None and (len(classes) == 2 or positive_chosen):
        predictions = [own.against_rest(data.positive) for own in predictions]
        footnotes.append(f"These score {classes[data.positive]}, as positive, against the rest.")
    columns = [fit_statistics(own).values() for own in predictions]
    lines = [("", *sets), ("Rows", *(f"{len(rows):,}" for rows in sets.values()))]
    for scores in zip(*columns, strict=True):
        label = scores[0].metric.label
        lines.append((label, *(_figure(score.value) for score in scores)))
        footnotes += [f"{label}: {score.reason}" for score in scores if score.value is None]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, values, widths[1:])])
        for label, *values in lines
    ]
    return "\n".join([*table, *dict.fromkeys(footnotes)])


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    # Four decimals would show the errors of a small target as none.
    return f"{value:.3e}" if 0 < abs(value) < 0.001 else f"{value:,.4f}"


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _help(setting: Setting) -> str:
    defaults = setting.default if isinstance(setting.default, tuple) else (setting.default,)
    default = " or ".join(map(setting.format, defaults))
    return f"{setting.help} Use {setting.allowed()}. Default: {default}."


def _parser_of(setting: Setting) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return setting.parse(text)
        except TreeyardError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse

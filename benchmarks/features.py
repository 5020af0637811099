"""Everything else in the library, as multiples of a plain Gini tree on the same table."""

import contextlib
import io
import json
import math
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import treeyard as ty
from benchmarks.cases import Case, generated
from benchmarks.timing import figure, in_pyodide, markdown, side_by_side
from treeyard import assessment, explaining, export, pruning
from treeyard.data.choices import DataChoices
from treeyard.data.convert import as_rows
from treeyard.data.source import Source
from treeyard.export.predictions import csv_text
from treeyard.export.report import report_html
from treeyard.settings.presets import PRESETS

SIZES = (2_000, 20_000)
N_COLUMNS = 12
PLAIN = "Plain Gini tree"
COSTLY = 5
SETTINGS: list[dict[str, Any]] = [
    *({"criterion": name} for name in ("entropy", "igr", "chisquare", "chaid")),
    *({"criterion": name} for name in ("variance", "ftest")),
    *({"missing": rule} for rule in ("branch", "surrogate", "fractional")),
    *({"pruning": rule} for rule in ("cv_1se", "reduced_error", "pessimistic")),
    {"ccp_alpha": 0.001},
    {"early_stopping": True},
    {"max_leaf_nodes": 30},
    {"max_branches": 4},
    {"max_bins": 32},
    {"max_features": "sqrt"},
    {"nominal_split": "per_level"},
    {"class_weight": "balanced"},
    {"oblivious": True},
]

Work = tuple[str, Callable[[], Any]]


def _fitting(case: Case, **settings: Any) -> Callable[[], Any]:
    estimator = ty.TreeRegressor if case.is_regression else ty.TreeClassifier
    return partial(estimator(**settings).fit, case.inputs(case.X), case.y)


def _fits(n_rows: int) -> Iterator[Work]:
    table = partial(generated, n_rows, N_COLUMNS, columns="mixed")
    classes, numbers = table(), table(0)
    yield PLAIN, _fitting(classes)
    for settings in SETTINGS:
        case = numbers if settings.get("criterion") in ("variance", "ftest") else classes
        name = ", ".join(f"`{key}={value}`" for key, value in settings.items())
        yield name, _fitting(case, **settings)
    for name in sorted(PRESETS.keys() - {"cart"}):
        yield f"Preset `{name}`", _fitting(classes, **ty.preset(name))
    yield "10 classes", _fitting(table(10))
    yield "10 classes, `criterion=entropy`", _fitting(table(10), criterion="entropy")
    yield "A level for every 4 rows", _fitting(table(n_levels=n_rows // 4))
    yield "100 levels, preset `chaid`", _fitting(table(n_levels=100), **ty.preset("chaid"))


def _uses(n_rows: int) -> Iterator[Work]:
    """Work on the plain tree, which has a leaf for about every seven rows."""
    case = generated(n_rows, N_COLUMNS, columns="mixed")
    model = _fitting(case)()
    tree, (rows, _) = model.tree_, as_rows(case.inputs(case.X), case.y, "classification")
    saved = export.model_to_json(tree)
    yield "Predict the training rows", partial(model.predict_proba, rows.table)
    yield "Pruning sequence", partial(pruning.complexity_sequence, tree)
    yield "Explain the root", lambda: [each.arithmetic for each in model.explain().candidates]
    yield (
        "The root under every criterion",
        lambda: [each.candidates for each in model.explain().by_criterion.values()],
    )
    yield "Threshold curve", lambda: model.explain().curve("x1")
    yield "Trace a row", partial(model.trace, rows.table)
    yield "Split the root by hand", partial(model.split, (), "x1", cut=0.0)
    yield "Impurity importance", partial(explaining.impurity_importance, tree)
    yield "Permutation importance", partial(assessment.permutation_importance, tree, rows)
    yield "Fit statistics", lambda: assessment.fit_statistics(assessment.predict_rows(tree, rows))
    yield "Drawing", model.draw
    yield "Text", model.to_text
    yield "Rules", partial(export.rules_text, tree)
    for language in export.LANGUAGES:
        yield f"Score code, {language}", partial(model.score_code, language)
    yield "Save the model", partial(export.model_to_json, tree)
    yield "Load the model", partial(export.model_from_json, saved)

    names = [*(feature.name for feature in case.features), "y"]
    text = csv_text(names, [*case.X.T.round(4).tolist(), np.array(["no", "yes"])[case.y].tolist()])
    data = Source(text.encode()).dataset(DataChoices())
    yield "Report", partial(report_html, ty.TreeClassifier().fit(data.train).tree_, data)
    if sys.platform != "emscripten":
        from treeyard_site.cli import main

        yield "`treeyard fit`, from the file", partial(_command_line, main, text)


def _command_line(main: Callable[[list[str]], int], text: str) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        path = Path(folder, "table.csv")
        path.write_text(text, newline="")
        if main(["fit", str(path), "--target", "y"]):
            raise RuntimeError("treeyard fit failed")


def _works(n_rows: int) -> Iterator[Work]:
    yield from _fits(n_rows)
    yield from _uses(n_rows)


def _seconds() -> list[dict[str, float]]:
    # WebAssembly is optimised only once it is hot, which would otherwise slow the plain tree alone.
    for _, work in _fits(SIZES[0]):
        work()
    return [{name: side_by_side(work)[0].seconds for name, work in _works(n)} for n in SIZES]


def _peak_megabytes(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def _cells(name: str, times: list[dict[str, float]]) -> list[str]:
    if name not in times[0]:
        return [""] * 3
    multiples = [each[name] / each[PLAIN] for each in times]
    cells = [f"{figure(multiple)}{'†' * (multiple > COSTLY)}" for multiple in multiples]
    if name == PLAIN:
        cells = [f"{figure(1000 * each[name])} ms" for each in times]
    return [*cells, figure(times[1][name] / times[0][name])]


def run() -> str:
    native, browser = _seconds(), in_pyodide(__name__)
    rows = (
        [name, *_cells(name, native), *_cells(name, browser), figure(_peak_megabytes(work))]
        for name, work in _works(SIZES[1])
    )
    small, large = SIZES
    columns = [f"{small:,} rows", f"{large:,}", "Growth"]
    header = ["Work", *columns, f"Pyodide, {small:,}", *columns[1:], "Peak MB"]
    growth = large * math.log(large) / (small * math.log(small))
    return f"{markdown(header, rows)}\n\nGrowth as n log n would be {growth:.0f}."


if __name__ == "__main__":
    print(json.dumps(_seconds()))

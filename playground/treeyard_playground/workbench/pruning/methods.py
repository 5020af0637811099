"""The Prune panel: the error curve at full size, four ways to choose a tree, and the cp table."""

from __future__ import annotations

from treeyard.pruning import CpRow, CrossValidation
from treeyard.wording import counted
from treeyard_playground.dataset import dataset
from treeyard_playground.model import EDITS, SETTINGS, tree_settings
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    derived,
    do,
    h,
    join,
    note,
    table,
)
from treeyard_playground.toolkit.figures import figure, three_digits
from treeyard_playground.toolkit.term_links import with_terms
from treeyard_playground.workbench.pieces import section
from treeyard_playground.workbench.pruning.choosing import (
    ALPHA,
    PRUNING,
    choose_by_folds,
    choose_pruning,
    choose_step,
)
from treeyard_playground.workbench.pruning.curve import curve, legend
from treeyard_playground.workbench.pruning.sequence import (
    cross_validated,
    cross_validation_run,
    judging_rows,
    own_standing,
)

ROWS_AROUND = 40

HELP = {
    "Minimum": "The tree with the lowest cross-validated error.",
    "1-SE rule": "The smallest tree within one standard error of that: under the dashed line.",
    "Reduced-error": "Hold back some training rows, regrow, and prune what does not help them.",
    "Pessimistic": "C4.5's rule: expect more errors than each leaf shows, and prune where it pays.",
}


def _buttons(ws: Workspace) -> Html:
    if ws.hidden(PRUNING.name):
        return Html()
    in_force, step = "" if ws[EDITS] else tree_settings(ws).pruning, own_standing(ws).step
    # A tree that another method chose may happen to be on the curve too.
    result = None if in_force in ("reduced_error", "pessimistic") else cross_validated(ws)
    methods = [
        (do(choose_by_folds, False), result and step == result.best_step),
        (do(choose_by_folds, True), result and step == result.one_se_step),
        (do(choose_pruning, "reduced_error"), in_force == "reduced_error"),
        (do(choose_pruning, "pessimistic"), in_force == "pessimistic"),
    ]
    locked = ws.locked(PRUNING.name) or ws.locked(ALPHA.name)
    lines = (
        (
            button(label, call, kind="small", key=key, aria_pressed=bool(chosen), disabled=locked),
            h("p.help", with_terms(HELP[label])),
        )
        for key, label, (call, chosen) in zip("1234", HELP, methods, strict=True)
        if label != "Pessimistic" or dataset(ws).task == "classification"
    )
    return h("div.prune-methods", lines, role="group", aria_label="Pruning methods")


def _cp_row(line: CpRow, result: CrossValidation, is_chosen: bool, locked: bool) -> Html:
    marks = {"min": result.best_step, "1-SE": result.one_se_step}
    call = None if locked else do(choose_step, line.step)
    return h(
        "tr",
        h(
            "td",
            h("button.plain", line.n_leaves, type="button", data_do=call, aria_pressed=is_chosen),
            (h("span.chip.accent", name) for name, step in marks.items() if step == line.step),
        ),
        h("td.num", three_digits(line.cp)),
        h("td.num", line.n_splits),
        (h("td.num", figure(value)) for value in (line.rel_error, line.xerror, line.xstd)),
        class_="chosen" if is_chosen else None,
        data_do=call,
    )


def _cp_table(ws: Workspace) -> Html:
    if (result := cross_validated(ws)) is None:
        return h("p.muted", cross_validation_run(ws).error or "Cross-validating…")
    lines, own = result.table(), own_standing(ws)
    centre = sum(line.n_leaves < own.n_leaves for line in lines)
    rows = [
        _cp_row(line, result, line.step == own.step, ws.locked(ALPHA.name))
        for position, line in enumerate(lines)
        if min(position, abs(position - centre)) < ROWS_AROUND
        or line.step in (result.best_step, result.one_se_step)
    ]
    tree = result.sequence.tree
    by_impurity = tree.task == "classification" and tree.settings.risk == "impurity"
    risk = "rel impurity" if by_impurity else "rel error"
    caption = (
        f"Errors are shares of the bare root's, as in R's rpart: {risk} on the training rows, "
        "xerror ± xstd cross-validated. cp is the lowest price per leaf at which that tree wins."
    )
    if len(rows) < len(lines):
        caption += f" Of {len(lines):,} trees, these are the smallest and those near yours."
    head = ["Leaves", "cp", "Splits", risk, "xerror", "xstd"]
    return h("div.stack.tight", h("p.help", caption), table("cp table", head, rows), id="cp-table")


def _which_rows(ws: Workspace) -> Html:
    (growing, held_back), settings = judging_rows(ws), tree_settings(ws)
    sentences = [
        f"Training error is measured on the {counted(len(growing))} that grew the tree.",
        f"Cross-validation deals those rows into {min(settings.cv_folds, len(growing))} parts, and "
        "scores each part with a tree grown and pruned without it.",
        "It cannot repeat your hand edits, so an edited tree has no such error of its own.",
    ]
    if held_back is not None:
        sentences.append(f"Validation error is on {counted(len(held_back), 'other training row')}.")
    if settings.class_weight:
        sentences.append("Class weights count in training and cross-validated errors.")
    sentences.append("Nothing here uses the test rows.")
    switch = not settings.needs_validation and SETTINGS.control(ws, "hold_out", settings.hold_out)
    return join(h("p.small", " ".join(sentences)), switch)


@derived
def render(ws: Workspace) -> Html:
    error = cross_validation_run(ws).error
    heading = h(
        "div",
        h("h2", "How large should the tree be?"),
        h("p.help", "Training error flatters a big tree. Click a point to see that tree."),
    )
    chart = h("div", legend(ws), h("div.large-curve", curve(ws, is_large=True)))
    details = (
        section(ws, "cp_table", "The cp table", "5", _cp_table),
        section(ws, "which_rows", "Which rows are these errors from?", "6", _which_rows),
    )
    main = h("div.stack", heading, chart, error and note(error), _buttons(ws))
    return h("div.panes", main, h("div", details))

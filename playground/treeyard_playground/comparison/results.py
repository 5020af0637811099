"""The fitted models and their predictions, for any view to read.

Asking for a result starts its fit, or carries it on, in the background. Keep scores and HTML in
`derived` functions, but not results or models: those would outlive their place on the shelf.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Literal, TypeVar

from treeyard.assessment import Baseline, CrossValidation, Predictions, iter_cross_validation
from treeyard.assessment.cross_validation import Fit
from treeyard.assessment.learning import Learned, iter_learning
from treeyard.data.rows import Rows
from treeyard.data.splitting import fold_ids
from treeyard.ensembles import EnsembleSettings, fitting_ensemble
from treeyard.errors import TreeyardError
from treeyard.pruning import fit_tree
from treeyard.settings import TreeSettings
from treeyard_playground.comparison.contenders import ENSEMBLES, FULL, MINE, Contender, entered
from treeyard_playground.comparison.settings import SEED, ensemble_settings, refusal
from treeyard_playground.comparison.shelf import Shelf, Slot, shelf
from treeyard_playground.model import EDITS, current_tree, tree_settings
from treeyard_playground.toolkit import Html, Run, Workspace, h, join, progress

T = TypeVar("T")

RowSet = Literal["training", "test", "out_of_bag", "cv"]

FOLDS = 5
UNLIMITED = TreeSettings()
HAND_MADE = "My tree has hand edits, which cannot be repeated in each fold of a cross-validation."


@dataclass(frozen=True, eq=False)
class Result:
    """One model as it stands. `learned` is None before its first step, and if it has failed."""

    contender: Contender
    run: Run[Learned]
    slot: Slot

    @property
    def learned(self) -> Learned | None:
        return None if self.run.error else self.run.value

    @property
    def model(self) -> Any:
        """The finished tree, ensemble or baseline; otherwise None."""
        return self.learned.model if self.learned and self.run.done else None

    def predictions(self, rows: RowSet) -> Predictions | None:
        """So far. These include the test rows even while they are hidden: see `has_test`."""
        return self.learned.predictions.get(rows) if self.learned else None

    def study(
        self, ws: Workspace, name: str, arguments: Any, start: Callable[[], Iterator[T]]
    ) -> Run[T]:
        """Further work on this model, kept until the model or the `arguments` change."""
        return self.slot.run(ws, name, arguments, start)


def settings_of(ws: Workspace, contender: Contender) -> TreeSettings | EnsembleSettings | None:
    if contender in ENSEMBLES:
        return ensemble_settings(ws, contender)
    if contender is MINE:
        return tree_settings(ws)
    return UNLIMITED if contender is FULL else None


def fitter(settings: TreeSettings | EnsembleSettings | None) -> Fit:
    """A function that fits this kind of model to any rows. No settings mean the baseline."""
    if isinstance(settings, EnsembleSettings):
        return lambda rows: (step.model for step in fitting_ensemble(rows, settings))
    if settings is None:
        return Baseline.fit
    return lambda rows: fit_tree(rows, settings)


def slot_of(ws: Workspace, contender: Contender) -> Slot:
    recipe = current_tree(ws) if contender is MINE else settings_of(ws, contender)
    return shelf(ws).slot(contender.key, recipe)


def result(ws: Workspace, contender: Contender) -> Result:
    held, slot = shelf(ws), slot_of(ws, contender)
    train, test, settings = held.train, held.test, slot.recipe

    def start() -> Iterator[Learned]:
        if isinstance(settings, EnsembleSettings):
            return _train_ensemble(contender, settings, held, slot)
        return _train_at_once(fitter(settings), train, test)

    def scored() -> Run[Learned]:
        return Run(iter(()), value=Learned.of(slot.recipe, train, test), done=True)

    # My tree is already fitted, and the views must not blink while its sliders move.
    run = slot.keep("fit", test, scored) if contender is MINE else slot.run(ws, "fit", test, start)
    return Result(contender, run, slot)


def results(ws: Workspace) -> list[Result]:
    """Every model in the comparison."""
    return [result(ws, contender) for contender in entered(ws)]


def _train_at_once(fit: Fit, train: Rows, test: Rows | None) -> Iterator[Any]:
    yield None  # The first points of the curves are drawn once every fit has had a step.
    began = perf_counter()
    model = fit(train)
    yield Learned.of(model, train, test, perf_counter() - began)


def _train_ensemble(
    contender: Contender, settings: EnsembleSettings, held: Shelf, slot: Slot
) -> Iterator[Learned]:
    if reason := refusal(held.train, contender, settings):
        raise TreeyardError(reason)
    if slot.lender and not slot.lender.model.lends_trees_to(settings):
        slot.lender = None
    for learned in iter_learning(held.train, held.test, settings, slot.lender):
        if not slot.lender or learned.model.n_rounds >= slot.lender.model.n_rounds:
            slot.lender = learned
        yield learned


def fit_seconds(ws: Workspace, found: Result) -> float | None:
    """The time that fitting took; None for a tree made by hand, or before it is known."""
    if found.contender is not MINE:
        return found.learned.seconds if found.learned else None
    if ws[EDITS] or not all(each.run.done for each in results(ws)):
        return None
    # The Tree view keeps its stages apart, so only a fresh fit can time them together.
    fit, train = fitter(tree_settings(ws)), shelf(ws).train
    timed = found.study(ws, "timing", None, lambda: _train_at_once(fit, train, None)).value
    return timed.seconds if timed else None


def cross_validation(ws: Workspace, found: Result) -> Run[CrossValidation]:
    """A finished model's settings, cross-validated on the training rows."""
    fit, train, seed = fitter(settings_of(ws, found.contender)), shelf(ws).train, ws[SEED]
    by_hand = found.contender is MINE and bool(ws[EDITS])

    def steps() -> Iterator[CrossValidation]:
        if by_hand:
            raise TreeyardError(HAND_MADE)
        yield from iter_cross_validation(fit, train, fold_ids(train.y, FOLDS, seed))

    return found.study(ws, "cross-validation", (seed, by_hand), steps)


@dataclass(frozen=True, eq=False)
class Judged:
    """A model's final predictions for one set of rows, or the `reason` that it will have none."""

    contender: Contender
    predictions: Predictions | None = None
    reason: str = ""


def judged(ws: Workspace, rows: RowSet) -> list[Judged]:
    """Every model's predictions for these rows, as each becomes final."""
    everyone, busy = [], False
    found = results(ws)
    for each in found:
        predictions, reason = each.predictions(rows) if each.model else None, each.run.error
        # One at a time and after the fits, so that only one extra model is ever in memory.
        if rows == "cv" and each.model and not busy and all(other.run.done for other in found):
            run = cross_validation(ws, each)
            busy, reason = not run.done, run.error
            predictions = run.value.predictions if run.value and run.done and not reason else None
        everyone.append(Judged(each.contender, predictions, reason))
    return everyone


def progress_bar(label: str, runs: Iterable[Run[Any]], later: int = 0) -> Html | None:
    """One bar for these runs and `later` more that have yet to start; None once all are done."""
    runs = list(runs)
    unfinished = [run for run in runs if not run.done]
    if not unfinished:
        return None
    done = sum(1 if run.done else getattr(run.value, "progress", 0) for run in runs)
    return progress(label, done / (len(runs) + later), all(run.stopped for run in unfinished))


def status(ws: Workspace, cross_validating: bool) -> Html:
    """The progress of the fits and then of their cross-validation. Call it last."""
    found = results(ws)
    bar = progress_bar("Training", (each.run for each in found))
    if bar is None and cross_validating:
        fitted, runs = [each for each in found if each.model], []
        for each in fitted:
            runs.append(cross_validation(ws, each))
            if not runs[-1].done:
                break
        bar = progress_bar("Cross-validating", runs, len(fitted) - len(runs))
    if bar is None and any(run.stopped for run in ws.trace.unfinished):
        # Cancel also stops short jobs that have no bar of their own to resume them from.
        bar = progress("Stopped", 1.0, stopped=True)
    return floating(bar)


def floating(bar: Html | None) -> Html:
    """The view's main progress bar, which stays in sight and moves nothing when it goes."""
    return join(bar and h("div", bar, id="training"))

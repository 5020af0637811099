"""The quantities that lessons can name. Each is read from the state, as the views read it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from treeyard.assessment import METRICS, Metric, Predictions, Ranking, calibrated_cutoff, score
from treeyard.assessment.members import omitted_share
from treeyard.assessment.metrics import written
from treeyard.ensembles import Bagging, Ensemble
from treeyard.errors import TreeyardError
from treeyard.explaining import Candidate
from treeyard.explaining.arithmetic import TestTerms
from treeyard.explaining.importance import inputs_asked
from treeyard.explaining.merges import MergeStep
from treeyard.pruning import CrossValidation
from treeyard.tree import Node, Tree
from treeyard.wording import amount, no_such, number
from treeyard_playground.comparison.assess import costs
from treeyard_playground.comparison.assess import state as assess
from treeyard_playground.comparison.assess.curves import BUDGET
from treeyard_playground.comparison.contenders import CONTENDERS, MINE, Contender, suited
from treeyard_playground.comparison.inside.best_rounds import search
from treeyard_playground.comparison.inside.instability import stability
from treeyard_playground.comparison.results import RowSet, result
from treeyard_playground.comparison.settings import inputs_per_split
from treeyard_playground.comparison.wording import ROW_SETS, in_sentence
from treeyard_playground.dataset import dataset
from treeyard_playground.lessons.formulas import Value
from treeyard_playground.model import (
    NODE,
    SETTINGS,
    current_tree,
    predictions,
    tree_settings,
)
from treeyard_playground.state.options import plain
from treeyard_playground.toolkit import Run, Workspace, percentage
from treeyard_playground.toolkit.figures import figure, three_digits
from treeyard_playground.workbench.focus import INPUT, focus
from treeyard_playground.workbench.mapping.case import case
from treeyard_playground.workbench.pruning.curve import error_text
from treeyard_playground.workbench.pruning.sequence import cross_validation_run, own_standing

T = TypeVar("T")


class Pending(Exception):
    """A job that the measure needs has not finished. It is now among the unfinished ones."""


@dataclass(frozen=True)
class Measure:
    """`label` names it among a challenge's goals. With no `write`, it is written as an error:
    a share of the rows, or a mean square if the target is a number."""

    label: str
    write: Callable[[Any], str] | None
    take: Callable[[Workspace], Any]

    def value(self, ws: Workspace) -> Value:
        raw = _there(self.take(ws), f"There is no {self.label.lower()} in this state.")
        text = self.write(raw) if self.write else error_text(ws, raw)
        return Value(raw if isinstance(raw, str) else float(raw), text)


def _there(thing: T | None, reason: str) -> T:
    if thing is None:
        raise TreeyardError(reason)
    return thing


def _finished(run: Run[T]) -> T:
    if not run.done:
        raise Pending
    return _there(None if run.error else run.value, run.error)


def _positive(ws: Workspace) -> int:
    return _there(dataset(ws).positive, "It needs a target with classes.")


def _positives(ws: Workspace) -> float:
    code = _positive(ws)
    return _node(ws).class_weights[code]


def _case_values(ws: Workspace) -> np.ndarray:
    return current_tree(ws).predict_values(case(ws))[0]


def _case_prediction(ws: Workspace) -> float | None:
    return None if dataset(ws).rows.target.classes else _case_values(ws)[0]


def _root_input(tree: Tree) -> str:
    return tree.root.feature.name if tree.root.feature and not tree.root.is_leaf else "none"


def _node(ws: Workspace) -> Node:
    """The views fall back on an ancestor, which would pass a lesson's slip off as a result."""
    return current_tree(ws).at(ws[NODE])


def _split(ws: Workspace) -> Candidate:
    _node(ws)
    if ws[INPUT] and ws[INPUT] not in (names := dataset(ws).X.names):
        raise no_such("input", ws[INPUT], names)
    return _there(focus(ws), "No input can split the selected node.")


def _test(ws: Workspace) -> TestTerms:
    return _there(_split(ws).arithmetic.test, "It needs the criterion chisquare, ftest or chaid.")


def _first_merge(ws: Workspace) -> MergeStep:
    merges = _split(ws).merges
    return _there(merges.steps[0] if merges and merges.steps else None, "Nothing is merged here.")


def _surrogate(ws: Workspace) -> Any:
    return _there(next(iter(_node(ws).surrogates), None), "This node has no surrogate.")


def _folds(ws: Workspace) -> CrossValidation:
    found = _finished(cross_validation_run(ws))
    assert isinstance(found, CrossValidation)
    return found


def _cv_error(ws: Workspace) -> float | None:
    """Only the subtrees of the pruning sequence have been cross-validated."""
    folds, step = _folds(ws), own_standing(ws).step
    return None if step is None else folds.errors[step]


def _leaves_at(folds: CrossValidation, one_se: bool) -> int:
    return int(folds.sequence.n_leaves[folds.one_se_step if one_se else folds.best_step])


def _model(ws: Workspace) -> Contender:
    """The model that the state names, whether or not the views have it ticked."""
    who = CONTENDERS[ws[assess.MODEL]]
    return _there(who if who in suited(ws) else None, f"{who.label} cannot predict this target.")


def _model_predictions(ws: Workspace, rows: RowSet) -> Predictions:
    who = _model(ws)
    if who is MINE and rows != "out_of_bag":
        found = predictions(ws, rows == "test")
    else:
        found = _finished(result(ws, who).run).predictions.get(rows)
    return _there(found, f"There are no {ROW_SETS[rows].lower()} rows for {who.noun} here.")


def _scored(found: Predictions, metric: Metric) -> float:
    if not metric.suits(found.target):
        raise TreeyardError(f"There is no {in_sentence(metric)} for this target.")
    outcome = score(found, metric.name)
    return _there(outcome.value, outcome.reason)


def _score(ws: Workspace, rows: RowSet, metric: Metric) -> float:
    return _scored(_model_predictions(ws, rows), metric)


def _assessed(ws: Workspace, by_model: Callable[[Workspace], dict[Any, T]]) -> T:
    _positive(ws)
    _finished(result(ws, _model(ws)).run)
    found = by_model(ws).get(_model(ws))
    if found is None and ws.trace.unfinished:
        raise Pending
    return _there(found, "This model is left out, or cannot be assessed on these rows.")


def _decided(ws: Workspace, metric: Metric) -> float:
    return _scored(_assessed(ws, assess.decisions), metric)


def _cell(ws: Workspace, actual: int, called: int) -> float:
    return _assessed(ws, assess.decisions).confusion_matrix()[actual, called]


def _ranking(ws: Workspace) -> Ranking:
    return _assessed(ws, assess.rankings)


def _cost(ws: Workspace) -> float:
    return _ranking(ws).cost_curve(*costs.unit_costs(ws)).height_at(ws[assess.CUTOFF])


def _best_cutoff(ws: Workspace) -> float:
    _ranking(ws)
    if (advice := costs.advice(ws)) is None:
        raise Pending
    return advice.cutoff


def _best_rounds(ws: Workspace) -> int:
    who = _model(ws)
    if who.key not in ("adaboost", "boosting"):
        raise TreeyardError("It needs model=boosting or model=adaboost.")
    _finished(result(ws, who).run)
    return _finished(search(ws, who)).best


def _changed(ws: Workspace) -> float | None:
    _positive(ws)
    return _finished(stability(ws, _model(ws))).changed


def _ensemble(ws: Workspace) -> Ensemble:
    model = _finished(result(ws, _model(ws)).run).model
    return _there(model if isinstance(model, Ensemble) else None, "It needs an ensemble as model=.")


def _left_out(ws: Workspace) -> float | None:
    model = _ensemble(ws)
    if not isinstance(model, Bagging):
        return None
    return omitted_share(model, dataset(ws).train)


def _setting(ws: Workspace, name: str) -> Any:
    value = getattr(tree_settings(ws), name)
    return plain(value) if value is None or isinstance(value, bool) else value


def _option(option: Any) -> Measure:
    return Measure(option.label, plain, lambda ws: ws[option])


def _metric(label: str, name: str, take: Callable[..., float]) -> Measure:
    metric = METRICS[name]
    return Measure(label, partial(written, metric), partial(take, metric=metric))


_TREE = {
    "training_rows": Measure("Training rows", amount, lambda ws: len(dataset(ws).train)),
    "test_rows": Measure("Test rows", amount, lambda ws: len(dataset(ws).test or ())),
    "inputs": Measure("Inputs", amount, lambda ws: len(dataset(ws).X.features)),
    "leaves": Measure("Leaves", amount, lambda ws: current_tree(ws).n_leaves),
    "depth": Measure("Depth", amount, lambda ws: current_tree(ws).depth),
    "root_input": Measure("Input at the root", str, lambda ws: _root_input(current_tree(ws))),
    "inputs_used": Measure("Inputs used", amount, lambda ws: len(inputs_asked(current_tree(ws)))),
    "case_prediction": Measure("Prediction for the case", number, _case_prediction),
    "case_probability": Measure(
        "Probability for the case", percentage, lambda ws: _case_values(ws)[_positive(ws)]
    ),
}

_NODE = {
    "rows": Measure("Rows in the node", amount, lambda ws: _node(ws).count),
    "positives": Measure("Positive rows", amount, _positives),
    "negatives": Measure("Negative rows", amount, lambda ws: _node(ws).weight - _positives(ws)),
    "positive_share": Measure(
        "Share of positives", percentage, lambda ws: _node(ws).value[_positive(ws)]
    ),
    "impurity": Measure("Impurity", figure, lambda ws: _node(ws).impurity),
    "prediction": Measure(
        "Prediction",
        lambda found: found if isinstance(found, str) else number(found),
        lambda ws: _node(ws).prediction,
    ),
    "rule": Measure("Rule", str, lambda ws: " and ".join(map(str, _node(ws).rule))),
    "surrogate": Measure("Best surrogate", str, lambda ws: _surrogate(ws).feature.name),
    "agreement": Measure("Surrogate's agreement", percentage, lambda ws: _surrogate(ws).agreement),
}

_SPLIT = {
    "split_input": Measure("Input", str, lambda ws: _split(ws).feature.name),
    "branches": Measure("Branches", amount, lambda ws: len(_split(ws).conditions)),
    "mean_impurity": Measure(
        "Weighted impurity", figure, lambda ws: _split(ws).arithmetic.mean_impurity
    ),
    "gain": Measure("Gain", figure, lambda ws: _split(ws).arithmetic.gain),
    "split_information": Measure(
        "Split information", figure, lambda ws: _split(ws).arithmetic.split_information
    ),
    "gain_ratio": Measure("Gain ratio", figure, lambda ws: _split(ws).arithmetic.ratio),
    "statistic": Measure("Test statistic", figure, lambda ws: _test(ws).statistic),
    "p_value": Measure("p-value", three_digits, lambda ws: _test(ws).p),
    "logworth": Measure("Logworth", figure, lambda ws: _test(ws).logworth),
    "multiplier": Measure("Bonferroni multiplier", amount, lambda ws: _test(ws).multiplier),
    "adjusted_p": Measure("Adjusted p-value", three_digits, lambda ws: _test(ws).adjusted_p),
    "adjusted_logworth": Measure(
        "Adjusted logworth", figure, lambda ws: _test(ws).adjusted_logworth
    ),
    "groups": Measure("Groups before merging", amount, lambda ws: _test(ws).n_slots),
    "first_merge_p": Measure("First merge's p-value", three_digits, lambda ws: _first_merge(ws).p),
}

_PRUNING = {
    "cv_error": Measure("Cross-validated error", None, _cv_error),
    "lowest_cv_error": Measure("Lowest error", None, lambda ws: _folds(ws).errors.min()),
    "one_se_limit": Measure("Lowest error plus one SE", None, lambda ws: _folds(ws).one_se_limit),
    "lowest_cv_leaves": Measure("Best size", amount, lambda ws: _leaves_at(_folds(ws), False)),
    "one_se_leaves": Measure("One-SE size", amount, lambda ws: _leaves_at(_folds(ws), True)),
}

_SCORES = {
    f"{rows}_{name}": _metric(
        f"{ROW_SETS[rows]} {in_sentence(METRICS[name])}", name, partial(_score, rows=rows)
    )
    for rows in ROW_SETS
    if rows != "cv"
    for name in ("accuracy", "misclassification", "rmse")
}

_ASSESSMENT = {
    **{
        name: _metric(METRICS[name].label, name, _decided)
        for name in ("accuracy", "precision", "recall", "specificity", "auc")
    },
    "true_positives": Measure("True positives", amount, lambda ws: _cell(ws, 1, 1)),
    "false_positives": Measure("False positives", amount, lambda ws: _cell(ws, 0, 1)),
    "false_negatives": Measure("False negatives", amount, lambda ws: _cell(ws, 1, 0)),
    "cost": Measure("Total cost", amount, _cost),
    "best_cutoff": Measure("Best cut-off", "{:g}".format, _best_cutoff),
    "calibrated_cutoff": Measure(
        "Cut-off for true probabilities",
        three_digits,
        lambda ws: calibrated_cutoff(*costs.unit_costs(ws)),
    ),
    "reached": Measure(
        "Positives reached", percentage, lambda ws: _ranking(ws).reach(ws[BUDGET] / 100).gain
    ),
    "lift": Measure("Lift", "{:.1f}".format, lambda ws: _ranking(ws).reach(ws[BUDGET] / 100).lift),
}

_ENSEMBLES = {
    "changed": Measure("Rows that change class", percentage, _changed),
    "inputs_per_split": Measure("Inputs per split", amount, inputs_per_split),
    "trees": Measure("Trees", amount, lambda ws: _ensemble(ws).n_rounds),
    "left_out": Measure("Rows left out of a sample", percentage, _left_out),
    "different_roots": Measure(
        "Different root inputs", amount, lambda ws: len(set(_ensemble(ws).root_features()) - {-1})
    ),
    "best_rounds": Measure("Best number of rounds", amount, _best_rounds),
}

_SETTINGS = {
    **{
        name: Measure(option.label, plain, partial(_setting, name=name))
        for name, option in SETTINGS.options.items()
    },
    **{
        option.name: _option(option)
        for option in (assess.CUTOFF, costs.FALSE_POSITIVE, costs.FALSE_NEGATIVE, BUDGET)
    },
}

MEASURES = _TREE | _NODE | _SPLIT | _PRUNING | _SCORES | _ASSESSMENT | _ENSEMBLES | _SETTINGS

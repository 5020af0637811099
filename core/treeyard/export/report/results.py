"""The report's scores and charts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from treeyard.assessment import Predictions, Ranking, Score, fit_statistics
from treeyard.assessment.metrics import written
from treeyard.data.rows import Rows
from treeyard.explaining import impurity_importance
from treeyard.export.report.blocks import figure, table
from treeyard.export.report.plot import Plot, bars
from treeyard.growing.holdout import training_of
from treeyard.pruning import CrossValidation
from treeyard.tree import Tree
from treeyard.wording import amount, counted, markup

_MOST_BARS = 10
_MOST_CLASSES = 20
_MOST_DOTS = 3000


def shown(score: Score) -> str:
    return written(score.metric, score.value)


def oriented(predictions: Predictions, positive: int | None) -> Predictions:
    """With two classes, put the chosen positive one where the statistics expect it."""
    if positive is None or len(predictions.target.classes) != 2:
        return predictions
    return predictions.against_rest(positive)


def score_table(columns: Mapping[str, Predictions]) -> str:
    statistics = [fit_statistics(predictions) for predictions in columns.values()]
    classes = next(iter(columns.values())).target.classes
    notes = [f"The positive class is “{classes[1]}”."] if len(classes) == 2 else []
    for label, own in zip(columns, statistics, strict=True):
        reasons = dict.fromkeys(score.reason for score in own.values() if score.reason)
        notes += [f"A dash under “{label}”: {reason}" for reason in reasons]
    rows = (
        [score.metric.label, *(shown(own[name]) for own in statistics)]
        for name, score in statistics[0].items()
    )
    return table(["Statistic", *map(markup, columns)], rows, markup(" ".join(notes)), numbers=True)


def figures(
    tree: Tree, train: Rows, predictions: Predictions, rows: str, pruning: CrossValidation | None
) -> Iterator[str]:
    """`predictions` are for the rows called `rows`."""
    n_classes = len(tree.target.classes)
    if not n_classes:
        yield _against_actual(predictions, rows)
    elif n_classes <= _MOST_CLASSES:
        yield _confusion(predictions, rows)
    if (shares := impurity_importance(tree)).any():
        yield _importance(tree, shares)
    if n_classes == 2 and not (roc := Ranking.of(predictions).roc()).reason:
        plot = Plot("False positive rate", (0, 1), "True positive rate", (0, 1))
        plot.line(np.arange(2), np.arange(2), dashed=True)
        plot.line(roc.x, roc.y)
        area = shown(fit_statistics(predictions)["auc"])
        caption = f"On the {rows}, with an area of {area}. Guessing gives the dashed line."
        yield figure("ROC curve", plot.svg(f"ROC curve. {caption}"), caption)
    if pruning and len(pruning.sequence) > 1:
        yield _error_by_size(tree, train, pruning)


def _confusion(predictions: Predictions, rows: str) -> str:
    labels = [markup(label) for label in predictions.target.classes]
    body = []
    for actual, counts in enumerate(predictions.confusion_matrix().tolist()):
        cells = list(map(amount, counts))
        cells[actual] = f'<b class="right">{cells[actual]}</b>'
        body.append([labels[actual], *cells])
    matrix = table(["Actual ↓ Predicted →", *labels], body, numbers=True)
    return figure("Confusion matrix", matrix, f"The {rows}. Correct predictions are in bold.")


def _against_actual(predictions: Predictions, rows: str) -> str:
    step = -(-len(predictions) // _MOST_DOTS)
    actual, predicted = predictions.y[::step], predictions.predicted[::step]
    ends = np.array([min(actual.min(), predicted.min()), max(actual.max(), predicted.max())])
    span = float(ends[0]), float(ends[1])
    plot = Plot(f"Actual {predictions.target.name}", span, "Predicted", span)
    plot.line(ends, ends, dashed=True)
    plot.dots(actual, predicted)
    which = f"The {rows}" if step == 1 else f"One in {step} of the {rows}"
    caption = (
        f"{which}. Each horizontal stripe is a leaf; perfect predictions lie on the dashed line."
    )
    return figure("Predicted against actual", plot.svg(caption), caption)


def _importance(tree: Tree, shares: np.ndarray) -> str:
    order = np.argsort(-shares, kind="stable")[:_MOST_BARS].tolist()
    largest = {tree.features[index].name: float(shares[index]) for index in order if shares[index]}
    description = ", ".join(f"{name} {share:.0%}" for name, share in largest.items())
    caption = "Each input's share of the impurity that the tree removes from the training rows."
    return figure("Importance", bars(largest, description), caption)


def _error_by_size(tree: Tree, train: Rows, pruning: CrossValidation) -> str:
    leaves, errors, margin = pruning.sequence.n_leaves, pruning.errors, pruning.standard_errors
    plot = Plot(
        "Leaves",
        (1, max(int(leaves.max()), tree.n_leaves)),
        "Misclassification rate" if tree.target.classes else "Mean squared error",
        (0, float((errors + margin).max())),
        whole_x=True,
    )
    plot.band(leaves, errors - margin, errors + margin)
    # Like the folds, these leave out any validation rows and carry the class weights.
    growing = training_of(train, tree.settings).rows
    plot.line(leaves, pruning.sequence.errors(growing), dashed=True)
    plot.line(leaves, errors)
    plot.flag(tree.n_leaves, "this tree")
    best, simplest = (int(leaves[step]) for step in (pruning.best_step, pruning.one_se_step))
    caption = (
        f"Dashed: training error. Solid: {pruning.n_folds}-fold cross-validation on the training "
        f"rows, ± one standard error. It is lowest at {counted(best, 'leaf', 'leaves')}; "
        f"the one-standard-error rule takes {simplest}."
    )
    return figure("Error against size", plot.svg(caption), caption)

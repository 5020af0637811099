"""Fits any ensemble, at once or in steps that can be watched and abandoned."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from treeyard.data.rows import Rows
from treeyard.data.splitting import fold_ids, holdout_mask
from treeyard.ensembles.adaboost import grow_adaboost
from treeyard.ensembles.bagging import grow_bagging
from treeyard.ensembles.boosting import grow_boosting
from treeyard.ensembles.models import Boosting, Ensemble, Running
from treeyard.ensembles.settings import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    EnsembleSettings,
    SequentialSettings,
)
from treeyard.errors import TreeyardError
from treeyard.tree.nodes import Nodes
from treeyard.tree.tally import row_losses

# A node's arrays, with the links worked out from them, apart from its per-class numbers.
_BYTES_PER_NODE = 110


class Progress(NamedTuple):
    """The ensemble so far, and the share of the work that is done."""

    model: Ensemble
    done: float


def fit_ensemble(rows: Rows, settings: EnsembleSettings, start: Ensemble | None = None) -> Ensemble:
    """Fit the kind of ensemble that `settings` describe.

    `start` is an earlier fit to the same rows. If only `n_estimators` differs, its trees are
    reused, and the result is the same as a fresh fit.
    """
    return deque(_fitting(rows, settings, start, in_steps=False), maxlen=1)[0].model


def fitting_ensemble(
    rows: Rows, settings: EnsembleSettings, start: Ensemble | None = None
) -> Iterator[Progress]:
    """As `fit_ensemble`, yielding after each small batch of trees; the last is complete."""
    return _fitting(rows, settings, start, in_steps=True)


def boosted_rows(rows: Rows, settings: EnsembleSettings) -> Rows:
    """The training rows that the trees are grown on: all but any validation rows."""
    if isinstance(settings, SequentialSettings) and settings.choose_trees == "validation":
        return rows.take(~_held_out(rows, settings)[0])
    return rows


def estimate_bytes(rows: Rows, settings: EnsembleSettings) -> int:
    """A generous guess at the memory that the fitted ensemble will hold."""
    tree, n_classes = settings.tree, len(rows.target.classes)
    n_trees = settings.n_estimators
    if isinstance(settings, BoostingSettings):
        n_trees, n_classes = n_trees * (n_classes if n_classes > 2 else 1), 0
    # A bootstrap sample holds 63% of the rows, and noise-only classes end in fewer leaves still.
    share = 0.64 if isinstance(settings, BaggingSettings) else 1.0
    smallest = 1 if isinstance(tree.min_samples_leaf, float) else tree.min_samples_leaf
    leaves = len(rows) * share * (1 - 1 / (n_classes + 0.3) if n_classes else 1) / smallest
    leaves = min(leaves, tree.max_leaf_nodes or leaves, 2.0 ** min(tree.max_depth or 60, 60))
    per_node = _BYTES_PER_NODE + 16 * max(n_classes, 2)
    per_node += 30 * tree.max_surrogates * (tree.missing == "surrogate")
    return int(2 * leaves * n_trees * per_node)


def _growing(rows: Rows, settings: Any, start: Any, in_steps: bool) -> Iterator[Ensemble]:
    if isinstance(settings, BaggingSettings):
        return grow_bagging(rows, settings, start, in_steps)
    if isinstance(settings, AdaBoostSettings):
        return grow_adaboost(rows, settings, start, in_steps)
    return grow_boosting(rows, settings, start, in_steps)


def _fitting(
    rows: Rows, settings: EnsembleSettings, start: Ensemble | None, in_steps: bool
) -> Iterator[Progress]:
    wanted = settings.n_estimators
    if start and start.lends_trees_to(settings):
        start = replace(start.first(wanted), settings=settings)
    else:
        start = None
    held_out = _held_out(rows, settings) if isinstance(settings, SequentialSettings) else []
    n_fits = 1 + len(held_out) * (len(held_out) > 1)
    model = start
    for model in _growing(boosted_rows(rows, settings), settings, start, in_steps):
        yield Progress(model, min(model.n_rounds / wanted / n_fits, 0.999))
    assert model is not None
    if isinstance(settings, SequentialSettings) and model.batches:
        # Thousands of small trees predict far faster as one batch.
        model = replace(model, batches=(Nodes.stack(model.batches),))

    losses = np.zeros(model.n_rounds)
    for number, mask in enumerate(held_out, 1):
        judges, running, own = rows.take(mask), Running(rows.table.take(mask)), []
        fold = [model] if n_fits == 1 else _growing(rows.take(~mask), settings, None, in_steps)
        for partial in fold:
            own += [_loss(partial, predicted, judges) for predicted in running.advance(partial)]
            yield Progress(model, min((number + len(own) / wanted) / n_fits, 0.999))
        # AdaBoost may end early in a fold; it then stays as it was.
        losses += (own + own[-1:] * wanted)[: len(losses)] if own else 0
    if held_out:
        weight = rows.weights_or_ones()[np.any(held_out, axis=0)].sum()
        model = replace(model, held_out_losses=losses / max(weight, 1e-300))
    yield Progress(model, 1.0)


def _held_out(rows: Rows, settings: SequentialSettings) -> list[np.ndarray]:
    """A mask of the validation rows, or of each fold."""
    seed = settings.random_state or 0
    if settings.choose_trees is None:
        return []
    if settings.choose_trees == "validation":
        masks = [holdout_mask(rows.y, settings.validation_fraction, seed)]
    else:
        fold = fold_ids(rows.y, min(settings.cv_folds, len(rows)), seed)
        masks = [fold == number for number in np.unique(fold)]
    if not all(mask.any() and not mask.all() for mask in masks):
        raise TreeyardError(
            f"{len(rows)} rows are too few to hold any back for choosing the number of trees."
        )
    return masks


def _loss(model: Ensemble, predicted: np.ndarray, rows: Rows) -> float:
    """The total log-loss for gradient-boosted classes; otherwise errors or squared error."""
    if isinstance(model, Boosting) and rows.target.classes:
        losses = -np.log(np.maximum(predicted[np.arange(len(rows)), rows.y], np.finfo(float).eps))
    else:
        losses = row_losses(predicted, rows.y, rows.target)
    return float((losses * rows.weights_or_ones()).sum())

"""Grows gradient-boosted trees, each on what the earlier ones left unexplained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treeyard.data.rows import Rows, Target, prior
from treeyard.ensembles.members import prepare_members
from treeyard.ensembles.models import Boosting, sigmoid, softmax
from treeyard.ensembles.rounds import Rounds
from treeyard.ensembles.settings import BoostingSettings
from treeyard.errors import TreeyardError
from treeyard.growing.chance import member_seeds, subsample
from treeyard.growing.training import LARGEST_TARGET, Training, class_weighted
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import blend

BINS = 255


def _outcomes(rows: Rows) -> np.ndarray:
    """What each of a round's trees aims at, with shape (n_trees, n_rows)."""
    n_classes = len(rows.target.classes)
    if not n_classes:
        return rows.y[None]
    return (rows.y == np.arange(n_classes)[int(n_classes == 2) :, None]).astype(float)


def residuals(model: Boosting, rows: Rows, n_rounds: int) -> np.ndarray:
    """What the trees after `n_rounds` are fitted to, with shape (n_trees, n_rows)."""
    predicted = model.predict_values(rows.table, n_rounds)
    return _outcomes(rows) - predicted.T[-model.trees_per_round :]


def _baseline(rows: Rows, settings: BoostingSettings) -> np.ndarray:
    start, from_prior = prior(rows), settings.start == "prior"
    if not rows.target.classes:
        return start if from_prior else np.zeros(1)
    # A class that no training row has starts as impossible, so that it takes no part.
    logs = np.log(np.clip(start if from_prior else np.sign(start), np.finfo(float).eps, None))
    return np.diff(logs) if len(logs) == 2 else logs - logs.mean()


def _tree_seeds(settings: BoostingSettings, present: np.ndarray) -> np.ndarray:
    """Seeds of shape (n_rounds, n_trees), numbered as if only the `present` classes existed."""
    per_round = int(present.sum()) if present.sum() > 2 else 1
    seeds = member_seeds(settings.random_state, np.arange(settings.n_estimators * per_round))
    return seeds.reshape(-1, per_round)[:, (present.cumsum() - 1) % per_round]


def _prepare(rows: Rows, settings: BoostingSettings) -> Training:
    tree = settings.tree
    is_large = len(rows) > settings.exact_rows
    if is_large and tree.max_bins is None and not tree.merges_slots("regression"):
        tree = replace(tree, max_bins=BINS)
    numbers = replace(rows, target=Target("residual"), y=rows.y.astype(float))
    return prepare_members(
        numbers, replace(tree, class_weight=None) if rows.target.classes else tree
    )


def _newton_steps(
    mean: np.ndarray, weight: np.ndarray, curvature: np.ndarray, scale: float
) -> np.ndarray:
    """Turn nodes' mean residuals into `scale` times Σ(y − p) / Σp(1 − p)."""
    mean_curvature = curvature / np.maximum(weight, 1e-300)
    return mean / np.where(mean_curvature > 1e-150, mean_curvature, np.inf)[:, None] * scale


def grow_boosting(
    rows: Rows, settings: BoostingSettings, start: Boosting | None, in_steps: bool
) -> Iterator[Boosting]:
    if settings.tree.class_weight and rows.target.classes:
        rows = class_weighted(rows)
    training = _prepare(rows, settings)
    model = Boosting(
        start.batches if start else (),
        training.features,
        rows.target,
        settings,
        training.settings,
        _baseline(rows, settings),
    )
    outcomes, weights = _outcomes(rows), rows.weights_or_ones()
    n_trees, n_rows = outcomes.shape
    total = np.zeros((n_trees, n_rows))
    for block in model.rounds(rows.table):
        for added in block:
            total += added.T
    taken, real = np.ones(n_rows, bool), (weights > 0).nonzero()[0]
    sample = training.entries(np.tile(taken, (n_trees, 1))).remembering()
    present = prior(rows) > 0 if n_trees > 1 else np.ones(1, bool)
    all_seeds = _tree_seeds(settings, present)
    scale = 1 if n_trees == 1 else 1 - 1 / int(present.sum())
    rounds, curvatures = Rounds(training, n_trees, in_steps), list[np.ndarray]()

    for number in range(model.n_rounds, settings.n_estimators):
        seeds = all_seeds[number]
        if settings.subsample < 1:
            taken[real] = subsample(seeds[present][:1], len(real), settings.subsample)[0]
            sample = training.entries(np.tile(taken, (n_trees, 1)))
        predicted = total + model.baseline[:, None]
        if rows.target.classes:
            predicted = sigmoid(predicted) if n_trees == 1 else softmax(predicted, axis=0)
        residual = (outcomes - predicted).ravel()
        if len(sample.row) < len(residual):
            residual = residual[sample.node * n_rows + sample.row]
        if not np.abs(residual).max() < LARGEST_TARGET:
            raise TreeyardError(
                f"Boosting ran away after {number} trees: learning_rate={settings.learning_rate} "
                "overshoots further each time. Use a rate of 1 or less."
            )
        entries = sample.aiming_at(residual, sample.weight)
        weight, value, ends, cell = rounds.grow(entries, seeds)
        if rows.target.classes:
            curvature = (predicted * (1 - predicted) * (weights * taken)).ravel()[cell]
            curvature = curvature if ends.share is None else curvature * ends.share
            curvatures.append(np.bincount(ends.node, curvature, len(value)))
            value = _newton_steps(value, weight, curvatures[-1], scale)
        total += blend(ends, cell, value, total.size).reshape(total.shape) * settings.learning_rate
        if rounds.is_due or number + 1 == settings.n_estimators:
            model = model.with_batch(_assembled(rounds, curvatures, scale))
            curvatures = []
            yield model


def _assembled(rounds: Rounds, curvatures: list[np.ndarray], scale: float) -> Nodes:
    """The waiting trees. For classes, `curvatures` has each round's total where its rows end."""
    if not curvatures:
        return rounds.assemble()
    at_ends, nodes = rounds.in_assembled_order(curvatures), rounds.assemble()
    steps = _newton_steps(nodes.value, nodes.weight, nodes.pass_up(at_ends), scale)
    return replace(nodes, value=steps)

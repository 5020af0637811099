"""Grows AdaBoost's trees, each on rows reweighted towards the last one's mistakes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treeyard.data.rows import Rows, prior
from treeyard.ensembles.members import prepare_members
from treeyard.ensembles.models import AdaBoost
from treeyard.ensembles.rounds import Rounds
from treeyard.ensembles.settings import AdaBoostSettings
from treeyard.errors import TreeyardError
from treeyard.growing.chance import member_seeds
from treeyard.tree import likeliest
from treeyard.tree.router import blend


def _reweighted(weights: np.ndarray, wrong: np.ndarray, say: float) -> np.ndarray:
    # Shrinking the right rows, not growing the wrong ones, cannot overflow.
    changed = np.where(wrong, weights, weights * math.exp(-min(say, 600)))
    return changed * (weights.sum() / changed.sum())


def row_weights(model: AdaBoost, rows: Rows, n_rounds: int) -> np.ndarray:
    """The weight of each training row for the tree after `n_rounds`, keeping their total."""
    weights = prepare_members(rows, model.tree_settings).rows.weights_or_ones()
    votes = (vote for block in model.member_values(rows.table) for vote in likeliest(block))
    for say, vote in zip(model.says[:n_rounds], votes, strict=False):
        weights = _reweighted(weights, vote != rows.y, say)
    return weights


def grow_adaboost(
    rows: Rows, settings: AdaBoostSettings, start: AdaBoost | None, in_steps: bool
) -> Iterator[AdaBoost]:
    if not rows.target.classes:
        raise TreeyardError("AdaBoost needs a class target. Use gradient boosting for numbers.")
    training = prepare_members(rows, settings.tree)
    shares = prior(training.rows)
    model = AdaBoost((), training.features, rows.target, settings, training.settings, shares)
    weights = training.rows.weights_or_ones()
    if start:
        model = replace(model, batches=start.batches, says=start.says, errors=start.errors)
        weights = row_weights(start, rows, start.n_rounds)
    n_classes, everyone = max(int(np.count_nonzero(shares)), 2), training.entries().remembering()
    seeds = member_seeds(settings.random_state, np.arange(settings.n_estimators))
    rounds, says, errors = Rounds(training, 1, in_steps), list(model.says), list(model.errors)

    def assembled() -> AdaBoost:
        return model.with_batch(rounds.assemble(), says=np.array(says), errors=np.array(errors))

    for number in range(model.n_rounds, settings.n_estimators):
        if number and errors[-1] == 0:
            break
        weight = np.maximum(weights[everyone.row], 1e-200)
        entries = everyone.aiming_at(everyone.y, weight)
        _, value, ends, cell = rounds.grow(entries, seeds[number : number + 1])
        if ends.share is None:
            wrong = blend(ends, cell, likeliest(value), len(rows)) != rows.y
        else:
            wrong = likeliest(blend(ends, cell, value, len(rows))) != rows.y
        error = float((weights * wrong).sum() / weights.sum())
        if error >= 1 - 1 / n_classes - 1e-12:
            rounds.discard_last()
            break
        if error:
            say = settings.learning_rate * (
                math.log(1 - error) - math.log(error) + math.log(n_classes - 1)
            )
            weights = _reweighted(weights, wrong, say)
        else:
            say = 1.0
        says.append(say)
        errors.append(error)
        if rounds.is_due:
            yield (model := assembled())
    # A first tree no better than chance leaves an ensemble that predicts the class shares.
    yield assembled() if rounds else model

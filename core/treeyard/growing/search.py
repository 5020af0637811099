"""Chooses the split at every node of a level."""

from __future__ import annotations

import math

import numpy as np

from treeyard.growing import machine
from treeyard.growing.ballot import Ballot
from treeyard.growing.entries import Frontier
from treeyard.growing.finders.groupings import enter_groupings
from treeyard.growing.finders.oblivious import enter_level_splits
from treeyard.growing.finders.thresholds import enter_thresholds
from treeyard.growing.lineage import Lineage
from treeyard.growing.scoring import NO_SPLIT
from treeyard.growing.training import Training
from treeyard.tree.forks import Forks
from treeyard.tree.reasons import Stop


def hold_ballot(
    training: Training, frontier: Frontier, features: np.ndarray, tree: np.ndarray | None = None
) -> Ballot:
    """Find the best split of each of `features`; with `tree`, one shared by each tree's nodes."""
    ballot = Ballot(training, frontier, features)
    if tree is not None:
        enter_level_splits(ballot, tree)
    elif training.all_swept or np.count_nonzero(swept := training.swept[features]) == swept.size:
        enter_thresholds(ballot, np.arange(len(features)))
    else:
        if np.count_nonzero(swept):
            # A line of drawn inputs may mix kinds. It is swept whole, and the groupings then
            # replace the candidates that are theirs.
            enter_thresholds(ballot, swept.any(axis=1).nonzero()[0])
            np.copyto(ballot.worth, NO_SPLIT, where=~swept)
        enter_groupings(ballot, ~swept)
    return ballot


def choose_splits(
    training: Training, frontier: Frontier, lineage: Lineage, total_weight: np.ndarray
) -> tuple[np.ndarray, Forks | None]:
    """Why each node stops (zero if it does not), and the forks of those that split."""
    n_features = len(training.features)
    lots = lineage.lots(n_features, training.settings.oblivious)
    if lots is None or training.n_drawn == n_features:
        every = training.slots.every_feature
        return _elect(training, frontier, lineage, total_weight, every, lots)

    drawn = _in_order_drawn(lots)
    considered = np.ascontiguousarray(drawn[: training.n_drawn])
    stop, forks = _elect(training, frontier, lineage, total_weight, considered)
    # As in scikit-learn, drawing only inputs that cannot be split does not end a branch.
    stuck = ((stop == int(Stop.IDENTICAL)) | (stop == int(Stop.LEAF_SIZE))).nonzero()[0]
    if not len(stuck):
        return stop, forks
    first_round = (stop == 0).nonzero()[0]
    others = drawn[training.n_drawn :].take(stuck, axis=1)
    stop[stuck], more = _elect(
        training, frontier.only(stuck), lineage.take(stuck), total_weight, others, first_usable=True
    )
    if forks is None or more is None:
        return stop, forks or more
    order = np.concatenate([first_round, stuck[stop[stuck] == 0]]).argsort()
    return stop, Forks.concatenate([forks, more]).take(order)


def _in_order_drawn(lots: np.ndarray) -> np.ndarray:
    """Each node's inputs by ascending lot, with shape (n_features, n_nodes)."""
    if machine.IN_WEBASSEMBLY:
        return lots.argsort(axis=1, kind="stable").T
    lots.sort(axis=1)
    return (lots & ((1 << lots.shape[1].bit_length()) - 1)).astype(np.intp).T


def _elect(
    training: Training,
    frontier: Frontier,
    lineage: Lineage,
    total_weight: np.ndarray,
    features: np.ndarray,
    lots: np.ndarray | None = None,
    first_usable: bool = False,
) -> tuple[np.ndarray, Forks | None]:
    settings, node = training.settings, np.arange(frontier.n_nodes)
    ballot = hold_ballot(training, frontier, features, lineage.tree if settings.oblivious else None)
    if lineage.used is not None:
        np.putmask(ballot.worth, lineage.used[node, features], NO_SPLIT)
    if first_usable:
        np.putmask(ballot.worth, (ballot.worth > NO_SPLIT).cumsum(axis=0) > 1, NO_SPLIT)
    line, worth = ballot.winners(None if lots is None else lots.T)
    merit = worth
    if not training.criterion.test:
        gain = worth if training.is_plain else ballot.gain[line, node]
        merit = gain * frontier.weight
        if not training.n_classes:
            merit *= ballot.unit

    stop = np.zeros(frontier.n_nodes, np.int8)
    if training.criterion.test:
        needed = -math.log10(max(settings.alpha_split, 1e-300))
        stop[np.maximum(worth, 0) < needed - 1e-12] = Stop.NOT_SIGNIFICANT
    else:
        if settings.min_impurity_decrease and lineage.tree is not None:
            earned = np.bincount(lineage.tree, merit)[lineage.tree] if settings.oblivious else merit
            needed_merit = settings.min_impurity_decrease * total_weight[lineage.tree]
            stop[earned < needed_merit * (1 - 1e-9)] = Stop.LOW_GAIN
        if training.is_c45 or not settings.allow_zero_gain:
            stop[worth <= (1e-6 if training.is_c45 else 1e-12)] = Stop.NO_GAIN
    if worth.item(worth.argmin()) == NO_SPLIT:
        stop[worth == NO_SPLIT] = _why_none(training)
        if lineage.used is not None:
            stop[lineage.used.all(axis=1)] = Stop.INPUTS_USED

    if np.count_nonzero(stop):
        node = (stop == 0).nonzero()[0]
        if not len(node):
            return stop, None
        line, merit = line[node], merit[node]
    return stop, ballot.build(line, node, merit)


def _why_none(training: Training) -> Stop:
    if training.settings.oblivious:
        return Stop.LEVEL_SPLIT
    limited = training.min_leaf > 1 or training.is_c45 or training.settings.missing == "fractional"
    return Stop.LEAF_SIZE if limited else Stop.IDENTICAL

"""Finds the one split that all nodes on a tree's level will share."""

from __future__ import annotations

import numpy as np

from treeyard.growing.ballot import Ballot, Chosen
from treeyard.growing.finders.cells import Cells
from treeyard.growing.finders.counted_sweep import CountedSweep
from treeyard.growing.finders.layouts import in_blocks
from treeyard.growing.scoring import NO_SPLIT, Scorer, tie_floor
from treeyard.growing.training import Training
from treeyard.tree.forks import Forks
from treeyard.tree.splits import UNDECIDED, Lookups, Splits


def enter_level_splits(ballot: Ballot, tree: np.ndarray) -> None:
    """Enter, for each input, the split with the highest total gain over each tree's nodes.

    Ordered inputs offer every cut, and nominal ones each level against the rest. All nodes of a
    tree get the same worth, the mean gain over the level, so they elect the same input.
    """
    training, frontier, scorer = ballot.training, ballot.frontier, ballot.cut_scorer
    first = np.flatnonzero(np.diff(tree, prepend=-1))
    sizes = np.diff(first, append=len(tree))
    stake = frontier.weight * scorer.unit
    stake = stake / np.add.reduceat(stake, first).repeat(sizes)
    number = np.arange(len(first)).repeat(sizes)
    choice = np.zeros(ballot.worth.shape, np.intp)

    def build(chosen: Chosen, floor: np.ndarray | None) -> Forks:
        line, node, feature, merit = chosen
        slot, side = np.divmod(choice[line, node], 2)
        return _shared_forks(training, feature, slot, 1 - side, merit)

    every_line = np.arange(len(ballot.features))
    n_cells = max(len(frontier.entries.row), len(first) * training.slots.most)
    for lines in in_blocks(every_line, training, scorer.columns, n_cells):
        cells = Cells(training.slots, frontier, ballot.features, lines, scorer.columns)
        team = (number[:, None] * len(lines) + np.arange(len(lines))).ravel()
        feature = cells.feature.reshape(-1, len(lines))[first].ravel()
        total = _totals(scorer, cells, team, stake.repeat(len(lines)), feature)
        best = total.max(axis=1)
        place = (total >= tie_floor(best, training)[:, None]).argmax(axis=1)
        choice[lines], best = (own[team].reshape(-1, len(lines)).T for own in (place, best))
        ballot.enter(lines, best, best, build)


def _totals(
    scorer: Scorer, cells: Cells, team: np.ndarray, stake: np.ndarray, feature: np.ndarray
) -> np.ndarray:
    """Each team's mean gain at every slot of its `feature`, with missing rows right and then left.

    A team is the candidates that one input has at one tree's nodes.
    A node's gain changes only at the slots that it has, so only those changes are added up.
    """
    slots, nominal = scorer.training.slots, scorer.training.nominal[feature]
    sweep, candidate = (
        CountedSweep(cells, scorer.columns),
        np.arange(len(team)).repeat(cells.n_slots),
    )
    left, alone = sweep.left, nominal[team[candidate]]
    if nominal.any():
        left = list(np.where(alone, scorer.columns.measured(cells.sums(scorer.columns)), left))
    at_cells = scorer.sides(left, sweep.total, sweep.missing, sweep.stretch)
    nothing = [np.zeros(len(team))] * len(left)
    elsewhere = scorer.sides(nothing, sweep.total, sweep.missing, lambda own: own)
    width = int(slots.number[feature].max())
    alone[cells.start] = True

    def over_nodes(own: np.ndarray, base: np.ndarray) -> np.ndarray:
        change = own - np.where(alone, base[candidate], np.roll(own, 1))
        steps = np.bincount(team[candidate] * width + cells.slot, change, len(feature) * width)
        steps = steps.reshape(-1, width)
        steps = np.where(nominal[:, None], steps, steps.cumsum(axis=1))
        return steps + np.bincount(team, base)[:, None]

    is_known = np.arange(width) < (slots.number - (slots.missing >= 0))[feature][:, None]
    sides = []
    for own, base in zip(at_cells, elsewhere, strict=True):
        gain = over_nodes(np.maximum(own, 0) * stake[candidate], np.maximum(base, 0) * stake)
        n_split = over_nodes((own > NO_SPLIT) * 1.0, (base > NO_SPLIT) * 1.0)
        sides.append(np.where(is_known & (n_split > 0), np.abs(gain), NO_SPLIT))
    return np.stack([sides[0], sides[-1]], axis=2).reshape(len(feature), -1)


def _shared_forks(
    training: Training,
    feature: np.ndarray,
    slot: np.ndarray,
    missing_side: np.ndarray,
    merit: np.ndarray,
) -> Forks:
    slots, nominal = training.slots, training.nominal[feature]
    next_slot = np.minimum(slot + 1, slots.number[feature] - 1)
    cut = slots.cuts(feature, slot, next_slot, training.cut_rule)
    size = np.array([len(item.levels) for item in training.features])[feature] * nominal
    codes = np.arange(size.sum()) - (size.cumsum() - size).repeat(size)
    branches = (codes != slots.high[slots.start[feature] + slot].repeat(size)).astype(np.intp)
    lookups = Lookups.of(size, nominal, codes.astype(float), branches) if nominal.any() else None
    default = np.where(slots.missing[feature] >= 0, missing_side, UNDECIDED)
    return Forks(Splits(feature, cut, lookups), np.full(len(cut), 2), default, merit)

"""Splits that give each slot a branch: subsets, merged groups, and one branch per level."""

from __future__ import annotations

import numpy as np

from treeyard.growing.ballot import Ballot, Chosen
from treeyard.growing.finders.cells import cells_of
from treeyard.growing.finders.merging import (
    MOST_SLOTS_MERGED,
    difference,
    first_lowest,
    merge_slots,
)
from treeyard.growing.finders.subsets import MOST_LEVELS_IN_FULL, every_subset, ordered_subset
from treeyard.growing.finders.tables import Tables, Tabulator, group_sums
from treeyard.growing.scoring import NO_SPLIT, Scorer
from treeyard.growing.training import Training
from treeyard.growing.worth import Choices, judge
from treeyard.tree.forks import Forks
from treeyard.tree.splits import UNDECIDED, Lookups, Splits, offsets_of, runs

# One branch per level makes empty leaves for the levels absent from a node, as ID3 and C4.5 do.
# Past this many levels those would swamp the tree, so absent ones count as missing instead.
MOST_EMPTY_BRANCHES = 100


def enter_groupings(ballot: Ballot, wanted: np.ndarray) -> None:
    """Enter the best grouping of every candidate marked in `wanted`."""
    training, scorer = ballot.training, _scorer_for(ballot)
    cells = cells_of(training.slots, ballot.frontier, ballot.features, wanted, scorer.columns)
    tabulator = Tabulator(cells, scorer, training.settings.missing == "best")
    others: np.ndarray | bool = True
    if training.any_per_level:
        others = ~training.per_level[cells.feature]
        for tables in tabulator.tables(~others, lambda width: width):
            group, allowed = _one_per_level(scorer, tables)
            Groupings(scorer, tables, group).enter(ballot, allowed)
    if training.multiway:
        for tables in tabulator.tables(
            others, lambda width: width * np.minimum(width, MOST_SLOTS_MERGED)
        ):
            group, allowed, log = merge_slots(scorer, tables)
            ballot.merge_logs.append(log)
            Groupings(scorer, tables, group).enter(ballot, allowed)
    elif not training.any_per_level:
        in_full, n_orders = cells.n_slots <= MOST_LEVELS_IN_FULL, training.n_present + 1
        for tables in tabulator.tables(in_full, lambda width: 2 ** (width - 1)):
            _enter_subsets(ballot, scorer, tables, *every_subset(scorer, tables))
        for tables in tabulator.tables(~in_full, lambda width: width * n_orders):
            _enter_subsets(ballot, scorer, tables, *ordered_subset(scorer, tables))


def _scorer_for(ballot: Ballot) -> Scorer:
    """The quick scorer, unless something will need the criterion's own statistics."""
    training = ballot.training
    if training.multiway or training.any_per_level or training.most_levels > MOST_LEVELS_IN_FULL:
        return ballot.scorer
    return ballot.cut_scorer


def _enter_subsets(
    ballot: Ballot, scorer: Scorer, tables: Tables, group: np.ndarray, score: np.ndarray
) -> None:
    groupings = Groupings(scorer, tables, group)
    if ballot.training.criterion.is_plain:
        ballot.enter((tables.line, tables.node), score, score, groupings.build)
    else:
        groupings.enter(ballot, score > NO_SPLIT)


def _one_per_level(scorer: Scorer, tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    group = np.arange(tables.width) * tables.present
    # With a single known level the missing rows stay apart, since that is the only split.
    joining = (tables.floating & (tables.n_slots > 2)).nonzero()[0]
    if len(joining):
        last = tables.n_slots[joining] - 1
        levels = tables.sums[:, joining]
        missing = np.broadcast_to(tables.sums[:, joining, last][..., None], levels.shape)
        is_level = np.arange(tables.width) < last[:, None]
        differences = np.where(is_level, difference(scorer, levels, missing), np.inf)
        group[joining, last] = first_lowest(scorer, differences)[0]
    sums = group_sums(tables.sums, group, tables.width)
    large = scorer.enough(sums)
    n_large = large.sum(axis=1)
    if scorer.training.settings.missing == "branch":
        n_large += tables.aside[0] > 0
    if scorer.training.is_c45:
        return group, n_large > 1
    return group, (n_large > 1) & (large | (sums[0] == 0)).all(axis=1)


class Groupings:
    """A batch of candidates whose slots have their groups."""

    def __init__(self, scorer: Scorer, tables: Tables, group: np.ndarray) -> None:
        self.scorer, self.tables, self.group = scorer, tables, group * tables.present
        self.training = scorer.training

    def enter(self, ballot: Ballot, allowed: np.ndarray) -> None:
        tables, training = self.tables, self.training
        n_statistics = self.scorer.n_statistics
        n_groups = self.group.max(axis=1) + 1
        sums = group_sums(tables.sums[:n_statistics], self.group, int(n_groups.max()))
        branches = np.moveaxis(sums, 2, 0)
        if training.settings.missing == "branch":
            branches = np.concatenate([branches, tables.aside[None, :n_statistics]])
        nominal = training.nominal.take(tables.feature)
        # One branch per level leaves nothing to choose, so there is nothing to adjust for.
        n_slots = np.where(training.per_level.take(tables.feature), n_groups, tables.n_slots)
        n_cuts = np.ones(len(tables), np.intp)
        choices = Choices(nominal, tables.floating, n_slots, n_groups, n_cuts)
        gain, worth = judge(training, branches, tables.total[0], choices)
        where = tables.line, tables.node
        ballot.enter(where, gain, np.where(allowed, worth, NO_SPLIT), self.build)

    def build(self, chosen: Chosen, floor: np.ndarray | None) -> Forks:
        tables, training, (line, node, feature, merit) = self.tables, self.training, chosen
        n_lines = len(training.features)
        which = (tables.node * n_lines + tables.line).searchsorted(node * n_lines + line)
        floating = tables.floating[which]
        n_known = tables.n_slots[which] - floating
        group = self.group.take(which, axis=0)
        n_branches = group.max(axis=1) + 1
        default = np.where(floating, self.group[which, tables.n_slots[which] - 1], UNDECIDED)
        known = np.arange(tables.width) < n_known[:, None]
        slot, branch = tables.slot.take(which, axis=0)[known], group[known]
        if training.per_level[feature[0]]:
            lookups, n_branches, default = _by_level(training, feature, n_known, slot, default)
        else:
            lookups = _by_group(training, feature, n_known, slot, branch)
        if training.settings.missing == "branch":
            has_missing = tables.aside[0, which] > 0
            default, n_branches = (
                np.where(has_missing, n_branches, default),
                n_branches + has_missing,
            )
        splits = Splits(feature, np.full(len(which), np.inf), lookups)
        return Forks(splits, n_branches, default, merit)


def _by_group(
    training: Training, feature: np.ndarray, size: np.ndarray, slot: np.ndarray, branch: np.ndarray
) -> Lookups:
    slots, nominal = training.slots, training.nominal.take(feature)
    owner = feature.repeat(size)
    edges = slots.high.take(slots.start.take(owner) + slot)
    if nominal.all():
        return Lookups.of(size, nominal, edges, branch)
    ordered, last = ~nominal.repeat(size), offsets_of(size)[1:] - 1
    next_slot = np.roll(slot, -1)
    next_slot[last] = slot[last]
    cuts = slots.cuts(owner, slot, next_slot, training.cut_rule)
    cuts[last] = np.inf
    kept = ~ordered | (branch != np.roll(branch, -1))
    kept[last] = True
    size = np.add.reduceat(kept, offsets_of(size)[:-1], dtype=np.intp)
    return Lookups.of(size, nominal, np.where(ordered, cuts, edges)[kept], branch[kept])


def _by_level(
    training: Training, feature: np.ndarray, size: np.ndarray, slot: np.ndarray, default: np.ndarray
) -> tuple[Lookups, np.ndarray, np.ndarray]:
    """Lookups with a branch for each level, the number of branches, and the missing rows' own."""
    slots = training.slots
    code = slots.high.take(slots.start.take(feature).repeat(size) + slot)
    n_levels = np.array([len(item.levels) for item in training.features]).take(feature)
    in_full = n_levels <= MOST_EMPTY_BRANCHES
    n_listed = np.where(in_full, n_levels, size)
    branch = runs(np.zeros_like(n_listed), n_listed)
    edges = branch.astype(float)
    edges[~in_full.repeat(n_listed)] = code[~in_full.repeat(size)]
    nominal = training.nominal.take(feature)
    edges[offsets_of(n_listed)[1:][~nominal] - 1] = np.inf
    apart = default == size
    joined = code.take(offsets_of(size)[:-1] + default, mode="clip").astype(np.intp)
    default = np.where(apart, n_listed, np.where(in_full & (default >= 0), joined, default))
    return Lookups.of(n_listed, nominal, edges, branch), n_listed + apart, default

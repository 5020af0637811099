"""Finds each input's best single cut: of its values, or of its levels once they are ranked."""

from __future__ import annotations

import numpy as np

from treeyard.growing.ballot import Ballot, Chosen
from treeyard.growing.finders.counted_sweep import CountedSweep
from treeyard.growing.finders.layouts import sweeps
from treeyard.growing.finders.sweeps import Sweep, at
from treeyard.growing.scoring import NO_SPLIT, Scorer, Sums, minus, tie_floor
from treeyard.growing.worth import Choices, judge
from treeyard.tree.forks import Forks
from treeyard.tree.splits import UNDECIDED, Splits, filled

# J48 never separates values this close.
_C45_GAP = 1e-5


def enter_thresholds(ballot: Ballot, lines: np.ndarray) -> None:
    """Enter the best cut of every candidate on `lines`."""
    training, scorer = ballot.training, ballot.cut_scorer
    for sweep in sweeps(
        training,
        ballot.frontier,
        ballot.features,
        lines,
        scorer.columns,
        training.any_by_rank,
    ):
        Thresholds(scorer, sweep).enter(ballot)


class Thresholds:
    """Every cut of one sweep, scored."""

    def __init__(self, scorer: Scorer, sweep: Sweep) -> None:
        self.training, self.scorer, self.sweep = scorer.training, scorer, sweep
        self.sides = scorer.sides(
            sweep.left, sweep.total, sweep.missing, sweep.stretch, sweep.no_cut
        )
        self.score = self.sides[0] if len(self.sides) == 1 else np.maximum(*self.sides)
        if self.training.is_c45:
            self._forbid_close_values()
        self.best = sweep.highest(self.score)

    def _forbid_close_values(self) -> None:
        slots, slot = self.training.slots, self.sweep.slot_numbers().ravel()
        close = slots.high[slot[:-1]] + _C45_GAP >= slots.low[slot[1:]]
        np.putmask(self.score.ravel()[:-1], close, NO_SPLIT)

    def enter(self, ballot: Ballot) -> None:
        sweep, training = self.sweep, self.training
        if training.is_plain:
            where, best = sweep.on_ballot(self.best)
            ballot.enter(where, best, best, self.build)
            # Building the winners needs only the weights; the next block can have the memory.
            del sweep.left[1:]
            return
        # These may replace candidates that an earlier sweep entered.
        where, best = sweep.on_ballot(self.best)
        ballot.worth[where] = NO_SPLIT
        candidate = (self.best > NO_SPLIT).nonzero()[0]
        if not len(candidate):
            return
        cell, place = self._cell(candidate), sweep.place(candidate)
        total = sweep.total_at(candidate)
        branches, has_missing = self._branches(candidate, cell, total)
        floating = has_missing & (training.settings.missing == "best")
        n_cuts = np.ones(len(cell), np.intp)
        if ballot.n_cuts is not None:
            ballot.n_cuts[place] = n_cuts = sweep.count_where(self.score > NO_SPLIT)[candidate]
        n_slots = sweep.n_slots(candidate) - (has_missing & ~floating)
        nominal = training.nominal[ballot.feature_at(*place)]
        # All of a nominal input's levels may stand together against its missing rows.
        n_groups = 2 - (nominal & (branches[1, 0] == 0))
        choices = Choices(nominal, floating, n_slots, n_groups, n_cuts)
        ballot.enter(place, *judge(training, branches, total[0], choices), self.build)

    def _cell(self, candidate: np.ndarray, floor: np.ndarray | None = None) -> np.ndarray:
        """The lowest cut that ties with each candidate's best, or that reaches its node's floor."""
        if floor is None:
            floor = self.sweep.from_candidates(tie_floor(self.best, self.training))
        else:
            floor = self.sweep.from_nodes(floor)
        return self.sweep.first(self.score, floor, candidate)

    def _branches(
        self, candidate: np.ndarray, cell: np.ndarray, total: Sums
    ) -> tuple[np.ndarray, np.ndarray]:
        """The statistics that these cuts were scored on, and which have missing rows."""
        stack, left, rule = (
            self.scorer.stack,
            at(self.sweep.left, cell),
            self.training.settings.missing,
        )
        if self.sweep.missing is None:
            return stack(left, minus(total, left)), np.zeros(len(cell), bool)
        missing = at(self.sweep.missing, candidate)
        right = minus(minus(total, missing), left)
        branches = stack(left, right, missing) if rule == "branch" else stack(left, right)
        if rule == "best":
            self._place_missing(candidate, cell, side := filled(len(cell), UNDECIDED))
            branches += stack(missing) * np.stack([side == 0, side != 0])[:, None]
        return branches, missing[0] > 0

    def _place_missing(self, candidate: np.ndarray, cell: np.ndarray, default: np.ndarray) -> None:
        """Write into `default` the branch for the missing rows, where the search settles it."""
        sweep, rule = self.sweep, self.training.settings.missing
        assert sweep.missing is not None
        missing = sweep.missing[0].take(candidate)
        own = missing.nonzero()[0]
        if not len(own) or rule not in ("best", "branch"):
            return
        cell, weight = cell[own], sweep.left[0].ravel()
        left = weight[cell % len(weight)]
        right = sweep.total_at(candidate[own])[0] - missing[own] - left
        if rule == "branch":
            default[own] = 1 + (right > 0)
            return
        on_right, on_left = (side.take(cell) for side in self.sides)
        floor = tie_floor(np.maximum(on_right, on_left), self.training)
        # If both sides tie, the heavier one wins.
        default[own] = (on_right >= floor) & ((on_left < floor) | (right > left * (1 + 1e-9)))

    def build(self, chosen: Chosen, floor: np.ndarray | None) -> Forks:
        sweep, training, (line, node, feature, merit) = self.sweep, self.training, chosen
        if sweep.lines.item(-1) >= len(sweep.lines):
            line = sweep.lines.searchsorted(line)
        candidate = sweep.candidate(line, node)
        cell = self._cell(candidate, floor)
        around = sweep.slots_around(cell, candidate)
        cut = training.slots.cuts(feature, around[0], around[1], training.cut_rule)
        default, n_branches, lookups = filled(len(line), UNDECIDED), filled(len(line), 2), None
        if sweep.missing is not None:
            self._place_missing(candidate, cell, default)
            n_branches += default == 2
        if training.any_by_rank and np.count_nonzero(ranked := training.by_rank[feature]):
            assert isinstance(sweep, CountedSweep)
            lookups, cut[ranked] = sweep.subsets(cell, candidate, ranked, default), np.inf
        return Forks(Splits(feature, cut, lookups), n_branches, default, merit)

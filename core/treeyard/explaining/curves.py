"""An input's score at every threshold."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from treeyard.growing.ballot import Ballot
from treeyard.growing.finders.cells import Cells
from treeyard.growing.finders.tables import Tabulator, along_splits
from treeyard.growing.scoring import NO_SPLIT, tie_floor


class Curve(NamedTuple):
    """The score that places an input's cut, at each cut that the size limits allow.

    `measure` is "gain", "chi-square" or "F". Cuts of an ordinal input are between level codes.
    `best` marks the highest score and any that tie with it.
    """

    measure: str
    cuts: np.ndarray
    scores: np.ndarray
    best: np.ndarray


def curve_of(ballot: Ballot, feature: int) -> Curve:
    """The curve of an ordered input at the ballot's one node."""
    training, scorer = ballot.training, ballot.scorer
    measure = "gain" if not training.criterion.test else "chi-square" if training.n_classes else "F"
    lines = np.array([feature])
    cells = Cells(training.slots, ballot.frontier, ballot.features, lines, scorer.columns)
    tables = next(Tabulator(cells, scorer, False).tables(True, lambda width: width), None)
    if tables is None or tables.n_slots[0] < 2:
        return Curve(measure, np.zeros(0), np.zeros(0), np.zeros(0, bool))
    left = list(tables.sums.cumsum(axis=2)[:, :, :-1])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        scores = scorer.best_side(left, list(tables.total), tables.missing, along_splits)[0]
    at = (scores > NO_SPLIT).nonzero()[0]
    slot, scores = tables.slot[0], np.maximum(scores[at], 0)
    rule = "midpoint" if training.cut_rule == "midpoint_strict" else training.cut_rule
    cuts = training.slots.cuts(np.full(len(at), feature), slot[at], slot[at + 1], rule)
    best = scores >= tie_floor(scores.max(initial=0), training)
    return Curve(measure, cuts, scores if training.criterion.test else scores * scorer.unit, best)

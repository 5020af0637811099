"""Puts a nominal input's levels into two groups when there are three or more classes."""

from __future__ import annotations

from functools import cache

import numpy as np

from treeyard.criteria.catalogue import shares
from treeyard.growing.finders.tables import Tables, along_splits
from treeyard.growing.scoring import Scorer, tie_floor

# Every subset is tried up to this many levels.
MOST_LEVELS_IN_FULL = 12
_POWER_STEPS = 8


def _first_best(scorer: Scorer, tables: Tables, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    score = scorer.best_side(list(left), list(tables.total), tables.missing, along_splits)
    best = score[np.arange(len(score)), score.argmax(axis=1)]
    return (score >= tie_floor(best, scorer.training)[:, None]).argmax(axis=1), best


@cache
def _subsets(width: int) -> np.ndarray:
    """Every non-empty subset of the slots, as 0/1 columns. Those that hold the last slot mirror
    the others, except for the whole set, which can still stand against the missing rows."""
    numbers = np.append(np.arange(1, 2 ** (width - 1)), 2**width - 1)
    return ((numbers >> np.arange(width)[:, None]) & 1).astype(float)


def every_subset(scorer: Scorer, tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """Each slot's group, and the split's score."""
    subsets = _subsets(tables.width)
    choice, best = _first_best(scorer, tables, tables.sums @ subsets)
    chosen = subsets.T[choice]
    return (chosen != chosen[:, :1]).astype(np.intp), best


def main_direction(scorer: Scorer, tables: Tables) -> np.ndarray:
    """One number per slot that orders them: the mean, the class share, or with more classes the
    first principal component of the shares (Coppersmith, Hong and Hosking, 1999)."""
    sums = tables.sums[: scorer.n_statistics]
    profile = shares(sums)
    if scorer.training.n_present < 3:
        return profile[0]
    centred = profile - shares(sums.sum(axis=2, keepdims=True))
    # Power iteration, unlike a library's eigenvectors, gives the same answer on every machine.
    direction = np.sqrt(np.arange(2.0, len(profile) + 2))[:, None, None]
    for _ in range(_POWER_STEPS):
        position = (centred * direction).sum(axis=0)
        direction = (centred * (position * sums[0])).sum(axis=2, keepdims=True)
        direction /= np.maximum(np.abs(direction).max(axis=0), 1e-12)
    return (centred * direction).sum(axis=0)


def order_by(key: np.ndarray, tables: Tables) -> np.ndarray:
    """The slots in ascending `key`, with ties in level order and the padding last."""
    return np.where(tables.present, key.round(9), np.inf).argsort(axis=-1, kind="stable")


def ordered_subset(scorer: Scorer, tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """Try each cut of the slots in order of their main direction, and of each class's share."""
    keys = np.concatenate(
        [main_direction(scorer, tables)[None], shares(tables.sums[: scorer.n_statistics])]
    )
    orders = order_by(keys, tables).swapaxes(0, 1)
    candidate = np.arange(len(tables))
    cells = orders + candidate[:, None, None] * tables.width
    left = tables.sums.reshape(len(tables.sums), -1).take(cells, axis=1, mode="clip").cumsum(axis=3)
    choice, best = _first_best(scorer, tables, left.reshape(len(left), len(tables), -1))
    which, last = np.divmod(choice, tables.width)
    chosen = np.empty(tables.slot.shape, bool)
    chosen.ravel()[cells[candidate, which]] = np.arange(tables.width) <= last[:, None]
    return (chosen != chosen[:, :1]).astype(np.intp), best

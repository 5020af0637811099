"""Divides training rows into those that grow a tree and those that validate it."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from weakref import WeakKeyDictionary, WeakValueDictionary, ref

import numpy as np

from treeyard.data.rows import Rows
from treeyard.data.splitting import holdout_mask
from treeyard.data.table import Feature
from treeyard.growing.slots import Slots
from treeyard.growing.training import Training, prepare
from treeyard.settings import TreeSettings


def validation_mask(rows: Rows, settings: TreeSettings) -> np.ndarray:
    """Which of the training rows these settings hold back."""
    if not settings.validates:
        return np.zeros(len(rows), bool)
    return holdout_mask(rows.y, settings.validation_fraction, settings.random_state or 0)


def growing_rows(rows: Rows, settings: TreeSettings) -> Rows:
    return rows.take(~validation_mask(rows, settings)) if settings.validates else rows


def validation_rows(rows: Rows, settings: TreeSettings) -> Rows | None:
    held_back = validation_mask(rows, settings)
    return rows.take(held_back) if held_back.any() else None


def training_of(
    rows: Rows, settings: TreeSettings, features: tuple[Feature, ...] | None = None
) -> Training:
    """The growing rows, prepared. Edits and explanations ask often, so the last few are kept."""
    if rows not in _RECENT:
        weak, encoded = ref(rows), WeakValueDictionary[Hashable, Slots]()

        @lru_cache(maxsize=10)
        def prepared(
            settings: TreeSettings, features: tuple[Feature, ...] | None, _: str
        ) -> Training:
            own = weak()
            assert own is not None
            shared = None if settings.validates else encoded
            return prepare(growing_rows(own, settings), settings, features, shared)

        _RECENT[rows] = prepared
    # The text tells a share of 1.0 from a count of 1, which compare equal.
    return _RECENT[rows](settings, features, repr(settings))


_RECENT: WeakKeyDictionary = WeakKeyDictionary()

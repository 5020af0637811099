"""Grows bagged trees and random forests."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from treeyard.data.rows import Rows, prior
from treeyard.ensembles.members import grow_members, prepare_members
from treeyard.ensembles.models import Bagging
from treeyard.ensembles.settings import BaggingSettings
from treeyard.growing.chance import member_seeds
from treeyard.growing.grower import batch_size


def grow_bagging(
    rows: Rows, settings: BaggingSettings, start: Bagging | None, in_steps: bool
) -> Iterator[Bagging]:
    training = prepare_members(rows, settings.tree)
    model = Bagging(
        start.batches if start else (),
        training.features,
        rows.target,
        settings,
        training.settings,
        prior(training.rows),
    )
    # Small batches keep a watcher informed, and large ones are quicker.
    largest = max(1, batch_size(training) // 10) if in_steps else 2 * batch_size(training)
    size = 1 if in_steps else largest
    while model.n_trees < settings.n_estimators:
        members = np.arange(model.n_trees, min(model.n_trees + size, settings.n_estimators))
        entries = training.entries(model.repeats(members, rows))
        seeds = member_seeds(settings.random_state, members)
        model = model.with_batch(grow_members(training, entries, len(members), seeds))
        size = min(2 * size, largest)
        yield model

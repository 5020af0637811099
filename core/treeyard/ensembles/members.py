"""What all ensembles need in order to grow their trees."""

from __future__ import annotations

import numpy as np

from treeyard.data.rows import Rows
from treeyard.errors import TreeyardError
from treeyard.growing.entries import Entries
from treeyard.growing.grower import grow
from treeyard.growing.holdout import training_of
from treeyard.growing.training import Training
from treeyard.pruning.bottom_up import collapse_useless, pessimistically_pruned
from treeyard.pruning.complexity import pruned_as_requested
from treeyard.settings import TreeSettings
from treeyard.tree.nodes import Nodes


def prepare_members(rows: Rows, settings: TreeSettings) -> Training:
    if settings.validates or settings.pruning in ("cv_min", "cv_1se", "reduced_error"):
        raise TreeyardError(
            "The trees of an ensemble cannot each hold back validation rows or folds. Limit them "
            "by depth, size, ccp_alpha, cp or pessimistic pruning instead."
        )
    return training_of(rows, settings)


def grow_members(
    training: Training, entries: Entries, n_trees: int, seeds: np.ndarray | None
) -> Nodes:
    """Grow a batch, prune it if the settings say so, and drop what was cut."""
    nodes = grown = grow(training, entries, n_trees, seeds=seeds)
    if training.is_c45:
        nodes = collapse_useless(nodes)
    if training.settings.pruning == "pessimistic":
        nodes = pessimistically_pruned(nodes, training.settings.confidence)
    else:
        nodes = pruned_as_requested(nodes, training.settings, training.criterion.task)
    return nodes if nodes is grown else nodes.without_ghosts()

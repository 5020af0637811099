"""Rows and settings made ready for growing, once for any number of trees."""

from __future__ import annotations

import math
from collections.abc import Hashable, MutableMapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeyard.criteria.catalogue import Criterion, gini, variance
from treeyard.data.rows import Rows, Task
from treeyard.data.table import Feature, Table
from treeyard.errors import TreeyardError
from treeyard.growing.entries import Entries
from treeyard.growing.slots import Slots, make_slots
from treeyard.settings import TreeSettings
from treeyard.tree import Tree
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import Places

MULTIWAY_BINS = 10
MANY_CLASSES = 6
OBLIVIOUS_SLOTS = 255
# Squares of larger targets would overflow.
LARGEST_TARGET = 1e150

# Slots, by all that decides them apart from the rows.
Encoded = MutableMapping[Hashable, Slots]


@dataclass(frozen=True, eq=False)
class Training:
    """What the grower works from.

    Attributes
    ----------
    rows
        In the model's schema, with class weights folded into the case weights.
    counts
        How many rows each row stands for under the size limits; None means one.
    """

    rows: Rows
    settings: TreeSettings
    slots: Slots
    counts: np.ndarray | None

    @cached_property
    def criterion(self) -> Criterion:
        return self.settings.method(self.rows.target.task)

    @cached_property
    def is_c45(self) -> bool:
        return self.settings.is_c45(self.rows.target.task)

    @cached_property
    def is_plain(self) -> bool:
        return self.criterion.is_plain

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return self.rows.table.features

    @cached_property
    def n_classes(self) -> int:
        return len(self.rows.target.classes)

    @cached_property
    def present(self) -> tuple[int, ...]:
        """The classes that training rows have. The search ignores the rest, which test rows may
        have brought into the schema."""
        if not self.n_classes:
            return ()
        return tuple(np.bincount(self.rows.y, self.rows.weights).nonzero()[0].tolist())

    @property
    def n_present(self) -> int:
        return len(self.present)

    @cached_property
    def gaps(self) -> bool:
        return self.slots.gaps

    @cached_property
    def nominal(self) -> np.ndarray:
        return np.array([feature.kind == "nominal" for feature in self.features])

    @cached_property
    def multiway(self) -> bool:
        return self.settings.merges_slots(self.rows.target.task)

    @cached_property
    def per_level(self) -> np.ndarray:
        """Which inputs get one branch per level."""
        wanted = self.settings.branches_per_level(self.rows.target.task)
        return np.array([wanted and bool(feature.levels) for feature in self.features])

    @cached_property
    def by_cut(self) -> np.ndarray:
        """Which inputs are split at one threshold."""
        return ~(self.nominal | self.per_level | self.multiway)

    @cached_property
    def by_rank(self) -> np.ndarray:
        """Which inputs are nominal, and split at one cut of their levels ranked by the target."""
        has_order = (self.n_present < 3) | (self.slots.number < 3)
        return self.nominal & ~self.per_level & has_order & (not self.multiway)

    @cached_property
    def swept(self) -> np.ndarray:
        return self.by_cut | self.by_rank

    @cached_property
    def all_swept(self) -> bool:
        return bool(self.swept.all())

    @cached_property
    def any_by_rank(self) -> bool:
        return bool(self.by_rank.any())

    @cached_property
    def any_per_level(self) -> bool:
        return bool(self.per_level.any())

    @cached_property
    def most_levels(self) -> int:
        """The most slots that any nominal input has."""
        return int(self.slots.number[self.nominal].max(initial=0))

    @cached_property
    def has_shortcut(self) -> bool:
        """Whether cuts can be scored by a sum of squares; see `Scorer`."""
        return (
            self.criterion.is_plain
            and self.criterion.impurity in (gini, variance)
            and (self.settings.missing == "best" or not self.gaps)
            and not self.multiway
        )

    @cached_property
    def by_squares(self) -> bool:
        """Whether the shortcut is quicker from squared class counts, and has all it needs."""
        return (
            self.n_present >= MANY_CLASSES
            and bool(self.by_cut.all())
            and not (self.gaps or self.settings.oblivious)
            and self.rows.weights is None
        )

    @cached_property
    def limits_size(self) -> bool:
        """Whether a node that is not pure can have too few rows to be split."""
        return self.min_split > 2 or self.is_c45 or self.settings.missing == "fractional"

    @cached_property
    def cut_rule(self) -> str:
        return "edge" if self.criterion.merges else self.settings.cut_at

    @cached_property
    def min_leaf(self) -> int:
        return self._rows_meant(self.settings.min_samples_leaf)

    @cached_property
    def min_split(self) -> int:
        return max(self._rows_meant(self.settings.min_samples_split), 2 * self.min_leaf)

    def _rows_meant(self, limit: float) -> int:
        return rows_meant(limit, int(np.count_nonzero(self.rows.weights_or_ones())))

    @cached_property
    def n_drawn(self) -> int:
        """How many inputs each node considers."""
        total, wanted = len(self.features), self.settings.max_features
        if wanted is None:
            return total
        if isinstance(wanted, str):
            wanted = {
                "sqrt": math.isqrt(total),
                "third": total // 3,
                "log2": int(math.log2(total)),
            }[wanted]
        elif isinstance(wanted, float | np.floating):
            wanted = int(wanted * total)
        return min(max(wanted, 1), total)

    def entries(self, repeats: np.ndarray | None = None) -> Entries:
        """Entries for a batch of trees, where tree t takes row r `repeats[t, r]` times."""
        weights = self.rows.weights
        taken = np.ones((1, len(self.rows)), bool) if repeats is None else repeats
        tree, row = (taken if weights is None else taken * (weights > 0)).nonzero()
        entries = Entries(row, tree, self.rows.y.take(row), None, None)
        if weights is not None:
            entries.weight = weights.take(row)
        if self.counts is not None:
            entries.count = entries.weight if self.counts is weights else self.counts.take(row)
        return entries if taken.dtype == bool else entries.scaled(taken[tree, row].astype(float))

    def entries_at(self, places: Places, node: np.ndarray) -> Entries:
        """Entries for rows that were routed to `places`, numbered anew by `node`."""
        everyone = self.entries()
        position = np.full(len(self.rows), -1)
        position[everyone.row] = np.arange(len(everyone.row))
        real = (position[places.row] >= 0).nonzero()[0]
        entries = everyone.take(position[places.row[real]], node[real])
        return entries if places.share is None else entries.scaled(places.share[real])

    def tree(self, nodes: Nodes) -> Tree:
        return Tree(nodes, self.features, self.rows.target, self.settings)


def prepare(
    rows: Rows,
    settings: TreeSettings,
    features: tuple[Feature, ...] | None = None,
    encoded: Encoded | None = None,
) -> Training:
    """Check the rows and encode them; `features` fixes the schema to that of an existing tree.

    Calls for the same rows may share `encoded`, since few settings change the slots.
    """
    settings = settings.for_task(rows.target.task)
    _check(rows)
    if rows.weights is not None and (rows.weights == 1).all():
        rows = replace(rows, weights=None)
    weights = rows.weights_or_ones()
    if features is None:
        features = tuple(
            _as_trained(feature, values[weights > 0], settings, rows.target.task)
            if feature.levels
            else feature
            for feature, values in zip(rows.table.features, rows.table.values, strict=True)
        )
    values = np.ascontiguousarray(rows.table.conform(features).values)
    if not weights.all():
        values = _without_trace_of(values, weights == 0)
    criterion = settings.method(rows.target.task)
    limits = np.array([_bin_limit(feature, settings, criterion) for feature in features])
    encoded = {} if encoded is None else encoded
    key = features, limits.tobytes(), criterion.merges
    if (slots := encoded.get(key)) is None:
        encoded[key] = slots = _slots(values, rows.weights, features, limits, criterion.merges)
    features = tuple(
        replace(feature, resolution=step, has_gaps=missing >= 0)
        for feature, step, missing in zip(
            features, slots.resolution.tolist(), slots.missing.tolist(), strict=True
        )
    )
    # Weka applies its size limits to case weights; the other programs count rows.
    counts = rows.weights if settings.is_c45(rows.target.task) else None
    rows = replace(rows, table=Table(features, values))
    return Training(
        class_weighted(rows) if settings.class_weight else rows, settings, slots, counts
    )


def _slots(
    values: np.ndarray,
    weights: np.ndarray | None,
    features: tuple[Feature, ...],
    limits: np.ndarray,
    always_bin: bool,
) -> Slots:
    slots = make_slots(values, weights, limits, always_bin)
    n_known = (slots.number - (slots.missing >= 0)).tolist()
    holed = [
        feature.kind == "ordinal" and n < len(feature.levels)
        for feature, n in zip(features, n_known, strict=True)
    ]
    return replace(slots, holed=np.array(holed)) if any(holed) else slots


def rows_meant(limit: float, n_rows: int) -> int:
    """A size limit in rows: a float is a share of them."""
    return math.ceil(limit * n_rows) if isinstance(limit, float | np.floating) else int(limit)


def class_weighted(rows: Rows) -> Rows:
    """The rows, weighted so that every class present has the same total."""
    weights = rows.weights_or_ones()
    totals = np.bincount(rows.y, weights)
    per_class = totals.sum() / (np.count_nonzero(totals) * np.where(totals > 0, totals, 1))
    return replace(rows, weights=weights * per_class[rows.y])


def _without_trace_of(values: np.ndarray, ignored: np.ndarray) -> np.ndarray:
    """Overwrite weightless rows with a real one, so that they add no slots and no gaps."""
    values = values.copy()
    values[:, ignored] = values[:, [ignored.argmin()]]
    return values


def _check(rows: Rows) -> None:
    weights = rows.weights_or_ones()
    if not rows.table.features:
        raise TreeyardError("There are no inputs to split on. Switch on at least one column.")
    if not len(rows):
        raise TreeyardError("There are no training rows. Give at least one row with a target.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise TreeyardError("Every case weight must be a finite number, zero or more.")
    if not weights.any():
        raise TreeyardError("Every case weight is zero. Give at least one row a positive weight.")
    if not rows.target.classes and not (np.abs(rows.y) < LARGEST_TARGET).all():
        raise TreeyardError(
            f"{rows.target.name!r} has values beyond ±{LARGEST_TARGET:g}, too large to square. "
            "Rescale it, or use its logarithm."
        )


def _as_trained(
    feature: Feature, values: np.ndarray, settings: TreeSettings, task: Task
) -> Feature:
    """Keep only the levels that training rows have, and group the rare nominal ones.

    An ordinal input that is cut keeps its whole scale, so that a new level follows a neighbour.
    """
    if feature.kind == "ordinal" and not settings.branches_per_level(task):
        return feature
    min_level_size = settings.min_level_size if feature.kind == "nominal" else 1
    sizes = np.bincount(feature.level_index(values), minlength=len(feature.levels) + 1)[:-1]
    if feature.grouped or (sizes >= min_level_size).all():
        return feature
    seen = [(level, size) for level, size in zip(feature.levels, sizes, strict=True) if size]
    rare = tuple(level for level, size in seen if size < min_level_size)
    if len(rare) < 2:
        return replace(feature, levels=tuple(level for level, _ in seen))
    common = [level for level, size in seen if size >= min_level_size]
    return feature.with_other(common, rare)


def _bin_limit(feature: Feature, settings: TreeSettings, criterion: Criterion) -> int:
    if feature.kind != "numeric":
        if settings.oblivious and len(feature.levels) > OBLIVIOUS_SLOTS:
            raise TreeyardError(
                f"{feature.name!r} has {len(feature.levels):,} levels, and an oblivious tree takes "
                f"at most {OBLIVIOUS_SLOTS}. Leave it out, or raise min_level_size."
            )
        return 0
    if settings.oblivious:
        return min(settings.max_bins or OBLIVIOUS_SLOTS, OBLIVIOUS_SLOTS)
    return settings.max_bins or (MULTIWAY_BINS if settings.merges_slots(criterion.task) else 0)

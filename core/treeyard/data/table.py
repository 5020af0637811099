"""Inputs encoded as numbers, with the schema that gives the numbers meaning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from treeyard.errors import TreeyardError
from treeyard.wording import no_such, quoted

Kind = Literal["numeric", "ordinal", "nominal"]


@dataclass(frozen=True)
class Feature:
    """One input column.

    Attributes
    ----------
    levels
        Labels of a categorical input, indexed by code: in their order if ordinal. If nominal, they
        are sorted by code point, and a merged one by its commonest spelling in the training rows.
    is_date
        The numbers are days since 1970-01-01; a fraction is the time of day.
    grouped
        Rare labels that all take the code of the last level.
    resolution, has_gaps
        Set when a model is fitted, to word its conditions: the smallest step between training
        values, and whether any were missing.
    """

    name: str
    kind: Kind = "numeric"
    levels: tuple[str, ...] = ()
    is_date: bool = False
    grouped: tuple[str, ...] = ()
    resolution: float = field(default=0.0, compare=False)
    has_gaps: bool = field(default=False, compare=False)

    def codes(self) -> dict[str, int]:
        """Map every label that this input recognises to its code."""
        own = self.levels[:-1] if self.grouped else self.levels
        codes = {label: code for code, label in enumerate(own)}
        return codes | dict.fromkeys(self.grouped, len(own))

    def with_other(self, common: Sequence[str], rare: Sequence[str]) -> Feature:
        """This input with its `common` levels, and a last one that stands for all the `rare`."""
        other = "other"
        while other in common:
            other += " (rare)"
        return replace(self, levels=(*common, other), grouped=tuple(rare))

    def recode(self, values: np.ndarray, source: Feature) -> np.ndarray:
        """Translate codes of `source` into this input's; unseen levels become missing."""
        if (self.kind == "numeric") != (source.kind == "numeric"):
            raise TreeyardError(
                f"{quoted(self.name)} was {self.kind} in training but is {source.kind} here. "
                "Give it the same kind of values."
            )
        if self.kind == "numeric" or self == source:
            return values
        codes = self.codes()
        lookup = np.array([*(codes.get(label, np.nan) for label in source.levels), np.nan])
        return lookup[source.level_index(values)]

    def level_index(self, values: np.ndarray) -> np.ndarray:
        """Codes as integers, with missing values one past the last level."""
        return np.where(np.isnan(values), len(self.levels), values).astype(np.intp)

    def decode(self, values: np.ndarray) -> np.ndarray:
        """Numbers as they are; codes as labels, with None for missing."""
        if self.kind == "numeric":
            return values
        return np.array([*self.levels, None], dtype=object)[self.level_index(values)]


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of inputs. Index with a name for a column, or with positions or a mask for rows.

    Attributes
    ----------
    values : float64 ndarray of shape (n_features, n_rows)
        Finite numbers or level codes; NaN is missing.
    """

    features: tuple[Feature, ...]
    values: np.ndarray

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.features)

    def __len__(self) -> int:
        return self.values.shape[1]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            index = self.position(key)
            return self.features[index].decode(self.values[index])
        # scikit-learn selects rows as X[rows, ...].
        return self.take(key[0] if isinstance(key, tuple) else key)

    def position(self, name: str) -> int:
        """The index of the input called `name`."""
        if name not in self.names:
            raise no_such("input", name, self.names)
        return self.names.index(name)

    def take(self, rows: Any) -> Table:
        """The rows at the given positions, slice or mask."""
        chosen = np.atleast_1d(np.arange(len(self))[rows])
        return Table(self.features, self.values.take(chosen, axis=1))

    def select(self, names: Sequence[str]) -> Table:
        """The named inputs, in that order."""
        positions = [self.position(name) for name in names]
        return Table(tuple(self.features[i] for i in positions), self.values[positions])

    def conform(self, features: tuple[Feature, ...]) -> Table:
        """These rows in a model's schema: inputs matched by name, and levels by label."""
        if features is self.features or features == self.features:
            return self
        own = self.select([feature.name for feature in features])
        for index, feature in enumerate(features):
            own.values[index] = feature.recode(own.values[index], own.features[index])
        return Table(features, own.values)

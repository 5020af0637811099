"""A split with its plan for the rows that it cannot decide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeyard.tree.splits import UNDECIDED, Splits, offsets_of, runs

# Defaults other than a branch number.
SPREAD = -2  # down every branch, in proportion to their weights
STAY = -3  # no further: the node itself predicts


class Surrogates(NamedTuple):
    """Stand-in splits, ordered by the fork that owns them and then from best to worst."""

    owner: np.ndarray
    splits: Splits
    agreement: np.ndarray
    adjusted: np.ndarray

    def span(self, forks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each fork's surrogates start, and how many there are."""
        start = self.owner.searchsorted(forks)
        return start, self.owner.searchsorted(forks, side="right") - start

    def take(self, which: np.ndarray, owner: np.ndarray) -> Surrogates:
        return Surrogates(
            owner, self.splits.take(which), self.agreement[which], self.adjusted[which]
        )

    @staticmethod
    def concatenate(parts: Sequence[Surrogates]) -> Surrogates:
        owner, splits, agreement, adjusted = zip(*parts, strict=True)
        join = np.concatenate
        return Surrogates(join(owner), Splits.concatenate(splits), join(agreement), join(adjusted))


class Forks(NamedTuple):
    """What happens to a row at each of several nodes.

    Attributes
    ----------
    default
        The branch (or SPREAD or STAY) for rows that neither the split nor a surrogate decides.
    merit
        Node weight times gain, or the logworth under a significance test.
    """

    splits: Splits
    n_branches: np.ndarray
    default: np.ndarray
    merit: np.ndarray
    surrogates: Surrogates | None = None

    def send(
        self, which: np.ndarray, rows: np.ndarray, values: np.ndarray, gaps: bool = True
    ) -> np.ndarray:
        """The branch, SPREAD or STAY for each of `rows` standing at fork `which`.

        `values` has shape (n_features, n_rows); `gaps` may be False if it holds no NaN.
        """
        splits = self.splits
        asked = _asked(splits, which, rows, values)
        if splits.lookups is not None:
            branch = splits.branch(which, asked, gaps)
            waiting = (branch == UNDECIDED).nonzero()[0]
        else:
            branch = splits.branch(which, asked, gaps=False)
            if not gaps:
                return branch
            waiting = np.isnan(asked).nonzero()[0]
        if not len(waiting):
            return branch
        branch[waiting] = self.default[which[waiting]]
        if self.surrogates is not None:
            turn, n_left = self.surrogates.span(which.take(waiting))
            splits = self.surrogates.splits
            while len(going := (n_left > 0).nonzero()[0]):
                waiting, turn, n_left = waiting[going], turn[going], n_left[going]
                answer = splits.branch(turn, _asked(splits, turn, rows[waiting], values))
                decided = answer != UNDECIDED
                branch[waiting[decided]] = answer[decided]
                turn, n_left = turn + 1, np.where(decided, 0, n_left - 1)
        return branch

    def tabulated(self) -> Forks:
        """As `Splits.tabulated`, which pays when many rows are to be sent."""
        return self._replace(splits=self.splits.tabulated())

    def take(self, which: np.ndarray) -> Forks:
        surrogates = self.surrogates
        if surrogates is not None:
            start, size = surrogates.span(which)
            surrogates = surrogates.take(runs(start, size), np.arange(len(which)).repeat(size))
        return Forks(
            self.splits.take(which),
            self.n_branches[which],
            self.default[which],
            self.merit[which],
            surrogates,
        )

    def only(self, kept: np.ndarray) -> Forks:
        """These forks, with those outside the mask `kept` turned into leaves."""
        which = np.where(kept, np.arange(1, len(kept) + 1), 0)
        return Forks.concatenate([LEAF, self]).take(which)

    @staticmethod
    def concatenate(parts: Sequence[Forks]) -> Forks:
        splits, n_branches, default, merit, surrogates = zip(*parts, strict=True)
        joined = None
        if any(surrogates):
            starts = offsets_of(np.array([len(part) for part in default]))
            joined = Surrogates.concatenate(
                [
                    part._replace(owner=part.owner + start)
                    for part, start in zip(surrogates, starts, strict=False)
                    if part is not None
                ]
            )
        join = np.concatenate
        return Forks(
            Splits.concatenate(splits), join(n_branches), join(default), join(merit), joined
        )


def _asked(splits: Splits, which: np.ndarray, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each row's value of the input that its split asks about."""
    cells = splits.feature.take(which, mode="clip")
    cells *= values.shape[1]
    cells += rows
    return values.take(cells, mode="clip")


# A leaf answers "branch 0" to everything, so the router can let finished rows idle in place.
_ZERO = np.zeros(1, np.intp)
LEAF = Forks(Splits(_ZERO, np.full(1, np.inf)), _ZERO, _ZERO, np.zeros(1))

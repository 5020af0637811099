"""The splitting criteria, as vectorised functions of additive statistics.

Statistics run along the first axis, so that any number of candidates can follow:

- classification: the weight, then the weight of each class;
- regression: the weight, the weighted sum of the target and that of its square.

`branches` stacks these, with shape (n_branches, n_statistics, ...). Empty branches contribute
nothing. The search and the explanations call the same functions.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treeyard.criteria.significance import chi_square_logworth, f_logworth
from treeyard.data.rows import Task
from treeyard.errors import TreeyardError

Impurity = Callable[[np.ndarray], np.ndarray]

# Stands in for zero under a division or a logarithm, where the result is then multiplied by zero.
TINY = 1e-300
# Running sums leave crumbs where an exact zero belongs; shares below this count as empty.
CRUMB = 1e-12


def shares(statistics: np.ndarray) -> np.ndarray:
    """Each statistic per unit of weight: class shares, or the mean and the mean square."""
    weight = statistics[0]
    return statistics[1:] / np.where(weight > 0, weight, np.inf)


def gini(statistics: np.ndarray) -> np.ndarray:
    """1 − Σp²: the error of labelling rows at random by the class shares (Breiman et al., 1984).

    >>> float(gini(np.array([8.0, 4, 4])))
    0.5
    """
    return 1 - np.square(shares(statistics)).sum(axis=0)


def entropy(statistics: np.ndarray) -> np.ndarray:
    """−Σp·log₂p, in bits, with 0·log 0 = 0."""
    p = shares(statistics)
    return 0.0 - (p * np.log2(np.maximum(p, TINY))).sum(axis=0)


def misclassification(statistics: np.ndarray) -> np.ndarray:
    """The share of weight outside the largest class."""
    return 1 - shares(statistics).max(axis=0)


def variance(statistics: np.ndarray) -> np.ndarray:
    """The sum of squared errors per unit of weight. Centre the target before summing it."""
    mean, mean_square = shares(statistics)
    return mean_square - np.square(mean)


def mean_impurity(branches: np.ndarray, impurity: Impurity) -> np.ndarray:
    """The branches' impurities, weighted by their sizes."""
    weights = branches[:, 0]
    total = np.maximum(weights.sum(axis=0), TINY)
    return (weights * impurity(branches.swapaxes(0, 1))).sum(axis=0) / total


def gain(branches: np.ndarray, impurity: Impurity) -> np.ndarray:
    """The parent's impurity minus the weighted mean over its branches."""
    return impurity(branches.sum(axis=0)) - mean_impurity(branches, impurity)


def split_information(weights: np.ndarray) -> np.ndarray:
    """The entropy of the branch sizes, given along the first axis (Quinlan, 1993)."""
    return entropy(np.concatenate([weights.sum(axis=0, keepdims=True), weights]))


class Significance(NamedTuple):
    """A test of whether branches differ. `df2` is None for chi-square."""

    statistic: np.ndarray
    df: np.ndarray
    df2: np.ndarray | None = None

    def logworth(self) -> np.ndarray:
        """−log₁₀ p."""
        if self.df2 is None:
            return chi_square_logworth(self.statistic, self.df)
        return f_logworth(self.statistic, self.df, self.df2)


def expected_counts(branches: np.ndarray) -> np.ndarray:
    """Class weights per branch if branch and class were independent."""
    return branches[:, :1] * shares(branches.sum(axis=0))


def chi_square(branches: np.ndarray) -> Significance:
    """Pearson's test without Yates' correction; empty rows and columns do not count."""
    expected = expected_counts(branches)
    cells = np.square(branches[:, 1:] - expected) / np.where(expected > CRUMB, expected, np.inf)
    n_branches = (branches[:, 0] > CRUMB).sum(axis=0)
    n_classes = (branches[:, 1:].sum(axis=0) > CRUMB).sum(axis=0)
    return Significance(cells.sum(axis=(0, 1)), (n_branches - 1) * np.maximum(n_classes - 1, 0))


def f_test(branches: np.ndarray) -> Significance:
    """One-way analysis of variance. With no spread inside the branches, any difference is sure."""
    weight, _, squares = total = branches.sum(axis=0)
    within = mean_impurity(branches, variance)
    between = variance(total) - within
    n_branches = (branches[:, 0] > CRUMB).sum(axis=0)
    df, df2 = n_branches - 1, weight - n_branches
    noise = CRUMB * squares / np.maximum(weight, TINY)
    spread = within > noise
    divisor = within * np.maximum(df, 1)
    ratio = between * df2 / np.where(spread, divisor, 1)
    ratio = np.where(spread, ratio, np.inf)
    statistic = np.where(between > noise, ratio, 0.0)
    # One row per branch leaves no degrees of freedom, yet the rule above still gives p = 0.
    at_least_one = np.maximum(df2, 1)
    return Significance(statistic, df, np.where(spread, df2, at_least_one))


@dataclass(frozen=True)
class Criterion:
    """A way to choose splits for one task.

    Attributes
    ----------
    impurity
        Gives the gain. Criteria with a test use it only for pruning and importance.
    ratio
        Inputs compete on gain divided by split information.
    test
        Splits compete on significance instead of gain.
    merges
        Branches come from merging levels that do not differ significantly (Kass, 1980).
    """

    name: str
    task: Task
    label: str
    help: str
    impurity: Impurity
    ratio: bool = False
    test: Callable[[np.ndarray], Significance] | None = None
    merges: bool = False

    @property
    def impurity_name(self) -> str:
        """What to call the impurity on screen; one of the criterion's own takes its label."""
        return _IMPURITY_NAMES.get(self.impurity, self.label)

    @property
    def is_plain(self) -> bool:
        """Whether the highest gain simply wins."""
        return not self.ratio and self.test is None

    def score(self, branches: np.ndarray) -> np.ndarray:
        """Compare splits of one input that have the same number of branches."""
        return self.test(branches).statistic if self.test else gain(branches, self.impurity)


_IMPURITY_NAMES: dict[Impurity, str] = {gini: "Gini", entropy: "entropy", variance: "variance"}
_CHAID_HELP = "Merges levels that do not differ significantly, then takes the smallest p-value."

CRITERIA = (
    Criterion(
        "gini",
        "classification",
        "Gini",
        "Takes the split that most lowers the chance of mislabelling a row at random.",
        gini,
    ),
    Criterion(
        "entropy",
        "classification",
        "Entropy",
        "Takes the split that gains the most information about the class, in bits.",
        entropy,
    ),
    Criterion(
        "igr",
        "classification",
        "Gain ratio",
        "IGR: divides the information gain by how finely the split cuts up the rows.",
        entropy,
        ratio=True,
    ),
    Criterion(
        "chisquare",
        "classification",
        "Chi-square",
        "Takes the split whose branches differ most significantly in their class mix.",
        gini,
        test=chi_square,
    ),
    Criterion("chaid", "classification", "CHAID", _CHAID_HELP, gini, test=chi_square, merges=True),
    Criterion(
        "variance",
        "regression",
        "Variance",
        "Takes the split that most lowers the squared error around the branch means.",
        variance,
    ),
    Criterion(
        "ftest",
        "regression",
        "F-test",
        "Takes the split whose branch means differ most significantly.",
        variance,
        test=f_test,
    ),
    Criterion("chaid", "regression", "CHAID", _CHAID_HELP, variance, test=f_test, merges=True),
)


def criteria_for(task: Task) -> dict[str, Criterion]:
    """The criteria that suit a task, by name."""
    return {criterion.name: criterion for criterion in CRITERIA if criterion.task == task}


def find_criterion(names: str | tuple[str, ...], task: Task) -> Criterion:
    """The criterion with this name, or the first of these names that suits the task."""
    suitable = criteria_for(task)
    for name in [names] if isinstance(names, str) else names:
        if name in suitable:
            return suitable[name]
    raise TreeyardError(
        f"criterion={names!r} cannot be used for {task}. Choose from {', '.join(suitable)}."
    )

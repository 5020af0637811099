"""Every parameter of a single tree."""

from __future__ import annotations

from dataclasses import dataclass, replace

from treeyard.criteria.catalogue import CRITERIA, Criterion, find_criterion
from treeyard.data.rows import Task
from treeyard.errors import TreeyardError
from treeyard.settings.conflicts import Conflict, conflicts
from treeyard.settings.declaration import Declared, setting

MAX_SEED = 2**32 - 1


def _tests(settings: TreeSettings, task: Task) -> bool:
    return settings.method(task).test is not None


def _merges(settings: TreeSettings, task: Task) -> bool:
    return settings.method(task).merges


def _shapes_freely(settings: TreeSettings, task: Task) -> bool:
    return not settings.oblivious and not settings.is_c45(task)


def _weighs_complexity(settings: TreeSettings, task: Task) -> bool:
    return settings.pruning in ("cost_complexity", "cv_min", "cv_1se")


@dataclass(frozen=True)
class TreeSettings(Declared):
    """How to grow and prune one tree. The defaults give scikit-learn's fully grown tree."""

    criterion: str | tuple[str, ...] = setting(
        ("gini", "variance"),
        "Criterion",
        "The score that decides which split wins at each node.",
        choices={criterion.name: criterion.label for criterion in CRITERIA},
        group="Splitting",
    )
    igr_form: str = setting(
        "sas",
        "Gain ratio form",
        "SAS ranks each input's best split by its ratio; C4.5 adds penalties and size rules.",
        choices={"sas": "SAS", "c45": "C4.5"},
        group="Splitting",
        applies=lambda settings, task: settings.method(task).ratio,
    )
    nominal_split: str = setting(
        "groups",
        "Categories",
        "Whether a categorical input groups its levels or gives each its own branch.",
        choices={"groups": "Grouped", "per_level": "One branch per level"},
        group="Splitting",
        applies=lambda settings, task: (
            _shapes_freely(settings, task) and not _merges(settings, task)
        ),
    )
    max_branches: int | None = setting(
        None,
        "Most branches",
        "The most branches that cuts or groups may make: by default two, or any number for CHAID.",
        int,
        low=2,
        usual_high=10,
        none="Default",
        group="Splitting",
        applies=_shapes_freely,
    )
    max_bins: int | None = setting(
        None,
        "Bins",
        "Cut numbers only between this many equal-sized bins; multiway splits default to 10.",
        int,
        low=2,
        usual_high=255,
        none="Default",
        group="Splitting",
    )
    min_level_size: int = setting(
        1,
        "Group rare levels",
        "Levels with fewer training rows than this are treated as one level, “other”.",
        int,
        low=1,
        usual_high=50,
        group="Splitting",
    )
    cut_at: str = setting(
        "midpoint",
        "Cut placement",
        "Where a cut sits between two values, and which side gets a value equal to it.",
        choices={
            "midpoint": "Midpoint, ≤ (scikit-learn)",
            "midpoint_strict": "Midpoint, < (rpart)",
            "value": "Training value, ≤ (C4.5)",
        },
        group="Splitting",
        applies=lambda settings, task: not _merges(settings, task),
    )
    oblivious: bool = setting(
        False,
        "Same split across a depth",
        "Every node at the same depth uses the same split: an oblivious tree.",
        bool,
        group="Splitting",
        applies=lambda settings, task: (
            settings.oblivious or not (_tests(settings, task) or settings.method(task).ratio)
        ),
    )
    max_features: int | float | str | None = setting(
        None,
        "Inputs per split",
        "Each node considers only this many inputs, drawn at random.",
        int,
        choices={"sqrt": "Square root", "third": "One third", "log2": "Logarithm"},
        low=1,
        usual_high=20,
        none="All",
        share=True,
        group="Splitting",
    )
    class_weight: str | None = setting(
        None,
        "Class weights",
        "Balanced weights give every class the same total, so that rare ones are not outvoted.",
        choices={"balanced": "Balanced"},
        none="Equal rows",
        group="Splitting",
        applies=lambda settings, task: task == "classification",
    )
    alpha_merge: float = setting(
        0.05,
        "Merge level α",
        "CHAID merges two groups while the p-value of their difference is above this.",
        float,
        high=1,
        group="Splitting",
        applies=_merges,
    )
    bonferroni: bool = setting(
        True,
        "Bonferroni adjustment",
        "Multiply each p-value by the number of ways that the input could have been split.",
        bool,
        group="Splitting",
        applies=_tests,
    )

    max_depth: int | None = setting(
        None,
        "Depth",
        "The most questions asked on the way from the root to a leaf.",
        int,
        usual_high=12,
        none="No limit",
        group="Stopping",
    )
    min_samples_split: int | float = setting(
        2,
        "Rows to split",
        "A node with fewer rows than this stays a leaf.",
        int,
        low=2,
        usual_high=100,
        share=True,
        group="Stopping",
    )
    min_samples_leaf: int | float = setting(
        1,
        "Rows per leaf",
        "A split must leave at least this many rows in each branch.",
        int,
        low=1,
        usual_high=50,
        share=True,
        group="Stopping",
    )
    max_leaf_nodes: int | None = setting(
        None,
        "Most leaves",
        "Make the best splits first, and stop at this many leaves.",
        int,
        low=2,
        usual_high=64,
        none="No limit",
        group="Stopping",
        applies=lambda settings, task: not settings.oblivious,
    )
    min_impurity_decrease: float = setting(
        0.0,
        "Minimum gain",
        "A split's gain, times its node's share of all rows, must reach this.",
        float,
        usual_high=0.1,
        group="Stopping",
        applies=lambda settings, task: not _tests(settings, task),
    )
    allow_zero_gain: bool = setting(
        True,
        "Allow splits with no gain",
        "A split that gains nothing may still open the way to a good one, as in XOR.",
        bool,
        group="Stopping",
        applies=lambda settings, task: not (_tests(settings, task) or settings.is_c45(task)),
    )
    alpha_split: float = setting(
        0.05,
        "Split level α",
        "A node splits only if the best p-value, after any adjustment, is at most this.",
        float,
        high=1,
        group="Stopping",
        applies=_tests,
    )
    reuse_inputs: bool = setting(
        True,
        "Reuse inputs",
        "Whether an input may be split again further down the same path.",
        bool,
        group="Stopping",
    )
    early_stopping: bool = setting(
        False,
        "Stop on validation error",
        "Hold back some training rows, and keep a split only if it lowers their error.",
        bool,
        group="Stopping",
    )

    missing: str = setting(
        "best",
        "Missing values",
        "Where a row goes when the input that a node asks about is missing.",
        choices={
            "best": "Best side",
            "branch": "Own branch",
            "surrogate": "Surrogate splits",
            "fractional": "Down every branch",
        },
        group="Missing values",
    )
    max_surrogates: int = setting(
        5,
        "Surrogates kept",
        "How many stand-in splits on other inputs each node remembers.",
        int,
        usual_high=10,
        group="Missing values",
        applies=lambda settings, task: settings.missing == "surrogate",
    )

    pruning: str = setting(
        "cost_complexity",
        "Pruning",
        "How the grown tree is pruned back. No method looks at the test rows.",
        choices={
            "cost_complexity": "At a given α or cp",
            "cv_min": "Lowest cross-validated error",
            "cv_1se": "One-standard-error rule",
            "reduced_error": "Reduced-error",
            "pessimistic": "Pessimistic (C4.5)",
        },
        group="Pruning",
    )
    risk: str = setting(
        "impurity",
        "Pruning risk",
        "What cost-complexity weighs against leaves: impurity (scikit-learn) or errors (rpart).",
        choices={"impurity": "Impurity", "error": "Misclassified rows"},
        group="Pruning",
        applies=lambda settings, task: (
            task == "classification" and _weighs_complexity(settings, task)
        ),
    )
    ccp_alpha: float = setting(
        0.0,
        "Complexity α",
        "The price of each leaf, in risk per row; higher values give smaller trees.",
        float,
        usual_high=0.1,
        group="Pruning",
        applies=_weighs_complexity,
    )
    cp: float | None = setting(
        None,
        "Complexity cp",
        "The price of each leaf as a share of the root's risk, as in rpart.",
        float,
        usual_high=0.2,
        none="Off",
        group="Pruning",
        applies=_weighs_complexity,
    )
    cv_folds: int = setting(
        10,
        "Folds",
        "How many parts the training rows are dealt into for cross-validation.",
        int,
        low=2,
        usual_high=20,
        group="Pruning",
        applies=_weighs_complexity,
    )
    confidence: float = setting(
        0.25,
        "Confidence factor",
        "Lower values assume more unseen errors in each leaf, and so prune harder.",
        float,
        low=1e-6,
        high=0.5,
        group="Pruning",
        applies=lambda settings, task: settings.pruning == "pessimistic",
    )
    hold_out: bool = setting(
        False,
        "Hold back validation rows",
        "Grow on part of the training rows, so that the rest can judge each branch.",
        bool,
        group="Pruning",
        applies=lambda settings, task: not settings.needs_validation,
    )
    validation_fraction: float = setting(
        0.3,
        "Validation share",
        "The share of the training rows held back to judge splits instead of making them.",
        float,
        high=0.9,
        group="Pruning",
        applies=lambda settings, task: settings.hold_out or settings.needs_validation,
    )
    random_state: int | None = setting(
        None,
        "Seed",
        "Fixes the random draws of inputs, folds and validation rows; without one, 0 is used.",
        int,
        high=MAX_SEED,
        usual_high=100,
        none="Default",
        group="Pruning",
    )

    def method(self, task: Task) -> Criterion:
        """The criterion in force."""
        return find_criterion(self.criterion, task)

    def is_c45(self, task: Task) -> bool:
        return self.igr_form == "c45" and self.method(task).ratio

    def merges_slots(self, task: Task) -> bool:
        """Whether branches come from merging slots, and not from one cut or subset."""
        return self.method(task).merges or (self.max_branches or 2) > 2

    def branches_per_level(self, task: Task) -> bool:
        """Whether categorical inputs get one branch per level."""
        wanted = self.nominal_split == "per_level" and not self.method(task).merges
        return wanted or self.is_c45(task)

    @property
    def needs_validation(self) -> bool:
        return self.early_stopping or self.pruning == "reduced_error"

    @property
    def validates(self) -> bool:
        """Whether some training rows are held back."""
        return (self.hold_out or self.needs_validation) and self.validation_fraction > 0

    def for_task(self, task: Task) -> TreeSettings:
        """These settings with one criterion named, or the reason why they cannot be used."""
        for conflict in conflicts(self, task):
            raise TreeyardError(conflict.reason)
        name = self.method(task).name
        return self if name == self.criterion else replace(self, criterion=name)

    def reconciled(self, task: Task) -> tuple[TreeSettings, tuple[Conflict, ...]]:
        """The nearest settings that can be used, and the conflicts in which one gave way."""
        for conflict in conflicts(self, task):
            default = self.declared()[conflict.setting].default
            settings, others = replace(self, **{conflict.setting: default}).reconciled(task)
            return settings, (conflict, *others)
        return self.for_task(task), ()

"""The search, and splits chosen by hand, at one node of an existing tree."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from treeyard.data.table import Feature
from treeyard.errors import TreeyardError
from treeyard.growing.ballot import Ballot
from treeyard.growing.entries import Frontier
from treeyard.growing.scoring import tie_floor
from treeyard.growing.search import hold_ballot
from treeyard.growing.training import Training
from treeyard.growing.worth import Choices, judge
from treeyard.tree import Tree
from treeyard.tree.conditions import format_value
from treeyard.tree.forks import Forks
from treeyard.tree.splits import UNDECIDED, Lookups, Splits
from treeyard.tree.tally import rows_in
from treeyard.wording import quoted

ONLY = np.zeros(1, np.intp)


def frontier_at(training: Training, tree: Tree, node: int) -> Frontier:
    """The training rows in one node."""
    places = rows_in(tree, node, training.rows, training=True)
    entries = training.entries_at(places, np.zeros(len(places.row), np.intp))
    return Frontier.of(entries, 1, training.n_classes)


def ballot_at(training: Training, frontier: Frontier) -> Ballot:
    """Every input's best split at one node; line i is input i."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return hold_ballot(training, frontier, training.slots.every_feature)


def without_size_limits(training: Training) -> Training:
    settings = replace(training.settings, min_samples_leaf=1)
    if training.is_c45:
        settings = replace(settings, igr_form="sas", nominal_split="per_level")
    return replace(training, settings=settings)


class Trial:
    """One split applied to the rows of one node.

    Attributes
    ----------
    branches : ndarray of shape (n_branches, n_statistics)
        The criterion's statistics, with a numeric target measured from the node's mean. Rows that
        surrogates or spreading would carry are left out, as they are in the search.
    """

    def __init__(
        self, training: Training, frontier: Frontier, fork: Forks, n_cuts: int = 1
    ) -> None:
        self.training, self.frontier, self.fork, self.n_cuts = training, frontier, fork, n_cuts
        entries = frontier.entries
        self.feature = int(fork.splits.feature[0])
        values = training.rows.table.values[self.feature].take(entries.row)
        branch = fork.splits.branch(entries.node, values)
        self.undecided = branch == UNDECIDED
        if training.settings.missing in ("best", "branch"):
            branch[self.undecided] = fork.default[0]
        self.branch, scored = branch, branch >= 0
        weight = (np.ones(len(branch)) if entries.weight is None else entries.weight)[scored]
        if training.n_classes:
            terms = [entries.y[scored] == k for k in range(training.n_classes)]
        else:
            centred = entries.y[scored] - frontier.statistics[1, 0]
            terms = [centred, centred * centred]
        sums = [
            np.bincount(branch[scored], weight * term, fork.n_branches[0]) for term in (1.0, *terms)
        ]
        self.branches = np.array(sums, float).T

    def choices(self) -> Choices:
        training, feature = self.training, self.feature
        has_missing, rule = bool(self.undecided.any()), training.settings.missing
        floating = has_missing and rule == "best"
        slots = training.slots.of_row[feature, self.frontier.entries.row[~self.undecided]]
        n_slots = len(np.unique(slots)) + floating
        n_groups = int(np.count_nonzero(self.branches[:, 0])) - (has_missing and rule == "branch")
        if training.per_level[feature]:
            n_slots = n_groups
        elif training.by_cut[feature]:
            # Setting only the missing rows apart was one of the cuts that the search tried.
            n_groups = max(n_groups, 2)
        details = training.nominal[feature], floating, n_slots, n_groups, self.n_cuts
        return Choices(*(np.array([detail]) for detail in details))

    def verdict(self) -> tuple[float, float]:
        """The gain and the worth, as the search would rate them."""
        weight = self.frontier.statistics[0]
        gain, worth = judge(self.training, self.branches[..., None], weight, self.choices())
        return float(gain[0]), float(worth[0])

    def merit(self) -> np.ndarray:
        gain, worth = self.verdict()
        tests = self.training.criterion.test
        return np.array([worth]) if tests else gain * self.frontier.statistics[0]


def hand_split(
    training: Training,
    frontier: Frontier,
    name: str,
    cuts: Sequence[float] = (),
    groups: Sequence[Sequence[str]] = (),
    missing: int | None = None,
) -> Trial:
    """A split of one node at the given `cuts` of a numeric input, or `groups` of levels.

    Levels of the node that no group names make one more group. Under best-side, `missing` is the
    branch for the node's missing rows in place of the best; one past the last is their own.
    """
    index = training.rows.table.position(name)
    feature, values = training.features[index], training.rows.table.values[index]
    values = values.take(frontier.entries.row)
    known = values[~np.isnan(values)]
    if not len(known):
        raise TreeyardError(
            f"No row in this node has a value for {quoted(name)}. Choose another input."
        )
    if (feature.kind == "numeric") != (not groups):
        wanted = "a cut" if feature.kind == "numeric" else "groups of levels"
        raise TreeyardError(f"{quoted(name)} is {feature.kind}, so its split needs {wanted}.")
    if groups:
        edges, branches = _grouping(feature, known, groups)
    else:
        edges = _cutting(feature, known, cuts, training.cut_rule == "midpoint_strict")
        branches = np.arange(len(edges))
    n_branches, rule = int(branches.max()) + 1, training.settings.missing
    if n_branches > 2 and rule == "surrogate":
        raise TreeyardError("Surrogates need a two-way split. Use one cut or two groups.")
    lookups = None
    if feature.kind == "nominal" or len(edges) > 2:
        exact = np.array([feature.kind == "nominal"])
        lookups = Lookups.of(np.array([len(edges)]), exact, edges, branches)
    splits = Splits(np.array([index]), edges[:1], lookups)

    def trial(default: int, n_branches: int) -> Trial:
        fork = Forks(splits, np.array([n_branches]), np.array([default]), np.zeros(1))
        return Trial(training, frontier, fork)

    if len(known) == len(values) or rule not in ("best", "branch"):
        return trial(UNDECIDED, n_branches)
    if rule == "branch":
        return trial(n_branches, n_branches + 1)
    if missing is not None:
        if not 0 <= missing <= n_branches:
            raise TreeyardError(
                f"missing={missing} is not a branch of this split. Use 0 to {n_branches - 1}, or "
                f"{n_branches} to give missing values their own."
            )
        return trial(missing, max(n_branches, missing + 1))
    trials = [trial(side, n_branches) for side in range(n_branches)]
    scores = np.array([training.criterion.score(each.branches) for each in trials])
    if not training.n_classes and not training.criterion.test:
        scores /= max(frontier.statistics[2, 0] / frontier.statistics[0, 0], 1e-300)
    tied = scores >= tie_floor(scores.max(), training)
    sizes = np.array([each.branches[side, 0] for side, each in enumerate(trials)])
    return trials[(tied * sizes).argmax()]


def _cutting(
    feature: Feature, known: np.ndarray, cuts: Sequence[float], strict: bool
) -> np.ndarray:
    if not cuts or not all(map(math.isfinite, cuts)):
        raise TreeyardError(f"Cutting {quoted(feature.name)} needs a finite number to cut at.")
    ranked = np.array(sorted(set(cuts)), float)
    edges = np.append(np.nextafter(ranked, -np.inf) if strict else ranked, np.inf)
    if not np.bincount(edges.searchsorted(known), minlength=len(edges)).all():
        low, high = format_value(feature, known.min()), format_value(feature, known.max())
        where = ", ".join(format_value(feature, cut) for cut in ranked.tolist())
        raise TreeyardError(
            f"Cutting {quoted(feature.name)} at {where} leaves a branch empty: values in this "
            f"node run from {low} to {high}. Choose a cut between them."
        )
    return edges


def _grouping(
    feature: Feature, known: np.ndarray, groups: Sequence[Sequence[str]]
) -> tuple[np.ndarray, np.ndarray]:
    codes = feature.codes() | {label: code for code, label in enumerate(feature.levels)}
    present = np.unique(known).astype(np.intp).tolist()
    branch_of: dict[int, int] = {}
    for branch, group in enumerate(groups):
        for label in group:
            if label not in codes:
                raise TreeyardError(
                    f"{quoted(feature.name)} has no level {quoted(label)} in the training rows."
                )
            if branch_of.setdefault(codes[label], branch) != branch:
                raise TreeyardError(f"The level {quoted(label)} is in two groups. Put it in one.")
    branch_of = dict.fromkeys(present, len(groups)) | branch_of
    used = {branch_of[code] for code in present}
    if len(used) < 2 or not used.issuperset(range(len(groups))):
        raise TreeyardError(
            f"This grouping of {quoted(feature.name)} leaves a branch empty. Each of at least "
            "two groups needs a level that occurs in this node."
        )
    listed = sorted(branch_of)
    if feature.kind == "nominal":
        return np.array(listed, float), np.array([branch_of[code] for code in listed])
    edges = [(a + b) / 2 for a, b in pairwise(listed) if branch_of[a] != branch_of[b]]
    if len(edges) >= len(used):
        raise TreeyardError(
            f"{quoted(feature.name)} is ordinal, so each group must be a run of neighbouring "
            "levels. Make it nominal to group freely."
        )
    # A whole-number edge would read differently under < and ≤.
    return np.array([*(math.floor(edge) + 0.5 for edge in edges), np.inf]), np.arange(len(used))

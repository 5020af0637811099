"""What the scripts for other programs share: their data file, and their list of differences."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Iterator
from pathlib import PurePath
from typing import NamedTuple

from treeyard.data.dataset import Dataset
from treeyard.data.table import Feature
from treeyard.export.predictions import csv_text, inert
from treeyard.export.score_code.r import RESERVED
from treeyard.export.score_code.syntax import distinct, identifier
from treeyard.pruning.complexity import node_risks, requested_alpha
from treeyard.tree import Tree
from treeyard.wording import one_line


class PeerScript(NamedTuple):
    """`code` reads the file that `rows_csv` writes, and starts with `differences` as comments."""

    code: str
    differences: list[str]


def peer_script(program: str, differences: list[str], lines: list[str]) -> PeerScript:
    heading = [f"# The nearest tree in {program}. How it can differ:"]
    for difference in differences:
        heading += textwrap.wrap(
            one_line(difference), 88, initial_indent="# - ", subsequent_indent="#   "
        )
    return PeerScript("\n".join([*heading, *lines]) + "\n", differences)


def rows_file_name(data: Dataset) -> str:
    return f"{identifier(PurePath(data.name).stem)}-rows.csv"


class Header(NamedTuple):
    """The columns of `rows_csv`, named so that any program takes them as they are."""

    inputs: list[str]
    target: str
    marker: str

    @classmethod
    def of(cls, data: Dataset) -> Header:
        wanted = [*data.X.names, data.rows.target.name, "set"]
        *inputs, target, marker = distinct(map(identifier, wanted), RESERVED)
        return cls(inputs, target, marker)


def written_levels(feature: Feature) -> list[str]:
    return [inert(level) for level in feature.levels]


def rows_csv(data: Dataset) -> str:
    """The rows as they were understood, each marked train or test. Dates are days since 1970."""
    columns: list[list] = []
    for feature, values in zip(data.X.features, data.X.values, strict=True):
        if feature.kind == "numeric":
            columns.append(["" if math.isnan(value) else value for value in values.tolist()])
        else:
            labels = [*written_levels(feature), ""]
            columns.append([labels[code] for code in feature.level_index(values).tolist()])
    targets = data.y.tolist()
    columns.append(list(map(inert, targets)) if data.rows.target.classes else targets)
    columns.append(["test" if is_test else "train" for is_test in data.is_test.tolist()])
    header = Header.of(data)
    return csv_text([*header.inputs, header.target, header.marker], columns)


def price_of_a_leaf(tree: Tree) -> tuple[float, float] | None:
    """The α and the cp that the settings prune at, if they do."""
    if tree.settings.pruning not in ("cost_complexity", "cv_min", "cv_1se"):
        return None
    root_risk = float(node_risks(tree.nodes, tree.settings, tree.task)[0])
    alpha = requested_alpha(tree.settings, root_risk)
    if alpha is None:
        return None
    if not tree.settings.ccp_alpha:
        return alpha, tree.settings.cp or 0.0
    return alpha, alpha / root_risk if root_risk else 0.0


def common_differences(
    program: str, tree: Tree, edited: bool, covered: Collection[str]
) -> Iterator[str]:
    """The settings in force, other than those `covered`, for which `program` has no equivalent."""
    settings, criterion = tree.settings, tree.criterion
    if criterion.name not in ("gini", "entropy", "variance"):
        yield f"{program} has no {criterion.label} criterion, so it uses {nearest_criterion(tree)}."
    if settings.is_c45(tree.task):
        yield "It splits a category in two, where C4.5 gives each level a branch."
    if settings.pruning in ("reduced_error", "pessimistic"):
        method = settings.declared()["pruning"].choices[settings.pruning]
        yield f"{program} has no pruning like “{method}”, so its tree is left unpruned."
    elif settings.pruning != "cost_complexity":
        yield "Its cross-validation draws other folds, so it may choose another size."
    for setting, shown in settings.notable(tree.task):
        if setting.name not in (*covered, "criterion", "pruning"):
            yield f"{program} has no setting like “{setting.label}: {shown}”."
    if edited:
        yield "Changes made by hand are left out."
    if any(feature.is_date for feature in tree.features):
        yield "Dates are given to it as days since 1970."


def nearest_criterion(tree: Tree) -> str:
    if tree.task == "regression":
        return "variance"
    return "entropy" if tree.criterion.impurity_name == "entropy" else "Gini"

"""The nearest rpart script."""

from __future__ import annotations

from collections.abc import Iterator

from treeyard.data.dataset import Dataset
from treeyard.export.score_code.r import text, vector
from treeyard.export.training_code.peers import (
    Header,
    PeerScript,
    common_differences,
    nearest_criterion,
    peer_script,
    price_of_a_leaf,
    rows_file_name,
    written_levels,
)
from treeyard.growing.training import rows_meant
from treeyard.tree import Tree

_DEEPEST = 30
_MOST_LEVELS = 20
_COVERED = (
    "max_depth", "min_samples_split", "min_samples_leaf", "class_weight", "ccp_alpha", "cp", "risk",
    "cv_folds", "random_state", "missing", "max_surrogates", "cut_at", "allow_zero_gain",
)  # fmt: skip


def _control(tree: Tree, n_rows: int) -> str:
    settings = tree.settings
    depth = _DEEPEST if settings.max_depth is None else settings.max_depth
    price = price_of_a_leaf(tree)
    arguments = {
        "minsplit": rows_meant(settings.min_samples_split, n_rows),
        "minbucket": rows_meant(settings.min_samples_leaf, n_rows),
        "maxdepth": min(max(depth, 1), _DEEPEST),
        # At cp = 0 rpart still drops the splits that save no errors; below it, none.
        "cp": price[1] if price else -1,
        "maxsurrogate": settings.max_surrogates,
        "xval": settings.cv_folds if settings.pruning.startswith("cv") else 0,
    }
    return ", ".join(f"{name} = {value!r}" for name, value in arguments.items())


def _differences(tree: Tree, edited: bool) -> Iterator[str]:
    settings, classes = tree.settings, tree.target.classes
    yield from common_differences("rpart", tree, edited, _COVERED)
    if settings.missing != "surrogate" and any(feature.has_gaps for feature in tree.features):
        yield "It always routes missing values by surrogate splits."
    if any(feature.has_gaps for feature in tree.features):
        yield "It leaves out rows in which every input is missing."
    if settings.cut_at != "midpoint_strict":
        yield "It cuts at midpoints, and sends a value equal to a cut to the high side."
    if settings.allow_zero_gain:
        yield "It never makes a split that gains nothing."
    prunes = price_of_a_leaf(tree) or settings.pruning.startswith("cv")
    if prunes and classes and settings.risk == "impurity":
        yield "It prunes on misclassified rows, not on impurity, so the same cp gives another tree."
    if not 1 <= tree.depth <= _DEEPEST:
        yield f"Its depth limit must be from 1 to {_DEEPEST}."
    levels = (len(feature.levels) for feature in tree.features if feature.kind == "nominal")
    if len(classes) > 2 and max(levels, default=0) > _MOST_LEVELS:
        yield "It tries every grouping of an input's levels, which here can take hours."
    if prunes:
        yield "It approximates the pruning sequence, so a split very near the cp may differ."
    yield "It may list a split's two sides in the other order, or settle a tie another way."


def rpart_script(tree: Tree, data: Dataset, edited: bool = False) -> PeerScript:
    """The nearest rpart call, for a tree fitted to `data.train`."""
    header, settings, classes = Header.of(data), tree.settings, tree.target.classes
    kinds = ["factor" if feature.levels else "numeric" for feature in data.X.features]
    kinds += ["character" if classes else "numeric", "character"]
    lines = [
        "library(rpart)",
        "",
        f'rows <- read.csv({text(rows_file_name(data))}, na.strings = "", encoding = "UTF-8",',
        f"  colClasses = {vector(map(text, kinds))})",
    ]
    for name, feature in zip(header.inputs, data.X.features, strict=True):
        if feature.kind == "ordinal":
            levels = vector(map(text, written_levels(feature)))
            lines.append(f"rows${name} <- ordered(rows${name}, {levels})")
    method = "class" if classes else "anova"
    options = ['split = "information"'] * (nearest_criterion(tree) == "entropy")
    if settings.class_weight:
        n_classes = len(set(data.train.y.tolist()))
        options.append(f"prior = rep(1 / {n_classes}, {n_classes})")
    lines += [
        f'train <- rows[rows${header.marker} == "train", names(rows) != "{header.marker}"]',
        "",
        *[f"set.seed({(settings.random_state or 0) % 2**31})"] * settings.pruning.startswith("cv"),
        f'fit <- rpart({header.target} ~ ., data = train, method = "{method}",',
        *[f"  parms = list({', '.join(options)}),"] * bool(options),
        f"  control = rpart.control({_control(tree, len(data.train))}))",
    ]
    if settings.pruning.startswith("cv"):
        margin = " + table$xstd[best]" * (settings.pruning == "cv_1se")
        lines += [
            "table <- as.data.frame(fit$cptable)",
            "best <- which.min(table$xerror)",
            f"fit <- prune(fit, cp = table$CP[table$xerror <= table$xerror[best]{margin}][1])",
        ]
    return peer_script("rpart", list(_differences(tree, edited)), [*lines, "print(fit)"])

"""The ensembles' settings: their options, the library settings that result, and their controls."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from treeyard.data.rows import Rows
from treeyard.ensembles import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    EnsembleSettings,
    estimate_bytes,
)
from treeyard.ensembles.members import prepare_members
from treeyard.settings import TreeSettings
from treeyard.settings.tree import MAX_SEED
from treeyard.wording import counted
from treeyard_playground.comparison.contenders import (
    ADABOOST,
    BAGGING,
    BOOSTING,
    FOREST,
    Contender,
)
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import Html, Option, Workspace, derived, options, select, slider

SEED = options.number(
    "model_seed",
    0,
    0,
    MAX_SEED,
    label="Model seed",
    group="Compare",
    help="Another seed draws other samples, inputs and folds. The test rows stay the same.",
)

OPENING: dict[Contender, EnsembleSettings] = {
    BAGGING: BaggingSettings(),
    FOREST: BaggingSettings(),
    ADABOOST: AdaBoostSettings(),
    BOOSTING: BoostingSettings(),
}

# With all four at their limits, and one more being cross-validated, the tab stays under 1 GB.
MEGABYTES = {BAGGING: 240, FOREST: 240, ADABOOST: 40, BOOSTING: 80}

TREES = (1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 400, 500)
ROUNDS = (*TREES, 1000, 2000, 5000)
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0)
LEAF_SIZES = (1, 2, 3, 5, 10, 20, 50, 100)
DEPTHS = tuple(range(1, 9))


@dataclass(frozen=True)
class Knob:
    """One setting of one ensemble, or of its trees. Its option is None until the user sets it."""

    name: str
    of_trees: bool
    option: Option[Any]
    stops: Sequence[Any]

    def value(self, settings: EnsembleSettings) -> Any:
        return getattr(settings.tree if self.of_trees else settings, self.name)


def _knob(contender: Contender, name: str, stops: Sequence[Any] = ()) -> Knob:
    own = OPENING[contender].declared()
    setting = own.get(name) or TreeSettings.declared()[name]
    details: dict[str, Any] = {
        "label": setting.label,
        "help": setting.help,
        "group": contender.label,
    }
    key = f"{contender.key}.{name}"
    option: Option[Any]
    if stops:
        numbers = [stop for stop in stops if stop is not None]
        step = 1 if setting.kind is int else 0.001
        option = options.number(key, None, numbers[0], numbers[-1], step, **details)
    else:
        choices: dict[Any, str] = {None: setting.none} if setting.none else {}
        option = options.choice(key, setting.default, choices | dict(setting.choices), **details)
    return Knob(name, name not in own, option, stops)


def _knobs(contender: Contender, **stops: Sequence[Any]) -> list[Knob]:
    return [_knob(contender, name, values) for name, values in stops.items()]


_DEEP_TREES: dict[str, Any] = {"max_depth": (*range(1, 21), None), "min_samples_leaf": LEAF_SIZES}
KNOBS = {
    BAGGING: _knobs(BAGGING, n_estimators=TREES, **_DEEP_TREES, voting=()),
    FOREST: _knobs(
        FOREST, n_estimators=TREES, max_features=range(1, 1001), **_DEEP_TREES, voting=()
    ),
    ADABOOST: _knobs(
        ADABOOST, n_estimators=TREES, learning_rate=RATES, max_depth=DEPTHS, choose_trees=()
    ),
    BOOSTING: _knobs(
        BOOSTING,
        n_estimators=ROUNDS,
        learning_rate=RATES,
        max_depth=DEPTHS,
        max_leaf_nodes=(*range(2, 17), None),
        min_samples_leaf=LEAF_SIZES,
        subsample=tuple(tenths / 10 for tenths in range(1, 11)),
        start=(),
        choose_trees=(),
    ),
}


def _most_trees(rows: Rows, contender: Contender, settings: EnsembleSettings) -> int:
    """The largest stop of the slider that fits in memory, or 0."""
    each = estimate_bytes(rows, replace(settings, n_estimators=1))
    return max((n for n in ROUNDS if n * each <= MEGABYTES[contender] * 1e6), default=0)


@derived
def ensemble_settings(ws: Workspace, contender: Contender) -> EnsembleSettings:
    """What the library is asked to fit. Unless told how many trees, it takes no more than fit."""
    data, opening = dataset(ws), OPENING[contender]
    chosen = [(knob, ws[knob.option]) for knob in KNOBS[contender] if ws[knob.option] is not None]
    own = {knob.name: value for knob, value in chosen if not knob.of_trees}
    trees = {knob.name: value for knob, value in chosen if knob.of_trees}
    if contender is FOREST:
        trees.setdefault("max_features", "sqrt" if data.rows.target.classes else "third")
    if "max_leaf_nodes" in trees:
        # Limiting the splits, as ISLR does, replaces the default limit on depth.
        trees.setdefault("max_depth", trees["max_leaf_nodes"] - 1)
    settings = replace(opening, tree=replace(opening.tree, **trees), random_state=ws[SEED], **own)
    if "n_estimators" in own:
        return settings
    fitting = max(_most_trees(data.train, contender, settings), 1)
    return replace(settings, n_estimators=min(settings.n_estimators, fitting))


def refusal(rows: Rows, contender: Contender, settings: EnsembleSettings) -> str:
    """Why this model would not fit in memory, and what would; empty if it fits."""
    needed = estimate_bytes(rows, settings) / 1e6
    if needed <= MEGABYTES[contender]:
        return ""
    most = _most_trees(rows, contender, settings)
    fewer = f"at most {counted(most, 'tree')}, or " if most else ""
    return (
        f"{counted(settings.n_estimators, 'tree')} on {counted(len(rows))} could take "
        f"{needed:,.0f} MB, and the page allows {contender.noun} {MEGABYTES[contender]} MB. "
        f"Use {fewer}a lower depth."
    )


def inputs_per_split(ws: Workspace) -> int:
    return _inputs_drawn(ws, ensemble_settings(ws, FOREST).tree)


@derived
def _inputs_drawn(ws: Workspace, tree: TreeSettings) -> int:
    """Given the trees' settings alone, so that a new seed does not prepare the rows again."""
    return prepare_members(dataset(ws).train, tree).n_drawn


def describe(ws: Workspace, contender: Contender) -> str:
    """The main settings in a few words."""
    settings = ensemble_settings(ws, contender)
    words = [counted(settings.n_estimators, "tree")]
    if contender is FOREST:
        words.append(f"{inputs_per_split(ws)} of {counted(len(dataset(ws).X.features), 'input')}")
    if settings.tree.max_leaf_nodes:
        words.append(f"{settings.tree.max_leaf_nodes} leaves")
    elif settings.tree.max_depth:
        words.append(f"depth {settings.tree.max_depth}")
    if isinstance(settings, AdaBoostSettings | BoostingSettings):
        words.append(f"rate {settings.learning_rate:g}")
    return ", ".join(words)


def controls(ws: Workspace, contender: Contender, most: int | None = None) -> list[Html]:
    """A control for each setting that applies to this target, or for the first `most`."""
    settings, task = ensemble_settings(ws, contender), dataset(ws).task
    return [
        _control(ws, knob, knob.value(settings))
        for knob in KNOBS[contender][:most]
        if knob.of_trees or settings.declared()[knob.name].applies(settings, task)
    ]


def _control(ws: Workspace, knob: Knob, value: Any) -> Html:
    stops = knob.stops
    if not stops:
        return select(ws, knob.option)
    if knob.name == "max_features":
        stops, value = stops[: len(dataset(ws).X.features)], inputs_per_split(ws)
    ordered = sorted({*stops, value}, key=lambda stop: float("inf") if stop is None else stop)
    shown = "No limit" if value is None else f"{value:,g}"
    if knob.name == "subsample":
        shown = f"{value:.0%}"
    return slider(ws, knob.option, ordered, value=value, shown=shown)

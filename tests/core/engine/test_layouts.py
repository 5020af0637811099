"""The search has several ways to the same sums. Whichever it takes, the tree is the same."""

import gc
from dataclasses import replace

import numpy as np
import pytest

from tests.core.engine.random_cases import random_case, random_rows
from treeyard.ensembles import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    fit_ensemble,
    fitting_ensemble,
)
from treeyard.ensembles.rounds import Rounds
from treeyard.growing import best_first, grow_tree, grower, machine, training
from treeyard.growing.entries import Entries, Frontier
from treeyard.growing.finders import cells, layouts, sorting
from treeyard.growing.holdout import growing_rows, training_of
from treeyard.growing.training import prepare
from treeyard.settings import TreeSettings
from treeyard.tree.nodes import Nodes
from treeyard.tree.router import Router
from treeyard.tree.splits import UNDECIDED, Lookups, Splits

COUNTED = {(layouts, "_FREE_SLOTS"): 1e9, (layouts, "_FREE_WITH_RANKS"): 1e9}
SORTED = {(layouts, name): 0 for name in ("_FREE_SLOTS", "_FREE_WITH_RANKS", "_SLOTS_PER_ENTRY")}
WAYS = {
    "always counted": COUNTED,
    "counted by sorting": COUNTED | {(cells, "_FREE_CELLS"): -1e9},
    "always sorted": SORTED,
    "gaps apart": SORTED | {(layouts, "_SMALL_CELLS"): 0},
    "a line at a time": {(layouts, "_BLOCK_CELLS"): 1},
    "levels from a table": {(grower, "_ROWS_WORTH_A_TABLE"): 0},
    "the other platform's moves": SORTED
    | {(machine, "IN_WEBASSEMBLY"): not machine.IN_WEBASSEMBLY},
}


def shape_of(nodes):
    forks = nodes.forks
    parts = nodes.stop, nodes.count, forks.splits.feature, forks.splits.cut, forks.default
    return [part.tolist() for part in parts]


@pytest.mark.parametrize("way", WAYS)
def test_every_layout_grows_the_same_tree(way, monkeypatch):
    cases = [random_case(seed)[:2] for seed in range(15)]
    expected = [shape_of(grow_tree(*case).nodes) for case in cases]
    for (module, name), value in WAYS[way].items():
        monkeypatch.setattr(module, name, value)
    assert [shape_of(grow_tree(*case).nodes) for case in cases] == expected


@pytest.mark.parametrize("way", ["always counted", "counted by sorting", "always sorted"])
@pytest.mark.parametrize("tree", [{}, {"max_features": 2}, {"min_samples_leaf": 4}])
def test_squared_counts_grow_the_trees_that_a_sum_for_each_class_does(way, tree, monkeypatch):
    kinds = ("continuous", "counts", "ordinal", "continuous")
    rows = random_rows(np.random.default_rng(3), 6, 400, gaps=0, kinds=kinds)
    settings = TreeSettings(**tree)

    def shapes():
        bagged = fit_ensemble(rows, BaggingSettings(settings, n_estimators=3))
        return shape_of(grow_tree(rows, settings).nodes), shape_of(bagged.batches[0])

    monkeypatch.setattr(training, "MANY_CLASSES", 99)
    expected = shapes()
    for (module, name), value in (WAYS[way] | {(training, "MANY_CLASSES"): 3}).items():
        monkeypatch.setattr(module, name, value)
    assert prepare(rows, settings).by_squares
    assert shapes() == expected


@pytest.mark.parametrize("dtype", [float, np.int64, np.intp, np.uint16])
def test_repeating_by_a_running_sum_keeps_every_bit(dtype, monkeypatch):
    monkeypatch.setattr(machine, "IN_WEBASSEMBLY", True)
    sizes = np.array([1, 3_000, 2, 1, 900])
    values = np.array([[7, 0, 60_000, 3, 3], [1, 2, 3, 4, 5]]).astype(dtype)
    if dtype is float:
        values[0] = -np.inf, 0.1, -1e300, 5e-324, np.inf
    for own in (values, values[0], np.asfortranarray(values)):
        repeated = machine.repeated(own, sizes, sizes.cumsum() - sizes, int(sizes.sum()))
        assert np.array_equal(repeated, own.repeat(sizes, -1))


def test_a_table_of_answers_leaves_unseen_levels_and_gaps_undecided():
    # A cut at 1.5, and a split of the levels 0 and 3 from 2.
    lookups = Lookups.of(
        np.array([0, 3]), np.array([False, True]), np.array([0.0, 2, 3]), np.array([0, 1, 0])
    )
    splits = Splits(np.zeros(2, np.intp), np.array([1.5, 0]), lookups)
    values = np.array([-9, 1.5, 2, 1e300, np.nan, 0, 1, 2, 3, 4, 70, np.nan])
    expected = [0, 0, 1, 1, UNDECIDED, 0, UNDECIDED, 1, 0, *[UNDECIDED] * 3]
    assert splits.tabulated().answers is not None
    for asked in (splits, splits.tabulated()):
        assert asked.branch(np.arange(2).repeat([5, 7]), values).tolist() == expected


@pytest.mark.parametrize("max_leaves", [2, 6, 15])
def test_skipping_branches_out_of_reach_changes_no_best_first_tree(max_leaves, monkeypatch):
    cases = [random_case(seed, fixed=("oblivious", "max_depth"))[:2] for seed in range(12)]
    cases = [(rows, replace(settings, max_leaf_nodes=max_leaves)) for rows, settings in cases]
    bounded = [shape_of(grow_tree(*case).nodes) for case in cases]
    monkeypatch.setattr(best_first.Reach, "within", lambda self, nodes, forks: nodes >= 0)
    assert [shape_of(grow_tree(*case).nodes) for case in cases] == bounded


def test_settings_share_slots_only_where_they_would_make_the_same():
    rows = random_rows(np.random.default_rng(0), 2)
    changes = [{}, {"max_depth": 2}, {"max_bins": 4}, {"min_level_size": 25}, {"hold_out": True}]
    settings = [TreeSettings(**change) for change in changes]
    kept = [training_of(rows, each).slots for each in settings]
    assert kept[0] is kept[1]
    for slots, each in zip(kept, settings, strict=True):
        assert np.array_equal(slots.of_row, prepare(growing_rows(rows, each), each).slots.of_row)


def test_growing_leaves_nothing_for_the_cycle_collector():
    cases = [random_case(seed)[:2] for seed in range(15)]
    # The first fits import modules, which leaves cycles of its own.
    for case in cases:
        grow_tree(*case)
    gc.collect()
    gc.disable()
    try:
        for case in cases:
            grow_tree(*case)
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize("by_radix", [False, True])
@pytest.mark.parametrize(
    ("n_rows", "n_nodes"), [(3_000, 300), (20_000, 1), (20_000, 60), (70_000, 3_000)]
)
def test_sorting_holds_when_keys_outgrow_32_bits(n_rows, n_nodes, by_radix, monkeypatch):
    monkeypatch.setattr(machine, "IN_WEBASSEMBLY", by_radix)
    random = np.random.default_rng(0)
    rows = random_rows(random, 2, n_rows, gaps=0, kinds=("continuous",))
    prepared = prepare(rows, TreeSettings())
    # One node holds half of the rows, which takes the most bits.
    node = np.arange(n_rows) // 2 % n_nodes * (np.arange(n_rows) % 2)
    frontier = Frontier.of(prepared.entries().moved(node), n_nodes, 2)
    sorter = sorting.sorter_for(prepared.slots, frontier)
    order = sorter.sort(prepared.slots.every_feature).order[0]
    assert np.array_equal(
        sorter.frontier.entries.row[order], np.lexsort((rows.table.values[0], node))
    )


@pytest.mark.parametrize("n_trees", [1, 3])
def test_a_round_of_boosting_ends_rows_where_the_router_does(n_trees):
    random = np.random.default_rng(n_trees)
    rows = random_rows(random, 0)
    prepared = prepare(rows, TreeSettings(max_depth=4, min_samples_split=15))
    sample = prepared.entries(np.ones((n_trees, len(rows)), bool)).remembering()
    rounds = Rounds(prepared, n_trees, in_steps=True)
    for _ in range(3):
        y = random.normal(size=len(sample.row))
        ends = rounds.grow(sample.aiming_at(y, None), np.zeros(n_trees, np.uint32)).ends
        nodes, afresh = rounds.assemble(), Entries(sample.row, sample.node, y, None, None)
        assert shape_of(nodes) == shape_of(grower.grow(prepared, afresh, n_trees))
        routed = Router(nodes).predict(prepared.rows.table.values)
        assert np.array_equal(nodes.value[ends.node].ravel(), routed.ravel())


@pytest.mark.parametrize("kind", [AdaBoostSettings, BoostingSettings])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_rounds_assembled_together_equal_rounds_assembled_singly(kind, n_classes, monkeypatch):
    monkeypatch.setattr("treeyard.ensembles.rounds._MOST_WAITING", 5)
    rows = random_rows(np.random.default_rng(5), n_classes)
    settings = kind(TreeSettings(max_depth=3, min_samples_split=20), n_estimators=12)
    *_, singly = fitting_ensemble(rows, settings)
    own, theirs = (
        Nodes.stack(model.batches) for model in (fit_ensemble(rows, settings), singly.model)
    )
    assert own.n_roots >= 12
    assert shape_of(own) == shape_of(theirs)
    assert np.array_equal(own.value, theirs.value)

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.core.export.specimens import SPECIMENS, chain, mixed_rows, probes, specimen
from treeyard.data.convert import as_table
from treeyard.data.rows import Target
from treeyard.editing import Edit, replay
from treeyard.ensembles import AdaBoostSettings, BaggingSettings, BoostingSettings, fit_ensemble
from treeyard.errors import TreeyardError
from treeyard.export import (
    draw_tree,
    load_model,
    model_from_json,
    model_to_json,
    rules_text,
    save_model,
    score_code,
)
from treeyard.settings import TreeSettings


@pytest.mark.parametrize("method", SPECIMENS)
def test_a_loaded_tree_predicts_draws_and_saves_as_the_original(method, tmp_path):
    tree = specimen(method)
    save_model(tree, tmp_path / "tree.json")
    loaded, table = load_model(tmp_path / "tree.json"), probes(tree, mixed_rows().table)
    np.testing.assert_array_equal(loaded.predict_values(table), tree.predict_values(table))
    assert loaded.settings == tree.settings
    assert draw_tree(loaded, detailed=True, ghosts=True) == draw_tree(
        tree, detailed=True, ghosts=True
    )
    assert model_to_json(loaded) == model_to_json(tree)


def test_a_chain_2000_deep_is_saved_and_loaded():
    assert model_from_json(model_to_json(chain(2000))).depth == 2000


def test_spacing_key_order_and_a_byte_order_mark_do_not_matter():
    text = model_to_json(specimen("rpart"))
    resaved = json.dumps(json.loads(text), indent=4, sort_keys=True)
    for form in ("\ufeff" + resaved, resaved.encode("utf-8-sig"), resaved.encode("utf-16")):
        assert model_to_json(model_from_json(form)) == text


def test_a_changed_digit_is_noticed_unless_the_checksum_is_removed():
    stored = json.loads(model_to_json(chain(1)))
    stored["nodes"][0]["split"]["cuts"] = [7.5]
    with pytest.raises(TreeyardError, match="changed since it was saved"):
        model_from_json(json.dumps(stored))
    del stored["checksum"]
    assert rules_text(model_from_json(json.dumps(stored))).startswith("1. If x ≤ 7.5,")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "has version 2"),
        ("treeyard-model", "other", "not a model file"),
        ('"children": [3, 4]', '"children": [0, 4]', r"node 2: its children must be \[3, 4\]"),
        ('"input": "x"', '"input": "z"', "'input' must be one of x"),
        ('"cuts": [0.0]', '"cuts": [NaN]', "'cuts' must be"),
        ('"missing": 0', '"missing": 2', "'missing' must be a whole number below 2"),
        ('"probabilities": [1.0, 0.0]', '"probabilities": [1.0, 1.0]', "add up to 1"),
        ('"max_depth": null', '"max_depth": -1', "max_depth=-1 is not allowed"),
    ],
)
def test_damage_is_named(old, new, message):
    text = model_to_json(chain(2))
    assert old in text
    with pytest.raises(TreeyardError, match=message):
        model_from_json(text.replace(old, new))


@pytest.mark.parametrize(
    "content", ["", "[]", "a,b\n1,2", b"\xff\x00\x81", pytest.param("[" * 200_000, id="deep")]
)
def test_other_files_are_refused(content):
    with pytest.raises(TreeyardError, match="not a model file"):
        model_from_json(content)


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(TreeyardError, match=r"gone\.json"):
        load_model(tmp_path / "gone.json")


def places(value):
    """Every (container, key) in a JSON document."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    0.5,
    10**400,
    "",
    "stay",
    "spread",
    "size",
    [],
    [0],
    [[]],
    {},
]


def damaged_copies(model, times):
    chance, stored = random.Random(0), json.loads(model_to_json(model))
    del stored["checksum"]
    spots = list(places(stored))
    for container, key in chance.choices(spots, k=times):
        intact, container[key] = container[key], chance.choice(ODD_VALUES)
        yield json.dumps(stored)
        container[key] = intact


@pytest.mark.parametrize("method", ["pruned", "c45", "chaid"])
def test_any_damage_gives_the_librarys_error_or_a_working_tree(method):
    refused, table = 0, mixed_rows().table
    for text in damaged_copies(specimen(method), 120):
        try:
            tree = model_from_json(text)
            np.testing.assert_allclose(tree.predict_values(table).sum(axis=1), 1)
            assert rules_text(tree) and score_code(tree)
        except TreeyardError:
            refused += 1
    assert refused > 60


SHALLOW = TreeSettings(max_depth=2)
ENSEMBLES = {
    "forest": BaggingSettings(TreeSettings(max_depth=3, max_features="sqrt"), 6, voting="vote"),
    "surrogates": BaggingSettings(
        TreeSettings(max_depth=2, missing="surrogate", max_surrogates=0), 5
    ),
    "fractional": BaggingSettings(TreeSettings(max_depth=2, missing="fractional"), 4),
    "adaboost": AdaBoostSettings(SHALLOW, 5),
    "boosting": BoostingSettings(SHALLOW, 4, subsample=0.7),
    "validated": BoostingSettings(SHALLOW, 8, learning_rate=1.0, choose_trees="validation"),
}


def rows_for(task):
    rows = mixed_rows(task == "numbers")
    if task == "two classes":
        return replace(rows, target=Target("grade", ("a", "b")), y=rows.y % 2)
    return rows.take(rows.y != 1) if task == "a class absent" else rows


@pytest.mark.parametrize(
    ("name", "task"),
    [
        (name, task)
        for name in ENSEMBLES
        for task in ["three classes", "two classes", "a class absent", "numbers"]
        if (name, task) != ("adaboost", "numbers")
    ],
)
def test_a_loaded_ensemble_predicts_and_saves_as_the_original(name, task):
    model, table = fit_ensemble(rows_for(task), ENSEMBLES[name]), mixed_rows(seed=1).table
    loaded = model_from_json(model_to_json(model))
    assert (type(loaded), loaded.settings, loaded.n_used) == (
        type(model),
        model.settings,
        model.n_used,
    )
    np.testing.assert_allclose(loaded.predict_values(table), model.predict_values(table), 1e-13)
    np.testing.assert_allclose(loaded.importance(), model.importance())
    assert model_to_json(loaded) == model_to_json(model)
    with pytest.raises(TreeyardError, match="single tree"):
        score_code(loaded)


@pytest.mark.parametrize("name", ["adaboost", "validated"])
def test_any_damage_gives_the_librarys_error_or_a_working_ensemble(name):
    refused, rows = 0, rows_for("two classes")
    for text in damaged_copies(fit_ensemble(rows, replace(ENSEMBLES[name], n_estimators=2)), 200):
        try:
            np.testing.assert_allclose(
                model_from_json(text).predict_values(rows.table).sum(axis=1), 1
            )
        except TreeyardError:
            refused += 1
    assert refused > 100


def test_a_loaded_tree_can_be_edited_like_the_original():
    rows, tree = mixed_rows(), specimen("pruned")
    edits = [Edit("restore", (0,)), Edit("split", (1,), "colour"), Edit("grow", (1, 0))]
    loaded = model_from_json(model_to_json(tree))
    assert model_to_json(replay(loaded, rows, edits)) == model_to_json(replay(tree, rows, edits))


FROZEN = Path(__file__).parent / "version_1"


def test_a_version_1_tree_file_predicts_what_its_numbers_say():
    """The expected values are read off the file, not computed by the library."""
    tree = load_model(FROZEN / "tree.json")
    table = as_table(
        {
            "age": [30, 30.5, 31, 31, None, None],
            "job": ["cook", "cook", "poet", "pilot", "vet", None],
            "size": ["S", "S", "S", "S", "L", None],
        },
        tree.features,
    )
    np.testing.assert_array_equal(tree.predict_values(table)[:, 1], [0, 0.25, 1, 1, 1, 1])
    assert tree.at((0,)).is_pruned and tree.n_leaves == 3


@pytest.mark.parametrize("name", ["bagging", "adaboost", "boosting"])
def test_version_1_ensemble_files_still_give_their_recorded_predictions(name):
    model = load_model(FROZEN / f"{name}.json")
    recorded = json.loads((FROZEN / "predictions.json").read_text("utf-8"))
    table = as_table(recorded["rows"], model.features)
    np.testing.assert_allclose(model.predict_values(table), recorded[name], 1e-12)

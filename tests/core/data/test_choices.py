"""Choices about a table: their effects, and their stored form."""

import json
from dataclasses import replace

import numpy as np
import pytest

import treeyard as ty
from treeyard.data.choices import DataChoices
from treeyard.data.scoring import read_inputs
from treeyard.data.source import Source


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


N = 60
COLUMNS = {
    "x": [i * 7 % 23 / 2 for i in range(N)],
    "shop": ["a", "b"] * 27 + ["c", "c", "d", "e", "e", "e"],
    "part": ["train", "train", "test"] * 20,
    "stars": [1, 2, 3, 5] * 15,
    "price": [1.5 + i for i in range(N)],
}
SHOPS = table(**COLUMNS)


@pytest.mark.parametrize(
    ("options", "task", "classes"),
    [
        ({}, "regression", ()),
        ({"target": "stars"}, "classification", ("1", "2", "3", "5")),
        ({"target": "stars", "task": "regression"}, "regression", ()),
        ({"target": "stars", "columns": {"stars": {"kind": "numeric"}}}, "regression", ()),
        ({"above": 30.5}, "classification", ("No", "Yes")),
    ],
)
def test_the_task_follows_the_target_unless_chosen(options, task, classes):
    data = ty.read_table(SHOPS, **options)
    assert (data.task, data.rows.target.classes) == (task, classes)


def test_derived_targets_replace_their_column():
    above = ty.read_table(SHOPS, "price", above=30.5)
    assert above.y.tolist() == ["No"] * 30 + ["Yes"] * 30
    assert (above.rows.target.name, above.target_column) == ("price > 30.5", "price")
    assert "price" not in above.X.names
    np.testing.assert_allclose(np.exp(ty.read_table(SHOPS, "price", log=True).y), COLUMNS["price"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "prise"}, "Did you mean “price”"),
        ({"inputs": ["nope"]}, "no column “nope”"),
        ({"inputs": []}, "No input is left"),
        ({"categorical": "shop"}, "lists"),
        ({"columns": ["shop"]}, "choices by column name"),
        ({"columns": {"shop": "ordinal"}}, "choices by column name"),
        ({"target": "shop", "task": "regression"}, "labels, not numbers"),
        ({"target": "x", "log": True}, "zero or negative in 3 rows"),
        ({"above": 100}, "runs from 1.5 to 60.5"),
        ({"target": "shop", "positive": "z"}, "no class “z”"),
        ({"target": "part", "test_column": "part"}, "cannot also mark"),
        ({"test_column": "part", "test_label": "exam"}, "no label"),
        ({"test_share": 1}, "test_share must be a number from 0 to 0.9"),
        ({"colour": 1}, "not a data choice"),
    ],
)
def test_an_impossible_choice_says_why(options, message):
    with pytest.raises(ty.TreeyardError, match=message):
        ty.read_table(SHOPS, **options)


def test_the_guessed_target_skips_identifiers_dates_and_constants():
    columns = COLUMNS | {"when": ["2024-01-05", "2024-01-06"] * 30, "id": range(N), "k": [3] * N}
    assert ty.read_table(table(**columns)).target_column == "price"
    assert ty.read_table(table(label=COLUMNS["part"], **COLUMNS)).target_column == "label"


@pytest.mark.parametrize(
    ("name", "values", "is_used"),
    [
        ("PassengerId", [i * 13 % 61 for i in range(N)], False),
        ("n", range(1, N + 1), False),
        ("who", [f"person {i // 59}-{i % 59}" for i in range(N)], False),
        ("year", range(1960, 1960 + N), True),
        ("income", [i * 977 % 5003 for i in range(N)], True),
        ("store_id", [1, 2, 3] * 20, True),
    ],
)
def test_identifiers_are_told_from_measurements(name, values, is_used):
    assert (name in ty.read_table(table(**{name: values}, **COLUMNS)).X.names) == is_used


def test_a_running_number_is_kept_if_it_is_the_only_input():
    assert ty.read_table(table(t=range(N), y=COLUMNS["x"])).X.names == ["t"]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [(["yes"] * 5 + ["no"], "yes"), ([0, 1, 1], "1"), (["fraud", "ok", "ok"], "fraud")],
)
def test_the_positive_class_is_a_yes_or_else_the_rarer(labels, positive):
    data = ty.read_table(table(x=[0.5] * len(labels), y=labels))
    assert data.rows.target.classes[data.positive] == positive


def test_typed_names_may_differ_in_case():
    data = ty.read_table(SHOPS, "STARS", inputs=["X", "Shop"], test_column="Part")
    assert (data.target_column, data.X.names, len(data.test)) == ("stars", ["x", "shop"], 20)


def test_kinds_and_orders_can_be_given():
    data = ty.read_table(SHOPS, categorical=["stars"], ordinal={"shop": ["e", "a"]})
    assert (data.numeric, data.categorical) == (["x"], ["shop", "part", "stars"])
    assert data.X.features[1].levels == ("e", "a", "b", "c", "d")
    assert data.X["shop"].tolist() == COLUMNS["shop"]


def test_a_marker_column_sets_the_test_rows_and_is_no_input():
    data = ty.read_table(SHOPS, test_column="part")
    assert data.is_test.tolist() == [False, False, True] * 20
    assert data.test.y.tolist() == COLUMNS["price"][2::3]
    assert "part" not in data.X.names


def test_rare_levels_are_counted_on_training_rows_only():
    # e has three rows, but one of them is a test row.
    data = ty.read_table(SHOPS, test_column="part", columns={"shop": {"rare_below": 3}})
    shop = data.X.features[1]
    assert (shop.levels, shop.grouped) == (("a", "b", "other"), ("c", "d", "e"))
    assert data.X["shop"][-7:].tolist() == ["b"] + ["other"] * 6


def test_a_tiny_table_trains_on_all_rows_and_says_so():
    tiny = ty.load_sample("playtennis")
    assert tiny.test is None
    assert any("all are used for training" in note for note in tiny.notes)
    assert len(ty.load_sample("playtennis", test_share=0.5).test) == 7
    assert len(ty.read_table(SHOPS).test) == 18


def test_a_source_is_parsed_once_and_survives_a_refused_choice():
    source = Source(SHOPS)
    first = source.dataset(DataChoices())
    with pytest.raises(ty.TreeyardError):
        source.dataset(DataChoices("shop", log=True))
    second = source.dataset(replace(first.choices, seed=1).with_column("shop", kind="ordinal"))
    assert second.columns[0].column is first.columns[0].column
    assert (second.is_test != first.is_test).any()


STORED = (
    '{"target": "price", "above": 8, "seed": 3, "test_share": 0.25, "columns": '
    '{"shop": {"kind": "ordinal", "order": ["b", "a"]}, "x": {"use": false}}}'
)


def test_stored_choices_keep_their_meaning():
    choices = DataChoices("price", above=8, test_share=0.25, seed=3)
    choices = choices.with_column("x", use=False).with_column("stars", use=None)
    choices = choices.with_column("shop", kind="ordinal", order=("b", "a"))
    assert DataChoices.from_json(json.loads(STORED)) == choices
    assert choices.to_json() == json.loads(STORED)
    assert DataChoices().to_json() == {}


@pytest.mark.parametrize(
    "stored",
    [
        [],
        {"seed": -1},
        {"seed": "1"},
        {"above": float("nan")},
        {"task": ["regression"]},
        {"size": 10**9},
        {"columns": ["x"]},
        {"columns": {"x": 3}},
        {"columns": {"x": {"name": "y"}}},
        {"columns": {"x": {"order": [1]}}},
    ],
)
def test_damaged_choices_are_refused(stored):
    with pytest.raises(ty.TreeyardError):
        DataChoices.from_json(stored)


def test_a_second_file_is_read_in_the_models_schema():
    data = ty.read_table(SHOPS, categorical=["stars"], columns={"shop": {"rare_below": 4}})
    text = "note;STARS;part;shop;x\nfirst;5,0;Test;d;1,5\nsecond;2;;zz;\n".replace("5,0", "5.0")
    new = read_inputs(Source(text), data.X.features)
    np.testing.assert_array_equal(
        new.table.values, [[1.5, np.nan], [2, np.nan], [0, np.nan], [3, 1]]
    )
    assert new.cells()[new.names.index("note")] == ["first", "second"]
    assert any("“zz”" in note for note in new.notes)


def test_a_second_file_may_have_one_row_or_one_column_but_no_absent_input():
    features = ty.read_table(SHOPS, inputs=["shop"]).X.features
    assert read_inputs(Source("shop\nb"), features).table["shop"].tolist() == ["b"]
    with pytest.raises(ty.TreeyardError, match="needs “shop”"):
        read_inputs(Source("x,y\n1,2"), features)


def test_a_second_file_keeps_the_order_of_dates_that_training_showed():
    data = ty.read_table(table(on=["13/02/1970", "01/03/1970"], y="uv"))
    new = read_inputs(Source("on\n01/02/1970"), data.X.features, data)
    assert new.table["on"].tolist() == [31]

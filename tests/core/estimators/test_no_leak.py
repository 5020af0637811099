"""Whatever the test rows hold, the same model is fitted."""

import numpy as np
import pytest

import treeyard as ty
from treeyard.data.target import middle_threshold
from treeyard.settings import PRESETS

N_TRAINING = 120


def table(target, strange):
    """The same training rows, with test rows that are like them or as unlike as can be."""
    draw = np.random.default_rng(0)
    lines = ["x,colour,grade,shop,kind,pair,amount,set"]
    for row in range(2 * N_TRAINING):
        x, colour, grade, shop = round(draw.normal(), 3), *draw.integers([4, 4, 12])
        amount = round(x + colour % 2 + grade / 3 + shop % 3 / 2 + draw.normal(), 3)
        cells = [x if row % 9 else "", "bdfh"[colour], "bdfh"[grade], f"s{shop}"]
        cells += ["uvw"[int(amount > 1) + int(amount > 2)], "pq"[int(amount > 2)], amount]
        if row >= N_TRAINING and strange:
            new = f"{'aceg'[row % 4]}{row % 7}"
            cells = [
                1000 * x,
                new,
                ["", "h"][row % 2],
                f"{new}{row % 3}",
                "tuz"[row % 3],
                "q",
                99 + x,
            ]
        lines.append(",".join(map(str, [*cells, "train" if row < N_TRAINING else "test"])))
    return ty.read_table(
        "\n".join(lines).encode(),
        target=target,
        inputs=["x", "colour", "grade", "shop"],
        test_column="set",
        columns={"grade": {"kind": "ordinal"}, "shop": {"rare_below": 10}},
    )


def fitted(model, data):
    """What a model says of the training rows."""
    model.fit(data.train)
    if data.task == "regression":
        return model.predict(data.train.table)
    seen = np.isin(model.classes_, data.y[~data.is_test])
    return model.predict_proba(data.train.table)[:, seen]


TREES = [
    *map(ty.preset, PRESETS),
    {"max_bins": 8},
    {"max_features": 2},
    {"criterion": "chisquare"},
]
MODELS = [
    *((target, ty.TreeClassifier(**own)) for own in TREES for target in ("pair", "kind")),
    *(("amount", ty.TreeRegressor(**ty.preset(name))) for name in ("cart", "rpart")),
    *(
        (target, kind(n_estimators=5))
        for kind in (ty.ForestClassifier, ty.AdaBoostClassifier, ty.BoostingClassifier)
        for target in ("pair", "kind")
    ),
    ("kind", ty.BoostingClassifier(n_estimators=5, subsample=0.5, max_features=2, start="zero")),
    ("amount", ty.BoostingRegressor(n_estimators=5)),
]


@pytest.mark.parametrize(("target", "model"), MODELS, ids=str)
def test_new_levels_classes_gaps_and_outliers_in_the_test_rows_change_no_fit(target, model):
    usual, strange = (fitted(model, table(target, strange)) for strange in (False, True))
    np.testing.assert_allclose(strange, usual, atol=1e-9)


def test_the_test_rows_choose_neither_the_positive_class_nor_a_threshold():
    assert table("pair", False).positive == table("pair", True).positive == 1
    usual, strange = (
        middle_threshold(table("amount", strange).target_source, np.arange(N_TRAINING))
        for strange in (False, True)
    )
    assert usual == strange


def ordinary_columns():
    draw, n = np.random.default_rng(0), 100
    wood = draw.integers(5, size=n)
    return {
        "x": draw.normal(size=n).round(2),
        "n": np.arange(n),
        "who": [f"person {row}" for row in range(n)],
        "wood": np.array(["Ash", "Birch", "Cedar", "Elm", "Fir"])[wood],
        "grade": draw.choice(["low", "medium", "high"], n),
        "size": draw.choice(["-1", "2.5", "10"], n),
        "spare": [""] * n,
        "y": np.where(draw.random(n) < 0.2 + 0.15 * wood, "yes", "no"),
    }


def read(columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(",".join(map(str, line)) for line in lines)
    return ty.read_table(text.encode(), "y", ordinal=["grade", "size"])


@pytest.mark.parametrize(
    ("name", "cell"),
    [("n", 1), ("n", 0.5), ("wood", "ash"), ("grade", "other"), ("size", "big"), ("spare", 1)],
)
def test_the_test_rows_choose_neither_the_inputs_nor_the_order_of_levels(name, cell):
    columns = ordinary_columns()
    usual = read(columns)
    changed = [
        cell if held else own for own, held in zip(columns[name], usual.is_test, strict=True)
    ]
    strange = read(columns | {name: changed})
    assert usual.X.names == strange.X.names == ["x", "wood", "grade", "size"]
    np.testing.assert_array_equal(strange.train.table.values, usual.train.table.values)


@pytest.mark.parametrize("share", [0, 0.3, 0.5])
@pytest.mark.parametrize("seed", range(5))
def test_holding_rows_out_leaves_the_usual_identifiers_as_they_were(share, seed):
    draw = np.random.default_rng(seed)
    lines = ["n,shuffled,who,subject_id,income,y"] + [
        f"{n},{shuffled},p{n},{n // 2},{income},{n % 2}"
        for n, (shuffled, income) in enumerate(
            zip(draw.permutation(200), draw.permutation(5000), strict=False)
        )
    ]
    data = ty.read_table("\n".join(lines).encode(), test_share=share, seed=seed)
    assert data.X.names == ["subject_id", "income"]
    assert "name" not in ty.load_sample("auto-mpg", test_share=share, seed=seed).X.names

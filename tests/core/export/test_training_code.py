"""Every script is run."""

import shutil
import subprocess

import numpy as np
import pytest

from tests.core.export.specimens import CASES
from treeyard import load_sample, read_table
from treeyard.editing import Edit, replay
from treeyard.export import model_to_json
from treeyard.export.training_code import (
    rows_csv,
    rows_file_name,
    rpart_script,
    scikit_learn_script,
    training_script,
)
from treeyard.pruning import fit_tree
from treeyard.settings import PRESETS, TreeSettings, preset


def run(code):
    scope = {}
    exec(code, scope)
    return scope


@pytest.mark.parametrize("name", PRESETS)
def test_the_script_rebuilds_each_preset_exactly(name, capsys):
    data, settings = load_sample("titanic", seed=4, test_share=0.6), TreeSettings(**preset(name))
    rebuilt = run(training_script(data, settings, sample="titanic"))["model"]
    assert model_to_json(rebuilt) == model_to_json(fit_tree(data.train, settings))
    assert "Accuracy on the test rows: 0." in capsys.readouterr().out


def test_the_script_replays_edits_on_an_awkward_file(monkeypatch):
    monkeypatch.chdir(CASES / "inputs")
    data = read_table("awkward_names.csv", categorical=["size [cm]"], test_share=0)
    settings, name = TreeSettings(criterion="entropy", max_depth=2), 'owner\'s "pick"'
    groups = (('12" pot',), ("back\\slash", "it's fine"))
    edits = [
        Edit("split", (), name, groups=groups),
        Edit("split", (0,), "size (cm)", cuts=(4.25,)),
        Edit("grow", (1,)),
        Edit("collapse", (1,)),
    ]
    rebuilt = run(training_script(data, settings, edits))["model"]
    assert rebuilt.root.feature.name == name and rebuilt.at((1,)).is_pruned
    expected = replay(fit_tree(data.train, settings), data.train, edits)
    assert model_to_json(rebuilt) == model_to_json(expected)


@pytest.mark.parametrize(
    ("name", "choices"),
    [
        ("hitters", {"log": False}),
        ("titanic", {"columns": {}}),
        ("moons", {"size": 60, "noise": 0}),
    ],
)
def test_the_script_keeps_choices_that_differ_from_the_samples_own(name, choices):
    data = load_sample(name, **choices)
    again = run(training_script(data, TreeSettings(max_depth=1), sample=name))["data"]
    assert again.choices == data.choices


def fitted(data, folder, **parameters):
    (folder / rows_file_name(data)).write_text(rows_csv(data), "utf-8")
    return fit_tree(data.train, TreeSettings(**parameters))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("sample", "parameters"),
    [
        ("moons", {"criterion": "entropy", "max_depth": 3, "min_samples_leaf": 0.05}),
        ("moons", {"ccp_alpha": 0.01, "class_weight": "balanced"}),
        ("curve", {"cp": 0.02}),
    ],
)
def test_scikit_learn_gives_the_same_tree_where_no_difference_is_named(folder, sample, parameters):
    pytest.importorskip("pandas"), pytest.importorskip("sklearn")
    data = load_sample(sample)
    tree = fitted(data, folder, **parameters)
    script = scikit_learn_script(tree, data)
    assert len(script.differences) == 1 and "ties" in script.differences[0]
    scope = run(script.code)
    predict = scope["tree"].predict_proba if tree.target.classes else scope["tree"].predict
    theirs = predict(scope["X"][scope["train"]]).reshape(len(data.train), -1)
    np.testing.assert_allclose(theirs, tree.predict_values(data.train.table), atol=1e-9)


def awkward_data():
    return read_table(CASES / "inputs" / "awkward_names.csv", ordinal=["=change"], test_share=0.5)


@pytest.mark.parametrize("name", PRESETS)
def test_the_scikit_learn_script_runs_for_every_preset(folder, name):
    pytest.importorskip("pandas"), pytest.importorskip("sklearn")
    data = awkward_data()
    scope = run(scikit_learn_script(fitted(data, folder, **preset(name)), data).code)
    assert scope["tree"].tree_.n_node_samples[0] == len(data.train)
    assert not scope["X"].isna().any().any()


def test_what_another_program_cannot_do_is_named():
    data = load_sample("penguins")
    tree = fit_tree(data.train, TreeSettings(**preset("c45")))
    for write in (scikit_learn_script, rpart_script):
        said = " ".join(write(tree, data, edited=True).differences)
        for words in (
            "no Gain ratio",
            "Pessimistic",
            "each level a branch",
            "missing values",
            "by hand",
        ):
            assert words in said


def run_r(scripts):
    if not shutil.which("Rscript"):
        pytest.skip("Rscript is not installed")
    ending = "cat('FITTED', as.matrix(predict(fit, train))[, 1], '\\n')\n"
    code = "options(digits = 12)\n" + ending.join(scripts) + ending
    done = subprocess.run(["Rscript", "-"], input=code, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    lines = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith("FITTED")]
    return [np.array(line, float) for line in lines]


def test_rpart_gives_the_same_predictions_under_its_preset(folder):
    names = ["kyphosis", "penguins", "titanic", "hitters", "carseats"]
    datasets = [load_sample(name) for name in names]
    trees = [fitted(data, folder, **preset("rpart")) for data in datasets]
    results = run_r([rpart_script(t, d).code for t, d in zip(trees, datasets, strict=True)])
    for tree, data, theirs in zip(trees, datasets, results, strict=True):
        np.testing.assert_allclose(theirs, tree.predict_values(data.train.table)[:, 0], atol=1e-9)


def test_the_rpart_script_runs_for_every_preset(folder):
    data = awkward_data()
    settings = [*map(preset, PRESETS), {"class_weight": "balanced", "pruning": "cv_1se"}]
    results = run_r([rpart_script(fitted(data, folder, **own), data).code for own in settings])
    assert [len(result) for result in results] == [len(data.train)] * len(settings)

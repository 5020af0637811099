import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from treeyard.settings import TreeSettings
from treeyard_site.cli import main

CHECKOUT = Path(__file__).parents[2]
CASES = CHECKOUT / "tests" / "cases"
KYPHOSIS = [str(CASES / "reference" / "kyphosis.csv"), "--target", "Kyphosis"]
AS_RPART = [*KYPHOSIS, "--preset", "rpart", "--test-share", "0"]


@pytest.fixture
def fit(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return run


def figures(report, label):
    return [float(cell) for cell in re.search(rf"^{label}  +(.*)$", report, re.M)[1].split()]


def test_the_rpart_preset_prints_rparts_tree_and_its_scores(fit):
    report = fit(*AS_RPART)
    assert report.count("→") == 5
    assert "Start < 8.5 → present" in report
    # rpart's five leaves get 13 of 81 rows wrong, and find 15 of the 17 children with kyphosis.
    assert figures(report, "Accuracy") == pytest.approx([68 / 81], abs=1e-4)
    assert figures(report, "Recall") == pytest.approx([15 / 17], abs=1e-4)


def test_an_option_overrides_the_preset(fit):
    assert fit(*AS_RPART, "--max-depth", 1).count("→") == 2


def test_the_positive_class_decides_what_recall_counts(fit):
    report = fit(*AS_RPART, "--positive", "absent")
    assert figures(report, "Recall") == pytest.approx([53 / 64], abs=1e-4)


def test_held_out_rows_get_a_column_of_their_own(fit):
    report = fit(*KYPHOSIS, "--test-share", 1 / 3)
    assert figures(report, "Rows") == [54, 27]
    assert "all rows  (54 rows" in report


def test_the_readers_notes_and_options_reach_the_report(fit):
    report = fit(CASES / "inputs" / "money_percent_dates.csv", "--inputs", "rent")
    assert "1 input, regression of profit" in report
    assert "- No target was chosen" in report
    assert figures(report, "R²") == [1]


def test_a_column_left_out_for_its_dates_can_be_settled(fit, tmp_path):
    (path := tmp_path / "dates.csv").write_text("on,x,y\n01/02/2024,1,a\n02/01/2024,1,b\n")
    assert "Choose the order" in fit(path)
    report = fit(path, "--columns", '{"on": {"day_first": true}}')
    assert re.search("on ≤ 2024-01-.. → b", report)


def test_the_errors_of_a_tiny_target_keep_their_digits(fit):
    report = fit(CASES / "inputs" / "close_numbers.csv", "--target", "y_tiny", "--max-depth", 1)
    # Each leaf holds ten equally common values, 1e-12 apart.
    assert figures(report, "RMSE") == pytest.approx([(99 / 12) ** 0.5 * 1e-12], rel=1e-3, abs=0)


def test_every_declared_setting_is_an_option(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    shown = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')} " in shown for name in TreeSettings.declared())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no-such-file.csv"], "no-such-file.csv"),
        ([KYPHOSIS[0], "--target", "kyfosis"], "Kyphosis"),
        ([*KYPHOSIS, "--criterion", "variance"], "variance"),
    ],
)
def test_bad_input_gets_a_sentence_and_a_failing_status(arguments, cause, capsys):
    assert main(["fit", *arguments]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


def test_a_value_out_of_range_names_what_is_allowed(capsys):
    with pytest.raises(SystemExit):
        main(["fit", *KYPHOSIS, "--min-samples-split", "0"])
    assert "from 2 up" in capsys.readouterr().err


def test_the_tree_survives_a_windows_code_page():
    sources = os.pathsep.join(str(CHECKOUT / name) for name in ("core", "playground", "site"))
    printed = subprocess.check_output(
        [sys.executable, "-m", "treeyard_site", "fit", *AS_RPART],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": sources},
    )
    assert "├─ Start < 8.5" in printed.decode()

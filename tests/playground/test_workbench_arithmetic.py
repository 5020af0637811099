"""A student who types a written formula into a calculator gets the written result."""

import math
import re
import unicodedata
from decimal import Decimal

import pytest

from tests.playground.driver import parse
from treeyard.data.samples import load_sample
from treeyard.explaining import study
from treeyard.pruning import fit_tree
from treeyard.settings import TreeSettings, preset
from treeyard_playground.toolkit.figures import figure, power_of_ten, ranking, three_digits
from treeyard_playground.workbench.inspector.arithmetic import working


def keyed_in(element):
    """The visible formula as Python."""
    if isinstance(element, str):
        return element
    inner = [keyed_in(child) for child in element.children]
    if element["class"] == "over":
        return f"(({inner[0]})/({inner[2]}))"
    return {"sup": "^{}", "sub": "_{}_"}.get(element.tag, "{}").format("".join(inner))


def calculate(text):
    text = text.replace("−", "-").replace(",", "").replace("×10^", "e").replace("\u2009", "")
    text = re.sub(r"log_(\d+)_(\(\([^()]*\)/\([^()]*\)\)|[\d.]+(?:e-?\d+)?)", r"log(\2,\1)", text)
    text = text.replace(")log", ")*log").replace("×", "*").replace("^", "**")
    return eval(text, {"log": math.log})


@pytest.mark.parametrize(
    ("sample", "settings"),
    [
        ("playtennis", preset("id3")),
        ("penguins", {}),
        ("titanic", preset("c45")),
        ("titanic", preset("chaid")),
        ("titanic", preset("rpart") | {"class_weight": "balanced"}),
        ("carseats", {"criterion": "chisquare"}),
        ("hitters", {}),
        ("auto-mpg", {"criterion": "ftest", "max_branches": 3}),
    ],
)
def test_every_written_equation_checks_out_to_its_last_digit(sample, settings):
    rows = load_sample(sample).train
    tree = fit_tree(rows, TreeSettings(**settings | {"max_depth": 2}))
    checked = 0
    for candidate in (c for node in tree.walk() for c in study(node, rows).candidates[:4]):
        for equation in parse(working(candidate)).all(".equation"):
            formulas = equation.all(".formula")
            if formulas and "⋯" not in equation.text:
                shown = keyed_in(equation.all("b")[-1]).replace(",", "").replace("−", "-")
                result = Decimal(shown.replace("×10^", "e"))
                last_place = 10.0 ** result.as_tuple().exponent if result else 1e-9
                error = abs(calculate(keyed_in(formulas[0])) - float(result))
                assert error <= 0.500001 * last_place, equation.text
                checked += 1
    assert checked > 20


def test_figures_follow_the_textbooks():
    assert [figure(x) for x in (0.94029, 0.0625, 1234.56)] == ["0.940", "0.063", "1,235"]
    assert [three_digits(x) for x in (3 / 17, 1 / 51)] == ["0.176", "0.0196"]
    assert unicodedata.normalize("NFKC", power_of_ten(-1000.5)) == "3.16×10−1001"


def test_a_narrow_win_gets_the_digits_that_show_it_and_a_tie_does_not():
    assert ranking([0.33341, 0.33329, 0.003]) == ["0.3334", "0.3333", "0.0030"]
    assert ranking([1 / 3, 1 / 3]) == ["0.333", "0.333"]

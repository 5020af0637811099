"""Tables and links that the tests of the three comparison views share."""

import re

import numpy as np

from treeyard_playground.toolkit.chart_data import extent, layer_columns
from treeyard_playground.toolkit.charts import ROLES

ENSEMBLES = ("bagging", "forest", "adaboost", "boosting")
SCREENS = (
    "view=compare&cross_validate=true&importance=permutation",
    "view=assess",
    "view=assess&model=forest&assess_on=cv",
    *(f"view=inside&look_at={subject}&round=2" for subject in (*ENSEMBLES, "instability")),
)


def trees(n):
    """Link text that gives every ensemble `n` trees."""
    return "&".join(f"{key}.n_estimators={n}" for key in ENSEMBLES)


def csv(y, is_test, inputs=None):
    """A table with two numeric inputs and a categorical one, and a column that marks test rows."""
    if inputs is None:
        inputs = np.random.default_rng(0).normal(size=(len(y), 2))
    lines = (
        f"{a:.4f},{b:.4f},{'uvw'[row % 3]},{'test' if test else 'train'},{target}"
        for row, ((a, b), test, target) in enumerate(zip(inputs, is_test, y, strict=True))
    )
    return "\n".join(["a,b,kind,part,y", *lines])


MARKED = "target=y&test_column=part&test_label=test"


def twins(task, n=90):
    """Two tables that differ only in the targets of their test rows."""
    random = np.random.default_rng(1)
    inputs, is_test = random.normal(size=(n, 2)), np.arange(n) % 3 == 0
    y = (inputs[:, 0] + inputs[:, 1] ** 2 + random.normal(size=n) / 2).round(3)
    other = np.where(is_test, np.roll(y, 3), y)
    if task == "classification":
        y, other = (np.where(values > 0.7, "yes", "no") for values in (y, other))
    return csv(y, is_test, inputs), csv(other, is_test, inputs)


def assert_sensible(page):
    """Nothing on screen is NaN, infinite or a leaked None, and every chart can be laid out."""
    view = page.html[page.html.index('class="view"') :]
    assert not re.search(r"\b(nan|inf)\b|np\.\w+\(|>None<|\bFalse\b(?! pos)", view), page.text
    assert not page.all(".error"), page.text
    for name, chart in page.charts.items():
        ends = extent(chart, "x"), extent(chart, "y")
        assert np.isfinite(ends).all(), name
        assert all(low < high for low, high in ends), name
        for mark in chart.marks:
            layer_columns([mark], *ends, {role: pair[0] for role, pair in ROLES.items()})

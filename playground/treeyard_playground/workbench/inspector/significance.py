"""The working of a chi-square test or an F-test, down to the logworth."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from treeyard.explaining import Candidate
from treeyard.explaining.arithmetic import Arithmetic, TestTerms
from treeyard.wording import counted
from treeyard_playground.toolkit import Html, h, join
from treeyard_playground.toolkit.figures import figure, power_of_ten, without_dust
from treeyard_playground.workbench.formulas import (
    Number,
    Written,
    chain,
    equation,
    statement,
    step,
    typeset,
)
from treeyard_playground.workbench.inspector.tallies import class_table

P = h("i", "p")


def _chi_square(candidate: Candidate, test: TestTerms) -> Iterator[Html]:
    observed, expected = test.observed, test.expected
    assert observed is not None and expected is not None
    cells = np.argwhere(expected > 0).tolist()
    (branch, code), sizes, classes = cells[0], observed.sum(axis=1), observed.sum(axis=0)
    yield step(
        "Expected counts",
        "What each cell would hold if the branch made no difference: its row total times its "
        "column total, over all the rows.",
        equation(
            "First cell",
            float(expected[branch, code]),
            lambda n: n(sizes[branch]) * n(classes[code]) / n(sizes.sum()),
        ),
        class_table(candidate, "Expected counts", expected, totals=False),
    )

    def distance(n: Number, i: int, j: int) -> Written:
        return (n(observed[i, j]) - n(expected[i, j])).squared() / n(expected[i, j])

    statistic = without_dust(test.statistic, 1.0)
    shape = f"({np.count_nonzero(sizes)} − 1) × ({np.count_nonzero(classes)} − 1)"
    yield step(
        "Chi-square",
        "For every cell: observed minus expected, squared, over expected.",
        equation("χ²", statistic, lambda n: chain([distance(n, i, j) for i, j in cells])),
        statement("Degrees of freedom", f"{shape} = ", h("b", test.df)),
    )


def _f_test(terms: Arithmetic, test: TestTerms) -> Iterator[Html]:
    parent, filled = terms.parent, [part for part in terms.branches if part.weight > 0]
    total = parent.impurity * parent.weight
    between, within = (without_dust(own or 0, total) for own in (test.ss_between, test.ss_within))

    def spread_of_means(n: Number) -> Written:
        centre = n(parent.mean or 0)
        return chain([n(part.weight) * (n(part.mean or 0) - centre).squared() for part in filled])

    def spread_within(n: Number) -> Written:
        return chain([n(without_dust(part.impurity * part.weight, total)) for part in filled])

    yield step(
        "Between and within",
        "How far apart the branch means are, and how much SSE is left inside the branches.",
        equation("Between", between, spread_of_means),
        equation("Within", within, spread_within),
    )
    df2 = test.df2 or 0.0
    ratio = statement("F", h("b", figure(test.statistic)), h("span.aside", "nothing varies within"))
    if within > 0 and df2 > 0:
        ratio = equation(
            "F",
            test.statistic if between else 0.0,
            lambda n: n(between).slash(n(test.df)) / n(within).slash(n(df2)),
        )
    why = "Each is divided by its degrees of freedom: branches less one, and rows less branches."
    yield step("The F statistic", why, ratio)


def _ways(test: TestTerms) -> str:
    slots, groups = test.n_slots, counted(test.n_groups, "group")
    if test.kind == "nominal":
        return f"put {counted(slots, 'level')} into {groups}"
    if test.kind == "floating":
        return f"cut {counted(slots - 1, 'ordered value')} into {groups} and place the missing ones"
    return f"cut {counted(slots, 'ordered value')} into {groups}"


def test_steps(candidate: Candidate, test: TestTerms) -> Iterator[Html]:
    if test.observed is None:
        yield from _f_test(candidate.arithmetic, test)
    else:
        yield from _chi_square(candidate, test)
    yield step(
        "The p-value",
        "The chance of a statistic this large if the input had nothing to do with the target.",
        statement(P, h("b", typeset(power_of_ten(-test.logworth)))),
    )
    if test.log10_multiplier:
        many = f"{test.multiplier:,}" if test.multiplier else power_of_ten(test.log10_multiplier)
        yield step(
            "Bonferroni's adjustment",
            f"There were this many ways to {_ways(test)}, and so this many chances to be lucky.",
            statement("Multiplier", h("b", typeset(many))),
            _adjusted_p(test),
        )
    limit = candidate.study.tree.settings.alpha_split
    outcome = "passes" if test.adjusted_p <= limit else "fails"
    yield step(
        "Logworth",
        f"Roughly the number of zeros in p, so higher is stronger. This split {outcome} the "
        f"limit of p ≤ {limit:g}.",
        _logworth(test),
    )


def _adjusted_p(test: TestTerms) -> Html:
    name = join("Adjusted ", P)
    if not test.adjusted_logworth:
        return statement(name, h("b", 1), h("span.aside", "a chance cannot be more"))
    if test.p < 1e-300 or test.multiplier is None:
        return statement(name, h("b", typeset(power_of_ten(-test.adjusted_logworth))))
    return equation(name, test.adjusted_p, lambda n: n(test.multiplier or 1) * n(test.p))


def _logworth(test: TestTerms) -> Html:
    worth = without_dust(test.adjusted_logworth, 1.0)
    if test.adjusted_p >= 1e-300:
        return equation("Logworth", worth, lambda n: -n(test.adjusted_p).log(10), final=True)
    sign = " = " if math.isinf(worth) else " ≈ "
    formula = join("−log", h("sub", 10), "\u2009", typeset(power_of_ten(-worth)))
    return statement("Logworth", formula, sign, h("b", figure(worth)), final=True)

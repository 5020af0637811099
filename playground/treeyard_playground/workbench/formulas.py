"""Equations that come out right when a student checks them with a calculator.

A formula is built from `Written` terms, which carry both their markup and the value of the digits
that they show. `equation` adds digits to the terms until that value rounds to the result.
"""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from treeyard_playground.toolkit import Html, h, join
from treeyard_playground.toolkit.figures import figure, rounded

MOST_EXTRA_DIGITS = 10
MOST_TERMS = 8


@dataclass(frozen=True)
class Written:
    html: Html
    value: float

    def __add__(self, other: Written) -> Written:
        return Written(_joined(self, "+", other), self.value + other.value)

    def __sub__(self, other: Written) -> Written:
        return Written(_joined(self, "−", other), self.value - other.value)

    def __mul__(self, other: Written) -> Written:
        return Written(_term(self.html, " × ", other.html), self.value * other.value)

    def __truediv__(self, other: Written) -> Written:
        return Written(
            over(self.html, other.html), self.value / other.value if other.value else math.inf
        )

    def slash(self, other: Written) -> Written:
        """A division on one line, for inside a fraction."""
        return Written(_term(self.html, " / ", other.html), (self / other).value)

    def __neg__(self) -> Written:
        return Written(_term("−", self.html), -self.value)

    def bracketed(self) -> Written:
        left, right = h("span.bracket", "("), h("span.bracket", ")")
        return Written(h("span.bracketed", left, self.html, right), self.value)

    def squared(self) -> Written:
        return Written(_term(self.bracketed().html, h("sup", 2)), self.value**2)

    def log(self, base: int) -> Written:
        value = math.log(self.value, base) if self.value > 0 else -math.inf
        return Written(_term("log", h("sub", base), "\u2009", self.html), value)

    def times_log2(self) -> Written:
        """p log₂ p."""
        logarithm = self.log(2)
        return Written(_term(self.html, "\u2009", logarithm.html), self.value * logarithm.value)


Number = Callable[[float], Written]


def _term(*parts: Any) -> Html:
    """A run that a line never breaks inside."""
    return h("span.term", parts)


def _joined(left: Written, sign: str, right: Written) -> Html:
    return join(left.html, " ", _term(f"{sign} ", right.html))


def typeset(text: str) -> Html:
    """A figure with any exponent in real superscript, as few serif fonts have raised digits."""
    digits, times, exponent = text.partition("×10")
    return join(digits, times, exponent and h("sup", unicodedata.normalize("NFKC", exponent)))


def over(top: Any, bottom: Any) -> Html:
    return h("span.over", h("span", top), h("span.unseen", "/"), h("span", bottom))


def chain(terms: Sequence[Written], sign: str = "+") -> Written:
    """Terms added, or each taken from the first. A long run leaves its middle out."""
    if len(terms) > MOST_TERMS:
        middle = Written(Html("⋯"), sum(term.value for term in terms[4:-1]))
        terms = [*terms[:4], middle, terms[-1]]
    return reduce(Written.__add__ if sign == "+" else Written.__sub__, terms)


def _number(value: float, extra: int) -> Written:
    """A term with `extra` digits, or with fewer if they say it exactly."""
    if abs(value) < 1e9 and math.isclose(value, round(value), rel_tol=1e-12):
        text, value = f"{round(value):,}".replace("-", "−"), round(value)
    else:
        exact = (n for n in range(extra) if math.isclose(rounded(value, n), value, rel_tol=1e-12))
        extra = next(exact, extra)
        text, value = figure(value, extra), rounded(value, extra)
    return Written(typeset(f"({text})" if value < 0 else text), value)


def equation(name: Any, result: float, write: Callable[[Number], Written], **look: Any) -> Html:
    """``name = formula = result``. `write` builds the formula from the numbers of its argument."""
    for extra in range(MOST_EXTRA_DIGITS + 1):
        formula = write(lambda value, extra=extra: _number(value, extra))  # type: ignore[misc]
        if rounded(round(formula.value, 13) if not result else formula.value) == rounded(result):
            break
    is_exact = math.isclose(formula.value, rounded(result), rel_tol=1e-12, abs_tol=1e-300)
    sign = "=" if is_exact or not result else "≈"
    outcome = _term(f"{sign} ", h("b", typeset(figure(result))))
    return statement(name, h("span.formula", formula.html), " ", outcome, **look)


def statement(name: Any, *right: Any, final: bool = False) -> Html:
    """``name = …``, set as an equation. The `final` one of a working stands out."""
    return h(
        "div.equation",
        h("span.defined", name, " = "),
        h("span.working", right),
        class_="final" if final else None,
    )


def step(title: str, why: Any, *lines: Any) -> Html:
    """One numbered step of a working."""
    return h("li", h("h4", title), why and h("p.help", why), lines)

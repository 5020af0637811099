"""Scores as they would be written on paper, and values as they would be typed."""

from __future__ import annotations

import math
from collections.abc import Sequence

from treeyard.data.cells.dates import read_date
from treeyard.data.cells.numerals import read_number
from treeyard.data.table import Feature
from treeyard.errors import TreeyardError
from treeyard.tree.conditions import format_value
from treeyard.wording import quoted

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# A half rounds up, as it does by hand, even when binary arithmetic left it a hair short.
_NUDGE = 1 + 1e-13


def places(value: float) -> int:
    """The usual decimal places: three for the scores in a textbook, otherwise 3 or 4 digits."""
    magnitude = math.floor(math.log10(abs(value) * _NUDGE))
    if magnitude < -2 or magnitude > 8:
        return 2 - magnitude
    return min(max(3 - magnitude, 0), 3)


def rounded(value: float, extra: int = 0) -> float:
    """The number that `figure` shows."""
    if not value or not math.isfinite(value):
        return value
    return round(float(value) * _NUDGE, places(value) + extra)


def figure(value: float, extra: int = 0) -> str:
    """A score at its usual precision, or with `extra` digits.

    >>> figure(0.94029), figure(0.0625), figure(1234.56), figure(0.0000123), figure(0.5, extra=1)
    ('0.940', '0.063', '1,235', '1.23×10⁻⁵', '0.5000')
    """
    if not value or not math.isfinite(value):
        return "0" if not value else "–" if math.isnan(value) else "∞"
    if 1e-4 <= abs(value) < 1e9:
        return f"{rounded(value, extra):,.{places(value) + extra}f}".replace("-", "−")
    digits, exponent = f"{rounded(value, extra):.{2 + extra}e}".split("e")
    return _scientific(digits.replace("-", "−"), int(exponent))


def _scientific(digits: str, exponent: int) -> str:
    return f"{digits}×10{str(exponent).translate(_RAISED)}"


def three_digits(value: float) -> str:
    """For p-values and cp, whose leading zeros say little: 0.176, 0.0196."""
    return figure(value, extra=int(0.01 <= value < 0.1))


def power_of_ten(exponent: float) -> str:
    """10 to a power, even one that no float can hold, as the p of a huge logworth."""
    if abs(exponent) < 300 or math.isinf(exponent):
        return three_digits(10.0**exponent)
    digits, carry = f"{10 ** (exponent % 1):.2e}".split("e")
    return _scientific(digits, math.floor(exponent) + int(carry))


def ranking(scores: Sequence[float]) -> list[str]:
    """A column of scores, with enough decimals to show why the first beats the second."""
    extra = 0
    if len(scores) > 1 and not math.isclose(scores[0], scores[1], rel_tol=1e-6):
        while rounded(scores[0], extra) == rounded(scores[1], extra):
            extra += 1
    top = max(filter(math.isfinite, scores), default=0)
    if not 1e-4 <= top < 1e9:
        return [figure(score, extra) for score in scores]
    decimals = places(top) + extra
    return [f"{score * _NUDGE:,.{decimals}f}".replace("inf", "∞") for score in scores]


def without_dust(value: float, scale: float) -> float:
    """Zero, if this is only what binary arithmetic leaves of zero among numbers of `scale`."""
    return 0.0 if abs(value) <= 1e-11 * scale else value


def value_text(feature: Feature, value: float) -> str:
    """One cell of a table; empty if missing."""
    if math.isnan(value):
        return ""
    return feature.levels[int(value)] if feature.levels else format_value(feature, float(value))


def read_value(feature: Feature, text: str) -> float:
    """The number, date or level code that was typed or chosen; NaN for a blank."""
    if feature.levels and text in feature.levels:
        return feature.levels.index(text)
    if not (text := text.strip()):
        return math.nan
    if feature.levels:
        raise TreeyardError(f"{feature.name} has no level {quoted(text)}.")
    if feature.is_date:
        readings = {read_date(text, day_first) for day_first in (True, False)}
        example, plainly = "a date such as 2024-01-31", "with the year first, as in 2024-01-31"
    else:
        # The page itself writes a decimal point, so only a comma leaves any doubt.
        found = read_number(text, "."), read_number(text, "," if "," in text else ".")
        readings = {each and each[0] for each in found}
        example, plainly = "a number such as 4.5", "with no comma"
    if len(readings := readings - {None}) > 1:
        raise TreeyardError(f"{quoted(text)} can be read in two ways. Type it {plainly}.")
    value = next(iter(readings), None)
    if value is None or not math.isfinite(value):
        raise TreeyardError(f"{feature.name} needs {example}, not {quoted(text)}.")
    return value

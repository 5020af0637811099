"""What a column of cells is understood to hold."""

import csv
import io
from datetime import date

import numpy as np
import pytest

import treeyard as ty
from treeyard.data.cells.dates import read_date
from treeyard.data.cells.numerals import read_number

NAN = np.nan


def read(cells, *, separator=",", beside="7", **choices):
    """A table whose column x holds `cells`."""
    text = io.StringIO()
    rows = [[cell, beside, "uv"[i % 2]] for i, cell in enumerate(cells)]
    csv.writer(text, delimiter=separator).writerows([["x", "beside", "y"], *rows])
    return ty.read_table(text.getvalue().encode(), "y", header=True, columns={"x": choices})


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, 1234567.5) for text in ("1,234,567.5", "1.234.567,5", "12,34,567.5")],
        *[(f"1{space}234,5", 1234.5) for space in " \xa0\u202f'’"],
        *[(text, -12.5) for text in ("−12.5", "(12.50)", "-$12.50", "$-12.5", "($12.5)", "12,50-")],
        *[(text, 12.5) for text in ("12,50 €", "€ 12.5", "R$12,5", "CHF 12.50", "+12.5", "'12.5")],
        *[(text, 0.193) for text in ("19.3%", "19,3 %", "%19,3", ".193", "1,93E-01", "0,193")],
        ("１２", 12),
        ("9:30 PM", 21.5),
    ],
)
def test_written_numbers_have_one_value_whatever_the_decimal_mark(text, value):
    assert read_number(text, ".")[0] == read_number(text, ",")[0] == value


@pytest.mark.parametrize("text", ["1,2,3", "1.2.3", "1-2", "5+", "<5", "1/2", "(3", "1_000", "1 2"])
def test_other_things_with_digits_are_not_numbers(text):
    assert read_number(text, ".") is None


@pytest.mark.parametrize(
    ("cells", "options", "values", "is_noted"),
    [
        (["1.234", "2.500"], {}, [1.234, 2.5], False),
        (["1,234", "2,500"], {}, [1234, 2500], True),
        (["1,234", "2,500"], {"decimal": ","}, [1.234, 2.5], True),
        (["1,234", "2,5"], {}, [1.234, 2.5], False),
        (["1,234", "1,000,000"], {"separator": ";"}, [1234, 1e6], False),
        (["1.234", "950"], {"separator": ";"}, [1234, 950], True),
        (["1.234", "950"], {"separator": ";", "beside": "0.5"}, [1.234, 950], False),
        (["1.234", "950"], {"separator": "\t", "beside": "0,5"}, [1234, 950], True),
        (["1.5", "2,5"], {}, [1.5, 2.5], False),
    ],
)
def test_the_column_and_then_the_file_settle_the_decimal_mark(cells, options, values, is_noted):
    data = read(cells, **options)
    assert data.X["x"].tolist() == values
    assert any("decimal mark" in note for note in data.notes) == is_noted


def test_one_grouped_number_far_down_is_not_taken_for_a_fraction():
    cells = ["950"] * 501 + ["1.234"] + ["950"] * 500
    assert read(cells, separator="\t", beside="0,5").X["x"][501] == 1234


def test_every_spelling_of_missing_leaves_a_column_numeric():
    gaps = ["", " ", "NA", "n/a", "?", ".", "-", "NULL", "nan", "#DIV/0!", "#N/A", "Missing"]
    np.testing.assert_array_equal(read([*gaps, "1.5", "2"]).X["x"], [NAN] * len(gaps) + [1.5, 2])


def test_stray_words_become_missing_and_their_lines_are_named():
    data = read(["1.5", "lost", *map(str, np.arange(8) / 4), "see note", "3"])
    assert np.flatnonzero(np.isnan(data.X["x"])).tolist() == [1, 10]
    assert any("“lost” and “see note” on lines 3 and 12" in note for note in data.notes)


@pytest.mark.parametrize(
    "levels",
    [
        ["1", "2", "3+"],
        ["1st", "2nd", "3rd"],
        ["3G", "4G"],
        ["+", "-"],
        ["1_2", "2_1"],
        ["Na", "K"],
    ],
)
def test_levels_that_resemble_numbers_or_gaps_stay_levels(levels):
    assert read(levels * 8).X.features[0].levels == tuple(sorted(levels))


def test_a_shared_unit_is_dropped_but_mixed_units_are_not_compared():
    assert read([f"{i / 2} kg" for i in range(12)]).X["x"].tolist() == [i / 2 for i in range(12)]
    mixed = read(["$5", "€7", "$9"])
    assert mixed.X.names == ["beside"]
    assert any("mixes the units" in note for note in mixed.notes)


@pytest.mark.parametrize(
    "text",
    [
        *["2024-03-05", "2024/3/5", "2024.03.05", "2024年3月5日", "5.3.2024", "05.03.24"],
        *["5 March 2024", "5-Mar-24", "05MAR2024", "March 5th, 2024", "Tuesday, Mar. 5, 2024"],
        *["2024-03-05T00:00:00Z", "2024-03-05 02:00+02:00", "2024-03-05 12:00 AM"],
    ],
)
def test_unambiguous_dates_ignore_the_order_setting(text):
    assert read_date(text, True) == read_date(text, False) == day(2024, 3, 5)


def test_a_time_of_day_is_a_fraction_and_impossible_dates_are_refused():
    assert read_date("3/5/2024 6:00 PM", False) == day(2024, 3, 5) + 0.75
    assert [read_date(text, True) for text in ("2023-02-29", "1.2.10", "5 apples 24")] == [None] * 3


def test_one_late_day_settles_the_order_for_its_column_and_file():
    assert read(["01/02/2024", "13/02/2024"]).X["x"][0] == day(2024, 2, 1)
    assert read(["01/02/2024", "02/13/2024"]).X["x"][0] == day(2024, 1, 2)
    assert read(["01/02/2024", "03/02/2024"], beside="31/01/2024").X["x"][0] == day(2024, 2, 1)


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["13/02/2024", "02/14/2024"]])
def test_dates_of_unknown_order_are_left_out_until_it_is_chosen(cells):
    data = read(cells, use=True)
    assert data.X.names == ["beside"]
    assert any("Choose the order" in note for note in data.notes)
    assert read(cells, day_first=True).X["x"][0] == day(2024, 2, int(cells[0][:2]))


def test_unicode_forms_and_outer_spaces_never_make_two_levels():
    cells = ["café", "cafe\u0301", " café\xa0", "\u200bcafé", "tea", "tea"]
    assert read(cells, keep_spellings=True).X.features[0].levels == ("café", "tea")


def test_the_commonest_spelling_names_a_merged_level():
    cells = ["new york", "New York", "New York", "New  York", "NewYork.", "Rome"] * 2
    assert read(cells).X.features[0].levels == ("New York", "Rome")


@pytest.mark.parametrize(
    "levels",
    [
        ["-1", "2", "10"],
        ["Low", "Medium", "High"],
        ["Mon", "Tue", "Fri"],
        ["<5", "5-9", "10-14", ">14"],
        ["stage 2", "stage 10"],
    ],
)
def test_an_ordinal_column_starts_in_its_natural_order(levels):
    assert read(levels[::-1] * 4, kind="ordinal").X.features[0].levels == tuple(levels)


def test_numbers_read_as_levels_keep_their_spelling():
    assert read(["007", "1.0", "1", "2.5"] * 2, kind="nominal").X.features[0].levels == (
        "007",
        "1",
        "2.5",
    )


def test_thousands_written_short_are_not_compared_with_numbers_written_in_full():
    text = "x,w,y\n" + "".join(f"{n}k,{n % 3},{n % 2}\n" for n in range(1, 24, 2)) + "1k,0,0\n"
    assert ty.read_table(text.encode()).numeric == ["x", "w"]
    data = ty.read_table(f"{text}500,1,0".encode())
    assert data.numeric == ["w"] and "only some of its numbers have “k”" in data.notes[-1]

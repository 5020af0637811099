"""The Data view, driven without a browser."""

import io
from pathlib import Path

import pytest

from tests.playground.driver import Driver
from treeyard.data.samples import SAMPLES
from treeyard_playground.dataset import dataset

INPUTS = Path(__file__).parents[1] / "cases" / "inputs"
FILES = sorted(path.name for path in INPUTS.iterdir() if path.suffix != ".md")


def view(data="penguins", more=""):
    if data in SAMPLES:
        return Driver(f"data={data}&view=data&{more}")
    page = view()
    page.upload(data, (INPUTS / data).read_bytes())
    return page


def enter(page, control, value):
    control = page.find(control) if isinstance(control, str) else control
    assert control["disabled"] is None
    page.call(control["data-do"], value)


def card(page, name):
    return page.find("article", data_column=name)


def preview(page):
    return [[cell.text for cell in row.children] for row in page.find("#preview").all("tr")]


@pytest.mark.parametrize("name", [*SAMPLES, *FILES])
def test_every_table_shows_its_columns_and_all_its_notes(name):
    page = view(name)
    data = dataset(page.ws)
    assert {own["data-column"] for own in page.all("article")} == set(data.sheet.texts)
    assert all(note in page.text for note in data.notes)


def test_a_card_counts_levels_and_gaps_by_class():
    sex = card(view(), "sex")
    assert [row.text for row in sex.all("li")] == ["female 165", "male 168"]
    assert sex.find("div", role="img")["title"] == "Adelie: 73, Chinstrap: 34 and Gentoo: 58"
    assert "11 missing" in sex.text


def test_charts_take_the_colours_of_a_new_target():
    page = view()
    page.set("target", "island")
    assert card(page, "sex").find("div", role="img")["title"].startswith("Biscoe: 80, Dream: 61")


def test_the_preview_shows_understood_values_and_pages_to_the_end():
    page = view("money_percent_dates.csv")
    first = ["2", "training", "908.8", "2024-08-18", "2024-09-27", "9060", "1169.71", "0.193"]
    assert preview(page)[1] == first
    page.click("#rows_page-last")
    assert [row[0] for row in preview(page)[1:]] == [str(line) for line in range(32, 38)]


def test_a_target_is_derived_by_threshold_or_logarithm():
    page = view("carseats")
    enter(page, "#threshold", ".5")
    assert page.find("#set-target").find("option", selected="").text == "Sales > 0.5"
    enter(page, "#threshold", "99")
    assert "puts every row in one class" in page.notice
    enter(page, "#task", "value")
    assert dataset(page.ws).task == "regression"
    assert "log" not in [option["value"] for option in page.find("#task").all("option")]

    page = view("auto-mpg")
    enter(page, "#task", "above")
    assert 0.45 < dataset(page.ws).rows.y.mean() < 0.55
    enter(page, "#positive", "No")
    enter(page, "#task", "log")
    assert page.find("#set-target").find("option", selected="").text == "log(mpg)"


def test_column_choices_apply_and_travel_in_the_link():
    page = view("carseats")
    enter(page, card(page, "Age").find("input"), "false")
    enter(page, card(page, "ShelveLoc").find("select"), "ordinal")
    page.click("Move Good up")
    enter(page, card(page, "Education").find("select"), "nominal")
    enter(page, card(page, "Education").find("input", type="number"), "30")
    enter(page, "#positive", "No")
    for data in (dataset(page.ws), dataset(Driver(page.host.fragment).ws)):
        features = {feature.name: feature for feature in data.X.features}
        assert "Age" not in features
        assert features["ShelveLoc"].levels == ("Bad", "Good", "Medium")
        assert features["Education"].levels[-1] == "other"
        assert data.positive == 0


def test_an_input_stays_in_use_when_its_kind_changes():
    page = view("carseats")
    enter(page, card(page, "Population").find("select"), "nominal")
    assert "Population" in dataset(page.ws).categorical


def test_an_impossible_change_is_refused_and_leaves_the_work():
    page = view()
    before = page.host.fragment
    enter(page, card(page, "island").find("select"), "numeric")
    assert "has no numbers" in page.notice
    enter(page, "#seed", "-1")
    assert "seed" in page.notice
    assert page.host.fragment == before


@pytest.mark.parametrize(
    ("name", "remedy", "column", "n_levels"),
    [
        ("messy_labels.csv", "Keep them apart", "on_time", 5),
        ("none_and_na_categories.csv", "Keep as a level", "sales_region", 4),
        ("playtennis", "Use it anyway", "day", 14),
    ],
)
def test_a_note_offers_its_undoing(name, remedy, column, n_levels):
    page = view(name)
    page.click(remedy)
    assert f"{n_levels} levels" in card(page, column).text
    assert "unused" not in card(page, column)["class"]
    assert remedy not in page.text


def test_doubtful_dates_wait_for_their_order():
    page = view()
    page.upload("dates.csv", "on,x,y\n01/02/2024,1,a\n03/04/2024,2,b\n")
    assert preview(page)[1][3] == "01/02/2024"
    page.click("Read the day first")
    assert preview(page)[1][3] == "2024-02-01"
    page.click("Read the month first")
    assert preview(page)[1][3] == "2024-01-02"


def test_test_rows_are_a_share_none_or_marked():
    page = view()
    page.set("test_share", "0.5")
    assert page.find("#split-sizes").text == "172 training 172 test"
    enter(page, "#test-rows", "none")
    assert page.find("#split-sizes").text == "344 training 0 test"
    enter(page, "#test-rows", "column")
    enter(page, "#test-column", "sex")
    enter(page, "#test-label", "female")
    assert page.find("#split-sizes").text == "179 training 165 test"
    assert "Marks test rows" in card(page, "sex").text


def test_a_shape_follows_its_size():
    page = view("moons", "noise=0.33")
    page.set("size", "1000")
    assert page.find("#table-size").text == "1,000 rows, 2 inputs"


def test_another_sheet_or_header_starts_the_choices_afresh():
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, names in ((book.active, "ab"), (book.create_sheet("Second"), "cd")):
        for row in (list(names), [1.5, "u"], [2.5, "v"]):
            sheet.append(row)
    book.save(stream := io.BytesIO())
    page = view()
    page.upload("two.xlsx", stream.getvalue())
    page.set("target", "a")
    enter(page, "#sheet", "Second")
    assert preview(page)[0][2:] == ["d", "c"]
    enter(page, "#has-header", "false")
    assert page.find("#table-size").text == "3 rows, 1 input"


def test_a_wide_table_shows_one_page_of_columns_and_can_be_searched():
    page = view()
    lines = [",".join(f"{cell}{i}" for i in range(1000)) for cell in ("c", "1.", "2.")]
    page.upload("wide.csv", "\n".join(lines))
    assert (len(page.all("article")), len(preview(page)[0])) == (24, 26)
    page.click("#columns_page-last")
    enter(page, "#column-search", "C77")
    assert len(page.all("article")) == 11


def test_hidden_test_rows_keep_their_targets_out_of_sight():
    page = view("iris", "hide_test=true")
    assert card(page, "species").find("li").text == "setosa 35"
    assert {row[2] for row in preview(page)[1:] if row[1] == "test"} == {"hidden"}


def test_locked_choices_cannot_be_reached():
    page = view("carseats", "lock=target,columns,test_share")
    controls = [*card(page, "ShelveLoc").all("input"), *card(page, "ShelveLoc").all("select")]
    controls += [page.find(name) for name in ("#task", "#threshold", "#test-rows")]
    assert all(control["disabled"] is not None for control in controls)


def test_a_new_files_notes_are_announced_over_the_tree_until_seen():
    page = Driver()
    assert not page.all("#arrival")
    page.upload("apples.csv", (INPUTS / "ragged_row.csv").read_bytes())
    assert "Line 18 has 4 values" in page.find("#arrival").text
    page.click("See 3 notes")
    assert page.all("#data-notes")
    page.click("Tree")
    assert not page.all("#arrival")


def test_a_new_files_notes_stay_out_of_views_that_cannot_act_on_them():
    page = Driver()
    page.upload("mine.csv", "x,y\n" + "1,low\n2,low\n8,high\n9,high\n" * 5)
    assert "“y” is predicted" in page.find("#arrival").text
    page.click("#tab-lessons")
    assert not page.all("#arrival")

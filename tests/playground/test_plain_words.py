"""What the page says to a newcomer, and to someone who cannot see its charts."""

import pytest

from tests.playground.comparing import trees
from tests.playground.driver import Driver
from treeyard.data.table import Feature
from treeyard.errors import TreeyardError
from treeyard_playground.toolkit import breakable
from treeyard_playground.toolkit.figures import read_value

ALONE = "without=full,bagging,forest,adaboost,boosting"


def summary(page, chart):
    return page.find(f"#chart-{chart}")["aria-label"]


def test_the_map_says_what_is_predicted_where():
    # The three regions of An Introduction to Statistical Learning, figure 8.2.
    page = Driver("data=hitters&test_share=0&view=data&max_leaf_nodes=3")
    page.call(page.find("#use-only")["data-do"], "Years")
    page.call(page.find("input", aria_label="Use Hits")["data-do"], "true")
    page.click("#tab-tree")
    page.click("#tab-map")
    said = summary(page, "map")
    assert "5.107 where Years ≤ 4.5" in said
    assert "5.998 where Years > 4.5 and Hits ≤ 117.5" in said
    assert "6.740 where Years > 4.5 and Hits > 117.5" in said


def test_the_split_editor_gives_the_best_cut_and_the_one_being_tried():
    # Setosa's 50 rows come off whole: 2/3 − (100/150) × 1/2 = 1/3.
    page = Driver("data=iris&test_share=0&panel=build&input=petal_length")
    page.call(page.find("#cut-text")["data-do"], "1.05")
    said = summary(page, "threshold")
    assert "runs from 1 to 6.9. The highest gain 0.333 is at 2.45." in said
    assert "≤ 1.05 (1 row) and > 1.05 (149 rows)" in said


def test_a_models_picture_says_how_much_of_it_each_prediction_covers():
    # One cut on flipper length, with Adelie on the short side and Gentoo on the long.
    said = summary(Driver(f"data=penguins&max_depth=1&view=compare&{ALONE}"), "map-tree")
    assert said.startswith("My tree predicts Adelie on ") and "Gentoo on" in said
    assert "Chinstrap" not in said


def test_the_leaderboard_says_that_my_tree_is_pruned_and_what_its_score_means():
    page = Driver(f"data=auto-mpg&max_depth=3&ccp_alpha=5&view=compare&{ALONE}")
    assert "leaves, pruned" in page.find("#model-tree").text
    assert page.find("#leaderboard").find("dt").text == "RMSE"


def test_looking_inside_with_no_ensemble_offers_one():
    page = Driver(f"data=iris&view=inside&{ALONE}&{trees(3)}")
    page.call(page.find("#enter-forest")["data-do"], "true")
    assert page.find("#gallery").find("h2").text == "The trees"


def test_a_split_with_many_branches_is_counted_and_not_cut_short():
    best = Driver("data=auto-mpg&method=chaid").find("#candidates").find("li")
    assert " branches" in best.text and "…" not in best.text


def test_a_prediction_against_the_vote_is_explained():
    page = Driver("data=titanic&bagging.max_depth=2&view=inside&without=forest")
    counts = [int(count.text) for count in page.find(".tally").all("b")]
    said = page.find("#reading-votes").text
    assert said.startswith(f"Only {min(counts)} of 100 trees") and "probabilities" in said


@pytest.mark.parametrize(
    ("typed", "is_date", "value"),
    [
        ("1.234", False, 1.234),
        ("1,5", False, 1.5),
        ("1,234.5", False, 1234.5),
        ("0", False, 0),
        ("1,234", False, None),
        ("13/01/1970", True, 12),
        ("01/13/1970", True, 12),
        ("03/05/1970", True, None),
    ],
)
def test_a_typed_value_with_two_readings_is_refused(typed, is_date, value):
    feature = Feature("x", "numeric", is_date=is_date)
    if value is None:
        with pytest.raises(TreeyardError, match="two ways"):
            read_value(feature, typed)
    else:
        assert read_value(feature, typed) == value


@pytest.mark.parametrize(
    ("name", "html"),
    [("bill_depth.mm", "bill_<wbr/>depth.<wbr/>mm"), ("PM2.5", "PM2.5"), ("a_<b>", "a_&lt;b&gt;")],
)
def test_a_name_may_wrap_between_its_words_and_stays_text(name, html):
    assert breakable(name) == html

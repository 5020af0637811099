"""Pruning, building and tracing, checked against the library called directly."""

import numpy as np
import pytest

from tests.playground.driver import Driver
from treeyard.assessment import predict_rows, score
from treeyard.editing import collapse
from treeyard.growing.holdout import validation_rows
from treeyard.pruning import fit_tree
from treeyard.settings import TreeSettings
from treeyard_playground.dataset import dataset
from treeyard_playground.model import NODE, current_tree, toggle_node
from treeyard_playground.panels.canvas import hover_node
from treeyard_playground.toolkit import charts, do, sets
from treeyard_playground.toolkit.charts import Dots
from treeyard_playground.workbench.mapping.case import lit_paths, set_value, trace_row
from treeyard_playground.workbench.pruning.sequence import sequence


def use(page, selector, value):
    page.call(page.find(selector)["data-do"], str(value))


def readout(page):
    rows = page.find("#prune-readout").all("tr")[1:]
    cells = ([cell.text for cell in row.all("td")] for row in rows)
    return {name: values for name, *values in cells}


def rules(tree):
    return [list(map(str, leaf.rule)) for leaf in tree.leaves()]


@pytest.mark.parametrize("link", ["data=kyphosis&risk=error", "data=hitters&method=rpart"])
def test_the_slider_reaches_every_subtree_and_its_link_gives_the_same_one(link):
    page = Driver(link)
    steps = sequence(page.ws)
    for step in reversed(range(len(steps))):
        use(page, "#prune-slider", step)
        assert rules(current_tree(page.ws)) == rules(steps.at(step))
        assert sequence(page.ws) is steps
        assert "≈" not in page.find("#prune-readout").text
    use(page, "#prune-slider", 1)
    assert rules(current_tree(Driver(page.host.fragment).ws)) == rules(steps.at(1))


@pytest.mark.parametrize(
    ("label", "pruning"),
    [
        ("Minimum", "cv_min"),
        ("1-SE rule", "cv_1se"),
        ("Reduced-error", "reduced_error"),
        ("Pessimistic", "pessimistic"),
    ],
)
def test_one_click_gives_the_librarys_tree_even_before_the_folds_are_done(label, pruning):
    page = Driver("data=carseats&panel=methods", settle=False)
    page.click(label)
    expected = fit_tree(dataset(page.ws).train, TreeSettings(pruning=pruning))
    assert rules(current_tree(page.ws)) == rules(expected)
    page.finish_jobs()
    assert [b.text for b in page.find(".prune-methods").all(aria_pressed="true")] == [label]


def test_nothing_about_pruning_changes_with_the_test_rows_targets():
    def shown(test_label):
        random = np.random.default_rng(0)
        lines = ["x,z,part,y"]
        for x, z, noise in random.random((120, 3)).round(3):
            is_test, label = len(lines) % 3 == 0, "ab"[int(x + noise > 1)]
            lines.append(f"{x},{z}," + (f"test,{test_label}" if is_test else f"train,{label}"))
        page = Driver()
        page.upload("parts.csv", "\n".join(lines))
        choices = "target=y&test_column=part&test_label=test&hold_out=true"
        page.go(f"{page.host.fragment}&{choices}&panel=methods&open=cp_table")
        page.click("1-SE rule")
        parts = "#test-score", "#dock-prune", "#panel-methods"
        return [page.find(selector).text for selector in parts]

    first, second = shown("a"), shown("b")
    assert first[0] != second[0]
    assert first[1:] == second[1:]


def test_a_hover_previews_the_true_validation_error_of_the_cut():
    page = Driver("data=titanic&method=c45&hold_out=true")
    page.call(do(hover_node), "0")
    tree, train = current_tree(page.ws), dataset(page.ws).train
    held_back = validation_rows(train, tree.settings)
    errors = (
        score(predict_rows(each, held_back), "misclassification").value
        for each in (tree, collapse(tree, [0]))
    )
    assert readout(page)["Validation error"] == [f"{error:.1%}" for error in errors]


def test_a_hand_edited_tree_claims_no_cross_validated_error_of_its_own():
    page = Driver("data=carseats&max_depth=3")
    assert not readout(page)["Cross-validated"][0].startswith("≈")
    page.call(do(toggle_node, "0"))
    assert readout(page)["Cross-validated"][0].startswith("≈")
    marks = page.charts["errors"].marks
    (ring,) = (mark for mark in marks if isinstance(mark, charts.Dots) and mark.hollow)
    tree, train = current_tree(page.ws), dataset(page.ws).train
    assert ring.x == tree.n_leaves
    assert ring.y == [pytest.approx(1 - score(predict_rows(tree, train)).value)]


def test_steps_from_a_bare_root_end_at_the_grown_tree():
    page = Driver("data=penguins&max_depth=3&panel=build")
    grown = current_tree(page.ws)
    page.click("Bare root")
    for _ in range(grown.n_leaves - 1):
        page.click("Step")
    assert rules(current_tree(page.ws)) == rules(grown)
    assert [n.stop for n in current_tree(page.ws).leaves()] == [n.stop for n in grown.leaves()]
    assert page.find("#step")["disabled"] is not None


def test_levels_can_be_regrouped_and_the_grouping_survives_a_link():
    page = Driver("data=playtennis&panel=build&input=outlook")
    use(page, "#level-1", 0)
    page.click("#use-split")
    root = current_tree(Driver(page.host.fragment).ws).root
    assert [child.condition.label for child in root.children] == ["overcast, rainy", "sunny"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("999", "leaves a branch empty"), ("wide", "needs a number"), ("", "finite")],
)
def test_an_impossible_cut_is_refused_with_its_cause(typed, cause):
    page = Driver("data=iris&panel=build")
    before = page.find("#split-branches").text
    use(page, "#cut-text", typed)
    assert cause in page.notice
    assert page.find("#split-branches").text == before


def test_semicolons_make_a_multiway_split():
    page = Driver("data=iris&panel=build&input=petal_length")
    use(page, "#cut-text", "5; 2,5")
    page.click("#use-split")
    labels = [child.condition.label for child in current_tree(page.ws).root.children]
    assert labels == ["≤ 2.5", "> 2.5, ≤ 5", "> 5"]


def test_the_criteria_table_marks_who_disagrees():
    page = Driver('data=playtennis&method=id3&columns={"day":{"use":true}}&open=criteria')
    part = page.find("#part-criteria")
    assert "They disagree." in part.text
    winners = {cell.parent.find("td").text for cell in part.all("td.wins")}
    assert "day" in winners
    assert {cell.parent.find("td").text for cell in part.all("td.differs")} == winners - {"day"}


def test_a_locked_exercise_allows_looking_but_no_editing():
    page = Driver("data=iris&panel=build&lock=edits")
    use(page, "#cut-slider", 1)
    buttons = [page.find(name) for name in ("#use-split", "#play", "#cut-node")]
    assert all(button["disabled"] is not None for button in buttons)


def test_the_map_lights_exactly_the_rows_of_the_selected_node():
    page = Driver("data=moons&max_depth=3&panel=map")
    page.call(sets(NODE, (1, 0)))
    (dots,) = (mark for mark in page.charts["map"].marks if isinstance(mark, charts.Dots))
    assert np.count_nonzero(dots.alpha > 0.5) == current_tree(page.ws).at((1, 0)).count


def test_a_blank_is_shared_among_branches_under_fractional_routing():
    page = Driver("data=playtennis&method=c45")
    page.call(do(trace_row, 0))
    page.call(do(set_value, "outlook"), "")
    # A humid, calm day: yes if overcast (4 of 14 days) or rainy (5), and no if sunny (5).
    assert "36% no 64% yes" in page.find("#case-prediction").text
    assert {"0", "1", "2"} <= set(lit_paths(page.ws))
    assert "29% of the case takes overcast" in page.find("#case-path").text


def test_tracing_an_uploaded_row_keeps_its_cells_out_of_the_link():
    page = Driver()
    page.upload(
        "pay.csv", "pay,y\n" + "".join(f"{71230 + 7 * n**2},{'ab'[n > 4]}\n" for n in range(9))
    )
    page.call(do(trace_row, 0))
    assert page.find("#case-0")["value"] == "71230"
    assert "71230" not in page.host.fragment


def test_no_two_actions_in_sight_share_a_key():
    sections = "open=cut,arithmetic,what_if&input=island&row=1&ccp_alpha=0.01&node=0"
    for panel in ("inspector", "build", "methods", "map"):
        page = Driver(f"data=penguins&method=rpart&panel={panel}&{sections}")
        keys = [key for element in page.all() if (key := element["aria-keyshortcuts"])]
        assert len(keys) == len(set(keys)), sorted(keys)


def test_the_map_tells_classes_apart_without_colour():
    page = Driver("data=iris&panel=map&hide=prune")
    (chart,) = page.charts.values()
    dots = next(mark for mark in chart.marks if isinstance(mark, Dots))
    assert len(set(zip(dots.colour, dots.marker, strict=True))) == len(set(dots.marker)) == 3
    keys = page.find("#panel-map").find(".legend").all(".swatch")
    assert {key["class"].split()[-1] for key in keys} == set(dots.marker)


@pytest.mark.parametrize(("control", "value"), [("data", "penguins"), ("target", "origin")])
def test_the_pruning_of_one_tree_is_not_carried_to_another_table_or_target(control, value):
    page, fresh = Driver("data=auto-mpg&max_depth=3"), Driver("data=auto-mpg&max_depth=3")
    use(page, "#prune-slider", 5)
    pruned = page.find("#leaf-count").text
    assert int(pruned) < 8
    page.set(control, value)
    fresh.set(control, value)
    assert page.find("#leaf-count").text == fresh.find("#leaf-count").text != "1"
    page.click("#undo")
    assert page.find("#leaf-count").text == pruned


def test_leaving_out_a_column_of_an_upload_keeps_the_pruning_and_the_hand_edits():
    page = Driver("data=iris&max_depth=3")
    page.upload(
        "mine.csv",
        "a,b,y\n" + "".join(f"{i % 9},{i % 2},{'uvuw'[i % 9 // 2 % 4]}\n" for i in range(90)),
    )
    use(page, "#prune-slider", 1)
    page.call(do(toggle_node, ""))
    before = current_tree(page.ws).n_leaves
    page.click("#tab-data")
    use(page, "#column-1-use", "false")
    assert dataset(page.ws).X.names == ["a"]
    assert "ccp_alpha=" in page.host.fragment and "edits=" in page.host.fragment
    assert current_tree(page.ws).n_leaves == before


def test_inputs_per_split_slides_over_the_tables_own_inputs_and_ends_at_all():
    slider = Driver("data=iris&panel=settings").find("#set-max_features")
    assert slider["data-stops"] == '["1","2","3","4","sqrt","third","log2","none"]'
    assert slider["value"] == slider["max"]

"""The workbench and the comparison on a phone, driven by a finger alone."""

import pytest
from playwright.sync_api import expect

from e2e.browser import Playground
from e2e.screenshot import SIZES
from e2e.test_workbench import place_in, text
from tests.playground.comparing import trees


@pytest.fixture(scope="module")
def shared_phone(browser, site_url):
    phone = Playground(browser, site_url, viewport=SIZES["phone"], has_touch=True, is_mobile=True)
    yield phone.open()
    phone.close()


@pytest.fixture
def phone(shared_phone):
    shared_phone.go("")
    shared_phone.page.evaluate("scrollTo(0, 0)")
    yield shared_phone
    shared_phone.check()


def swipe(phone, start, end):
    """The finger rests before it lifts, so that nothing glides on."""
    finger = phone.context.new_cdp_session(phone.page)
    for step in range(7):
        x, y = (a + (b - a) * step / 6 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    phone.page.wait_for_timeout(150)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    finger.detach()


def slide(phone, selector, start, end):
    """Drag a slider's thumb between two shares of its length."""
    slider = phone.page.locator(selector)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    ends = [(box["x"] + 8 + at * (box["width"] - 16), box["y"] + 10) for at in (start, end)]
    with phone.change():
        swipe(phone, *ends)


def tap(phone, selector):
    with phone.change():
        phone.page.tap(selector)


def scrolled(phone):
    return phone.page.evaluate("scrollY")


def test_the_opening_tree_can_be_read_slid_along_and_seen_whole(phone):
    page, window = phone.page, phone.page.locator("#diagram-tree").bounding_box()
    root, last = (page.locator(f'.tree-node[data-path="{p}"] .node-box') for p in ("", "1.1.1"))
    pixels = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert page.locator('.tree-node[data-path=""] text').first.evaluate(pixels) >= 10
    expect(root).to_be_in_viewport(ratio=0.99)
    y = window["y"] + window["height"] / 2
    swipe(phone, (300, y), (100, y))
    expect(last).to_be_in_viewport(ratio=0.99)
    swipe(phone, (180, y), (180, y - 120))
    assert scrolled(phone) > 60
    page.get_by_role("button", name="Fit the tree").tap()
    assert page.locator("#diagram-tree > svg").bounding_box()["width"] <= window["width"]


def test_a_finger_prunes_by_handle_and_by_slider(phone):
    leaves = phone.page.locator("#leaf-count")
    tap(phone, '.tree-node[data-path="0"] .node-handle')
    expect(leaves).to_have_text("4")
    tap(phone, "#undo")
    slide(phone, "#prune-slider", 1, 1 / 6)
    expect(leaves).to_have_text("2")


def test_stepping_keeps_the_tree_in_sight_above_the_buttons(phone):
    phone.go("data=penguins&max_depth=2&panel=build")
    phone.page.locator("#split-branches").scroll_into_view_if_needed()
    tap(phone, "text=Bare root")
    tap(phone, "#step")
    expect(phone.page.locator("#leaf-count")).to_have_text("2")
    for selector in ("#step", '.tree-node[data-path=""] .node-box'):
        expect(phone.page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_a_finger_drags_or_taps_the_cut_but_scrolling_over_it_moves_nothing(phone):
    phone.go("data=penguins&max_depth=1&panel=build")
    cut, start = phone.page.locator("#cut-text"), place_in(phone, "threshold", 0.2, 0.3)
    before, revision = scrolled(phone), phone.revision
    swipe(phone, start, (start[0], start[1] + 120))
    assert scrolled(phone) < before - 60
    assert (cut.input_value(), phone.revision) == ("206.5", revision)
    with phone.change():
        swipe(phone, place_in(phone, "threshold", 0.6, 0.5), place_in(phone, "threshold", 0.3, 0.5))
    assert 184 < float(cut.input_value()) < 194
    with phone.change():
        phone.page.touchscreen.tap(*place_in(phone, "threshold", 0.8, 0.5))
    assert 214 < float(cut.input_value()) < 224


def test_a_finger_regroups_levels_and_uses_the_split(phone):
    phone.go("data=penguins&max_depth=1&panel=build&input=island")
    with phone.change():
        phone.page.get_by_label("Branch for Torgersen").select_option(label="1")
    assert text(phone, ".branch:first-child").startswith("Biscoe, Torgersen")
    tap(phone, "text=One branch per level")
    tap(phone, "#use-split")
    expect(phone.page.locator("#leaf-count")).to_have_text("3")


def test_a_tap_on_the_map_traces_a_row(phone):
    phone.go("data=iris&max_depth=2&panel=map&map_x=petal_length&map_y=petal_width")
    with phone.change():
        phone.page.touchscreen.tap(*place_in(phone, "map", 0.22, 0.84))
    assert "Predicts setosa; it really is setosa" in text(phone, "#case-prediction")


def test_a_finger_tunes_a_model_moves_the_cutoff_and_picks_a_round(phone):
    link = f"data=moons&max_depth=2&{trees(5)}&without=full,bagging,adaboost"
    phone.go(f"{link}&view=compare")
    tap(phone, "#tune-forest")
    slide(phone, "[id='set-forest.n_estimators']", 4 / 18, 0)
    expect(phone.page.locator("#tune-forest")).to_contain_text("1 tree,")

    phone.go(f"{link}&view=assess")
    slide(phone, "#set-cutoff", 0.5, 0)
    expect(phone.page.locator("#confusion td b").last).to_have_text("0")

    phone.go(f"{link}&view=inside&look_at=boosting")
    with phone.change():
        phone.page.touchscreen.tap(*place_in(phone, "held-out", 0.97, 0.4))
    expect(phone.page.locator("#new-tree h2")).to_have_text("2. Fit tree 5")
    expect(phone.page.locator("#play")).to_be_in_viewport()

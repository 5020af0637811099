"""The tree diagram by pointer, touch and keyboard, and the layout around it."""

import numpy as np
import pytest
from playwright.sync_api import expect

DIAGRAM = "#diagram-tree"


def node(path):
    return f'{DIAGRAM} [role=treeitem][data-path="{path}"]'


def focused_path(app):
    return app.page.evaluate("document.activeElement.dataset.path")


def box(app, selector):
    return app.page.locator(selector).bounding_box()


def is_in_sight(app, path):
    card, window = box(app, f"{node(path)} .node-box"), box(app, DIAGRAM)
    return all(
        window[start] <= card[start] <= window[start] + window[size] - card[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_click_selects_and_a_second_click_or_the_handle_cuts(app):
    leaves = app.page.locator("#leaf-count")
    app.click(f"{node('0')} .node-box ~ text")
    expect(app.page.locator(node("0"))).to_have_attribute("aria-selected", "true")
    expect(leaves).to_have_text("7")
    app.click(f"{node('0')} .node-box ~ text")
    expect(leaves).to_have_text("4")
    expect(app.page.locator(f"{DIAGRAM} .ghost")).to_have_count(6)
    app.click(f"{node('0')} .node-handle")
    expect(leaves).to_have_text("7")
    app.click(f"{node('1')} .node-handle")
    expect(leaves).to_have_text("5")


def test_the_keyboard_walks_cuts_and_undoes_without_losing_its_place(app):
    app.page.locator(node("")).focus()
    for key, path in [("Down", "0"), ("Down", "0.0"), ("Right", "0.1"), ("Right", "1.0")]:
        app.press(f"Arrow{key}")
        assert focused_path(app) == path
    app.press("ArrowUp")
    app.press("Enter")
    expect(app.page.locator("#scores[role=status] #leaf-count")).to_have_text("5")
    assert focused_path(app) == "1"
    app.press("d")
    assert "detail=full" in app.fragment
    assert focused_path(app) == "1"
    app.press("Control+z")
    expect(app.page.locator("#leaf-count")).to_have_text("7")
    app.press("?")
    expect(app.page.locator("dialog")).to_contain_text("Fit the tree")
    app.press("Escape")
    expect(app.page.locator("dialog")).to_have_count(0)
    assert focused_path(app) is not None


def test_a_control_keeps_the_focus_and_shows_the_value_in_force(app):
    app.go("data=iris&method=id3&panel=settings")
    app.page.locator("#settings-missing-values summary").click()
    missing = app.page.locator("#set-missing")
    missing.focus()
    place = missing.bounding_box()
    with app.change():
        missing.select_option("surrogate")
    expect(app.page.locator("#notices")).to_contain_text("two-way splits")
    expect(missing).to_have_value("best")
    expect(missing).to_be_focused()
    assert missing.bounding_box() == place


def test_zoom_drag_and_fit(app):
    root, page = f"{node('')} .node-box", app.page
    whole, window = box(app, root), box(app, DIAGRAM)
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    near = box(app, root)
    assert near["width"] > 1.8 * whole["width"]
    page.mouse.move(window["x"] + 300, window["y"] + 100)
    page.mouse.down()
    page.mouse.move(window["x"] + 360, window["y"] + 140, steps=3)
    page.mouse.up()
    assert box(app, root)["x"] == pytest.approx(near["x"] + 60, abs=1)
    assert "node=" not in app.fragment
    page.keyboard.press("0")
    assert box(app, root) == pytest.approx(whole, abs=1)


def test_words_too_small_to_read_appear_on_zooming_in(app):
    app.go("data=titanic&every_node=true")
    words = app.page.locator(f"{node('')} text").first
    expect(words).to_be_hidden()
    for _ in range(12):
        app.page.keyboard.press("+")
    expect(words).to_be_visible()


def test_two_fingers_zoom(app):
    root, window = f"{node('')} .node-box", box(app, DIAGRAM)
    before = box(app, root)["width"]
    x, y = window["x"] + window["width"] / 2, window["y"] + window["height"] / 2
    touch = app.context.new_cdp_session(app.page)
    for kind, spread in [("Start", 40), ("Move", 60), ("Move", 80), ("End", None)]:
        points = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    touch.detach()
    assert box(app, root)["width"] > 1.5 * before
    app.page.get_by_role("button", name="Fit the tree").click()


def test_five_hundred_leaves_can_be_walked_and_drawn_whole(app):
    cells = np.random.default_rng(0).random((2000, 3))
    app.go("data=iris")
    app.upload("noise.csv", "a,b,y\n" + "".join(f"{a},{b},{y < 0.5}\n" for a, b, y in cells))
    leaves = int(app.page.locator("#leaf-count").inner_text())
    assert leaves > 450
    folded = app.page.locator(f"{DIAGRAM} .folded").first.get_attribute("data-path")
    app.page.locator(node(folded)).focus()
    app.press("ArrowDown")
    expect(app.page.locator(f"{DIAGRAM} [role=treeitem]").first).to_have_attribute(
        "data-path", folded
    )
    app.press("Home")
    app.press("e")
    expect(app.page.locator(f"{DIAGRAM} [role=treeitem]")).to_have_count(2 * leaves - 1)
    for key in ("Down", "Right", "Down"):
        app.press(f"Arrow{key}")
        assert is_in_sight(app, focused_path(app))
    assert box(app, f"{node(focused_path(app))} .node-box")["width"] > 50


def test_a_laptop_shows_the_whole_tree_view_without_scrolling(app):
    assert app.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert all(is_in_sight(app, path) for path in ("", "0.0.0", "1.1.1"))


def test_the_theme_follows_the_device_until_it_is_switched(app):
    def is_dark():
        colour = app.page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour[4:].split(",")[0]) < 128

    app.page.emulate_media(color_scheme="dark")
    assert is_dark()
    app.click(".to-light")
    assert not is_dark()
    app.page.emulate_media(color_scheme="light")
    app.go("theme=auto")


def test_a_laptop_shows_the_opening_tree_at_full_size(app):
    drawing = app.page.locator("#diagram-tree > svg")
    assert drawing.bounding_box()["height"] >= float(drawing.get_attribute("height"))


def test_on_a_phone_a_button_under_the_tree_brings_its_panel_into_sight(app):
    app.page.set_viewport_size({"width": 360, "height": 740})
    for label, panel in (("Inspect the node", "inspector"), ("Let a method choose", "methods")):
        app.page.evaluate("scrollTo(0, 0)")
        app.click(f"button:has-text('{label}')")
        expect(app.page.locator(f"#panel-{panel}")).to_be_in_viewport(ratio=0.5)

"""The page for people who use a keyboard or a screen reader."""

import pytest
from playwright.sync_api import expect

from e2e.screens import DIALOGS, LESSON, SCREENS, SMALL
from e2e.shell_checks import orchard
from treeyard_site.bundle.downloads import npm_folder

AXE = "axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745"

AUDIT = """async () => {
  for (const fold of document.querySelectorAll("#page details")) fold.open = true;
  const faults = [];
  for (const theme of ["light", "dark"]) {
    document.getElementById("page")?.setAttribute("data-theme", theme);
    // Only colours differ between the themes. The report's frame is checked as a page of its own.
    const only = theme === "dark" && { runOnly: ["color-contrast", "link-in-text-block"] };
    const { violations } = await axe.run({ iframes: false, resultTypes: ["violations"], ...only });
    for (const { id, impact, nodes } of violations) {
      if (!["serious", "critical"].includes(impact)) continue;
      const [{ target, failureSummary }] = nodes;
      faults.push(`${theme}, ${id} (${nodes.length}): ${target} ${failureSummary}`);
    }
  }
  return faults;
}"""


@pytest.fixture(scope="module")
def axe_source():
    return (npm_folder(*AXE) / "axe.min.js").read_text(encoding="utf-8")


@pytest.fixture
def audit(app, axe_source):
    """Fails on a serious or critical violation in either theme, or on a chart with no words."""

    def check(page=app.page):
        if page.evaluate("typeof axe") == "undefined":
            page.evaluate(f"() => {{ {axe_source} }}")
        assert not (faults := page.evaluate(AUDIT)), "\n".join(faults)
        summaries = page.locator("[data-chart]").evaluate_all(
            "charts => charts.map((chart) => [chart.role, chart.ariaLabel])"
        )
        for role, summary in summaries:
            assert role == "img" and len(summary.split()) >= 6 and summary.endswith(".")

    return check


@pytest.mark.parametrize("screen", SCREENS, ids=lambda screen: screen.split("&open")[0])
def test_axe_passes_and_charts_have_words_in_each_view_and_panel(app, audit, screen):
    app.go(f"data=penguins&{SMALL}&{screen}")
    audit()


def test_axe_passes_in_a_lesson_and_on_a_phone(app, audit):
    app.go(LESSON)
    audit()
    app.page.set_viewport_size({"width": 360, "height": 740})
    audit()


@pytest.mark.parametrize("name", DIALOGS)
def test_axe_passes_in_each_dialog(app, audit, name):
    app.click(f"#open-{name}")
    try:
        audit()
    finally:
        app.click("#close-dialog")


def test_axe_passes_in_the_report(app, audit):
    app.go(f"data=penguins&{SMALL}&view=export")
    report = app.context.new_page()
    report.set_content(app.page.locator("#take-preview iframe").get_attribute("srcdoc"))
    audit(report)
    report.close()


def tab_to(page, selector):
    """Press Tab until the focus is on this element, and check that the focus can be seen."""
    for _ in range(150):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            expect(page.locator(":focus-visible")).to_be_in_viewport()
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_the_main_story_works_by_keyboard_alone_and_is_announced(app, tmp_path):
    page = app.page

    def press(key, on=None):
        if on:
            tab_to(page, on)
        with app.change():
            page.keyboard.press(key)

    def announces(selector, key, on=None):
        """A screen reader speaks a live region only if it was there before its text changed."""
        region = page.locator(selector).locator("xpath=ancestor-or-self::*[@role='status']")
        element, before = region.element_handle(), region.inner_text()
        press(key, on)
        assert element.evaluate("region => region.isConnected")
        assert element.inner_text() != before

    (tmp_path / "orchard.csv").write_text(orchard(), encoding="utf-8")
    with page.expect_file_chooser() as chooser:
        tab_to(page, "#upload")
        page.keyboard.press("Enter")
    with app.change():
        chooser.value.set_files(tmp_path / "orchard.csv")
    expect(page.locator("#set-target")).to_have_value("fruited")

    press("ArrowDown", on="#set-criterion")
    assert "criterion=entropy" in app.fragment
    announces("#leaf-count", "ArrowLeft", on="#set-max_depth")
    press("ArrowDown", on="[role=treeitem]")
    announces("#leaf-count", "Enter")
    press("Control+z")
    announces("#leaf-count", "Home", on="#prune-slider")
    press("End")
    press("Enter", on="#open-arithmetic")
    expect(page.locator("#arithmetic")).to_contain_text("ntropy")

    press("Enter", on="#tab-compare")
    expect(page.locator("#view-compare").get_by_role("status").first).to_contain_text("test rows")
    press("Enter", on="#tab-assess")
    announces("#confusion [role=status]", "End", on="#set-cutoff")

    press("Enter", on="#tab-export")
    tab_to(page, "#take-author")
    page.keyboard.type("A. Student")
    tab_to(page, "#take-download")
    with page.expect_download() as started:
        press("Enter")
    assert "A. Student" in started.value.path().read_text(encoding="utf-8")

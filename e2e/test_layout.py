"""Every view, panel and dialog fits a laptop, a course page's frame and a phone."""

from pathlib import Path

import pytest

from e2e.screens import DIALOGS, LESSON, SCREENS, SMALL
from e2e.screenshot import SIZES

FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")
MORE_SCREENS = (
    "view=compare&tuning=boosting",
    "view=compare&target=body_mass_g",
    "view=inside&look_at=forest&target=body_mass_g",
    "view=assess&model=boosting&assess_on=cv",
    "panel=build&input=island",
)


def faults(app):
    """A phone has a coarse pointer, which makes the controls and their text larger."""
    device, found = app.context.new_cdp_session(app.page), []
    for name, size in SIZES.items():
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": name == "phone"})
        app.page.set_viewport_size(size)
        found += [f"{name}: {fault}" for fault in app.page.evaluate(FAULTS)]
    device.detach()
    return found


@pytest.mark.parametrize(
    "screen", [*SCREENS, *MORE_SCREENS], ids=lambda screen: screen.split("&open")[0]
)
def test_nothing_is_cut_off_or_overlaps_in_a_view_or_panel(app, screen):
    app.go(f"data=penguins&{SMALL}&{screen}")
    app.page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    assert not faults(app)


@pytest.mark.parametrize("step", [LESSON, "lesson=cut-offs&step=3"])
def test_nothing_is_cut_off_or_overlaps_in_a_lesson(app, step):
    app.go(step)
    assert not faults(app)


@pytest.mark.parametrize("name", DIALOGS)
def test_nothing_is_cut_off_or_overlaps_in_a_dialog(app, name):
    app.click(f"#open-{name}")
    found = faults(app)
    app.click("#close-dialog")
    assert not found


def test_the_check_notices_each_kind_of_fault(app):
    style = app.page.add_style_tag(
        content="#set-method { width: 3rem } .canvas-head h2 { margin-left: -4rem }"
        ".stat-value { margin-top: -1.5rem } .node-head h2 { width: 1rem }"
    )
    found = " ".join(app.page.evaluate(FAULTS))
    style.evaluate("style => style.remove()")
    for words in ("narrow for “CART”", "cut off: Which", "overlaps Training", "lines: root"):
        assert words in found

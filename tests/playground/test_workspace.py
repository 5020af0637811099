"""State, caching, undo, failures and jobs, on a small view of the tests' own."""

import pytest

from tests.playground.driver import Driver
from treeyard.errors import TreeyardError
from treeyard_playground import parts
from treeyard_playground.first_paint import NoBrowser
from treeyard_playground.model import SETTINGS
from treeyard_playground.state import derived as caching
from treeyard_playground.state.options import OPTIONS
from treeyard_playground.toolkit import (
    Workspace,
    action,
    derived,
    do,
    h,
    job,
    options,
    progress,
    sets,
)


@pytest.fixture
def declare():
    """Options declared in a test are gone after it."""
    before = dict(OPTIONS)
    yield options
    for name in OPTIONS.keys() - before.keys():
        if name.startswith("toy_"):
            del OPTIONS[name]


def showing(monkeypatch, render, **details):
    """A page whose only view is `render`."""
    monkeypatch.setattr(
        parts.Part, "render", lambda part, ws: render(ws) if part.place == "view" else h("p")
    )
    return Driver(**details)


def test_a_derived_value_is_recomputed_only_for_what_it_read(declare):
    a, b, calls = declare.number("toy_a", 1, 0, 9), declare.number("toy_b", 1, 0, 9), []

    @derived
    def inner(ws):
        calls.append("inner")
        return ws[a]

    @derived
    def outer(ws):
        calls.append("outer")
        return 10 * inner(ws)

    ws = Workspace(NoBrowser())
    inner(ws)
    assert outer(ws) == 10
    ws.change({b: 2})
    assert outer(ws) == 10
    assert calls == ["inner", "outer"]
    ws.change({a: 3})
    assert outer(ws) == 30
    ws.change({a: 1})
    assert outer(ws) == 10
    assert len(calls) == 4


def test_a_value_that_caught_a_failure_is_recomputed_when_its_cause_goes(declare):
    a = declare.number("toy_a", 0, 0, 9)

    @derived
    def fragile(ws):
        return 6 // ws[a]

    @derived
    def careful(ws):
        try:
            return fragile(ws)
        except ZeroDivisionError:
            return None

    ws = Workspace(NoBrowser())
    assert careful(ws) is None
    ws.change({a: 2})
    assert careful(ws) == 3


def test_cached_results_do_not_pile_up(declare):
    a = declare.number("toy_a", 0, 0, 999)
    add = derived(lambda ws, n: ws[a] + n)
    ws = Workspace(NoBrowser())
    for n in range(300):
        ws.change({a: n})
        assert add(ws, n // 5) == n + n // 5
    kept = sum(len(results) for calls in ws.results.values() for results in calls.values())
    assert kept <= caching.CALLS_KEPT * caching.RESULTS_KEPT


def test_an_option_resets_with_what_it_follows_however_indirectly(declare):
    a = declare.number("toy_a", 0, 0, 9)
    b = declare.number("toy_b", 0, 0, 9, follows=(a,))
    c = declare.number("toy_c", 0, 0, 9, follows=(b,))
    ws = Workspace(NoBrowser())
    ws.change({a: 1, b: 1, c: 1})
    assert (ws[b], ws[c]) == (1, 1)
    ws.change({a: 2})
    assert (ws[b], ws[c]) == (0, 0)


def test_a_share_of_one_is_not_mistaken_for_a_count_of_one():
    page = Driver("data=iris&max_features=1")
    one_input = page.find("#diagram-tree").text
    page.go("data=iris&max_features=1.0")
    assert page.find("#diagram-tree").text != one_input
    assert page.find("#diagram-tree").text == Driver("data=iris").find("#diagram-tree").text


def test_one_drag_is_one_step_to_undo():
    page = Driver()
    for drag, depths in enumerate([(4, 5, 6), (2, 1)]):
        for depth in depths:
            page.set("max_depth", depth, drag=drag)
    seen = []
    for button in ("Undo", "Undo", "Undo", "Redo", "Redo"):
        page.click(button)
        seen.append(page.ws[SETTINGS["max_depth"]])
    assert seen == [6, 3, 3, 6, 1]


def test_looking_around_is_not_a_step_and_undo_leaves_the_theme():
    page = Driver()
    page.set("criterion", "entropy")
    page.set("detail", "full")
    page.click("Use the dark theme")
    page.click("Undo")
    assert "criterion" not in page.host.fragment
    assert page.find("#page")["data-theme"] == "dark"
    assert page.find("#undo")["aria-disabled"] == "true"


@pytest.mark.parametrize("failure", [TreeyardError("No good."), ZeroDivisionError("No good.")])
def test_a_failed_action_is_taken_back_and_the_page_goes_on(failure):
    @action
    def half_done(ws):
        ws.change({SETTINGS["max_depth"]: 1})
        raise failure

    page = Driver(allow_faults=True)
    page.call(do(half_done))
    assert "No good." in page.find("#notices").text
    assert page.find("#leaf-count").text == "7"
    assert not page.ws.past
    page.set("max_depth", 1)
    assert (page.find("#leaf-count").text, page.notice) == ("2", "")


def test_a_change_that_cannot_be_drawn_is_taken_back(monkeypatch, declare):
    a = declare.number("toy_a", 1, 0, 9)
    page = showing(monkeypatch, lambda ws: h("output", 6 // ws[a]), allow_faults=True)
    page.call(sets(a, 0))
    assert "ZeroDivisionError" in page.notice
    assert page.find("output").text == "6"
    assert "toy_a" not in page.host.fragment


def counting_page(monkeypatch, declare, steps):
    goal, other = declare.number("toy_goal", 3, 0, 99), declare.flag("toy_other")

    @job
    def count(ws):
        for n in range(1, ws[goal] + 1):
            steps.append((ws[goal], n))
            if n == 13:
                raise TreeyardError("Unlucky.")
            yield n

    @derived
    def render(ws):
        run = count(ws)
        bar = not run.done and progress("Counting", None, run.stopped)
        return h("div", h("output", run.error or run.value), ws[other], bar)

    return showing(monkeypatch, render, settle=False), goal, other


def test_a_job_finishes_and_is_not_repeated_for_an_unrelated_change(monkeypatch, declare):
    steps = []
    page, _, other = counting_page(monkeypatch, declare, steps)
    assert page.drawings[0].working
    page.finish_jobs()
    page.call(sets(other, True))
    assert (page.find("output").text, len(steps)) == ("3", 3)
    assert not page.drawings[-1].working


def test_a_job_is_abandoned_cancelled_and_resumed(monkeypatch, declare):
    # With no time to spare, the page does one step between gestures.
    ticks = iter(range(10**6))
    monkeypatch.setattr("treeyard_playground.state.pacing.monotonic", lambda: next(ticks) * 0.02)
    steps = []
    page, goal, _ = counting_page(monkeypatch, declare, steps)
    page.call(sets(goal, 12))
    page.call(sets(goal, 11))
    page.click("Cancel")
    page.finish_jobs()
    assert (11, 11) not in steps
    page.click("Resume")
    page.finish_jobs()
    assert page.find("output").text == "11"
    assert (12, 12) not in steps
    assert len(steps) == len(set(steps))


def test_a_failing_job_gives_its_reason(monkeypatch, declare):
    page, goal, _ = counting_page(monkeypatch, declare, [])
    page.call(sets(goal, 20))
    page.finish_jobs()
    assert page.find("output").text == "Unlucky."


def test_text_and_attributes_are_escaped():
    html = h("p.a", "<b>&", h("i", ["<", 2, None]), title='"><', class_='"')
    assert html == '<p class="a &quot;" title="&quot;&gt;&lt;">&lt;b&gt;&amp;<i>&lt;2</i></p>'


def test_a_value_that_rests_on_a_running_job_is_computed_once_a_drawing(monkeypatch):
    seen = []

    @job
    def count(ws):
        yield from (1, 2)

    @derived
    def latest(ws):
        seen.append(count(ws).value)
        return seen[-1]

    page = showing(monkeypatch, lambda ws: h("output", latest(ws), latest(ws)))
    assert (seen[-3:], page.find("output").text) == ([None, 1, 2], "22")

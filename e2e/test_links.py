"""Links, reloads, work files and embedding, in the built site."""

import json
from pathlib import Path

from playwright.sync_api import expect

FIXTURES = Path(__file__).parents[1] / "tests" / "playground" / "fixtures"
TABLE = "hours,club,passed\n" + "".join(
    f"{n % 10},{'ab'[n % 2]},{'yes' if n % 10 > 3 and n % 7 else 'no'}\n" for n in range(80)
)


def tree_of(page):
    nodes = page.locator("#diagram-tree [role=treeitem]")
    return nodes.evaluate_all("nodes => nodes.map((node) => node.firstChild.textContent)")


def own_work(app):
    app.upload("exam.csv", TABLE)
    app.click('#diagram-tree [data-path="1"] .node-handle')
    return tree_of(app.page)


def test_frozen_links_give_the_same_rules_in_the_browser_as_natively(app):
    for case in json.loads((FIXTURES / "links_v1.json").read_text("utf-8")):
        app.go(f"{case['fragment']}&form=rules")
        expect(app.page.locator("#rules li")).to_have_text(case["rules"])


def test_a_damaged_link_restores_what_it_can(app):
    app.go("data=iris&max_depth=deep&criterion=entropy")
    expect(app.page.locator("#notices")).to_contain_text("Depth cannot be “deep”")
    expect(app.page.locator("#set-criterion")).to_have_value("entropy")


def test_a_link_of_endless_brackets_does_not_end_the_worker(app):
    app.go(f"data=iris&criterion=entropy&edits={'[' * 30_000}&columns={'[' * 30_000}")
    expect(app.page.locator("#notices")).to_contain_text("cannot be “[[[")
    expect(app.page.locator("#set-criterion")).to_have_value("entropy")


def test_a_link_can_name_a_table_hosted_with_the_course(app, site_folder):
    (site_folder.parent / "exam results.csv").write_text(TABLE)
    app.go("data=../exam%20results.csv&max_depth=1")
    assert "Splits on hours" in tree_of(app.page)[0]


def test_a_work_file_brings_back_the_data_and_the_edits(app):
    tree = own_work(app)
    app.click("#open-share")
    with app.page.expect_download() as download:
        app.click("#save-work")
    app.click("#close-dialog")
    app.go("data=iris")
    app.upload(download.value.suggested_filename, Path(download.value.path()).read_bytes())
    assert tree_of(app.page) == tree


def test_a_reload_keeps_an_upload_but_another_tab_is_asked_for_it(app, new_app):
    tree = own_work(app)
    app.reload()
    assert tree_of(app.page) == tree
    other = new_app().open(app.fragment)
    expect(other.page.locator(".prompt")).to_contain_text("exam.csv")
    other.upload("exam.csv", TABLE)
    assert tree_of(other.page) == tree


def test_the_snippet_runs_the_exercise_in_a_course_page(app, new_app, site_folder, site_url):
    tree = own_work(app)
    app.click("#open-share")
    app.page.locator("dialog summary").get_by_text("Main controls").click()
    for box in ("share-table", "share-hide-test", "hide-criterion", "lock-max_depth"):
        app.click(f"#{box}")
    app.page.locator("#copy-share-iframe").click()
    expect(app.page.locator("#copy-share-iframe")).to_have_text("Copied")
    snippet = app.page.locator("#share-iframe").input_value()
    app.click("#close-dialog")

    (site_folder.parent / "week1.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    student = new_app()
    student.page.goto(f"{site_url}../week1.html")
    frame = student.page.frame_locator("iframe")
    student.wait_until_ready(frame)
    assert tree_of(frame) == tree
    expect(frame.locator("#set-criterion")).to_have_count(0)
    expect(frame.locator("#set-max_depth")).to_be_disabled()
    expect(frame.locator("#test-score")).to_have_count(0)
    expect(frame.get_by_role("link", name="Open in a new tab")).to_be_visible()
    frame.get_by_role("button", name="Reveal test score").first.click()
    expect(frame.locator("#test-score")).to_have_text(app.page.locator("#test-score").inner_text())

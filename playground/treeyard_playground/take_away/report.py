"""The report to hand in, shown as it will be saved."""

from __future__ import annotations

from treeyard.data.samples import SAMPLES
from treeyard.export.report import report_html
from treeyard.pruning import CrossValidation
from treeyard_playground.comparison.contenders import ENSEMBLES, Contender, entered
from treeyard_playground.comparison.results import Result, progress_bar, result
from treeyard_playground.dataset import DATA, dataset
from treeyard_playground.model import replayed
from treeyard_playground.opening import work_pairs
from treeyard_playground.parts import VIEW
from treeyard_playground.state.links import write_fragment
from treeyard_playground.take_away.handing import File, download_button, panel, save, text_box
from treeyard_playground.take_away.models import offers_ensembles
from treeyard_playground.toolkit import (
    Html,
    Option,
    Workspace,
    action,
    button,
    derived,
    do,
    field,
    fold,
    h,
    hides_test,
    options,
    region,
    toggle,
)
from treeyard_playground.workbench.pruning.sequence import cross_validated, cross_validation_run

# A student's own words survive a reload in the tab's storage, but stay out of links.
WORDS: dict[str, Option[str | None]] = {
    name: Option(f"report_{name}", None, str, kept="nowhere") for name in ("author", "remarks")
}
WITH_ENSEMBLES = options.flag(
    "report_ensembles", label="Add the scores from Compare", kept="link", group="Export"
)


def _words(ws: Workspace, name: str) -> str:
    typed = ws[WORDS[name]]
    return str(ws.host.stored.get(WORDS[name].name, "")) if typed is None else typed


@action
def write_words(ws: Workspace, name: str, text: str) -> None:
    ws.change({WORDS[name]: text})
    ws.host.send("store", {"key": WORDS[name].name, "value": text})


@derived
def _html(
    ws: Workspace,
    link: str,
    author: str,
    remarks: str,
    pruning: CrossValidation | None,
    others: tuple[Contender, ...],
) -> str:
    (tree, edits), sample = replayed(ws), SAMPLES.get(ws[DATA])
    return report_html(
        tree,
        dataset(ws),
        author=author,
        remarks=remarks,
        link=link,
        credit=sample.credit if sample else "",
        edits=edits,
        pruning=pruning,
        others={each.label: result(ws, each).model for each in others},
        show_test=not hides_test(ws),
    )


def _link(ws: Workspace) -> str:
    """A link that opens on the tree, not on this report."""
    pairs = {name: text for name, text in work_pairs(ws).items() if name != VIEW.name}
    return f"{ws.host.url}#{write_fragment(pairs)}"


def _ensembles(ws: Workspace) -> list[Result]:
    wanted = ws[WITH_ENSEMBLES] and offers_ensembles(ws)
    return [result(ws, each) for each in entered(ws) if wanted and each in ENSEMBLES]


def _report(ws: Workspace) -> str:
    """With whatever has finished, which is also what the preview shows."""
    fitted = tuple(fit.contender for fit in _ensembles(ws) if fit.model)
    author, remarks = _words(ws, "author"), _words(ws, "remarks")
    return _html(ws, _link(ws), author, remarks, cross_validated(ws), fitted)


@action
def save_report(ws: Workspace) -> None:
    save(ws, File("report.html", _report(ws), "text/html"))


def render(ws: Workspace) -> Html:
    html = _report(ws)
    author = h(
        "input",
        type="text",
        id="take-author",
        value=_words(ws, "author"),
        autocomplete="name",
        data_do=do(write_words, "author"),
    )
    remarks = h(
        "textarea",
        _words(ws, "remarks"),
        id="take-remarks",
        rows=1,
        data_do=do(write_words, "remarks"),
    )
    # Frames on course pages are seldom allowed to open the print dialog.
    printing = not ws.host.embedded and button("Print or save as PDF", data_print="take-preview")
    return panel(
        "Report",
        "The data, settings, tree, scores and charts in one page that opens in any browser.",
        [printing, download_button("Download", do(save_report))],
        h(
            "div.take-words",
            field("take-author", "Your name", author),
            field("take-remarks", "What you found", remarks),
            offers_ensembles(ws) and toggle(ws, WITH_ENSEMBLES),
        ),
        progress_bar(
            "Finishing the report", [cross_validation_run(ws), *(fit.run for fit in _ensembles(ws))]
        ),
        region("take-preview", h("iframe", srcdoc=html, title="The report"), class_="take-paper"),
        fold(
            "If downloads are blocked",
            h("p", "Save this text as report.html."),
            text_box("The report's HTML", html),
        ),
    )

"""Puts the report together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib.resources import files

from treeyard.assessment import Baseline, Model, Predictions, predict_rows, score
from treeyard.data.dataset import Dataset
from treeyard.editing import Edit
from treeyard.errors import TreeyardError
from treeyard.export.drawing import Drawing, draw_tree
from treeyard.export.report import results
from treeyard.export.report.blocks import figure, listing, section
from treeyard.export.report.inputs import data_section, settings_section
from treeyard.export.report.rivals import models_table, root_section
from treeyard.export.text import gap_footnote, tree_rules
from treeyard.pruning import CrossValidation
from treeyard.tree import Tree
from treeyard.wording import counted, markup

_MOST_RULES = 100
# A drawing shrinks to fit the page, and stays readable up to about this width.
_READABLE_WIDTH = 1250
_TOP_NODES, _MOST_NODES = 19, 401


def report_html(
    tree: Tree,
    data: Dataset,
    *,
    author: str = "",
    remarks: str = "",
    link: str = "",
    credit: str = "",
    edits: Sequence[Edit] = (),
    pruning: CrossValidation | None = None,
    others: Mapping[str, Model] | None = None,
    show_test: bool = True,
) -> str:
    """A page with no scripts and no outside requests, for a tree fitted to `data.train`.

    Parameters
    ----------
    remarks
        The author's own words, as plain text.
    link
        An http or https address that reopens the work.
    credit
        Where the data comes from.
    pruning
        Adds the chart of cross-validated error against size.
    others
        More models, by name, to score on the same rows.
    show_test
        If False, nothing is computed from the test rows.
    """
    if link and not link.startswith(("https://", "http://")):
        raise TreeyardError(f"link={link!r:.60} must start with https:// or http://.")
    test = data.test if show_test else None
    judged, name = (data.train, "training") if test is None else (test, "test")

    def assess(model: Model, on_training: bool = False) -> Predictions:
        predictions = predict_rows(model, data.train if on_training else judged)
        return results.oriented(predictions, data.positive)

    own, baseline = assess(tree), assess(Baseline.fit(data.train))
    columns = {f"Tree, {name}": own}
    if test is not None:
        columns = {"Tree, training": assess(tree, on_training=True)} | columns
    headline = _headline(tree, columns, baseline)
    rivals = {label: (model, assess(model)) for label, model in (others or {}).items()}
    columns |= {f"{label}, {name}": theirs for label, (_, theirs) in rivals.items()}
    columns[f"Baseline, {name}"] = baseline

    explanation = (
        f"The baseline always predicts the {'commonest class' if tree.target.classes else 'mean'}."
    )
    if test is None:
        explanation += " The test scores are hidden." if data.test else " No rows are held out."
        explanation += " Scores on training rows flatter a tree."
    title = markup(f"Predicting {tree.target.name}")
    byline = " · ".join(filter(None, [author, f"{data.name}, {counted(len(data.rows))}"]))
    paragraphs = "".join(f"<p>{markup(line)}</p>" for line in remarks.splitlines() if line.strip())
    body = [
        f'<header><p class="kicker">Decision tree report</p><h1>{title}</h1>',
        f'<p class="muted">{markup(byline)}</p>{headline}',
        f'<div class="remarks">{paragraphs}</div>' * bool(paragraphs),
        "</header>\n",
        _tree_section(tree),
        root_section(tree, data.train),
        section(
            "Scores",
            results.score_table(columns),
            f'<p class="muted">{explanation}</p>',
            models_table(rivals, None if test is None else own),
            '<div class="pair">',
            *results.figures(tree, data.train, own, f"{name} rows", pruning),
            "</div>",
        ),
        _rules_section(tree),
        data_section(data),
        f'<p class="muted">Source: {markup(credit)}</p>' * bool(credit),
        settings_section(tree, edits),
        _link_section(link) if link else "",
    ]
    style = files(__package__).joinpath("style.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title>\n<style>\n{style}</style></head>\n"
        f"<body><main>{''.join(body)}</main></body></html>\n"
    )


def _headline(tree: Tree, columns: Mapping[str, Predictions], baseline: Predictions) -> str:
    figures = [("Leaves", f"{tree.n_leaves:,}", f"depth {tree.depth}")]
    for label, predictions in columns.items():
        result, name = score(predictions), label.removeprefix("Tree, ")
        metric = "accuracy" if tree.target.classes else result.metric.label
        rows = counted(len(predictions), f"{name} row")
        figures.append((f"{name.capitalize()} {metric}", results.shown(result), rows))
    figures.append(("Baseline", results.shown(score(baseline)), rows))
    items = (f"<div><dt>{a}</dt><dd>{b}<small>{c}</small></dd></div>" for a, b, c in figures)
    return f'<dl class="figures">{"".join(items)}</dl>'


def _tree_section(tree: Tree) -> str:
    whole = draw_tree(tree, caption="counts: training rows", max_nodes=_MOST_NODES)
    if whole.width <= _READABLE_WIDTH:
        return section("Tree", _scrolling(whole))
    top = draw_tree(tree, caption="counts: training rows", max_nodes=_TOP_NODES, max_levels=4)
    overview = figure(
        "More of the tree" if whole.hidden else "The whole tree",
        whole.svg,
        "It stays sharp if you zoom in.",
    )
    return section("Tree", _scrolling(top), f'<div class="pair">{overview}</div>')


def _scrolling(drawing: Drawing) -> str:
    """On a phone, a drawing scrolls rather than shrink too far."""
    least = round(0.62 * min(drawing.width, _READABLE_WIDTH))
    return f'<div class="scroll" tabindex="0" style="--least:{least}px">{drawing.svg}</div>'


def _rules_section(tree: Tree) -> str:
    rules, notes = tree_rules(tree), [gap_footnote(tree)]
    if len(rules) > _MOST_RULES:
        notes.insert(0, f"These are the {_MOST_RULES} of {len(rules):,} rules with most rows.")
        rules = sorted(rules, key=lambda rule: -rule.node.count)[:_MOST_RULES]
    return section(
        "Rules",
        listing((markup(str(rule)) for rule in rules), "ol"),
        *(f'<p class="muted">{note}</p>' for note in notes if note),
    )


def _link_section(link: str) -> str:
    # Printed, only the text is left; but a link that carries a table would fill pages.
    text = link if len(link) <= 600 else "Open this work in Treeyard"
    anchor = f'<a href="{markup(link)}" target="_blank">{markup(text)}</a>'
    return section("Open this work", f"<p>{anchor}</p>")

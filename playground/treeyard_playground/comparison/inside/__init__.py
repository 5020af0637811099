"""The Look inside view: how each ensemble is built, and why that helps."""

from __future__ import annotations

from treeyard_playground import bar
from treeyard_playground.comparison import settings
from treeyard_playground.comparison.contenders import (
    BAGGING,
    CONTENDERS,
    ENSEMBLES,
    FOREST,
    LEFT_OUT,
    Contender,
    entered,
    entry_box,
    suited,
)
from treeyard_playground.comparison.inside import (
    alikeness,
    best_rounds,
    gallery,
    instability,
    rounds,
    votes,
)
from treeyard_playground.comparison.results import floating, progress_bar, result
from treeyard_playground.toolkit import Html, Workspace, card, h, join, note, options, segmented

INSTABILITY = "instability"

SUBJECT = options.choice(
    "look_at",
    BAGGING.key,
    {who.key: who.label for who in ENSEMBLES} | {INSTABILITY: "Instability"},
    label="What to look inside",
    kept="link",
    group="Look inside",
)


def render(ws: Workspace) -> Html:
    offered = {who.key: who.label for who in entered(ws) if who in ENSEMBLES}
    if not offered:
        remedy = not (ws.locked(LEFT_OUT.name) or ws.hidden(LEFT_OUT.name)) and h(
            "div.row", (entry_box(ws, who) for who in suited(ws) if who in ENSEMBLES)
        )
        reason = "Every ensemble has been left out." + " Tick one to look inside it." * bool(remedy)
        return card("Nothing to look inside", h("p", reason), remedy, class_="prompt")
    offered[INSTABILITY] = SUBJECT.choices[INSTABILITY]
    subject = ws[SUBJECT] if ws[SUBJECT] in offered else next(iter(offered))
    # The usual bar is left out: its settings are My tree's, and would pass for the ensemble's.
    tabs = h(
        "div.bar.tips.subjects",
        bar.data_picker(ws),
        bar.target_picker(ws),
        segmented(ws, SUBJECT, offered, value=subject),
    )
    if subject == INSTABILITY:
        return join(tabs, instability.render(ws))
    who = CONTENDERS[subject]
    head = h(
        "section.card.subject",
        h("div", h("h2", who.named()), h("p.small", who.idea)),
        h("div.knobs.tips", settings.controls(ws, who, most=3)),
        aria_label=f"{who.label} settings",
    )
    return join(tabs, head, _ensemble(ws, who))


def _ensemble(ws: Workspace, who: Contender) -> Html:
    found = result(ws, who)
    if found.run.error:
        return note(found.run.error, kind="warning")
    if found.model is None:
        waiting = card(None, h("p.muted", "Growing the trees…"), class_="growing")
        return join(waiting, floating(progress_bar("Training", [found.run])))
    if who in (BAGGING, FOREST):
        figures = gallery.render(ws, who), votes.render(ws, who), gallery.opened(ws, who)
        return h("div.figures", figures, alikeness.render(ws, who))
    if not found.model.n_rounds:
        return note(
            "The first tree did no better than chance, so AdaBoost stopped with no trees and "
            "predicts the commonest class. Deeper trees may find a pattern."
        )
    return join(rounds.render(ws, who), best_rounds.render(ws, who))

"""The selected node under every criterion at once, with their disagreements marked."""

from __future__ import annotations

from treeyard.explaining import Candidate, NodeStudy
from treeyard.wording import clipped, listed
from treeyard_playground.toolkit import Html, Workspace, breakable, derived, h, join, note, table
from treeyard_playground.toolkit.figures import ranking
from treeyard_playground.workbench.focus import node_study
from treeyard_playground.workbench.pieces import split_text, worth_of

INPUTS_EACH = 5
LONGEST_NAME = 30


def _camps(studies: list[NodeStudy], own: NodeStudy) -> list[list[Candidate]]:
    """The winners, grouped by how they divide the rows; the tree's own criterion comes first."""
    camps: list[list[Candidate]] = []
    for winner in (found.candidates[0] for found in studies if found.candidates):
        camp = next((camp for camp in camps if camp[0].same_partition(winner)), None)
        if camp is None:
            camps.append([winner])
        else:
            camp.append(winner)
    return sorted(camps, key=lambda camp: all(each.study is not own for each in camp))


def _verdict(camps: list[list[Candidate]]) -> Html:
    def choice(camp: list[Candidate]) -> Html:
        return join(h("b", camp[0].feature.name), " ", split_text(camp[0].conditions))

    if len(camps) == 1:
        return note("They agree on ", choice(camps[0]), ".")
    same_input = len({camp[0].index for camp in camps}) == 1
    opening = "They pick one input but split it differently." if same_input else "They disagree."
    lines = (
        (h("br"), listed([each.study.criterion.label for each in camp]), ": ", choice(camp))
        for camp in camps
    )
    return note(h("b", opening), lines, kind="warning")


def _heading(found: NodeStudy) -> Html:
    """The criterion over its unit, in two short lines."""
    unit = found.measure.removeprefix("gain ")
    return join(found.criterion.label.removesuffix(f" {unit}"), " ", h("small", unit))


@derived
def render(ws: Workspace) -> Html:
    own = node_study(ws)
    studies = list(own.by_criterion.values())
    if not (camps := _camps(studies, own)):
        return note("The size limits allow no split here under any criterion.")
    leading = (each for found in (own, *studies) for each in found.candidates[:INPUTS_EACH])
    names = dict.fromkeys(each.feature.name for each in leading)
    columns = []
    for found in studies:
        ranked = [each for each in found.candidates if each.feature.name in names]
        kinds = [""] * len(ranked)
        if ranked:
            kinds[0] = "wins" if ranked[0] in camps[0] else "wins differs"
        scores = ranking([worth_of(each) for each in ranked])
        columns.append(
            {
                each.feature.name: h(
                    "td.num", score, kind and h("span.unseen", " wins"), class_=kind
                )
                for each, score, kind in zip(ranked, scores, kinds, strict=True)
            }
        )
    rows = (
        h(
            "tr",
            h("td", breakable(clipped(name, LONGEST_NAME)), title=name),
            (column.get(name, h("td.num", "–")) for column in columns),
        )
        for name in names
    )
    head = map(_heading, studies)
    return join(
        _verdict(camps),
        h(
            "div.tight.criteria",
            table("Each input's score under each criterion", ["", *head], rows),
        ),
        h("p.help", "Each column has its own scale, so compare down it. Its winner is shaded."),
    )

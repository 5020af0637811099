"""The score of the split in focus, worked out as on paper with this node's numbers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from treeyard.criteria.catalogue import criteria_for
from treeyard.explaining import Candidate
from treeyard.explaining.arithmetic import Arithmetic, Part
from treeyard.wording import counted
from treeyard_playground.model import SETTINGS
from treeyard_playground.toolkit import Html, Workspace, derived, h, join, options, segmented
from treeyard_playground.toolkit.figures import without_dust
from treeyard_playground.workbench.focus import focus
from treeyard_playground.workbench.formulas import Number, Written, chain, equation, statement, step
from treeyard_playground.workbench.inspector.significance import test_steps
from treeyard_playground.workbench.inspector.tallies import branch_table
from treeyard_playground.workbench.pieces import shortened

BRANCHES_WORKED = 6

WORKED_BY = options.text(
    "worked_by",
    label="Criterion worked out",
    help="Work out this same split under another criterion; the tree stays as it is.",
    kept="link",
    follows=(SETTINGS["criterion"],),
)
MEANINGS = {
    "Gini": "The chance of a wrong label, if labels were dealt at random in these proportions.",
    "entropy": "How mixed the classes are, in bits: 0 if pure, 1 for two equal classes.",
    "variance": "The mean squared distance of the targets from their own mean.",
}


def _entropy_of(n: Number, weights: list[float]) -> Written:
    terms = [(n(weight) / n(sum(weights))).times_log2() for weight in weights]
    return chain([-terms[0], *terms[1:]], "−")


def _impurity(kind: str, name: Html, part: Part, scale: float) -> Html:
    subject = join(kind.capitalize(), "(", name, ")")
    value, weights = without_dust(part.impurity, scale), part.class_weights
    present = weights[weights > 0].tolist()
    if part.weight <= 0 or not value:
        reason = "it is empty" if part.weight <= 0 else "it is pure" if present else "no spread"
        return statement(subject, h("b", 0), h("span.aside", reason))
    if kind not in MEANINGS:
        # A criterion with an impurity of its own has no formula here, only a value.
        return statement(subject, h("b", f"{value:.4g}"))

    def write(n: Number) -> Written:
        if kind == "variance":
            return n(value * part.weight) / n(part.weight)
        if kind == "entropy":
            return _entropy_of(n, present)
        return chain([n(1), *((n(each) / n(part.weight)).squared() for each in present)], "−")

    return equation(subject, value, write)


def _gain_steps(candidate: Candidate, terms: Arithmetic) -> Iterator[Html]:
    kind, parent = candidate.study.criterion.impurity_name, terms.parent
    title = "Gini impurity" if kind == "Gini" else kind.capitalize()

    def clean(value: float) -> float:
        return without_dust(value, parent.impurity)

    yield step(
        f"{title} before the split",
        MEANINGS.get(kind, ""),
        _impurity(kind, join("node"), parent, parent.impurity),
    )
    pairs = list(zip(candidate.conditions, terms.branches, strict=True))
    lines = [
        _impurity(kind, shortened(condition.label, 22), part, parent.impurity)
        for condition, part in pairs[:BRANCHES_WORKED]
    ]
    if len(pairs) > BRANCHES_WORKED:
        lines.append(h("p.help", f"The other {len(pairs) - BRANCHES_WORKED} go the same way."))
    yield step(f"{title} of each branch", "", lines)
    filled, after = [part for part in terms.branches if part.weight > 0], clean(terms.mean_impurity)
    yield step(
        "Their weighted mean",
        "Each branch counts by its share of the rows.",
        equation(
            "Mean",
            after,
            lambda n: chain(
                [n(part.weight) / n(parent.weight) * n(clean(part.impurity)) for part in filled]
            ),
        ),
    )

    def gain(n: Number) -> Written:
        written = n(parent.impurity) - n(after)
        if terms.set_aside > 0:
            written = n(parent.weight) / n(parent.weight + terms.set_aside) * written.bracketed()
        if terms.penalty:
            written -= n(terms.n_cuts).log(2) / n(parent.weight + terms.set_aside)
        return written

    why = "What the split removes: before, minus after."
    if terms.set_aside > 0:
        why += " It counts only for the share of rows that have a value."
    if terms.penalty:
        why += f" C4.5 then charges for the choice among {counted(terms.n_cuts, 'cut')}."
    yield step(
        "The gain", why, equation("Gain", clean(terms.gain), gain, final=terms.ratio is None)
    )


def _ratio_steps(terms: Arithmetic) -> Iterator[Html]:
    information, gain = terms.split_information or 0.0, without_dust(terms.gain, 1.0)
    sizes = np.array([*(part.weight for part in terms.branches), terms.set_aside])
    why = "The entropy of the branch sizes. It is large when the rows are cut up finely."
    if terms.set_aside > 0:
        why += " Rows with no value count as one more branch."
    yield step(
        "Split information",
        why,
        equation("SplitInfo", information, lambda n: _entropy_of(n, sizes[sizes > 0].tolist())),
    )
    ratio = statement("Ratio", h("b", 0), h("span.aside", "there is no gain"), final=True)
    if gain > 0 and information > 0:
        ratio = equation("Ratio", terms.ratio or 0, lambda n: n(gain) / n(information), final=True)
    yield step(
        "The gain ratio", "Dividing stops an input winning just by having many levels.", ratio
    )


def working(candidate: Candidate) -> Html:
    terms = candidate.arithmetic
    steps = [branch_table(candidate)]
    if terms.test is not None:
        steps += test_steps(candidate, terms.test)
    else:
        steps += _gain_steps(candidate, terms)
    if terms.ratio is not None:
        steps += _ratio_steps(terms)
    return h("ol.steps", steps, id="arithmetic")


@derived
def render(ws: Workspace) -> Html:
    if (candidate := focus(ws)) is None:
        return Html()
    own, known = candidate.study.criterion, criteria_for(candidate.study.tree.task)
    # CHAID differs from the plain test only in how it finds the groups.
    labels = {
        name: each.label
        for name, each in known.items()
        if each.test is None or each.merges == own.merges
    }
    name = ws[WORKED_BY] if ws[WORKED_BY] in labels else own.name
    return join(segmented(ws, WORKED_BY, labels, value=name), working(candidate.under(name)))

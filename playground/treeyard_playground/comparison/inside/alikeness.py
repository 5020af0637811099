"""What random inputs buy: trees that start differently, and so share fewer errors."""

from __future__ import annotations

from functools import partial

import numpy as np

from treeyard.assessment import Metric, score
from treeyard.assessment.learning import error_metric
from treeyard.assessment.members import MemberStudy, iter_member_study, root_shares
from treeyard.assessment.metrics import written
from treeyard.wording import quoted
from treeyard_playground.comparison.contenders import BAGGING, FOREST, Contender, entered
from treeyard_playground.comparison.results import Result, floating, progress_bar, result
from treeyard_playground.comparison.settings import inputs_per_split
from treeyard_playground.comparison.wording import error_name, meter, reading
from treeyard_playground.dataset import dataset
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    breakable,
    card,
    derived,
    join,
    percentage,
    table,
)

ROOTS_LISTED = 8


@derived
def render(ws: Workspace, who: Contender) -> Html:
    pair = [result(ws, each) for each in (BAGGING, FOREST) if each in entered(ws)]
    fitted, train = [each for each in pair if each.model], dataset(ws).train
    runs = {
        each.contender: each.study(
            ws, "members", None, partial(iter_member_study, each.model, train)
        )
        for each in fitted
    }
    studies = {each: run.value for each, run in runs.items() if run.done and run.value}
    bar = progress_bar("Training", (each.run for each in pair))
    return join(
        _likeness(ws, who, studies),
        _roots(ws, fitted),
        floating(bar or progress_bar("Comparing the trees", runs.values())),
    )


def _roots(ws: Workspace, fitted: list[Result]) -> Html:
    names = [*dataset(ws).X.names, "No split"]
    shares = {each.contender: root_shares(each.model) for each in fitted}
    total = np.sum([*shares.values()], axis=0)
    order = [index for index in np.argsort(-total, kind="stable")[:ROOTS_LISTED] if total[index]]
    body = (
        [
            breakable(names[i]),
            *(meter(who, own[i], percentage(own[i], 0)) for who, own in shares.items()),
        ]
        for i in order
    )
    head = ["At the root", *(who.named() for who in shares)]
    sentences = [
        f"In {who.noun}, {percentage(own[:-1].max(), 0)} of the trees start with "
        f"{quoted(names[own[:-1].argmax()])}."
        for who, own in shares.items()
        if own[:-1].any()
    ]
    drawn, n_inputs = inputs_per_split(ws), len(names) - 1
    if FOREST in shares:
        sentences.append(
            f"Each of the forest's splits sees only {drawn} of the {n_inputs} inputs, so the "
            "strongest is often unavailable."
            if drawn < n_inputs
            else "The forest's splits see every input here, which makes it plain bagging."
        )
    return card(
        "Which input comes first?",
        table("Share of trees with each input at the root", head, body, text_columns=len(head)),
        reading(*sentences, name="roots"),
        id="roots",
    )


def _likeness(ws: Workspace, who: Contender, studies: dict[Contender, MemberStudy]) -> Html:
    metric, classes = error_metric(dataset(ws).rows.target), dataset(ws).rows.target.classes
    together = {}
    for each in studies:
        predictions = result(ws, each).predictions("out_of_bag")
        together[each] = score(predictions, metric.name).value if predictions else None

    def share(value: float | None) -> str:
        return "–" if value is None else percentage(value) if classes else f"{value:z.2f}"

    def line(
        label: str, values: list[float | None], texts: list[str], longest: float
    ) -> list[Html | str]:
        lengths = [(value or 0) / (longest or 1) for value in values]
        return [label, *map(meter, studies, lengths, texts)]

    alone = [study.error for study in studies.values()]
    worst, name = (
        max((error or 0 for error in (*alone, *together.values())), default=0),
        error_name(metric),
    )
    likeness = [study.likeness for study in studies.values()]
    shared = [study.shared_error for study in studies.values()]
    labels = (
        ("Two trees vote alike", "When one tree is wrong, so is another")
        if classes
        else ("Correlation of two trees' predictions", "Correlation of their errors")
    )
    body = [
        line(labels[0], likeness, [*map(share, likeness)], 1),
        line(labels[1], shared, [*map(share, shared)], 1),
        line(f"One tree's {name}", alone, [written(metric, error) for error in alone], worst),
        line(
            f"All the trees' {name}",
            [*together.values()],
            [written(metric, error) for error in together.values()],
            worst,
        ),
    ]
    head = ["On out-of-bag rows", *(each.named() for each in studies)]
    return card(
        "Why do many trees beat one?",
        table("How alike and how good the trees are", head, body, text_columns=len(head)),
        reading(*_read(metric, who, studies, together), name="likeness"),
        id="likeness",
        class_="double",
    )


def _read(
    metric: Metric,
    who: Contender,
    studies: dict[Contender, MemberStudy],
    together: dict[Contender, float | None],
) -> list[str]:
    if who not in studies:
        return []
    own, joint = studies[who], together[who]
    if own.likeness is None or own.error is None or joint is None:
        return ["No two trees that differ have left out the same row yet. Grow more trees."]
    sentences = [
        f"In {who.noun}, the {error_name(metric)} is {written(metric, own.error)} for a tree alone "
        f"and {written(metric, joint)} for all together.",
        "Averaging cancels the errors that the trees do not share, and cannot touch the rest.",
    ]
    bagging, forest = studies.get(BAGGING), studies.get(FOREST)
    if not bagging or not forest or bagging.shared_error is None or forest.shared_error is None:
        return sentences
    if forest.shared_error >= bagging.shared_error - 0.005:
        return [*sentences, "Here random inputs do not make the trees share fewer errors."]
    price = ", though each is worse alone" * ((forest.error or 0) > (bagging.error or 0))
    ahead = (together[FOREST] or 0) < (together[BAGGING] or 0)
    return [
        *sentences,
        f"Random inputs make the forest's trees share fewer errors{price}.",
        f"On these rows that {'pays' if ahead else 'does not pay'}; the Compare view says whether "
        "the gap is more than noise.",
    ]

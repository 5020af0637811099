"""The table of scores, with each model's settings under its name."""

from __future__ import annotations

from dataclasses import dataclass

from treeyard.assessment import Interval, Metric, score
from treeyard.assessment.metrics import written
from treeyard.tree import Tree, likeliest
from treeyard.wording import counted, number
from treeyard_playground.comparison import settings
from treeyard_playground.comparison.compare.standings import (
    METRIC,
    Standing,
    judges,
    metric,
    metrics,
    standings,
    verdict,
)
from treeyard_playground.comparison.contenders import (
    BASELINE,
    ENSEMBLES,
    LEFT_OUT,
    MINE,
    Contender,
    entry_box,
    suited,
)
from treeyard_playground.comparison.results import (
    FOLDS,
    Judged,
    Result,
    RowSet,
    fit_seconds,
    judged,
    results,
)
from treeyard_playground.comparison.wording import ROW_SETS, reading, why_no_test
from treeyard_playground.dataset import dataset, has_test
from treeyard_playground.model import EDITS
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    card,
    charts,
    derived,
    entry,
    fold,
    h,
    join,
    note,
    options,
    segmented,
    sets,
    toggle,
)

TUNING = options.text("tuning", kept="link")
CROSS_VALIDATE = options.flag(
    "cross_validate",
    label="Cross-validate too",
    group="Compare",
    kept="link",
)

MEANINGS = {
    "Training": "The rows that the model learned from. This score flatters a flexible model.",
    "Out-of-bag": "Each training row, predicted only by the trees whose samples omitted it.",
    "Cross-validated": f"Each training row, predicted by a model refitted on the other "
    f"{FOLDS - 1} of {FOLDS} folds. Its intervals are approximate, as the folds share rows.",
    "Test": "Rows that no model has seen. Tuning until this score rises flatters it too.",
    "95% interval": "Where the score on very many rows like these probably lies.",
    "Against the best": "“Within noise” is a gap that luck in the choice of rows could explain. "
    "It comes from a paired test at the 5% level: McNemar's for accuracy, DeLong's for AUC, "
    "otherwise a t-test. Models tend to fail on the same rows, so a gap can be real even though "
    "intervals overlap. The best of several is also partly lucky.",
}


@dataclass(frozen=True)
class Board:
    """What all the rows of the table share. `ends` are those of the intervals' scale."""

    metric: Metric
    columns: list[RowSet]
    standings: dict[Contender, Standing]
    folds: dict[Contender, Judged]
    ends: tuple[float, float]


def cross_validates(ws: Workspace) -> bool:
    return ws[CROSS_VALIDATE] or not has_test(ws)


@derived
def render(ws: Workspace) -> Html:
    found = {each.contender: each for each in results(ws)}
    validating = cross_validates(ws)
    columns: list[RowSet] = ["training", "out_of_bag"]
    if validating:
        columns.append("cv")
    if has_test(ws):
        columns.append("test")
    folds = {each.contender: each for each in judged(ws, "cv")} if validating else {}
    board = Board(metric(ws), columns, standings(ws), folds, _scale(standings(ws)))
    head = (
        h("th", "Model", scope="col"),
        (h("th.num", ROW_SETS[rows], scope="col", class_=rows) for rows in columns),
        h("th", "95% interval", scope="col"),
        h("th", "Against the best", scope="col"),
        h("th.num", "Fit time", scope="col"),
    )
    listed = [who for who in suited(ws) if who in found or not ws.hidden(LEFT_OUT.name)]
    body = (_rows(ws, board, who, found.get(who)) for who in listed)
    meanings = {board.metric.label: board.metric.help} | MEANINGS
    terms = ((h("dt", term), h("dd", meaning)) for term, meaning in meanings.items())
    return card(
        "Which model predicts best?",
        why_no_test(ws),
        h("table.table.leaderboard", h("thead", h("tr", head)), body, aria_label="Leaderboard"),
        h("div", reading(*verdict(ws), name="leaderboard"), role="status"),
        fold("What the columns mean", h("dl.terms", terms)),
        tools=(
            has_test(ws) and toggle(ws, CROSS_VALIDATE),
            segmented(ws, METRIC, metrics(ws), value=board.metric.name),
        ),
        id="leaderboard",
    )


def _scale(table: dict[Contender, Standing]) -> tuple[float, float]:
    """The baseline is usually far away, and would squeeze the others into a corner."""
    intervals = [standing.interval for who, standing in table.items() if who is not BASELINE]
    values = [v for each in intervals for v in (each.low, each.value, each.high) if v is not None]
    return min(values, default=0.0), max(values, default=1.0)


def _rows(ws: Workspace, board: Board, who: Contender, found: Result | None) -> Html:
    """A model's scores and, if they are open, its settings."""
    width, tuning = len(board.columns) + 3, ws[TUNING] == who.key and who in ENSEMBLES
    standing = board.standings.get(who)
    if found is None:
        cells = h("td.muted.across", "Left out", colspan=width)
    elif found.run.error:
        cells = h("td.across", note(found.run.error, kind="warning"), colspan=width)
    else:
        cells = join(
            (_score_cell(ws, board, found, rows) for rows in board.columns),
            h("td.interval", standing and _interval(standing.interval, who, board.ends)),
            h("td.verdict", _against_the_best(standing, board.folds.get(who))),
            h("td.num.muted.time", _duration(fit_seconds(ws, found)), data_label="Fit time"),
        )
    name = h("th", entry_box(ws, who), _summary(ws, who, found), scope="row", title=who.idea)
    return h(
        "tbody",
        h("tr", name, cells),
        tuning and h("tr.tuning", h("td", _settings(ws, who), colspan=width + 1)),
        id=f"model-{who.key}",
    )


def _summary(ws: Workspace, who: Contender, found: Result | None) -> Html:
    model = found.model if found else None
    if who in ENSEMBLES:
        is_open, words = ws[TUNING] == who.key, settings.describe(ws, who)
        if model and model.n_used < model.settings.n_estimators:
            words = f"{model.n_used:,} of {words}"
        return button(
            words,
            sets(TUNING, "" if is_open else who.key),
            kind="link summary",
            icon="settings",
            id=f"tune-{who.key}",
            aria_expanded=is_open,
            aria_label=f"{who.label} settings: {words}",
        )
    if isinstance(model, Tree):
        # Without this, a pruned tree seems to ignore the Depth slider above it.
        pruned = ", pruned" * (not model.nodes.live.all())
        how = ", edited by hand" if who is MINE and ws[EDITS] else pruned
        return h("small.summary", counted(model.n_leaves, "leaf", "leaves") + how)
    if model is None:
        return h("small.summary", "\u00a0")
    classes = dataset(ws).rows.target.classes
    guess = classes[likeliest(model.values)] if classes else f"the mean, {number(model.values[0])}"
    return h("small.summary", f"always {guess}")


def _settings(ws: Workspace, who: Contender) -> Html:
    fields = settings.controls(ws, who), entry(ws, settings.SEED)
    return h("div.stack", h("p.small", who.idea), h("div.knobs.tips", fields))


def _score_cell(ws: Workspace, board: Board, found: Result, rows: RowSet) -> Html:
    validated = board.folds[found.contender] if rows == "cv" else None
    predictions = validated.predictions if validated else found.predictions(rows)
    reason = validated.reason if validated else ""
    if predictions is not None:
        result = score(predictions, board.metric.name)
        text, reason = written(board.metric, result.value), result.reason
    else:
        text = "…" if not reason and (validated or not found.run.done) else "–"
    return h(
        "td.num",
        text,
        class_=" ".join([rows, "deciding" * (rows == judges(ws)), "muted" * (not found.run.done)]),
        data_label=ROW_SETS[rows],
        title=reason or None,
    )


def _interval(interval: Interval, who: Contender, ends: tuple[float, float]) -> Html:
    if interval.value is None or interval.low is None or interval.high is None:
        return h("small.muted", "none", title=interval.reason)

    def place(value: float) -> float:
        share = (value - ends[0]) / (ends[1] - ends[0]) if ends[1] > ends[0] else 0.5
        return 100 * min(max(share, 0), 1)

    low, high = written(interval.metric, interval.low), written(interval.metric, interval.high)
    look = (
        f"--low:{place(interval.low):.1f}%;--high:{place(interval.high):.1f}%;"
        f"--at:{place(interval.value):.1f}%;--colour:{charts.css_colour(who.colour)}"
    )
    beyond = "below" if interval.value < ends[0] else "above" * (interval.value > ends[1])
    return join(
        h("div.span", h("span.point", not beyond and who.mark()), class_=beyond, style=look),
        h("small.muted", f"{low.removesuffix('%')} to {high}"),
    )


def _against_the_best(standing: Standing | None, validated: Judged | None) -> Html:
    if standing is None:
        reason = validated.reason if validated else ""
        return join(reason and h("small.muted", "Cannot be cross-validated", title=reason))
    if standing.leads:
        return h("span.chip.accent", "Best")
    gap = standing.gap
    if gap is None or gap.p_value is None:
        return join(gap and h("small.muted", "Cannot tell", title=gap.reason))
    chance = "p < 0.001" if gap.p_value < 0.001 else f"p = {gap.p_value:.2g}"
    label = "Within noise" if gap.within_noise else "Behind"
    return h(
        "span.chip", label, class_="warning" * (not gap.within_noise), title=f"{chance}, {gap.test}"
    )


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{max(seconds * 1000, 1):.0f} ms"

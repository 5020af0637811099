"""The running lesson: a column beside every view, or a sheet along the bottom on a phone."""

from __future__ import annotations

import json

from treeyard.errors import TreeyardError
from treeyard_playground.lessons import marking, player
from treeyard_playground.lessons.formulas import Formula, Span, Text
from treeyard_playground.lessons.lesson import Challenge, Lesson, Question, Step
from treeyard_playground.lessons.place import ANSWERS, STEP
from treeyard_playground.lessons.reading import at, step_place
from treeyard_playground.lessons.reckoning import reckoner
from treeyard_playground.parts import PANEL
from treeyard_playground.toolkit import (
    Html,
    Workspace,
    button,
    derived,
    do,
    fold,
    h,
    join,
    note,
    options,
    sets,
)
from treeyard_playground.toolkit.icons import icon
from treeyard_playground.toolkit.term_links import term_button

FOLDED = options.flag("lesson_folded", kept="nowhere")

SIGNS = {"=": "", "!=": "not", "<": "below", "<=": "at most", ">": "above", ">=": "at least"}


def _piece(ws: Workspace, step: Step, piece: Span | Formula, links: bool) -> Html:
    if not isinstance(piece, Span):
        return h("b.computed", reckoner(ws).value(step, piece).text)
    if piece.kind == "term" and links:
        return term_button(piece.words, piece.entry)
    tag = {"bold": "b", "code": "code"}.get(piece.kind)
    return h(tag, piece.words) if tag else join(piece.words)


@derived
def prose(ws: Workspace, step: Step, text: Text) -> Html:
    return join(h("p", (_piece(ws, step, piece, True) for piece in each)) for each in text)


def _label(ws: Workspace, step: Step, text: Text) -> Html:
    """Text for a button, which cannot hold paragraphs or other buttons."""
    return h("span", (_piece(ws, step, piece, False) for each in text for piece in each))


def _verdict(kind: str, *words: Html | str) -> Html:
    sign = {"right": "check", "wrong": "close", "shown": "eye"}[kind]
    return h("p.marked", icon(sign), h("span", words), class_=kind)


def _asking(ws: Workspace, step: Step, question: Question) -> Html:
    skip = button("Just show me", do(player.answer, ""), kind="link", id="lesson-skip")
    if question.choices:
        choices = (
            h(
                "button.choice",
                _label(ws, step, choice.text),
                type="button",
                id=f"lesson-choice-{number}",
                data_do=do(player.answer, str(number)),
            )
            for number, choice in enumerate(question.choices, 1)
        )
        return join(h("div.choices", choices, role="group", aria_labelledby="lesson-ask"), skip)
    box = h(
        "input",
        type="text",
        name="guess",
        id=f"lesson-guess-{ws[STEP]}",
        inputmode="decimal",
        autocomplete="off",
        aria_labelledby="lesson-ask",
    )
    unit = marking.right_number(ws, step, question).is_percentage and h("span", "%")
    check = h("button.button.primary", "Check", type="submit")
    return join(h("form", box, unit, check, data_do=do(player.guess), id="lesson-form"), skip)


def _marked(ws: Workspace, step: Step, question: Question, given: str) -> Html:
    """What a link holds in place of an answer that could have been given counts as a skip."""
    if question.choices:
        right = marking.right_choice(ws, step, question)
        shown = _label(ws, step, question.choices[right - 1].text)
        chosen = {str(n): choice for n, choice in enumerate(question.choices, 1)}.get(given)
        if chosen is None:
            return _verdict("shown", "The answer: ", shown)
        reply = prose(ws, step, chosen.reply)
        if given == str(right):
            return join(_verdict("right", h("b", "Right: "), shown), reply)
        said = _verdict("wrong", h("b", "You chose: "), _label(ws, step, chosen.text))
        return join(said, reply, _verdict("shown", h("b", "The answer: "), shown))
    value = marking.right_number(ws, step, question)
    try:
        is_right = marking.is_close(given, value, question.within)
    except TreeyardError:
        return _verdict("shown", "The answer is ", h("b", value.text), ".")
    kind, word = ("right", "Good. ") if is_right else ("wrong", "Not quite. ")
    return _verdict(kind, h("b", word), f"You said {given}, and it is ", h("b", value.text), ".")


def _question(ws: Workspace, step: Step, question: Question) -> Html:
    given = player.given_answer(ws)
    ask = h("div.ask", h("h3", "Predict"), h("div", prose(ws, step, question.ask), id="lesson-ask"))
    if given is None:
        return h("div.exercise", ask, _asking(ws, step, question))
    marked, explained = _marked(ws, step, question, given), prose(ws, step, question.explain)
    return join(
        h("div.exercise", ask),
        h("div.outcome", marked, explained, id="lesson-outcome", tabindex=-1),
    )


def _goal(goal: marking.Progress) -> Html:
    now = goal.now.text if goal.now else "–"
    return h(
        "li",
        h("i.tick-mark", goal.is_met and icon("check")),
        h("span", f"{goal.label}: {SIGNS[goal.sign]} ", h("b", goal.wanted.text)),
        h(
            "span.now",
            "now ",
            h("b", now),
            h("span.unseen", ", met" if goal.is_met else ", not met"),
        ),
        class_="met" if goal.is_met else None,
    )


def _challenge(ws: Workspace, step: Step, challenge: Challenge) -> Html:
    goals = marking.progress(ws, step, challenge)
    is_met = all(goal.is_met for goal in goals)
    strayed = not marking.keeps_the_rows(ws, step) and note(
        "The table, target or test rows have changed. Undo that, or reset the step.", kind="warning"
    )
    solution = button("Show a solution", do(player.show_solution), kind="small", id="lesson-solve")
    outcome = is_met and h(
        "div.outcome",
        _verdict("right", h("b", "Challenge met.")),
        prose(ws, step, challenge.explain),
        id="lesson-met",
    )
    return join(
        h(
            "div.exercise",
            h("div.ask", h("h3", "Challenge"), prose(ws, step, challenge.task)),
            h("ul.goals", map(_goal, goals), id="lesson-goals", aria_live="polite"),
            strayed,
            not is_met and fold("Stuck?", prose(ws, step, challenge.hint), h("div", solution)),
        ),
        h("div", outcome, role="status", id="lesson-status"),
    )


def _body(ws: Workspace, step: Step) -> Html:
    with at(step_place(ws[STEP], step.title)):
        return join(
            prose(ws, step, step.text),
            step.question and _question(ws, step, step.question),
            step.challenge and _challenge(ws, step, step.challenge),
        )


def _head(ws: Workspace, lesson: Lesson) -> Html:
    stops = (
        h(
            "button",
            type="button",
            id=f"lesson-step-{number}",
            data_do=do(player.go_to, number),
            title=f"Step {number}: {step.title}",
            aria_current="step" if number == ws[STEP] else None,
            # Back and Next serve the keyboard, in two stops rather than eight.
            tabindex=-1,
            class_="past" if number < ws[STEP] else None,
        )
        for number, step in enumerate(lesson.steps, 1)
    )
    folding = button(
        "Show the lesson" if ws[FOLDED] else "Fold the lesson away",
        sets(FOLDED, not ws[FOLDED]),
        kind="quiet icon small",
        icon="plus" if ws[FOLDED] else "minus",
        id="lesson-fold",
    )
    leave = button(
        "Leave the lesson",
        do(player.leave, False),
        kind="quiet icon small",
        icon="close",
        id="lesson-leave",
    )
    return h("div.lesson-head", h("p", lesson.title), folding, leave, h("div.stops", stops))


def _foot(ws: Workspace, lesson: Lesson, is_waiting: bool) -> Html:
    number = ws[STEP]
    is_last = number == len(lesson.steps)
    return h(
        "div.lesson-foot",
        button(
            "Back",
            do(player.go_to, number - 1),
            icon="previous",
            kind="quiet small",
            disabled=number == 1,
            id="lesson-back",
        ),
        button("Reset step", do(player.reset_step), kind="quiet small", id="lesson-reset"),
        button(
            "Finish" if is_last else "Next",
            do(player.leave, True) if is_last else do(player.go_to, number + 1),
            kind="small" if is_waiting else "primary small",
            id="lesson-next",
        ),
    )


def _points(step: Step, is_waiting: bool) -> list[str]:
    """What to bring into view on a small screen: the first of these that the page has."""
    panel = step.pairs(answered=not is_waiting).get(PANEL.name)
    wanted = ["" if is_waiting else step.point, panel and f"panel-{panel}", "canvas"]
    return list(filter(None, wanted))


def render(ws: Workspace) -> Html:
    lesson, step = player.current(ws)
    number, body = ws[STEP], _body(ws, step)
    is_waiting = step.question is not None and number not in dict(ws[ANSWERS])
    count = h("small", f"Step {number} of {len(lesson.steps)}", h("span.unseen", ": "))
    guide = h(
        "div.lesson",
        _head(ws, lesson),
        h(
            "div.lesson-body",
            h(
                "h2",
                count,
                step.title,
                id="lesson-title",
                tabindex=-1,
                aria_describedby="lesson-text",
            ),
            h("div", body, id="lesson-text"),
            id=f"lesson-body-{number}",
            tabindex=0,
            role="group",
            aria_labelledby="lesson-title",
        ),
        _foot(ws, lesson, is_waiting),
    )
    return h(
        "section",
        guide,
        id="lesson",
        aria_label="Lesson",
        class_="folded" if ws[FOLDED] else None,
        data_place=f"{lesson.name} {number} {is_waiting}",
        data_points=json.dumps(_points(step, is_waiting)),
    )

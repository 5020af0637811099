"""Reads a lesson's TOML file, and says where and how to mend one that is wrong."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from treeyard.errors import TreeyardError
from treeyard.wording import no_such, quoted
from treeyard_playground.dataset import DATA, UPLOAD
from treeyard_playground.glossary.terms import find_term
from treeyard_playground.lessons import formulas
from treeyard_playground.lessons.formulas import Comparison, Formula, Named, Span, Text
from treeyard_playground.lessons.lesson import Challenge, Choice, Lesson, Question, Step, overlaid
from treeyard_playground.lessons.measures import MEASURES
from treeyard_playground.lessons.place import MOST_STEPS, PLACE
from treeyard_playground.opening import read_values
from treeyard_playground.state.links import Pairs, read_fragment
from treeyard_playground.state.workspace import THEME

T = TypeVar("T")

VERSION = 1

# An address copied in the middle of a lesson holds these too.
NOT_OF_A_STEP = {"v", THEME.name, *(option.name for option in PLACE)}

KINDS: dict[Any, str] = {
    str: "text in quotes",
    int: "a whole number",
    int | float: "a number",
    list: "a list",
    dict: "a table of its own",
}


@contextmanager
def at(place: str) -> Iterator[None]:
    """Start the message of any refusal with where it arose."""
    try:
        yield
    except TreeyardError as error:
        raise TreeyardError(f"{place}: {error}") from None


def step_place(number: int, title: Any) -> str:
    return f"step {number}" + (f" ({quoted(title)})" if isinstance(title, str) else "")


def lesson_name(file_name: str) -> str:
    return re.sub(r"^\d+[-_ ]|\.toml$", "", file_name)


def read_lesson(file_name: str, content: bytes) -> Lesson:
    with at(file_name):
        try:
            document = tomllib.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise TreeyardError("It is not UTF-8 text. Save it with that encoding.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise TreeyardError(f"It is not valid TOML. {error}.") from None
        if document.get("format") != VERSION:
            raise TreeyardError(f"Its first line must be: format = {VERSION}")
        fields = _Table(document, "format title summary minutes state steps")
        title, summary = fields.need("title", str), fields.get("summary", str, "")
        state, tables = fields.state("state"), fields.need("steps", list)
        if not 0 < len(tables) <= MOST_STEPS:
            raise TreeyardError(f"A lesson has from 1 to {MOST_STEPS} [[steps]].")
        steps = []
        for number, table in enumerate(tables, 1):
            with at(step_place(number, isinstance(table, dict) and table.get("title"))):
                steps.append(_step(table, state))
        minutes = fields.get("minutes", int)
    return Lesson(lesson_name(file_name), title, summary, minutes, tuple(steps))


class _Table:
    """A TOML table with only the `keys` listed, whose formulas may use the step's `values`."""

    def __init__(self, table: Any, keys: str, values: Mapping[str, Formula] | None = None) -> None:
        if not isinstance(table, dict):
            raise TreeyardError(f"This must be a table with the keys {', '.join(keys.split())}.")
        for key in table:
            if key not in keys.split():
                raise no_such("key", key, keys.split())
        self.table, self.values = table, dict(values or {})

    def get(self, key: str, kind: Any, default: Any = None) -> Any:
        if key in self.table and not isinstance(self.table[key], kind):
            raise TreeyardError(f"“{key}” must be {KINDS[kind]}.")
        return self.table.get(key, default)

    def need(self, key: str, kind: Any) -> Any:
        if key not in self.table:
            raise TreeyardError(f"“{key}” is missing. Add it as {KINDS[kind]}.")
        return self.get(key, kind)

    def _read(self, key: str, needed: bool, read: Callable[[str], T]) -> T:
        source = self.need(key, str) if needed else self.get(key, str, "")
        with at(key):
            return read(source)

    def state(self, key: str, needed: bool = False) -> Pairs:
        return self._read(key, needed, read_state)

    def text(self, key: str, needed: bool = False) -> Text:
        return self._read(key, needed, self._text)

    def _text(self, source: str) -> Text:
        text = formulas.read_text(source)
        for piece in (piece for paragraph in text for piece in paragraph):
            if not isinstance(piece, Span):
                self._known(piece)
            elif piece.kind == "term":
                find_term(piece.entry)
        return text

    def formula(self, source: Any) -> Formula:
        if not isinstance(source, str):
            raise TreeyardError('Name a measure in quotes, such as "leaves".')
        return self._known(formulas.read_formula(source))

    def comparison(self, source: Any) -> Comparison:
        comparison = formulas.read_comparison(str(source))
        self._known(comparison.left)
        self._known(comparison.right)
        return comparison

    def _known(self, formula: Formula) -> Formula:
        for term in formulas.names_in(formula):
            known = [*MEASURES, *(() if term.changes else self.values)]
            if term.name not in known:
                raise no_such("measure" if term.changes else "measure or value", term.name, known)
            read_state(term.changes)
        return formula


def read_state(source: str) -> Pairs:
    """The pairs of a link fragment, or of a whole address."""
    found = read_fragment(re.sub(r"^(https?://[^#]*)?#", "", source.strip()))
    pairs = {name: text for name, text in found.items() if name not in NOT_OF_A_STEP}
    if pairs.get(DATA.name, "").startswith(UPLOAD):
        raise TreeyardError(
            "It names a file that was opened in one tab only. Build the site with --data FILE, "
            "and write data=FILE with that file's name."
        )
    problems: list[str] = []
    read_values(pairs, problems)
    if problems:
        raise TreeyardError(f"{' '.join(problems)} Copy a state from the address bar.")
    return pairs


def _step(table: Any, shared: Pairs) -> Step:
    fields = _Table(table, "title text state point values question challenge")
    state = overlaid(shared, fields.state("state"))
    if DATA.name not in state:
        raise TreeyardError('No table is named. Add one, as in state = "data=penguins".')
    for name, source in fields.get("values", dict, {}).items():
        with at(f"values: {name}"):
            if name in MEASURES or not formulas.NAME.fullmatch(name):
                raise TreeyardError("Choose a name of letters, digits and _ that no measure has.")
            fields.values[name] = fields.formula(source)
    if "question" in table and "challenge" in table:
        raise TreeyardError("It has both a question and a challenge. Give each its own step.")
    question = challenge = None
    if "question" in table:
        with at("question"):
            question = _question(table["question"], fields.values)
    if "challenge" in table:
        with at("challenge"):
            challenge = _challenge(table["challenge"], fields.values)
    title, text, point = (
        fields.need("title", str),
        fields.text("text"),
        fields.get("point", str, ""),
    )
    return Step(title, text, state, fields.values, point, question, challenge)


def _question(table: Any, values: Mapping[str, Formula]) -> Question:
    fields = _Table(table, "ask answer within choices reveal explain", values)
    choices = []
    for number, choice in enumerate(fields.get("choices", list, []), 1):
        with at(f"choice {number}"):
            own = _Table(choice, "text when reply", values)
            when = own.comparison(own.need("when", str))
            if not formulas.names_in(when.left) + formulas.names_in(when.right):
                raise TreeyardError("“when” must use a measure, so that the model decides.")
            choices.append(Choice(own.text("text", True), when, own.text("reply")))
    if ("answer" in table) == bool(choices) or len(choices) == 1:
        raise TreeyardError("Give it either an “answer” or at least two “choices”.")
    answer = None
    if not choices:
        with at("answer"):
            answer = fields.formula(table["answer"])
            if not formulas.names_in(answer):
                raise TreeyardError("Answers are computed. Name a measure in place of the number.")
    within = fields.get("within", int | float)
    if within is not None and not within >= 0:
        raise TreeyardError("“within” must be zero or more.")
    ask, reveal, explain = fields.text("ask", True), fields.state("reveal"), fields.text("explain")
    return Question(ask, answer, within, tuple(choices), reveal, explain)


def _challenge(table: Any, values: Mapping[str, Formula]) -> Challenge:
    fields = _Table(table, "task goals hint solution explain", values)
    sources = fields.need("goals", list)
    with at("goals"):
        goals = tuple(map(fields.comparison, sources))
        live = (goal.left in [*map(Named, MEASURES)] for goal in goals)
        if not (goals and all(live)):
            raise TreeyardError('Start each with a measure alone, as in goals = ["leaves <= 5"].')
    task, hint, explain = fields.text("task", True), fields.text("hint"), fields.text("explain")
    return Challenge(task, goals, hint, fields.state("solution", True), explain)

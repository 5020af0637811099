"""Words that open the glossary at their entry."""

from __future__ import annotations

import functools
import re

from treeyard_playground.glossary.terms import BY_WORD, find_term
from treeyard_playground.state import options
from treeyard_playground.state.workspace import Workspace
from treeyard_playground.toolkit.actions import action, do
from treeyard_playground.toolkit.html import Html, h, join

LOOKED_UP = options.text("term", kept="nowhere")

# So many help texts use these that linking them would bury the links that matter.
# “Leaves” is also a verb.
EVERYDAY = {
    "input",
    "cut",
    "node",
    "root",
    "target",
    "depth",
    "positive",
    "missing",
    "training rows",
    "leaves",
    "level",
}


@action
def look_up(ws: Workspace, word: str) -> None:
    term = find_term(word)
    if ws.hidden("glossary"):
        ws.say(f"{term.name}: {term.meaning}")
    else:
        ws.change({options.OPTIONS["dialog"]: "glossary", LOOKED_UP: term.name})


def term_button(words: str, entry: str, tabindex: int | None = None) -> Html:
    return h("button.glossed", words, type="button", data_do=do(look_up, entry), tabindex=tabindex)


@functools.cache
def _any_term() -> re.Pattern[str]:
    longest_first = sorted(BY_WORD.keys() - EVERYDAY, key=len, reverse=True)
    return re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})\b", re.IGNORECASE)


@functools.lru_cache(maxsize=256)
def with_terms(help: str) -> Html:
    """A help text in which the glossary's terms are links.

    Tab passes over them, or it would stop between every two controls.
    """
    pieces = _any_term().split(help)
    return join(
        term_button(piece, piece, -1) if at % 2 else piece for at, piece in enumerate(pieces)
    )

"""Pieces of markup that the browser is sent once, and is afterwards told of by number.

static/lib/patch.js keeps them, and leaves alone an element that already holds its piece.
"""

from __future__ import annotations

import re
from typing import Any

# In characters. Past this, both sides forget every piece and start again.
MOST_KEPT = 2_000_000

_MARK = re.compile(r"<!--(\d+)-->")


def piece(markup: str) -> str:
    """Mark the whole content of an element as a piece. It may hold other pieces."""
    return f"<!--{len(markup)}-->{markup}"


class PieceSender:
    """Knows which pieces one browser has."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._size = 0
        self._news: list[str] = []
        # The last page's outermost pieces, which need not be searched for inner ones again.
        self._outermost: dict[str, int] = {}

    def abridge(self, html: str) -> dict[str, Any]:
        """The `html` with numbers for its pieces, and the new `pieces`, numbered from `first`."""
        if self._size > MOST_KEPT:
            self._numbers, self._outermost, self._size = {}, {}, 0
        first, self._news = len(self._numbers), []
        html, self._outermost = self._numbered(html, self._outermost)
        return {"html": html, "first": first, "pieces": self._news}

    def _numbered(self, markup: str, known: dict[str, int]) -> tuple[str, dict[str, int]]:
        parts, found, done = [], {}, 0
        while mark := _MARK.search(markup, done):
            start = mark.end()
            content = markup[start : start + int(mark[1])]
            number = found[content] = known[content] if content in known else self._learn(content)
            parts.append(f"{markup[done : mark.start()]}<!--#{number}-->")
            done = start + len(content)
        return "".join([*parts, markup[done:]]), found

    def _learn(self, content: str) -> int:
        text, _ = self._numbered(content, self._numbers)
        if text not in self._numbers:
            self._numbers[text] = len(self._numbers)
            self._news.append(text)
            self._size += len(text)
        return self._numbers[text]

"""HTML built from Python, in which text is always escaped."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from html import escape
from typing import Any

from treeyard_playground.toolkit.pieces import piece

VOID_TAGS = frozenset({"input", "br", "hr", "img", "col", "wbr"})
# The content of these is sent only once. Less is not worth a number, and more is seldom the same.
BLOCK_TAGS, PIECE_LENGTHS = frozenset({"div", "section", "header"}), range(600, 20_000)
LONGEST_CACHED = 200


class Html(str):
    """Finished markup. Wrap a string in it only if no user's text can be in there unescaped."""

    __slots__ = ()


def join(*children: Any) -> Html:
    """Text (escaped), numbers, markup and iterables of them. None and booleans add nothing."""
    return Html(_inner(children))


def _inner(children: Iterable[Any]) -> str:
    parts: list[str] = []
    for child in children:
        if type(child) is Html:
            parts.append(child)
        elif isinstance(child, str):
            parts.append(_escaped(child) if len(child) < LONGEST_CACHED else escape(child))
        elif child is None or child is True or child is False:
            continue
        elif hasattr(child, "__iter__"):
            parts.append(_inner(child))
        else:
            parts.append(escape(str(child)))
    return "".join(parts)


# A page repeats most of its words and attributes from one drawing to the next.
_escaped = functools.lru_cache(2048)(escape)


@functools.cache
def _tag_and_classes(selector: str) -> tuple[str, str]:
    tag, _, classes = selector.partition(".")
    return tag, classes.replace(".", " ")


@functools.cache
def _attribute_name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


@functools.lru_cache(2048)
def _attribute(keyword: str, text: str) -> str:
    return f' {_attribute_name(keyword)}="{escape(text)}"'


def h(selector: str, /, *children: Any, **attributes: Any) -> Html:
    """An element: ``h("p.muted", "Rows: ", h("b", 12), aria_live="polite")``.

    Underscores in attribute names become hyphens, and `class_` adds to the selector's classes.
    None leaves an attribute out; so does False, except in ``aria-`` states, which spell it out.
    An element with an `id` keeps its focus and scroll position wherever it moves.
    """
    tag, classes = _tag_and_classes(selector)
    if extra := attributes.pop("class_", None):
        classes = f"{classes} {_escaped(extra)}".strip()
    opening = f'{tag} class="{classes}"' if classes else tag
    for keyword, value in attributes.items():
        if value is None:
            continue
        if not isinstance(value, bool):
            opening += _attribute(keyword, str(value))
        elif (name := _attribute_name(keyword)).startswith("aria-"):
            opening += f' {name}="{str(value).lower()}"'
        elif value:
            opening += f" {name}"
    if tag in VOID_TAGS:
        return Html(f"<{opening}>")
    inner = _inner(children)
    if tag in BLOCK_TAGS and len(inner) in PIECE_LENGTHS and not inner.startswith("<!--"):
        inner = piece(inner)
    return Html(f"<{opening}>{inner}</{tag}>")


def region(name: str, *children: Any, **attributes: Any) -> Html:
    """A block whose content is sent only once, however long it is. `name` is its id."""
    return h("div", Html(piece(_inner(children))), id=name, **attributes)

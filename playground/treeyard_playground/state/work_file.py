"""The work file: a link's pairs as JSON, with the table beside them."""

from __future__ import annotations

import base64
import json
import re

from treeyard.errors import TreeyardError
from treeyard.json_text import read_json
from treeyard_playground.state.links import VERSION, Pairs

FORMAT = "treeyard-work"


def write_work(pairs: Pairs, table: bytes | None) -> str:
    work = {"format": FORMAT, "version": int(VERSION), "state": pairs}
    if table is not None:
        work["table"] = base64.b64encode(table).decode()
    return json.dumps(work, indent=1, ensure_ascii=False) + "\n"


def is_work_file(content: bytes) -> bool:
    return re.search(rb'"format"\s*:\s*"%s"' % FORMAT.encode(), content[:200]) is not None


def read_work(content: bytes) -> tuple[Pairs, bytes | None, list[str]]:
    """A work file's pairs, its table if it has one, and a sentence for each piece that is lost."""
    problems = []
    try:
        work = read_json(content)
    except ValueError:
        work = _before_the_table(content)
        problems.append("The table inside it is damaged or cut short.")
    if not isinstance(work, dict) or not isinstance(work.get("state"), dict):
        raise TreeyardError("This work file is too damaged to read. Open another copy of it.")
    pairs = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in work["state"].items()
    }
    table = None
    if "table" in work:
        try:
            table = base64.b64decode(work["table"], validate=True)
        except (ValueError, TypeError):
            problems.append("The table inside it is damaged.")
    return pairs | {"v": str(work.get("version"))}, table, problems


def _before_the_table(content: bytes) -> object:
    """The table is last and by far the longest part, so damage usually spares the rest."""
    try:
        return read_json(re.split(rb',\s*"table"\s*:', content)[0] + b"}")
    except ValueError:
        return None

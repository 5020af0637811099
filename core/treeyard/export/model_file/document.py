"""The outside of a model file: its version, checksum and layout."""

from __future__ import annotations

import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from treeyard.errors import TreeyardError
from treeyard.export.model_file.fields import Fields
from treeyard.export.model_file.models import Model, read_model, write_model
from treeyard.json_text import read_json

FORMAT = "treeyard-model"
VERSION = 1


def model_to_json(model: Model) -> str:
    """The text of a model file. Numbers keep every digit, so predictions do not change."""
    document = {"format": FORMAT, "version": VERSION} | write_model(model)
    return _laid_out(document | {"checksum": _checksum(document)}) + "\n"


def model_from_json(text: str | bytes) -> Model:
    """The model in the text of a model file. Nothing in the file is ever run."""
    try:
        stored = read_json(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except ValueError as error:
        raise TreeyardError(
            f"This is not a model file, or only part of one: it is not valid JSON ({error})."
        ) from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise TreeyardError(f'This is not a model file: it lacks "format": "{FORMAT}".')
    if stored.get("version") != VERSION:
        raise TreeyardError(
            f"This model file has version {stored.get('version')!r:.20}, but this Treeyard reads "
            f"version {VERSION}. Use the Treeyard that saved it, or a newer one."
        )
    stated = stored.pop("checksum", None)
    model = read_model(Fields(stored, "model"))
    if stated is not None and stated != _checksum(stored):
        raise TreeyardError(
            "This model file has changed since it was saved. Save the model again or, if the "
            'change is yours, delete its "checksum".'
        )
    return model


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a tree or an ensemble to a JSON file."""
    Path(path).write_text(model_to_json(model), encoding="utf-8")


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a tree or an ensemble from a JSON file."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise TreeyardError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from None
    return model_from_json(content)


def _plain(value: np.generic) -> Any:
    """Settings may hold NumPy's numbers, as after a grid search."""
    return value.item()


def _checksum(document: dict[str, Any]) -> str:
    """Of the content alone: spacing and the order of keys do not count."""
    canonical = json.dumps(document, sort_keys=True, separators=(",", ":"), default=_plain)
    return f"{zlib.crc32(canonical.encode()):08x}"


_one_line = json.JSONEncoder(allow_nan=False, default=_plain).encode


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with a line for each input and each node, so that people can read and compare it."""
    inner = indent + " "
    if isinstance(value, list) and value and isinstance(value[0], dict):
        items = (_laid_out(item, inner) for item in value)
        return f"[\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}]"
    if isinstance(value, dict) and ("format" in value or "nodes" in value):
        items = (f'"{key}": {_laid_out(item, inner)}' for key, item in value.items())
        return f"{{\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}}}"
    return _one_line(value)

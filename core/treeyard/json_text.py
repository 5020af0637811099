"""Reads JSON that came from outside."""

from __future__ import annotations

import json
import re
from typing import Any

import numpy as np

DEEPEST = 100
_STRINGS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_OTHER_BYTES = bytes(set(range(256)) - set(b"[{]}"))


def read_json(text: str | bytes) -> Any:
    """As `json.loads`, but deep nesting is a ValueError, where Pyodide would crash."""
    content = text.encode(errors="replace") if isinstance(text, str) else text
    steps = _STRINGS.sub(b"", content).translate(_STEPS, _OTHER_BYTES)
    if np.frombuffer(steps, np.int8).cumsum().max(initial=0) > DEEPEST:
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    return json.loads(text)

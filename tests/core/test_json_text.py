import json

import pytest

from treeyard.json_text import DEEPEST, read_json


def test_brackets_and_quotes_inside_text_are_not_nesting():
    value = {'a "[' * 300: ["\\", "{" * 300, "é"]}
    assert read_json(json.dumps(value)) == value
    assert read_json(json.dumps(value, ensure_ascii=False).encode()) == value


def test_nesting_is_refused_just_past_the_limit():
    deepest = "[" * DEEPEST + "]" * DEEPEST
    assert read_json(deepest) == json.loads(deepest)
    for text in (f"[{deepest}]", '["\\\\",' + '{"a":' * 200_000):
        with pytest.raises(ValueError, match="nested"):
            read_json(text)

"""Edits TOML, and leaves comments, order and line ends as they are."""

import difflib
import operator
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import tomlkit

EMPTY = ""


def parse(text: str) -> Any:
    """Raises ValueError, with the place of the mistake."""
    return tomllib.loads(text)


def assign(text: str, keys: Sequence[str | int], value: Any) -> str:
    """Replaces the value at `keys`, or adds it to its parent, which must exist."""
    if isinstance(value, dict):
        # tomlkit would put a new table between the next table and the comment above that.
        table = tomlkit.dumps(reduce(lambda inner, key: {key: inner}, reversed(keys), value))
        appended = text + _with_line_ends_of(text, f"\n{table}" if text else table)
        with suppress(ValueError):  # the table exists, or its parent is an inline table
            parse(appended)
            return appended
    document: Any = tomlkit.parse(text)
    reduce(operator.getitem, keys[:-1], document)[keys[-1]] = value
    return _with_line_ends_of(text, tomlkit.dumps(document))


def remove(text: str, keys: Sequence[str | int]) -> str:
    document: Any = tomlkit.parse(text)
    del reduce(operator.getitem, keys[:-1], document)[keys[-1]]
    old, new = text.splitlines(keepends=True), tomlkit.dumps(document).splitlines(keepends=True)
    lines = []
    # tomlkit counts the comments above the next table as part of the removed one.
    for change, old_start, old_end, start, end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        lines += new[start:end]
        if change == "delete":
            lines += [line for line in old[old_start:old_end] if line.lstrip().startswith("#")]
    return "".join(lines)


def _with_line_ends_of(model: str, text: str) -> str:
    if 0 < model.count("\n") == model.count("\r\n"):
        return text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text

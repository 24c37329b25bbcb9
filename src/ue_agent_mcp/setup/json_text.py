"""Edits JSON, with or without comments and trailing commas, and leaves all other characters where they are.

The libraries parse, but none of them writes a file back as it was, so the edits are splices at scanned positions.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import json5

EMPTY = "{}\n"
_TOKEN = re.compile(
    r"""(?P<blank>[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)
    |"(?:[^"\\]+|\\.)*+"|[{}\[\]:,]|true|false|null|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?![\w.])
    |(?P<stray>.)""",
    re.DOTALL | re.VERBOSE,
)


@dataclass
class _Node:
    key: str | int
    key_start: int
    start: int
    end: int
    comma: int | None = None
    children: list["_Node"] = field(default_factory=list)


def parse(text: str) -> Any:
    """Raises ValueError, with the place of the mistake."""
    try:
        return json.loads(text)
    except ValueError:
        value = json5.loads(text)
    _scan(text)  # JSON5 also allows bare keys and single quotes, which no client reads
    return value


def is_plain(text: str) -> bool:
    """Whether a parser that allows no comments or trailing commas can read it."""
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def assign(text: str, keys: Sequence[str | int], value: Any) -> str:
    """Replaces the value at `keys`, or adds it last in its parent, which must exist."""
    root = _scan(text)
    parent = _descend(root, keys[:-1])
    step = _indent_at(text, root.children[0].key_start) if root.children else "  "
    on_one_line = bool(parent.children) and "\n" not in text[parent.start : parent.end]
    newline = "\r\n" if "\r\n" in text else "\n"

    def spell(indent: str) -> str:
        spelled = json.dumps(value, ensure_ascii=False, indent=None if on_one_line else step)
        return spelled.replace("\n", newline + indent)

    if old := _child(parent, keys[-1]):
        return text[: old.start] + spell(_indent_at(text, old.key_start)) + text[old.end :]

    last = parent.children[-1] if parent.children else None
    outer = _indent_at(text, parent.start)
    indent = _indent_at(text, last.key_start) if last else outer + step
    label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
    member = (" " if on_one_line else newline + indent) + label + spell(indent)
    place = len(text[: parent.end - 1].rstrip())  # past any comment on the last member
    if last is None:
        closing = "" if "\n" in text[place : parent.end] else newline + outer
        return text[:place] + member + closing + text[place:]
    if last.comma is not None:
        return f"{text[:place]}{member},{text[place:]}"
    return f"{text[: last.end]},{text[last.end : place]}{member}{text[place:]}"


def remove(text: str, keys: Sequence[str | int]) -> str:
    root = _scan(text)
    parent, node = _descend(root, keys[:-1]), _descend(root, keys)
    before, after = text[: node.key_start], text[node.end :]
    if node.comma is not None:
        after = text[node.end : node.comma] + text[node.comma + 1 :]
    elif len(parent.children) > 1 and (comma := parent.children[-2].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    before = before.rstrip(" \t")
    if after.startswith(("\n", "\r\n")):
        before = before.removesuffix("\n").removesuffix("\r")
    if before.endswith(("{", "[")) and len(before) == parent.start + 1 and after.lstrip().startswith(("}", "]")):
        after = after.lstrip()
    return before + after


def _scan(text: str) -> _Node:
    """The places of all values in text that has been parsed."""
    tokens = _tokens(text)

    def read(first: re.Match[str], key: str | int, key_start: int) -> _Node:
        node = _Node(key, key_start, first.start(), first.end())
        if first[0] not in ("{", "["):
            return node
        while (token := next(tokens))[0] not in ("}", "]"):
            if token[0] == ",":
                node.children[-1].comma = token.start()
            elif first[0] == "[":
                node.children.append(read(token, len(node.children), token.start()))
            else:
                next(tokens)  # the colon
                node.children.append(read(next(tokens), json.loads(token[0]), token.start()))
        node.end = token.end()
        return node

    return read(next(tokens), "", 0)


def _tokens(text: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(text):
        if token["stray"]:
            raise json.JSONDecodeError(f"Unexpected {token[0]!r}", text, token.start())
        if not token["blank"]:
            yield token


def _child(parent: _Node, key: str | int) -> _Node | None:
    matches = [child for child in parent.children if child.key == key]
    if len(matches) > 1:
        raise ValueError(f'the key "{key}" appears {len(matches)} times')
    return matches[0] if matches else None


def _descend(node: _Node, keys: Sequence[str | int]) -> _Node:
    for key in keys:
        child = _child(node, key)
        if child is None:
            raise KeyError(key)
        node = child
    return node


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]

"""Reads `Intermediate/PythonStub/unreal.py`. It is not valid Python, so it is read as text, a class at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ue_agent_mcp.knowledge import docstrings
from ue_agent_mcp.knowledge.model import MODULE, Declaration, Kind, Member

_CLASS = re.compile(r"class (\w+)(?:\(([\w.]*).*)?:")
_FUNCTION = re.compile(r"def (\w+)\((.*?)\)(?: -> (.*))?:$")
_CONSTANT = re.compile(r"(\w+): (\S+)(?: = \S+)?(?: #: (?:\(\w+\): )?(.*))?$")


@dataclass
class _Statement:
    text: str
    is_nested: bool
    decorator: str
    doc: list[str] = field(default_factory=list)


def read_stub(file: Path) -> Iterator[Declaration]:
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        for head, *body in _blocks(lines):
            if found := _CLASS.match(head.text):
                base = found[2] if found[2] not in ("", "object") else None
                api_class, properties = docstrings.read_class(found[1], base, "\n".join(head.doc))
                yield Declaration(api_class, [*_members(found[1], body), *properties])
            elif head.text.startswith("def "):
                yield Declaration(None, _members(MODULE, [head]))


def _blocks(lines: Iterator[str]) -> Iterator[list[_Statement]]:
    """Each top-level statement, with those directly inside it."""
    block: list[_Statement] = []
    decorator = ""
    for line in lines:
        text = line.strip()
        indent = len(line) - len(line.lstrip(" "))
        if text == 'r"""' and block:
            for inner in lines:
                if inner.strip() == '"""':
                    break
                block[-1].doc.append(inner[indent:].rstrip())
        elif text.startswith("'''") and block:
            block[-1].doc.append(text.strip("'"))
        elif text.startswith("@"):
            decorator = text
        elif text and indent in (0, 4):
            if indent == 0 and block:
                yield block
                block = []
            block.append(_Statement(text, indent > 0, decorator))
            decorator = ""
    if block:
        yield block


def _members(owner: str, statements: Iterable[_Statement]) -> list[Member]:
    members: dict[str, Member] = {}
    for statement in statements:
        doc = "\n".join(statement.doc)
        if found := _FUNCTION.match(statement.text):
            name, returns = found[1], found[3] or ""
            if statement.decorator == "@property":
                read = docstrings.read_property(owner, name, doc)
                members[name] = replace(read, type=returns or read.type, writable=False)
            elif statement.decorator.endswith(".setter") and name in members:
                members[name] = replace(members[name], writable=True)
            else:
                doc = docstrings.without_signature(name, doc)
                members[name] = Member(
                    owner, name, _kind(statement), returns, doc, docstrings.read_parameters(found[2])
                )
        elif found := _CONSTANT.match(statement.text):
            members[found[1]] = Member(owner, found[1], Kind.CONSTANT, found[2], found[3] or doc)
    return list(members.values())


def _kind(function: _Statement) -> Kind:
    if not function.is_nested:
        return Kind.FUNCTION
    return Kind.CLASS_METHOD if function.decorator in ("@classmethod", "@staticmethod") else Kind.METHOD

"""Reads Epic's generated Python stub of Unreal 5.6, from the `unreal-stub` development dependency.

The stub is not valid Python, so it is read line by line and never imported. Run this to print the path of a `.pyi`.
"""

import hashlib
import importlib.metadata
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_PROPERTY = re.compile(r"^\s*- ``(\w+)`` \((.*?)\):  \[Read-(Write|Only)\]", re.MULTILINE)
_DOCSTRING = re.compile(r'r"""\n.*?^ *"""$', re.MULTILINE | re.DOTALL)
_FUNCTION = re.compile(r"^((?: *@.*\n)*) *def (\w+)\((.*)\)(?: -> (.*))?:$", re.MULTILINE)
_CONSTANT = re.compile(r'^    (\w+): (\w+) = \.\.\.(?: #: (\d+)|\n    r"""\n    (\d+))?', re.MULTILINE)
_PRELUDE = """\
# mypy: ignore-errors
from collections.abc import Iterator
from types import TracebackType
from typing import *
"""


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    optional: bool


@dataclass(frozen=True)
class Function:
    name: str
    decorators: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    returns: str

    def declaration(self, indent: str) -> str:
        parameters = ", ".join(
            p.name + (f": {p.annotation}" if p.annotation else "") + (" = ..." if p.optional else "")
            for p in self.parameters
        )
        returns = f" -> {self.returns}" if self.returns else ""
        return "".join(
            f"{indent}{line}\n" for line in (*self.decorators, f"def {self.name}({parameters}){returns}: ...")
        )


@dataclass
class StubClass:
    name: str
    bases: list[str]
    text: str = field(repr=False)

    @cached_property
    def functions(self) -> list[Function]:
        return list(_functions(self.text))

    @cached_property
    def constants(self) -> dict[str, tuple[str, int | None]]:
        """Each one's type, and its number if it is an enum member."""
        found = _CONSTANT.findall(self.text)
        return {name: (kind, int(short or long) if short or long else None) for name, kind, short, long in found}

    @cached_property
    def docstring(self) -> str:
        found = _DOCSTRING.search(self.text)
        return found[0] if found else ""


@dataclass
class Stub:
    classes: dict[str, StubClass]
    functions: dict[str, Function]
    type_variables: list[str]

    def lineage(self, name: str) -> list[StubClass]:
        """The class, then its bases."""
        found = self.classes.get(name)
        return [found, *self.lineage(found.bases[0] if found.bases else "")] if found else []


def editor_properties(docstring: str) -> dict[str, tuple[str, bool]]:
    """The type of each property that a class docstring lists, and whether it is writable."""
    return {name: (kind, access == "Write") for name, kind, access in _PROPERTY.findall(docstring)}


def locate() -> Path:
    try:
        return Path(str(importlib.metadata.distribution("unreal-stub").locate_file("unreal/unreal.py")))
    except importlib.metadata.PackageNotFoundError:
        sys.exit("Epic's stub is not installed. Install the development dependencies: pip install -e '.[dev]'")


def load() -> Stub:
    return parse(locate().read_text(encoding="utf-8-sig"))


def parse(text: str) -> Stub:
    stub = Stub({}, {}, re.findall(r"^\w+ = TypeVar\(.*\)$", text, re.MULTILINE))
    for block in re.split(r"\n(?=class \w+(?:\(.*\))?:\n|def \w+\(.*:\n)", text):
        if header := re.match(r"class (\w+)(?:\((.*)\))?:\n", block):
            stub.classes[header[1]] = StubClass(header[1], _split(header[2] or ""), block)
        elif block.startswith("def "):
            function = next(_functions(block))
            stub.functions[function.name] = function
    return stub


def _functions(text: str) -> Iterator[Function]:
    for decorators, name, parameters, returns in _FUNCTION.findall(_DOCSTRING.sub("", text)):
        yield Function(name, tuple(decorators.split()), tuple(map(_parameter, _split(parameters))), returns)


def _parameter(text: str) -> Parameter:
    declared, equals, _ = text.partition("=")
    name, _, annotation = declared.partition(":")
    return Parameter(name.strip(), annotation.strip(), bool(equals))


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r'"(?:[^"\\]|\\.)*"|[\[\](),]|[^"\[\](),]+', text):
        depth += (token in "[(") - (token in "])")
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def render(stub: Stub, additions: Mapping[str, str]) -> str:
    """A valid `.pyi`. `additions` maps `name` or `Class.member` to a declaration that the stub lacks."""
    lines = [_PRELUDE, *(f"{line}\n" for line in stub.type_variables)]
    for known in stub.classes.values():
        lines.append(f"class {known.name}({', '.join(known.bases)}):\n    ...\n")
        lines += (f"    {name}: {kind}\n" for name, (kind, _) in known.constants.items())
        lines += (function.declaration("    ") for function in known.functions)
        lines += (f"    {added}\n" for name, added in additions.items() if name.rpartition(".")[0] == known.name)
    lines += (function.declaration("") for function in stub.functions.values())
    lines += (f"{added}\n" for name, added in additions.items() if "." not in name)
    return "".join(lines)


def write_pyi(additions: Mapping[str, str] = {}) -> Path:
    """Returns `unreal.pyi`, in a folder of its own that is reused while its inputs stay the same."""
    inputs = (locate().stat().st_size, Path(__file__).read_bytes(), sorted(additions.items()), str(Path.home()))
    folder = Path(tempfile.gettempdir()) / f"ue-agent-stub-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}"
    file = folder / "unreal.pyi"
    if not file.exists():
        folder.mkdir(exist_ok=True)
        temporary = folder / f"{os.getpid()}.tmp"
        temporary.write_text(render(load(), additions), encoding="utf-8")
        temporary.replace(file)
    return file


if __name__ == "__main__":
    print(write_pyi())

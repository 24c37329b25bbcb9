"""A JSON or TOML file in memory. Each edit is parsed again, and must have changed exactly what was asked."""

import copy
import json
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, Protocol, Self

from ue_agent_mcp.envelope import Json
from ue_agent_mcp.setup import json_text, toml_text
from ue_agent_mcp.setup.files import backups_of, read_file
from ue_agent_mcp.setup.problem import Problem

Keys = Sequence[str | int]


class Syntax(Protocol):
    EMPTY: str

    def parse(self, text: str) -> Any: ...
    def assign(self, text: str, keys: Keys, value: Any) -> str: ...
    def remove(self, text: str, keys: Keys) -> str: ...


@dataclass(frozen=True)
class Document:
    path: Path
    original: bytes | None  # None for a file that does not exist
    encoding: str
    text: str
    data: Json

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or blank file reads as an empty one."""
        return cls._decode(path, read_file(path))

    @classmethod
    def _decode(cls, path: Path, content: bytes | None) -> Self:
        syntax = _syntax(path)
        encoding = json.detect_encoding(content or b"")
        try:
            text = (content or b"").decode(encoding, "surrogateescape")
            text = text if text.strip() else syntax.EMPTY
            data = syntax.parse(text)
            if not isinstance(data, dict):
                raise ValueError("its top level is not an object")
        except (ValueError, RecursionError) as error:
            reason = str(error).replace("<string>:", "line ")
            raise Problem(f"{path} cannot be parsed: {reason}.", "Correct the file, and run this again.") from None
        return cls(path, content, encoding, text, data)

    @property
    def content(self) -> bytes:
        return self.text.encode(self.encoding, "surrogateescape")

    def earlier_versions(self) -> list[Self]:
        """The readable backups of this file, newest first."""
        versions = []
        for backup in backups_of(self.path):
            try:
                versions.append(self._decode(self.path, read_file(backup)))
            except Problem:
                continue
        return versions

    def with_value(self, keys: Keys, value: Any) -> Self:
        """A list index one past the end appends."""
        expected = copy.deepcopy(self.data)
        parent = _parent(expected, keys)
        if isinstance(parent, list) and keys[-1] == len(parent):
            parent.append(value)
        else:
            parent[keys[-1]] = value
        if expected == self.data:
            return self
        return self._edited(lambda: _syntax(self.path).assign(self.text, keys, value), expected)

    def without(self, keys: Keys) -> Self:
        expected = copy.deepcopy(self.data)
        del _parent(expected, keys)[keys[-1]]
        return self._edited(lambda: _syntax(self.path).remove(self.text, keys), expected)

    def _edited(self, edit: Callable[[], str], expected: Json) -> Self:
        try:
            text = edit()
            data = _syntax(self.path).parse(text)
            # A TOML table that was only implied by its one member goes with that member.
            if _without_empty_tables(data) != _without_empty_tables(expected):
                raise ValueError("the edit would change other settings too")
        except ValueError as error:
            raise Problem(
                f"{self.path} cannot be edited safely: {error}.", "Tidy the file, or make the change by hand."
            ) from None
        return replace(self, text=text, data=data)


def _syntax(path: Path) -> Syntax:
    return toml_text if path.suffix == ".toml" else json_text


def _parent(data: Any, keys: Keys) -> Any:
    return reduce(operator.getitem, keys[:-1], data)


def _without_empty_tables(data: Json) -> Json:
    return {key: value for key, value in data.items() if value != {}}

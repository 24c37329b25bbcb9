"""The commands that exist, as records. docs/protocol.md describes the format."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Self

from ue_agent_mcp.envelope import Json, Refusal, near_matches, quote
from ue_agent_mcp.own_records import OWN_RECORDS

CATALOG_FILE = Path(__file__).with_name("catalog.json")


@dataclass(frozen=True, eq=False)
class Command:
    name: str
    description: str
    domain: str
    listed: bool
    input_schema: Json
    effect: str
    mutating: bool
    reversible: bool
    destructive: bool
    needs: list[str] = field(default_factory=list)
    example: Json = field(default_factory=dict)

    @classmethod
    def from_record(cls, record: Json) -> Self:
        """Fields that this version does not know are ignored, so that a newer bridge's records still load."""
        return cls(**{known.name: record[known.name] for known in fields(cls) if known.name in record})

    @property
    def summary(self) -> str:
        """The first sentence of the description."""
        return " ".join(self.description.split()).split(". ")[0].removesuffix(".") + "."

    @property
    def runs_in_server(self) -> bool:
        """Whether the server answers it at once. Those that start a process are the server's too, but they are jobs."""
        return self.name in OWN_RECORDS and self.name not in ("launch_editor", "package_game")

    def public_record(self) -> Json:
        """The record as clients see it."""
        return {**vars(self), "input_schema": public_schema(self.input_schema)}


class Catalog:
    """Commands by name. `hash` is that of the bridge declarations from which it was generated."""

    def __init__(self, commands: Iterable[Command], hash: str) -> None:
        self._commands = {_canonical(command.name): command for command in commands}
        self.hash = hash

    @classmethod
    def from_document(cls, document: Json) -> Self:
        """The bridge's commands and the server's own."""
        return cls(map(Command.from_record, [*document["commands"], *OWN_RECORDS.values()]), document["hash"])

    def __iter__(self) -> Iterator[Command]:
        return iter(self._commands.values())

    def extended(self, commands: Iterable[Command]) -> "Catalog":
        """This catalog plus those of `commands` that it lacks."""
        return Catalog([*self, *(command for command in commands if command.name not in self._commands)], self.hash)

    def get(self, name: str) -> Command | None:
        return self._commands.get(_canonical(name))

    def require(self, name: str) -> Command:
        if command := self.get(name):
            return command
        near = near_matches(_canonical(name), self._commands)
        guess = f"Did you mean {near[0]}? " if near else ""
        raise Refusal(
            "unknown_command",
            f"There is no command named {quote(name)}.",
            f"{guess}find_commands searches all commands.",
            allowed=near,
        )


@cache
def built_in_catalog() -> Catalog:
    return Catalog.from_document(json.loads(CATALOG_FILE.read_bytes()))


def public_schema(schema: Json) -> Json:
    """The schema without its `x-` keywords, which some clients reject."""
    public = {keyword: value for keyword, value in schema.items() if not keyword.startswith("x-")}
    if "properties" in public:
        public["properties"] = {name: public_schema(member) for name, member in public["properties"].items()}
    for keyword in ("items", "additionalProperties"):
        if isinstance(public.get(keyword), dict):
            public[keyword] = public_schema(public[keyword])
    return public


def _canonical(name: str) -> str:
    return name.strip().lower().replace(".", "_")

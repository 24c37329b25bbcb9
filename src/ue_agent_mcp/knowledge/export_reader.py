"""Reads what the bridge's `export_api` wrote: names and docstrings, from which the signatures follow."""

import json
from collections.abc import Iterator
from pathlib import Path

from ue_agent_mcp.knowledge import docstrings
from ue_agent_mcp.knowledge.building import UnusableSource
from ue_agent_mcp.knowledge.model import MODULE, Declaration, Kind, Member

EXPORT_FORMAT = 1


def read_export(file: Path) -> Iterator[Declaration]:
    with file.open(encoding="utf-8") as lines:
        if json.loads(lines.readline()).get("format") != EXPORT_FORMAT:
            raise UnusableSource("Another version of the plugin wrote it.")
        for record in map(json.loads, lines):
            owner = record["name"]
            members = [_member(owner, name, Kind(kind), doc) for name, kind, doc in record["members"]]
            if owner == MODULE:
                yield Declaration(None, members)
            else:
                api_class, properties = docstrings.read_class(owner, record["base"], record["doc"])
                yield Declaration(api_class, members + properties)


def _member(owner: str, name: str, kind: Kind, doc: str) -> Member:
    if kind == Kind.CONSTANT:
        return Member(owner, name, kind, doc=doc)
    if kind == Kind.PROPERTY:
        return docstrings.read_property(owner, name, doc)
    return docstrings.read_callable(owner, name, kind, doc)

"""The index, as a check needs it: remembered, and aware that an object may be of a subclass."""

import re
from functools import cache

from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import Kind, Member


class Api:
    def __init__(self, index: ApiIndex) -> None:
        self.index = index
        self.find_class = cache(index.find_class)
        self.lineage = cache(index.lineage)
        self.member = cache(index.member)
        self.editor_properties = cache(index.editor_properties)
        self._members_named = cache(index.members_named)
        self.in_subclasses = cache(self._in_subclasses)
        self.editor_property = cache(self._editor_property)

    def is_a(self, name: str, base: str) -> bool:
        return base in self.lineage(name)

    def is_generated(self, name: str) -> bool:
        """The rest are written by hand in the Python plugin, and its stub of those is not exact."""
        found = self.find_class(name)
        return bool(found and found.module)

    def _in_subclasses(self, owner: str, name: str, editor_property: bool = False) -> list[Member]:
        return [
            member
            for member in self._members_named(name)
            if (member.kind == Kind.EDITOR_PROPERTY) == editor_property and owner in self.lineage(member.owner)[1:]
        ]

    def _editor_property(self, owner: str, name: str) -> Member | None:
        """By its Python or its C++ name."""
        known = self.editor_properties(owner)
        spellings = {folded(name), folded(name).removeprefix("b")}
        return known.get(name) or next((found for key, found in known.items() if folded(key) in spellings), None)


def folded(name: str) -> str:
    return re.sub(r"[_ ]", "", name).lower()

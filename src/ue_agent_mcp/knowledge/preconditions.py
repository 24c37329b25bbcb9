"""What must be true before an engine call: from `preconditions.toml`, and from the API's own notes."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import translate
from functools import cache, cached_property
from itertools import product
from pathlib import Path

from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import ApiClass, Member

PRIORITIES = ("critical", "high", "medium", "low")

_DEMAND = re.compile(
    r"\b(must (not |only )?(be|have|call|already|first)|should (only|not|never) be (called|used)"
    r"|(can|may) only be (called|used)|only (works|valid)|do not (call|use)|requires that|warning:)",
    re.IGNORECASE,
)
_NOT_IN_PLAY = "should not be in play in editor mode"


@dataclass(frozen=True)
class Precondition:
    id: str
    check: str
    remedy: str
    priority: str
    source: str
    condition: str | None = None
    """The entry of `safety_status`'s `conditions` that decides it, if the editor can tell."""
    calls: tuple[str, ...] = ()
    """Globs on `Class.member`."""
    trap: str | None = None
    """What the call does, if `check_script` is to report each use of it."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(map(translate, self.calls)))

    def record(self) -> dict[str, str]:
        return {"check": self.check, "remedy": self.remedy, "priority": self.priority, "source": self.source}


@cache
def curated() -> list[Precondition]:
    tables = tomllib.loads(Path(__file__).with_name("preconditions.toml").read_text(encoding="utf-8"))
    del tables["format"]
    return [
        Precondition(name, **table | {"calls": tuple(glob for call in table["calls"] for glob in _expanded(call))})
        for name, table in tables.items()
    ]


def _expanded(pattern: str) -> Iterator[str]:
    return map("".join, product(*(part.split(",") for part in re.split("[{}]", pattern))))


def curated_for(name: str) -> list[Precondition]:
    """For a class's name or a member's `full_name`. It needs no index."""
    return [known for known in curated() if known.pattern.match(name)]


def preconditions_of(index: ApiIndex, found: ApiClass | Member) -> list[Precondition]:
    """The most important first."""
    if isinstance(found, ApiClass):
        return by_priority(curated_for(found.name))
    if not found.is_callable:
        return []
    known = curated_for(found.full_name)
    owner = index.find_class(found.owner)
    if owner and _NOT_IN_PLAY in owner.doc and all(other.condition != "no_play" for other in known):
        source = f"The engine's note on {owner.name}."
        known.append(Precondition("no_play", "Play is not running.", "Stop Play first.", "critical", source, "no_play"))
    return by_priority(known + noted(found))


def noted(member: Member) -> list[Precondition]:
    """The sentences of its doc that demand something."""
    remedy, source = "Make sure of it before the call.", f"The engine's note on {member.full_name}."
    sentences = re.split(r"(?<=[.!]) ", member.description)
    return [Precondition("api_note", text, remedy, "medium", source) for text in sentences if _DEMAND.search(text)]


def by_priority(preconditions: list[Precondition]) -> list[Precondition]:
    return sorted(dict.fromkeys(preconditions), key=lambda precondition: PRIORITIES.index(precondition.priority))

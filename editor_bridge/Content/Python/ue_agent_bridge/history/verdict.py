"""The judge's answer: which changes take the work back, and what is left as it is, with the reason."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ..changes import Change, SetValue
from .records import Record


class Outcome(Enum):
    KEPT = auto()
    """The person has changed it, or depends on it."""
    UNRESOLVED = auto()
    """It cannot be taken back, and the person is not provably the cause."""
    SUPERSEDED = auto()
    """A later step, which stays, wrote the same value."""
    ALREADY_BACK = auto()
    CANCELLED = auto()
    """Another of the changes to take back undoes it, as a deletion does a spawn."""


@dataclass(frozen=True)
class Left:
    outcome: Outcome
    reason: str = ""
    """Empty when there is nothing to report, or another record's report covers it."""
    details: dict[str, Any] = field(default_factory=dict)
    still_shows: bool = False
    """Whether memory still holds the agent's version."""


@dataclass
class Verdict:
    restores: list[Change] = field(default_factory=list)
    values: list[SetValue] = field(default_factory=list)
    removals: list[Change] = field(default_factory=list)
    left: dict[Record, Left] = field(default_factory=dict)

    def reverted_ids(self) -> set[str]:
        return {record_id for change in (*self.restores, *self.values, *self.removals) for record_id in change.reverts}

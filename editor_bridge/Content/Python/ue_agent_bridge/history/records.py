"""What the journal knows of each session, step and change."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..changes import AddAsset, Change, RemoveAsset, RestorePackages, SavePackages

NOTHING = "-"
"""In `Change.reverts`: the change serves a revert, but takes back no record itself."""
PERSON_NAME = "person"
"""The agent of what the person does in the panel or the menu. It is no session's work, and not for `undo`."""


@dataclass(eq=False)
class Session:
    id: str
    name: str
    agent: str
    began_at: float
    active_at: float
    ended: bool = False


@dataclass(eq=False)
class Step:
    number: int
    command: str
    agent: str
    session: str | None
    at: float
    records: list["Record"] = field(default_factory=list)
    took_back: list["Record"] = field(default_factory=list)
    """For the step that closes an undo or a rollback: all that it took back, by whatever means."""
    redone: bool = False

    @property
    def title(self) -> str:
        return title_of(self.command)


@dataclass(frozen=True)
class OpenFile:
    """A file that a step has opened in source control."""

    action: str
    suffix: str
    step: int
    session: str | None


def title_of(command: str) -> str:
    return f"Agent: {command}"


@dataclass(eq=False)
class Record:
    """One change, and where its effect is now."""

    id: str
    step: Step
    change: Change
    sessions: frozenset[str]
    """The session of its step, and that of the record that it applies again."""
    in_memory: bool = True
    in_file: bool = False
    reverted_by: list["Record"] = field(default_factory=list)
    unsure: bool = False
    """A save was inferred rather than seen, so `in_file` may be wrong."""
    masked: bool = False
    """At the last save, something else had replaced its effect."""
    lost: bool = False
    """A crash took it, and nobody has recovered or rolled it back."""
    passed_over: bool = False
    """An undo or rollback could not, or did not need to, take it back. `undo` does not try again."""
    handed_over: bool = False
    """It was to be taken back, but a later step had written the same value. It goes when that one does."""

    @property
    def order(self) -> tuple[int, int]:
        return self.step.number, int(self.id.partition(".")[2])

    @property
    def is_work(self) -> bool:
        """False for saves, restores, and for the changes that take others back."""
        return not self.change.reverts and not isinstance(self.change, SavePackages | RestorePackages)

    @property
    def live(self) -> bool:
        return self.in_memory and not any(other.in_memory for other in self.reverted_by)

    @property
    def on_disk(self) -> bool:
        return self.in_file and not self.masked and not any(other.in_file for other in self.reverted_by)


def restored_pairs(records: Iterable[Record]) -> list[Record]:
    """Each live delete, with the restore of the same item from the trash. Together they change nothing."""
    deleted: dict[str, Record] = {}
    paired = []
    for record in records:
        change = record.change
        if isinstance(change, RemoveAsset):
            deleted[change.trash_item] = record
        elif isinstance(change, AddAsset) and change.trash_item in deleted:
            paired += [record, deleted.pop(change.trash_item)]
    return paired

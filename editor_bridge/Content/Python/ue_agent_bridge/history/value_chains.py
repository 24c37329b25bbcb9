"""Judges the agent's writes to one slot: a value goes back only while it still holds what the agent wrote."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..changes import SetValue
from ..engine import assets, identity, partition, parts, plain
from .records import Record
from .verdict import Left, Outcome


@dataclass
class Chain:
    inverse: SetValue | None = None
    taken: list[Record] = field(default_factory=list)
    left: dict[Record, Left] = field(default_factory=dict)

    def give_up(self, left: Left) -> None:
        self.left |= first_speaks(self.taken, left)
        self.inverse, self.taken = None, []


def value_of(record: Record) -> SetValue:
    assert isinstance(record.change, SetValue)
    return record.change


def missing(names: Collection[str]) -> list[str]:
    """Those of the actors and assets that do not exist."""
    actors = [name for name in names if not name.startswith("/") and identity.find(name) is None]
    unloaded = partition.unloaded(actors)
    gone = [name for name in names if name.startswith("/") and assets.entry_at(name) is None]
    return sorted(gone + [name for name in actors if name not in unloaded])


def judge_chain(
    live: Sequence[Record], wanted: Collection[Record], current: Any, force: bool, was_absent: Callable[[str], bool]
) -> Chain:
    """`live` is every live write to the slot, newest first, and `wanted` those that are to be taken back."""
    chain = Chain()
    value = current
    for index, record in enumerate(live):
        rest = [older for older in live[index:] if older in wanted]
        if record not in wanted and not (record.handed_over and (chain.taken or rest)):
            reason = f"Step {record.step.number} set it since. Taking that step back will now undo both."
            chain.left = first_speaks(rest, Left(Outcome.SUPERSEDED, reason, still_shows=True))
            break
        # What the person wrote also blocks every older write, even one that wrote the same value.
        if not (force or plain.same(value, value_of(record).after)):
            chain.left = first_speaks(rest, _overwritten(rest, value, was_absent)) if rest else {}
            break
        chain.taken.append(record)
        value = value_of(record).before
    if chain.taken:
        newest = value_of(chain.taken[0])
        kind = parts.kind_of(newest.slot)
        if kind and value is not None and any(value_of(record).after is None for record in chain.taken):
            value = kind.returning(value)
        chain.inverse = replace(newest.inverse(), before=current, after=value, reverts=[r.id for r in chain.taken])
        if pinned := {name: pin for r in chain.taken for name, pin in (value_of(r).pinned or {}).items()}:
            chain.inverse = replace(chain.inverse, pinned=pinned)
    return chain


def first_speaks(records: Sequence[Record], left: Left) -> dict[Record, Left]:
    return {record: left if index == 0 else replace(left, reason="") for index, record in enumerate(records)}


def _overwritten(blocked: Sequence[Record], value: Any, was_absent: Callable[[str], bool]) -> Left:
    newest = value_of(blocked[0])
    if plain.same(value, value_of(blocked[-1]).before):
        return Left(Outcome.ALREADY_BACK)
    details = {"agent_value": plain.for_display(newest.after), "current_value": plain.for_display(value)}
    if gone := missing(newest.needs):
        return Left(Outcome.UNRESOLVED, f"The agent pointed it at {gone[0]}, which no longer exists.", details)
    if not newest.references(value) - newest.needs and (gone := sorted(filter(was_absent, newest.needs))):
        return Left(Outcome.UNRESOLVED, f"The agent pointed it at {gone[0]}, which was gone for a time.", details)
    if any(record.unsure or any(other.unsure for other in record.reverted_by) for record in blocked):
        reason = "It is not what the agent last wrote, and its file changed unobserved, so the cause is unknown."
        return Left(Outcome.UNRESOLVED, reason, details)
    return Left(Outcome.KEPT, "The person changed it after the agent did.", details)

"""Judges a component that an agent added or removed as one value, with the writes to its properties folded in.

Those cannot be judged alone: a property cannot be read or written while its component is missing.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import unreal

from ..changes import find_thing
from ..engine import components, plain
from .records import Record
from .value_chains import Chain, first_speaks, value_of
from .verdict import Left, Outcome


def _key(record: Record) -> str:
    """The value that it wrote, or nothing if it added or removed the component."""
    return components.owner_of(value_of(record).slot)[1]


def _stages(records: Sequence[Record]) -> Iterator[tuple[list[Record], Record | None]]:
    """Each adding or removal with the edits made since, newest first, and at last the edits before them all."""
    edits: list[Record] = []
    for record in records:
        if _key(record):
            edits.append(record)
        else:
            yield edits, record
            edits = []
    yield edits, None


@dataclass
class ComponentJudge:
    """For one actor. One that is not `readable` is taken to be as the agent left it."""

    wanted: Collection[Record]
    judge_slot: Callable[[Sequence[Record], Any], Chain]
    force: bool
    readable: bool
    _going: set[str] = field(default_factory=set)

    def chains(self, live: Collection[Record]) -> dict[str, Chain]:
        """By name, for each component whose adding or removal is wanted."""
        by_name: dict[str, list[Record]] = defaultdict(list)
        names = []
        for record in sorted(live, key=lambda record: record.order, reverse=True):
            name, key = components.owner_of(value_of(record).slot)
            by_name[name].append(record)
            names += [name] if name and not key and record in self.wanted else []
        return {name: self._chain(name, by_name[name]) for name in dict.fromkeys(names)}

    def _chain(self, name: str, records: Sequence[Record]) -> Chain:
        newest = value_of(next(record for record in records if not _key(record)))
        state = current = newest.current() if self.readable else newest.after
        chain, left = Chain(), None
        for edits, event in _stages(records):
            unedited, undone = self._without(edits, state)
            if event is None or event not in self.wanted:
                state, left = unedited, event and _staying(event)
                chain.taken += undone.taken
                chain.left |= undone.left
                break
            if left := self._obstacle(name, event, [edit for edit in edits if edit not in undone.taken], unedited):
                break
            chain.taken += [edit for edit in edits if edit in self.wanted or edit in undone.taken] + [event]
            state = value_of(event).before
        if left:
            rest = (r for r in records if r in self.wanted and r not in chain.taken and r not in chain.left)
            chain.left |= first_speaks(sorted(rest, key=_key), left)
        if chain.taken:
            chain.inverse = replace(newest.inverse(), before=current, after=state, reverts=[r.id for r in chain.taken])
        if state is None:
            self._going.add(name)
        return chain

    def _without(self, edits: Sequence[Record], state: Any) -> tuple[Any, Chain]:
        """The component once these edits are taken back, as far as each may be."""
        undone = Chain()
        if state is None or not edits:
            return state, undone
        values = components.defaults_of(state["class"]) | state["values"]
        for key in dict.fromkeys(map(_key, edits)):
            writes = [edit for edit in edits if _key(edit) == key]
            chain = self.judge_slot(writes, values.get(key) if self.readable else value_of(writes[0]).after)
            values |= {key: chain.inverse.after} if chain.inverse else {}
            undone.taken += chain.taken
            undone.left |= chain.left
        undone.taken.sort(key=lambda record: record.order, reverse=True)
        return components.described(state["class"], state["parent"], values), undone

    def _obstacle(self, name: str, event: Record, remaining: Sequence[Record], state: Any) -> Left | None:
        change = value_of(event)
        if staying := [edit for edit in remaining if edit not in self.wanted]:
            return _staying(staying[0])
        if self.force or not self.readable or (state is None and change.before is None):
            return None
        if not plain.same(state, change.after):
            return Left(Outcome.KEPT, "The person changed it after the agent did.", still_shows=state is not None)
        actor = find_thing(change.thing)
        assert isinstance(actor, unreal.Actor)
        if state and (attached := sorted(set(components.dependants(actor, name)) - self._going)):
            return Left(Outcome.KEPT, f"{attached[0]} is attached to it.", still_shows=True)
        return None


def _staying(record: Record) -> Left:
    reason = f"Step {record.step.number} changed it since. Take that step back first."
    return Left(Outcome.UNRESOLVED, reason, still_shows=True)

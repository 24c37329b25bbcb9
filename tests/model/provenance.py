"""Who wrote each value in memory and on disk, worked out from snapshots alone.

Each slot has a set of writes that may have put its value there. There are several when a value that was written more
than once comes back, and the oracle then accepts whatever is right for any one of them.
"""

from collections import defaultdict
from dataclasses import dataclass

from model.snapshot import EXISTS, REFERENCES, name_of

AGENT, PERSON, NOBODY = "agent", "person", "nobody"


@dataclass(frozen=True, eq=False)
class Write:
    value: object
    author: str = NOBODY
    over: frozenset = frozenset()
    """The writes that it replaced."""
    session: str | None = None
    step: int | None = None
    """None when a redo or a recovery wrote it."""

    def __repr__(self):
        return f"{self.author}:{self.value}"


def beneath(writes, author):
    """All that taking back one author's writes, one after another, can uncover."""
    found, waiting = set(), list(writes)
    while waiting:
        write = waiting.pop()
        if write.author == author:
            waiting += write.over - found
            found |= write.over
    return found


def having(value, writes):
    return frozenset(write for write in writes if write.value == value)


def only_by(author, writes):
    return all(write.author == author for write in writes)


def value_of(writes):
    return next(iter(writes)).value


class Layer(dict):
    """The writes of each (thing, slot). A thing that is gone keeps its slots, in case it comes back."""

    def __init__(self, untouched):
        super().__init__()
        self._untouched = untouched

    def __missing__(self, key):
        return self._untouched[key]

    def differences(self, things):
        """Each slot whose value is no longer the one on record, with the new value."""
        keys = {*self, *((name, slot) for name, thing in things.items() for slot in thing.slots)}
        current = {
            (name, slot): things[name].slots.get(slot) if name in things else None
            for name, slot in keys
            if name in things or slot == EXISTS
        }
        return dict(sorted((key, value) for key, value in current.items() if value != value_of(self[key])))


class Provenance:
    def __init__(self, start):
        self._untouched = defaultdict(lambda: frozenset([Write(None)]))
        self._written = defaultdict(set)
        self.memory, self.disk = Layer(self._untouched), Layer(self._untouched)
        for key, value in self.memory.differences(start.memory).items():
            self.memory[key] = self.disk[key] = self._untouched[key] = frozenset([Write(value)])
        self.dropped_by_a_load = set()
        self.homes = {}
        """The package in which each thing was last seen."""
        self.touched_by_person = set()
        """Each (thing, slot) that the person ever changed."""
        self.users = defaultdict(set)
        """By name, each (thing, slot) that ever referred to it."""

    def history(self, key):
        return self._written[key] | self._untouched[key]

    def _write(self, key, value, author, **fields):
        write = Write(value, author, self.memory[key], **fields)
        self._written[key].add(write)
        if key[1] in REFERENCES and value:
            self.users[value].add(key)
        return frozenset([write])

    def agent_edited(self, now, session, step):
        changed = self.memory.differences(now.memory)
        # What another session once wrote on a thing that this one restores is this one's work too.
        for key, writes in list(self.memory.items()):
            if changed.get((key[0], EXISTS)) and key not in changed and only_by(AGENT, writes):
                self.memory[key] = writes | self._write(key, value_of(writes), AGENT, session=session, step=step)
        for key, value in changed.items():
            revived = self.disk[key] if self.is_revived(key, value) else frozenset()
            self.memory[key] = revived | self._write(key, value, AGENT, session=session, step=step)

    def is_revived(self, key, value):
        """A file's reference that led nowhere leads to whatever comes to stand at that path."""
        dangled = key[1] in REFERENCES and only_by(NOBODY, self.memory[key]) and value_of(self.memory[key]) is None
        return dangled and value_of(self.disk[key]) == value

    def person_edited(self, now):
        for key, value in self.memory.differences(now.memory).items():
            # The known limit: exactly what the agent last wrote cannot be told from the agent's own write.
            covered = {w for w in beneath(self.memory[key], PERSON) if w.author != PERSON}
            covered |= self.disk[key] if self.is_revived(key, value) else set()
            self.memory[key] = self._write(key, value, PERSON) | having(value, covered)
            self.touched_by_person.add(key)

    def person_travelled(self, now):
        """Ctrl+Z and Ctrl+Y bring back earlier writes."""
        for key, value in self.memory.differences(now.memory).items():
            self.memory[key] = having(value, self.history(key)) or self._write(key, value, PERSON)
            self.touched_by_person.add(key)

    def loaded(self, now, packages=None):
        """Memory of those packages, or of all, is what the files hold."""
        changed = self.memory.differences(now.memory)
        self.dropped_by_a_load |= {name for (name, slot), value in changed.items() if slot == EXISTS and not value}
        for key in {*self.memory, *changed}:
            thing = now.memory.get(key[0])
            if key in changed or packages is None or (thing.package if thing else self.homes.get(key[0])) in packages:
                value = changed[key] if key in changed else value_of(self.memory[key])
                if thing or key[1] == EXISTS:
                    # A reference to something that was never saved loads as null.
                    found = having(value, self.disk[key] | self.memory[key])
                    self.memory[key] = found or self._write(key, value, NOBODY)

    def reveal_batched_edits(self, before, now, batches):
        """A batch may edit an actor and then delete it. No snapshot shows that edit until the actor is back."""
        for key, value in self.memory.differences(now.memory).items():
            if key[0] in before.memory or key[1] == EXISTS or having(value, beneath(self.memory[key], AGENT)):
                continue
            for deletion in (write for write in self.memory[key[0], EXISTS] if write.step in batches):
                self.memory[key] = self._write(key, value, AGENT, session=deletion.session, step=deletion.step)

    def taken_back(self, now, session, may_replay):
        changed = self.memory.differences(now.memory)
        # Writes that add up to nothing, as a delete and a restore do, are as good as taken back.
        for layer in (self.memory, self.disk):
            for key, writes in layer.items():
                if layer is self.disk or key not in changed:
                    layer[key] = writes | having(value_of(writes), beneath(writes, AGENT))
                    # So may a write that was taken back, and an earlier one of the same value applied again.
                    layer[key] |= having(value_of(writes), self._written[key] if may_replay else ())
        for key, value in changed.items():
            self.memory[key] = having(value, beneath(self.memory[key], AGENT)) or self._again(key, value, session)

    def replayed(self, now, session):
        for key, value in self.memory.differences(now.memory).items():
            self.memory[key] = self._again(key, value, session)

    def _again(self, key, value, session):
        earlier = having(value, self.history(key))
        sessions = {session, *(write.session for write in earlier if write.author == AGENT)}
        fresh = [write for name in sessions for write in self._write(key, value, AGENT, session=name)]
        return frozenset([*fresh, *(write for write in earlier if write.author != AGENT)])

    def follow_files(self, before, now):
        """Call after memory is up to date."""
        written = now.written_since(before)
        if not written:
            return
        changed = self.disk.differences(now.disk)
        for key, value in changed.items():
            found = having(value, self.memory[key]) or having(value, self.history(key))
            self.disk[key] = found or frozenset([Write(value)])
        for key, writes in self.memory.items():
            thing = now.disk.get(key[0])
            if key not in changed and (thing is None or thing.package in written):
                self.disk[key] |= having(value_of(self.disk[key]), writes)

    def person_had_to_do_with(self, name, seen=()):
        """Whether the person changed the thing, referred to it, or had to do with something that refers to it."""
        if any(name_of(thing) == name for thing, _ in self.touched_by_person):
            return True
        users = {name_of(thing) for thing, _ in self.users[name]}.difference(seen)
        return any(self.person_had_to_do_with(user, (*seen, name)) for user in users)

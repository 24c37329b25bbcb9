"""Judges one undo or rollback by the snapshots around it, its reply, and who wrote each value."""

from model.provenance import AGENT, PERSON, beneath, having, only_by, value_of
from model.snapshot import EXISTS, FOLDER, MATERIAL, PARENT, REFERENCES, name_of, short_name

_WARNINGS = ("saved_on_disk", "deleted_not_restored", "recreated", "kept_user_edits", "unresolved")
_SLOTS = {"attachment": PARENT, "location": "relative_location", "relative_scale": "relative_scale3d"}
_PLACEMENT = (PARENT, "relative_location", "relative_rotation", "relative_scale3d")


def slot_of(item):
    """The slot that a reported item is about; None if it is about the whole thing."""
    if "property" not in item:
        return FOLDER if item["change"] == "move_asset" else None
    name = item["property"].rpartition(".")[2]
    return MATERIAL if name.startswith(MATERIAL) else _SLOTS.get(name, name)


def require_unchanged(before, now):
    for part in ("state", "disk", "dirty", "undo"):
        assert before.dump[part] == now.dump[part], f"changed although it said not: {part}"
    assert not now.written_since(before), "changed although it said not: files"


def require_sound_replay(known, now, batches):
    """A redo or a recovery writes only what an agent wrote before, and only over what that write found."""
    changed = known.memory.differences(now.memory)
    for key, value in changed.items():
        # No snapshot shows what a batch's second write to a value found.
        is_batched = only_by(AGENT, known.memory[key]) and any(
            w.step in batches for w in having(value, known.history(key))
        )
        if not is_batched and (key[1] == EXISTS or (key[0], EXISTS) not in changed):
            assert _is_replay(known, key, value), f"replayed over other work: {key} {known.memory[key]} -> {value}"


def _is_replay(known, key, value):
    found = beneath(having(value, known.history(key)), AGENT)
    return bool(having(value_of(known.memory[key]), found))


class TakeBack:
    """`wanted` says whether a write of the agent's was to go. `may_replay` allows earlier work to come back."""

    def __init__(self, known, before, now, data, wanted, may_replay=False):
        self._known = known
        self._before = before
        self._now = now
        self._data = data
        self._wanted = wanted
        self._may_replay = may_replay

    def require_nothing_lost(self):
        """Call while the provenance still describes the moment before."""
        self._check_memory()
        self._check_files()

    def _may_go(self, writes):
        return any(write.author == AGENT and (write.step is None or self._wanted(write)) for write in writes)

    def _check_memory(self):
        memory = self._known.memory
        for key, value in memory.differences(self._now.memory).items():
            writes = memory[key]
            if self._may_replay and (_is_replay(self._known, key, value) or key[0] not in self._before.memory):
                continue
            if self._known.is_revived(key, value) or (key[0] not in self._before.memory and self._leads_nowhere(key)):
                continue
            # A thing that a load took away comes back as it was when it was deleted, without later unsaved writes.
            if key[0] in self._known.dropped_by_a_load - self._before.memory.keys() and key[1] != EXISTS:
                continue
            # A delete and a restore by another session add up to nothing.
            writes |= having(value_of(writes), beneath(writes, AGENT)) if key[1] == EXISTS else set()
            assert self._may_go(writes), f"lost from memory: {key} {set(writes)} -> {value}"
            if self._may_replay and self._is_others_work(key, value):
                continue
            assert having(value, beneath(writes, AGENT)), f"went back to a wrong value: {key} {set(writes)} -> {value}"
            if key[1] == EXISTS and value is None:
                self._require_no_value_of_the_person(memory, key[0], "memory")

    def _is_others_work(self, key, value):
        """Whether another session wrote the value, which a rollback applies again if its own session undid that."""
        return any(w.author == AGENT and not self._wanted(w) for w in having(value, self._known.history(key)))

    def _leads_nowhere(self, key):
        """A thing that comes back cannot refer to, or hang from, what was deleted while it was away."""
        slot = PARENT if key[1] in _PLACEMENT else key[1]
        target = value_of(self._known.memory[key[0], slot]) if slot in REFERENCES else None
        return target is not None and target not in map(name_of, self._now.memory)

    def _require_no_value_of_the_person(self, layer, name, where):
        # Taking back a restore puts the thing back in the trash, whole, where an agent had put it before.
        if any(write.author == AGENT for write in having(None, beneath(layer[name, EXISTS], AGENT))):
            return
        for key, writes in layer.items():
            # A value that is absent, as at the thing's birth, is nothing to lose.
            if key[0] == name and value_of(writes) is not None:
                assert not only_by(PERSON, writes), f"removed from {where} with the person's value: {key} {set(writes)}"

    def _check_files(self):
        known = self._known
        for key, value in known.disk.differences(self._now.disk).items():
            name, slot = key
            on_disk, in_memory = known.disk[key], known.memory[key]
            # The trash holds an asset with its unsaved edits, and restoring it writes them to its file.
            if name not in self._before.memory and name in self._now.memory:
                continue
            if slot == EXISTS and value is None and not self._may_replay:
                self._require_no_value_of_the_person(known.disk, name, "disk")
            # Any save drops a reference that already leads nowhere.
            dangled = slot in REFERENCES and value_of(on_disk) not in {None, *map(name_of, self._before.memory)}
            if self._may_replay or dangled:
                continue
            assert not only_by(PERSON, on_disk), f"lost from disk: {key} {set(on_disk)} -> {value}"
            unsaved = only_by(PERSON, in_memory) and value == value_of(in_memory)
            assert not unsaved, f"saved the person's unsaved edit: {key} {set(on_disk)} -> {value}"
        gone = set(map(name_of, self._before.disk)) - set(map(name_of, self._now.disk))
        for name, thing in self._now.disk.items():
            for slot in REFERENCES:
                assert thing.slots.get(slot) not in gone, f"a file refers to what was removed: {name} {slot}"

    def require_all_reported(self):
        """Call once the provenance describes the moment after."""
        for key, writes in self._known.memory.items():
            if self._stays(key, writes, self._now.memory):
                assert self._is_reported(key), f"stays in memory unreported: {key} {set(writes)}"
        for key, writes in self._known.disk.items():
            if self._stays(key, writes, self._now.disk) and not self._is_reported(key):
                thing = self._now.disk.get(key[0]) or self._now.memory.get(key[0])
                listed = self._data["saved_on_disk"]
                assert thing.package in listed if thing else listed, f"stays on disk unreported: {key} {set(writes)}"

    def _stays(self, key, writes, things):
        shows = key[0] in things or key[1] == EXISTS
        return shows and all(write.author == AGENT and self._wanted(write) for write in writes)

    def _is_reported(self, key):
        name, slot = name_of(key[0]), key[1]
        items = self._data["kept_user_edits"] + self._data["unresolved"]
        return name in map(short_name, self._data["deleted_not_restored"]) or any(
            short_name(item["target"]) == name and slot_of(item) in (None, slot) for item in items
        )

    def require_true_reports(self, known_guids):
        data = self._data
        assert (data["verdict"] == "pass") == (not any(data[name] for name in _WARNINGS)), "wrong verdict"
        for item in data["kept_user_edits"]:
            assert self._person_is_involved(item), f"blames the person: {item}"
        for label in data["deleted_not_restored"]:
            deleted = [
                key
                for key, writes in self._known.memory.items()
                if name_of(key[0]) == short_name(label) and key[1] == EXISTS and value_of(writes) is None
            ]
            assert deleted, f"deleted_not_restored exists: {label}"
        for package in data["saved_on_disk"]:
            assert self._file_holds_agent_work(package), f"saved_on_disk holds no work of the agent: {package}"
        self._check_asset_lists()
        self._check_recreated(known_guids)

    def _person_is_involved(self, item):
        name, slot = short_name(item["target"]), slot_of(item)
        if slot is None:
            return self._known.person_had_to_do_with(name)
        slots = {EXISTS, slot, *(_PLACEMENT if slot in _PLACEMENT else ())}
        return any(name_of(thing) == name and part in slots for thing, part in self._known.touched_by_person)

    def _file_holds_agent_work(self, package):
        things = self._before.memory | self._now.memory | self._now.disk
        return any(
            write.author == AGENT
            for (name, slot), writes in self._known.disk.items()
            if (things[name].package == package if name in things else slot == EXISTS)
            for write in writes
        )

    def _check_asset_lists(self):
        data, before, now = self._data, self._before, self._now
        removed, restored = (set(map(short_name, data[name])) for name in ("removed_assets", "restored_assets"))
        went = {name_of(key) for key, thing in before.memory.items() if not thing.guid and key not in now.memory}
        came = {name_of(key) for key, thing in now.memory.items() if not thing.guid and key not in before.memory}
        # An asset may be restored only to be removed again.
        assert went <= removed <= went | restored, f"removed_assets is wrong: {removed}, not {went}"
        assert came <= restored <= came | removed, f"restored_assets is wrong: {restored}, not {came}"
        written = now.written_since(before)
        claimed = set(map(short_name, data["resaved"]))
        assert claimed <= set(map(short_name, written)) | removed, f"resaved was not written: {claimed}"
        unlisted = set(map(short_name, written)) - claimed - removed - restored
        assert not unlisted, f"written but not in resaved: {unlisted}"

    def _check_recreated(self, known_guids):
        copies = {name for name, thing in self._now.memory.items() if thing.guid and thing.guid not in known_guids}
        listed = {item["label"] for item in self._data["recreated"]}
        assert copies == listed, f"recreated is wrong: {listed}, not {copies}"

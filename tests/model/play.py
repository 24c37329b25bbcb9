"""One sequence of actions by the agent and the person, each judged by the oracle as it happens."""

import functools
from collections import Counter

from model import oracle, person
from model.provenance import Provenance
from model.rig import Rig
from ue_agent_mcp.mock_editor.editor import EditorBlocked, EditorCrashed

FAILURES = (Exception, EditorBlocked, EditorCrashed)
_WRITE_FILES = ("save_level", "save_assets", "delete_assets", "restore_from_trash", "move_asset")
_LISTS = ("removed_assets", "restored_assets", "resaved", "saved_on_disk", "deleted_not_restored", "recreated")


def action(method):
    """Notes the call, so that a failing sequence can be printed, shortened and played again."""

    @functools.wraps(method)
    def noted(self, *arguments, **options):
        self.script.append((method.__name__, arguments, options))
        return method(self, *arguments, **options)

    return noted


class Play:
    def __init__(self, engine="5.6", switches=None):
        self.setup = {"engine": engine, "switches": switches or {}}
        self.script = []
        self.reached = Counter()
        self.sessions = []
        self.session = None
        self._sessions_that_undid = set()
        self._batches = set()
        self._rig = Rig(**self.setup)
        self.start = self.now = self._rig.look()
        self.known = Provenance(self.now)
        self._guids = set()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._rig.close()

    def _look(self):
        errors = self._rig.host.editor.errors
        assert not errors, f"a callback failed: {errors[0]}"
        before, self.now = self.now, self._rig.look(self.now)
        self._guids.update(thing.guid for thing in before.memory.values())
        self.known.homes |= {name: thing.package for name, thing in before.memory.items()}
        return before

    def _call(self, command, **params):
        """Gives the snapshot from before, and the reply, which has `data` only if something may have changed."""
        reply = self._rig.host.call(command, **params)
        before = self._look()
        error = reply["error"]
        self.reached[f"{command} refused: {error['code']}" if error else command] += 1
        if error:
            assert error["code"] not in ("engine_error", "invalid_arguments"), f"{error['code']}: {command} {error}"
            assert error["made_no_changes"], f"stopped halfway: {command} {error}"
        if error or params.get("dry_run"):
            oracle.require_unchanged(before, self.now)
        return before, reply

    def _begin(self):
        if self.session is None:
            self.session = f"work {len(self.sessions) + 1}"
            self.sessions.append(self.session)
            self._rig.host.ok("begin_agent_session", name=self.session)

    def read(self, command, **params):
        return self._rig.host.ok(command, **params)

    @action
    def agent(self, command, **params):
        """Any edit, save or level change. It begins a session if none is open."""
        self._begin()
        before, reply = self._call(command, **params)
        if not reply["ok"] and reply["error"]["code"] == "conflict":
            self._read_again(reply["error"]["target"], reply["error"]["property"])
            before, reply = self._call(command, **params)
        if reply["ok"]:
            assert command in _WRITE_FILES or not self.now.written_since(before), f"an edit wrote files: {command}"
            if command == "open_level":
                assert not _unsaved_in_level(before), "opening a level dropped unsaved work"
                self.known.loaded(self.now, {before.level})
            else:
                self.known.agent_edited(self.now, self.session, reply["data"]["step"])
            if command == "batch" and reply["data"]["step"]:
                self._batches.add(reply["data"]["step"])
            self.known.follow_files(before, self.now)
        return reply

    def _read_again(self, target, name):
        """An agent that has seen the person's value may overwrite it."""
        if name == "location":
            self.read("get_actor", actor=target)
        else:
            self.read("get_properties", target=target, names=[name])

    @action
    def restore(self, position=0):
        """Brings back an item of the trash, counted from the newest."""
        if items := self.read("list_trash")["items"]:
            Play.agent.__wrapped__(self, "restore_from_trash", item=items[position % len(items)]["item"])

    @action
    def end_session(self):
        if self.session:
            before, _ = self._call("end_agent_session")
            oracle.require_unchanged(before, self.now)
            self.session = None

    @action
    def undo(self, steps=1, dry_run=False):
        return self._undo("undo", steps=steps, dry_run=dry_run)

    @action
    def revert(self, position):
        """Takes back one step, counted from the newest."""
        steps = self.read("get_undo_history")["steps"]
        return self._undo("revert_step", step=steps[position % len(steps)]["step"]) if steps else None

    def _undo(self, command, **params):
        before, reply = self._call(command, **params)
        if reply["ok"] and not params.get("dry_run"):
            self._sessions_that_undid.add(self.session)
            self._judge(before, reply["data"], lambda write: write.step in reply["data"]["steps"])
        return reply

    @action
    def replay(self, command):
        """`redo` or `recover_work`."""
        before, reply = self._call(command)
        if reply["ok"]:
            oracle.require_sound_replay(self.known, self.now, self._batches)
            self.known.replayed(self.now, self.session)
            self.known.follow_files(before, self.now)
            self.reached[f"{command} applied something"] += bool(reply["data"]["applied"])
        return reply

    @action
    def rollback(self, position=0, dry_run=False):
        """Rolls back a session, counted from the newest."""
        if not self.sessions:
            self._begin()
        return self._rollback(self.sessions[-1 - position % len(self.sessions)], dry_run)

    def _rollback(self, name, dry_run=False):
        named = {} if name == self.session else {"session": name}
        before, reply = self._call("rollback_agent_session", dry_run=dry_run, **named)
        if not reply["ok"]:
            assert reply["error"]["code"] == "unsaved_changes", f"rollback refused: {reply['error']}"
            assert _unsaved_in_level(before) or before.differs_from_its_file(), (
                "refused for unsaved changes, but the level has none"
            )
        elif not dry_run:
            may_replay = name in self._sessions_that_undid and len(self.sessions) > 1
            self._judge(before, reply["data"], lambda write: write.session == name, may_replay)
            if name == self.session:
                self.session = None
        return reply

    @action
    def finish(self):
        """Rolls back every session, newest first, and gives the last report."""
        data = None
        for name in reversed(self.sessions):
            reply = self._rollback(name)
            if not reply["ok"]:
                self._person(person.SAVE_LEVEL, self.known.person_edited)
                reply = self._rollback(name)
            assert reply["ok"], f"rollback refused after a save: {reply['error']}"
            data = reply["data"]
        return data

    def _judge(self, before, data, wanted, may_replay=False):
        self.known.reveal_batched_edits(before, self.now, self._batches)
        take_back = oracle.TakeBack(self.known, before, self.now, data, wanted, may_replay)
        take_back.require_nothing_lost()
        self.known.taken_back(self.now, self.session, may_replay)
        self.known.follow_files(before, self.now)
        take_back.require_all_reported()
        take_back.require_true_reports(self._guids)
        self.reached.update(name for name in (*_LISTS, "kept_user_edits", "unresolved") if data[name])
        self.reached[data["verdict"]] += 1
        closed = {level for level in data["resaved"] if "/Maps/" in level} - {before.level}
        self.reached["reverted in a closed level"] += bool(closed)
        self.reached["resaved the partitioned level"] += "/Game/Maps/Open" in data["resaved"]

    def _person(self, code, account):
        self._rig.host.python(person.script(code))
        before = self._look()
        account(self.now)
        self.known.follow_files(before, self.now)

    @action
    def person_edits(self, what, target, other=None, value=None, recorded=True):
        self._person(person.edit(what, target, other, value, recorded), self.known.person_edited)

    @action
    def person_spawns(self, label, x):
        self._person(person.spawn(label, x), self.known.person_edited)

    @action
    def person_deletes_asset(self, path):
        self._person(person.delete_asset(path), self.known.person_edited)

    @action
    def person_makes_asset(self, path, mark):
        # The editor would ask whether to overwrite a file.
        if path not in self.now.stamps:
            self._person(person.make_instance(path, mark), self.known.person_edited)

    @action
    def person_saves(self, what="level"):
        """`level`, `all` or an asset's path."""
        code = {"level": person.SAVE_LEVEL, "all": person.SAVE_ALL}.get(what) or person.save_asset(what)
        self._person(code, self.known.person_edited)

    @action
    def person_presses(self, verb):
        """`UNDO` or `REDO`."""
        self._person(person.press(verb), self.known.person_travelled)

    @action
    def person_opens(self, level):
        """Drops whatever is unsaved in the open level."""
        left = self.now.level
        self._person(person.open_level(level), lambda now: self.known.loaded(now, {left}))

    @action
    def restart(self, crash=True):
        self._rig.crash() if crash else self._rig.restart()
        before = self._look()
        assert not self.now.written_since(before), "starting up wrote files"
        self.known.loaded(self.now)
        self.reached["crash" if crash else "clean restart"] += 1


def _unsaved_in_level(snapshot):
    """The unsaved packages of the open level."""
    return [package for package in snapshot.dump["dirty"] if "/Maps/" in package]

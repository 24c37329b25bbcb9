"""The laws that every command obeys, tried on the example in its catalog record.

UE_AGENT_FAULTS chooses the engine calls at which faults are injected:

    spread  (default) a few, evenly spaced among those that `names` tries
    names   the first, middle and last use of each call, or every call where there are few
    all     every call, each on a new editor, with every law on every engine
"""

import json
import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

import pytest

from bridge.support import FLIPPED, IN_PROCESS_COMMANDS, INJECTED, PROCESS_DOMAIN, Person, without_identities
from ue_agent_mcp.arguments.calls import prepare
from ue_agent_mcp.catalog import built_in_catalog
from warm_bridge import WarmEditor

FAULTS = os.environ.get("UE_AGENT_FAULTS") or "spread"
FEW_CALLS = 40
SPREAD = 12
EDITORS = {
    "5.6": {"engine": "5.6"},
    "5.7": {"engine": "5.7"},
    "5.8": {"engine": "5.8"},
    "5.6-flipped": {"engine": "5.6", "switches": FLIPPED},
    "5.8-flipped": {"engine": "5.8", "switches": FLIPPED},
}
FAULTED_EDITORS = {
    "spread": [("5.6", "before")],
    "names": [("5.6", "before"), ("5.8-flipped", "after")],
    "all": list(product(EDITORS, ["before", "after"])),
}[FAULTS]
PERSONS_STEP = "The person's step"


def every(condition=lambda command: True, among=IN_PROCESS_COMMANDS):
    return pytest.mark.parametrize("command", list(filter(condition, among)), ids=lambda command: command.name)


def on(*editors):
    editors = list(EDITORS) if FAULTS == "all" else editors
    return pytest.mark.parametrize("options", [EDITORS[name] for name in editors], ids=editors)


@pytest.fixture
def benches(benches, request, monkeypatch):
    """Starts no engine that is too old for the command's example."""
    command, start = request.node.callspec.params["command"], benches.start
    used = [command, *(built_in_catalog().require(call["command"]) for call in command.example["setup"])]
    versions = [need.removeprefix("engine_") for each in used for need in each.needs if need.startswith("engine_")]

    def start_new_enough(engine="5.6", **options):
        return start(engine=max([engine, *versions]), editor_class=WarmEditor, **options)

    monkeypatch.setattr(benches, "start", start_new_enough)
    return benches


class Trial:
    """A command's example on a new editor, ready to run."""

    def __init__(self, bench, command, person_edits=None):
        """`person_edits` puts a step of the person's `before` or `after` those of the example's setup."""
        self.bench, self.command = bench, command
        settings = bench.project / "Config" / "UEAgent.toml"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text('approval = "agent"\n')
        self._fields = {}
        if person_edits == "before":
            self._edit_as_the_person()
        for call in command.example["setup"]:
            reply = self._confirmed(call["command"], self._filled(call["params"]))
            assert reply["ok"], reply["error"]
            self._fields |= reply["data"]
        if person_edits == "after":
            self._edit_as_the_person()
        self.params = self._filled(command.example["params"])

    def _edit_as_the_person(self):
        wall = "unreal.load_asset('/Game/Surfaces/M_Wall')"
        self.bench.person.edit(f"{wall}.set_editor_property('two_sided', True)", PERSONS_STEP)

    def _filled(self, value):
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        return self._fields[value[1:]] if isinstance(value, str) and value.startswith("$") else value

    def _confirmed(self, name, params, before_each=lambda: None):
        before_each()
        reply = self.bench.call(name, **params)
        if not reply["ok"] and reply["error"]["code"] == "confirmation_required":
            before_each()
            reply = self.bench.call(name, **params, confirm_token=reply["error"]["confirm_token"])
        return reply

    def take_back(self, name, **params):
        __tracebackhide__ = True
        reply = self._confirmed(name, params)
        assert reply["ok"], reply["error"]
        return reply["data"]

    def call(self, **options):
        return self._confirmed(self.command.name, self.params | options)

    def ok(self, **options):
        __tracebackhide__ = True
        reply = self.call(**options)
        assert reply["ok"], reply["error"]
        return reply["data"]

    def watched(self, fault=None):
        """The reply, and the engine calls that the command made as (name, occurrence). The one at `fault` raises."""
        calls, counts = [], Counter()

        def watch(name):
            if self.bench.running_command() == self.command.name:
                counts[name] += 1
                calls.append((name, counts[name]))
                if calls[-1] == fault:
                    raise RuntimeError(INJECTED)

        self.bench.editor.watch_calls(watch)
        try:
            return self._confirmed(self.command.name, self.params, lambda: (calls.clear(), counts.clear())), calls
        finally:
            self.bench.editor.watch_calls(None)

    def observed(self):
        """The engine's dump, and what the bridge has on record."""
        ok = self.bench.ok
        steps = [step["step"] for step in ok("get_undo_history")["steps"]]
        return self.bench.dump(), steps, ok("list_trash"), ok("list_checkpoints"), ok("get_world_info")

    def contents(self):
        dump = self.bench.dump()
        return without_identities(dump["state"]), without_identities(dump["disk"])

    def contents_once_taken_back(self):
        self.bench.ok("stop_play")
        if self.bench.ok("get_world_info")["session"]:
            self.take_back("rollback_agent_session")
        elif self.bench.ok("get_undo_history")["steps"]:
            self.take_back("undo", to_step=0)
        return self.contents()


@every(among=built_in_catalog())
def test_a_command_has_a_valid_example(command):
    assert command.example.keys() >= {"params", "setup"}
    calls = [*command.example["setup"], {"command": command.name, "params": command.example["params"]}]
    for call in calls:
        prepare(built_in_catalog(), call["command"], call["params"])


@every(among=built_in_catalog())
def test_a_record_is_consistent(command):
    assert command.mutating == (command.effect != "read")
    assert command.reversible == (command.effect == "edit")
    assert ({"dry_run", "expected_revision"} <= command.input_schema["properties"].keys()) == command.mutating


@on("5.6", "5.8-flipped")
@every(lambda command: not command.mutating)
def test_a_read_changes_nothing_and_is_open_to_a_read_only_connection(benches, options, command):
    trial = Trial(benches.start(**options), command, "before")
    before, revision = trial.observed(), trial.bench.call("ping")["revision"]
    trial.ok(read_only=True)
    assert trial.observed() == before
    assert trial.bench.call("ping")["revision"] == revision


def _foreseeable(data):
    """What a preview can know: not the ids, and not the side effects that the engine adds."""
    changes = [
        {key: change.get(key) for key in ("change", "target", "property", "after")} for change in data["changes"]
    ]
    report = ("verdict", "undone", "removed_assets", "restored_assets", "resaved", "kept_user_edits", "unresolved")
    others = ("matched", "saved", "saves", "deleted", "restored")
    return sorted(changes, key=repr), {key: data.get(key) for key in report + others}


@on("5.6", "5.7", "5.8-flipped")
@every(lambda command: command.mutating)
def test_a_dry_run_changes_nothing_and_predicts_the_real_run(benches, options, command):
    trial = Trial(benches.start(**options), command)
    before = trial.bench.dump()
    recorded = trial.observed() if command.effect != "control" else None
    revision = trial.bench.call("ping")["revision"]
    preview = trial.ok(dry_run=True)
    assert trial.bench.dump() == before
    assert recorded is None or trial.observed() == recorded
    assert preview["dry_run"] is True
    assert preview["step"] is None

    real = trial.ok(expected_revision=revision)
    (foreseen, report), (made, real_report) = _foreseeable(preview), _foreseeable(real)
    assert report == real_report
    if any(result.get("unchecked") for result in preview.get("results", [preview])):
        made = [change for change in made if change in foreseen]
    assert foreseen == made


@on("5.6", "5.7", "5.8", "5.6-flipped")
@every(lambda command: command.reversible)
def test_undo_takes_an_edit_back_and_redo_applies_it_again(benches, options, command):
    bench = benches.start(**options)
    trial = Trial(bench, command, "before")
    before, revision = bench.state, bench.call("ping")["revision"]
    reply = trial.call()
    after = bench.state
    assert after != before
    assert reply["revision"] > revision
    assert bench.ok("get_undo_history")["steps"][0]["step"] == reply["data"]["step"]
    for _ in range(2):
        assert trial.take_back("undo")["verdict"] == "pass"
        assert bench.state == before
        report = bench.ok("redo")
        assert report["unresolved"] == report["kept_user_edits"] == []
        assert without_identities(bench.state) == without_identities(after)
        assert bench.state == after or report["recreated"]


@on("5.6", "5.8-flipped")
@every(lambda command: command.effect == "edit")
def test_an_edit_of_values_and_actors_is_one_named_step_for_ctrl_z(benches, options, command):
    bench = benches.start(**options)
    trial = Trial(bench, command, "after")
    before = bench.dump()
    kinds = {change["change"] for change in trial.ok()["changes"]}
    after = bench.dump()
    if not kinds <= {"set_value", "add_actor", "remove_actor"}:
        assert set(after["undo"]) <= set(before["undo"]), "Work on files must stay outside undo steps."
        return
    assert after["undo"] == [*before["undo"], f"Agent: {command.name}"]
    assert after["disk"] == before["disk"]
    bench.person.ctrl_z()
    assert bench.dump() == before
    bench.person.ctrl_y()
    assert bench.dump() == after


@every(lambda command: command.mutating)
def test_a_stale_revision_and_a_read_only_connection_change_nothing(bench, command):
    stale = bench.call("ping")["revision"]
    bench.person.select("Sun")
    trial = Trial(bench, command, "before")
    before = bench.dump()
    assert trial.call(expected_revision=stale)["error"]["code"] == "revision_conflict"
    assert trial.call(read_only=True)["error"]["code"] == "read_only"
    # The bridge does not rely on the server for this.
    call = prepare(built_in_catalog(), command.name, trial.params)
    assert bench.collect(bench.send(call.command.name, call.params, read_only=True))["error"]["code"] == "read_only"
    bench.tick(3)
    assert bench.dump() == before


def _switch(bench, **switches):
    stored = {"format": 1, "paused": False, "revoked": [], **switches}
    (bench.state_folder / "controls.json").write_text(json.dumps(stored))


def _by_every_route(trial, **options):
    """The command's replies when it is called directly, through run_command, and as a job."""
    bench, call = trial.bench, {"command": trial.command.name, "params": trial.params}
    yield trial.call(**options)
    if not trial.command.runs_in_server:
        yield bench.call("run_command", **call, **options)
        job = bench.call("start_job", **call, **options)
        yield bench.ok("get_job", job_id=job["data"]["job_id"], wait_seconds=20)["reply"] if job["ok"] else job


@pytest.mark.parametrize("barrier", ["paused", "revoked", "read_only"])
@every(lambda command: command.mutating)
def test_no_write_gets_past_a_pause_a_revoke_or_read_only_mode(bench, command, barrier):
    trial = Trial(bench, command)
    bench.tick(3)
    before = bench.dump()
    _switch(bench, paused=barrier == "paused", revoked=["PyTest"] if barrier == "revoked" else [])
    options = {"read_only": barrier == "read_only"}
    codes = {(reply["error"] or {}).get("code") for reply in _by_every_route(trial, **options)}
    assert codes == {"read_only" if barrier == "read_only" else "forbidden"}
    assert not bench.call("batch", commands=[{"command": command.name, "params": trial.params}], **options)["ok"]
    bench.tick(3)
    assert bench.dump() == before


_CONTENT = ("edit", "save", "history", "permanent")


@every(lambda command: command.effect in _CONTENT)
def test_nothing_changes_under_a_locked_path(bench, command):
    trial = Trial(bench, command)
    bench.configure('approval = "agent"', 'locked = ["/Game/**"]')
    before = bench.dump()
    for reply in _by_every_route(trial):
        assert reply["ok"] or reply["error"]["code"] in ("locked", "no_session", "not_found", "confirmation_required")
    bench.call("batch", commands=[{"command": command.name, "params": trial.params}])
    after = bench.dump()
    if command.name == "open_level":
        bench.person.open(before["state"]["level"])
        after = bench.dump()
    assert (after["state"], after["disk"]) == (before["state"], before["disk"])


@pytest.mark.parametrize("lock", ["tag", "editor"])
@every(lambda command: command.effect in _CONTENT and command.name != "unlock_actors")
def test_no_locked_actor_changes(bench, command, lock):
    trial = Trial(bench, command)
    if lock == "tag":
        bench.person.edit("for a in actors.get_all_level_actors(): a.set_editor_property('tags', ['AgentLocked'])")
    for label in bench.now.labels() if lock == "editor" else ():
        bench.editor.lock_movement(label)
    if command.name == "move_asset" or "level_saved" in command.needs:
        bench.person.save_all()
    before = bench.state
    list(_by_every_route(trial))
    bench.call("batch", commands=[{"command": command.name, "params": trial.params}])
    after = bench.state
    now = after["actors"] if after["level"] == before["level"] else after["assets"][before["level"]]["actors"]
    assert {guid: now.get(guid) for guid in before["actors"]} == before["actors"]


@every(lambda command: command.domain == PROCESS_DOMAIN, among=built_in_catalog())
def test_a_command_on_the_editors_process_obeys_the_laws_that_can_apply(mock_editor, command):
    stale = mock_editor.call("get_world_info")["revision"]
    Person(mock_editor).select("Sun")
    mock_editor.ok("get_world_info")
    params, before = command.example["params"], mock_editor.dump()
    assert mock_editor.ok(command.name, **params, dry_run=True)["dry_run"] is True
    assert mock_editor.refused(command.name, **params, expected_revision=stale)["code"] == "revision_conflict"
    assert mock_editor.agent("reader", read_only=True).refused(command.name, **params)["code"] == "read_only"
    assert mock_editor.dump() == before
    mock_editor.ok(command.name, **params)


def _chosen_faults(calls):
    if FAULTS == "all":
        return calls
    by_name = defaultdict(list)
    for call in calls:
        by_name[call[0]].append(call)
    chosen = {same[index] for same in by_name.values() for index in (0, len(same) // 2, -1)}
    named = [call for call in calls if call in chosen or len(calls) <= FEW_CALLS]
    if FAULTS == "names":
        return named
    return list(dict.fromkeys(named[(len(named) - 1) * index // (SPREAD - 1)] for index in range(SPREAD)))


@dataclass
class Outcome:
    contents: tuple
    keeps_the_persons_step: bool
    taken_back: tuple

    @classmethod
    def of(cls, trial):
        return cls(trial.contents(), PERSONS_STEP in trial.bench.dump()["undo"], trial.contents_once_taken_back())


def _breach(trial, reply, before, complete):
    """What is wrong just after a faulted call, or None."""
    bench = trial.bench
    if bench.person.finds_a_step_open():
        return "an undo step is left open"
    after = bench.dump()
    # An edit that only a snapshot takes back costs the undo history, and saves what was unsaved. It must say so.
    was_reloaded = not reply["ok"] and "was reloaded" in reply["error"]["hint"]
    if was_reloaded and not reply["error"]["made_no_changes"] and "now saved" in reply["error"]["hint"]:
        return None if after["state"] == before["state"] else f"it failed, and is half done: {reply['error']}"
    if reply["ok"] and trial.contents() != complete.contents:
        return "it answered ok, and is not complete"
    if not reply["ok"] and (after["state"], after["disk"]) != (before["state"], before["disk"]):
        done = "complete" if trial.contents() == complete.contents else "half done"
        return f"it failed, and is {done}: {reply['error']}"
    if not reply["ok"] and not reply["error"]["made_no_changes"]:
        return f"it changed nothing, and does not say so: {reply['error']}"
    if complete.keeps_the_persons_step and PERSONS_STEP not in after["undo"] and not was_reloaded:
        return "the person's undo step is gone"
    if not reply["ok"]:
        bench.person.ctrl_y()
    return None if bench.state == after["state"] else "Ctrl+Y brings some of it back"


@pytest.mark.timeout(0 if FAULTS == "all" else 180)
@pytest.mark.parametrize(("editor", "person_edits"), FAULTED_EDITORS)
@every()
def test_a_fault_at_any_engine_call_leaves_nothing_half_done(benches, editor, command, person_edits):
    def fresh():
        return Trial(benches.start(**EDITORS[editor]), command, person_edits)

    trial = fresh()
    reply, calls = trial.watched()
    assert reply["ok"], reply["error"]
    if not calls:
        return
    complete, untouched = Outcome.of(trial), Outcome.of(fresh())
    breaches, trial = [], None
    for fault in _chosen_faults(calls):
        trial = trial or fresh()
        before = trial.bench.dump()
        reply, _ = trial.watched(fault)
        breach = _breach(trial, reply, before, complete)
        is_unchanged = not reply["ok"] and "was reloaded" not in reply["error"]["hint"]
        if not breach and (not command.mutating or (is_unchanged and FAULTS != "all")):
            continue  # nothing has changed, so the next fault can use this editor
        if not breach and trial.contents_once_taken_back() != (complete if reply["ok"] else untouched).taken_back:
            breach = "a later rollback goes wrong"
        breaches += [f"{fault[0]} #{fault[1]}: {breach}"] if breach else []
        trial = None
    assert not breaches, "\n".join(breaches)
    assert trial is None or trial.contents_once_taken_back() == untouched.taken_back

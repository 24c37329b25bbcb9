"""The state machine that draws sequences. It knows what exists, so that most actions take effect."""

import itertools
from collections import Counter

from hypothesis import HealthCheck, Phase, assume, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from model.play import FAILURES, Play
from model.provenance import AGENT
from model.snapshot import MATERIAL, name_of
from ue_agent_mcp.mock_editor.editor import ENGINES
from ue_agent_mcp.mock_editor.switches import list_switches

STEPS = 14
LEVELS = ("/Game/Maps/Demo", "/Game/Maps/Other", "/Game/Maps/Open")
_LIGHT, _MESH, _INSTANCE = "PointLight", "StaticMeshActor", "MaterialInstanceConstant"
_FOLDERS = ("/Game/Props", "/Game/Moved")
_FAR = 50_000

# Candidates are listed with the latest changed first, so that the agent and the person keep meeting.
picks = st.sampled_from([0, 0, 0, 0, 0, 1, 1, 2, 3, 4])
seldom = st.sampled_from([False, False, False, True])
mostly = st.sampled_from([True, True, True, False])
levels = st.sampled_from(LEVELS)
light_properties = st.sampled_from(["intensity", "intensity", "intensity", "attenuation_radius"])
actor_edits = st.sampled_from(["light", "move", "assign", "spawn", "delete"])
flipped_switches = st.sets(st.sampled_from(sorted(list_switches())))


def _has_worked(machine):
    return bool(machine.play.sessions)


class Editing(RuleBasedStateMachine):
    def __init__(self, on_end):
        super().__init__()
        self._on_end = on_end
        self.play = None
        self._numbers = itertools.count(11)
        self._recent = ["Crate", "Lamp", "M_Unused", "MI_Crate"]
        self._failure = None
        self._has_crashed = self._has_undone = False

    @initialize(serial=st.integers(0, 2**32), engine=st.sampled_from(ENGINES), flipped=flipped_switches, wp=seldom)
    def start(self, serial, engine, flipped, wp):
        # Each round would begin with the same, simplest sequence.
        assume(serial)
        defaults = list_switches()
        self.play = Play(engine, {name: not defaults[name][0] for name in sorted(flipped)})
        if wp:
            self._do("person_opens", LEVELS[-1])

    def teardown(self):
        if self.play:
            with self.play:
                self._do("finish")
            self._on_end(self.play, self._failure)

    def _do(self, action, *arguments, **options):
        """After a failure the sequence idles to its end, where `on_end` decides what to make of it."""
        if self._failure:
            return
        before = self.play.now.memory
        try:
            getattr(self.play, action)(*arguments, **options)
        except FAILURES as failure:
            self._failure = failure
        changed = [name for name, thing in self.play.now.memory.items() if before.get(name) != thing]
        self._recent = list(dict.fromkeys(changed + self._recent))

    def _choose(self, pick, fits):
        things = self.play.now.memory
        names = [name for name in dict.fromkeys([*self._recent, *sorted(things)]) if name in things]
        names = [name for name in names if fits(things[name])]
        return names[pick % len(names)] if names else None

    def _actor(self, pick, *kinds):
        level, kinds = self.play.now.level, kinds or (_LIGHT, _MESH)
        return self._choose(pick, lambda thing: thing.package == level and thing.kind in kinds) or "Nothing"

    def _asset(self, pick, *kinds):
        kinds = kinds or (_INSTANCE, "Material")
        name = self._choose(pick, lambda thing: thing.kind in kinds and thing.package.startswith(_FOLDERS))
        return self.play.now.memory[name].package if name else "/Game/Props/Nothing"

    def _new_path(self, reuse):
        """A new path, or one that an earlier asset had."""
        used = {name_of(name) for name in self.play.now.memory}
        free = [name_of(name) for name in self._recent if name.startswith("M") and name_of(name) not in used]
        return f"{_FOLDERS[0]}/{free[0] if reuse and free else f'MI_{next(self._numbers)}x'}"

    def _actor_edit(self, kind, pick, other, far=False):
        number = next(self._numbers)
        location = {"x": number + far * _FAR, "y": 0, "z": 0}
        if kind == "light":
            values = {"light_component.intensity": number}
            return "set_properties", {"targets": [self._actor(pick, _LIGHT)], "values": values}
        if kind == "assign":
            values = {f"static_mesh_component.{MATERIAL}[0]": self._asset(other)}
            return "set_properties", {"targets": [self._actor(pick, _MESH)], "values": values}
        if kind == "move":
            return "set_transform", {"actors": [self._actor(pick)], "location": location}
        if kind == "spawn":
            source = _LIGHT if pick else "/Engine/BasicShapes/Cube"
            return "spawn_actor", {"source": source, "label": f"A{number}x", "location": location}
        return "delete_actors", {"actors": [self._actor(pick)]}

    def _agent(self, command, params):
        self._do("agent", command, **params)

    @rule(pick=picks, name=light_properties)
    def agent_sets_a_light(self, pick, name):
        values = {f"light_component.{name}": next(self._numbers)}
        self._agent("set_properties", {"targets": [self._actor(pick, _LIGHT)], "values": values})

    @rule(kind=actor_edits, pick=picks, other=picks, far=seldom)
    def agent_edits_an_actor(self, kind, pick, other, far):
        self._agent(*self._actor_edit(kind, pick, other, far))

    @rule(kind=st.sampled_from(["spawn", "delete"]), pick=picks)
    def agent_spawns_or_deletes(self, kind, pick):
        self._agent(*self._actor_edit(kind, pick, 0))

    @rule(edits=st.lists(st.tuples(actor_edits, picks, picks), min_size=2, max_size=3))
    def agent_batches(self, edits):
        commands = [self._actor_edit(*edit) for edit in edits]
        self._agent("batch", {"commands": [{"command": command, "params": params} for command, params in commands]})

    @rule(pick=picks, reuse=mostly, copy=seldom, assign=st.booleans())
    def agent_makes_a_material(self, pick, reuse, copy, assign):
        path = self._new_path(reuse)
        if copy:
            self._agent("duplicate_asset", {"asset_path": self._asset(pick, _INSTANCE), "destination": path})
        else:
            parent = self._asset(0) if pick > 2 else "/Game/Props/M_Crate"
            self._agent("create_material_instance", {"asset_path": path, "parent": parent})
        if assign:
            self._agent(*self._actor_edit("assign", pick, 0))

    @rule(pick=picks)
    def agent_sets_a_parameter(self, pick):
        values = {"Roughness": next(self._numbers)}
        self._agent("set_material_properties", {"asset_path": self._asset(pick, _INSTANCE), "values": values})

    @rule(pick=picks, restore=seldom)
    def agent_deletes_an_asset(self, pick, restore):
        self._agent("delete_assets", {"assets": [self._asset(pick)]})
        if restore:
            self._do("restore", pick)

    @rule(pick=picks)
    def agent_moves_an_asset(self, pick):
        path = self._asset(pick)
        folder, _, name = path.rpartition("/")
        self._agent("move_asset", {"asset_path": path, "destination": f"{_FOLDERS[folder == _FOLDERS[0]]}/{name}"})

    @precondition(_has_worked)
    @rule(pick=picks, level=mostly)
    def agent_saves(self, pick, level):
        self._agent(*(("save_level", {}) if level else ("save_assets", {"assets": [self._asset(pick)]})))

    @rule(level=levels, save_first=mostly)
    def agent_opens_a_level(self, level, save_first):
        if save_first:
            self._agent("save_level", {})
        self._agent("open_level", {"level": level})

    @precondition(_has_worked)
    @rule(how=st.sampled_from(["undo", "undo", "undo two", "revert", "dry run", "restore"]), pick=picks)
    def agent_takes_back(self, how, pick):
        self._has_undone = True
        if how in ("revert", "restore"):
            self._do(how, pick + 1)
        else:
            self._do("undo", 2 if how == "undo two" else 1, dry_run=how == "dry run")

    @precondition(lambda self: self._has_undone or self._has_crashed)
    @rule()
    def agent_applies_again(self):
        self._do("replay", "recover_work" if self._has_crashed else "redo")
        self._has_crashed = self._has_undone = False

    @precondition(_has_worked)
    @rule(how=st.sampled_from(["rollback", "rollback", "dry run", "end"]), pick=picks)
    def agent_closes_a_session(self, how, pick):
        if how == "end":
            self._do("end_session")
        else:
            self._do("rollback", pick, dry_run=how == "dry run")

    def _value(self, key, earlier):
        """A new value, or one that the slot had before, the agent's by preference."""
        writes = [write for write in self.play.known.history(key) if write.value is not None]
        values = sorted({w.value for w in writes if w.author == AGENT} or {w.value for w in writes})
        return values[max(len(values) - 2, 0)] if earlier and values else next(self._numbers)

    @rule(pick=picks, name=light_properties, earlier=seldom, recorded=mostly)
    def person_sets_a_light(self, pick, name, earlier, recorded):
        label = self._actor(pick, _LIGHT)
        self._do("person_edits", "set_light", label, name, self._value((label, name), earlier), recorded)

    @rule(pick=picks, recorded=mostly)
    def person_sets_a_parameter(self, pick, recorded):
        self._do("person_edits", "set_roughness", self._asset(pick, _INSTANCE), None, next(self._numbers), recorded)

    @rule(pick=picks, other=picks, recorded=mostly)
    def person_assigns(self, pick, other, recorded):
        self._do("person_edits", "assign", self._actor(pick, _MESH), self._asset(other), None, recorded)

    @rule(what=st.sampled_from(["move", "attach", "delete_actor", "spawn"]), pick=picks, other=picks, recorded=mostly)
    def person_edits_an_actor(self, what, pick, other, recorded):
        number = next(self._numbers)
        if what == "spawn":
            self._do("person_spawns", f"P{number}x", number)
        elif what == "attach":
            self._do("person_edits", what, self._actor(pick + (pick == other)), self._actor(other))
        else:
            self._do("person_edits", what, self._actor(pick), None, number, recorded or what != "move")

    @rule(pick=picks)
    def person_clicks(self, pick):
        self._do("person_edits", "click", self._actor(pick))

    @precondition(_has_worked)
    @rule(pick=picks, delete=mostly, make=mostly)
    def person_replaces_an_asset(self, pick, delete, make):
        path = self._asset(pick, _INSTANCE) if delete else self._new_path(reuse=True)
        if delete:
            self._do("person_deletes_asset", path)
        if make or not delete:
            self._do("person_makes_asset", path, f"p{next(self._numbers)}")

    @precondition(_has_worked)
    @rule(keys=st.sampled_from(["Z", "Z", "Z", "ZZ", "Y", "ZY", "ZZY"]))
    def person_undoes(self, keys):
        for key in keys:
            self._do("person_presses", "UNDO" if key == "Z" else "REDO")

    @precondition(_has_worked)
    @rule(what=st.sampled_from(["level", "level", "all", "asset"]), pick=picks)
    def person_saves(self, what, pick):
        self._do("person_saves", self._asset(pick) if what == "asset" else what)

    @precondition(_has_worked)
    @rule(level=levels, save_first=mostly)
    def person_opens_a_level(self, level, save_first):
        if save_first:
            self._do("person_saves")
        self._do("person_opens", level)

    @precondition(_has_worked)
    @rule(crash=mostly)
    def editor_restarts(self, crash):
        self._has_crashed = crash
        self._do("restart", crash)


def run(sequences, number, on_failure):
    """Plays at least that many sequences, and counts what they reached. `on_failure` gets the play and the error."""
    reached = Counter()

    def on_end(play, failure):
        reached.update({**play.reached, "sequences": 1, "actions": len(play.script)})
        if failure:
            on_failure(play, failure)

    options = settings(
        # In a longer round, Hypothesis mostly plays near copies of earlier sequences, which reach less.
        max_examples=9,
        stateful_step_count=STEPS,
        # `shorten` needs far fewer runs than Hypothesis's shrinker, and a run is slow.
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    rounds = itertools.count(number * 1_000_000)
    while reached["sequences"] < sequences:
        run_state_machine_as_test(seed(next(rounds))(lambda: Editing(on_end)), settings=options)
    return reached

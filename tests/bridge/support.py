"""A bench for the bridge: the in-process mock behind the server's validation, a person, and views of the dump."""

import json
import select
import shutil
import socket
import sys
import textwrap
import time
import uuid
from http.client import HTTPConnection

import anyio

from in_process import InProcess
from ue_agent_mcp.catalog import built_in_catalog
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.selection import ProjectSelection
from ue_agent_mcp.envelope import render
from ue_agent_mcp.mock_editor.switches import list_switches

DEMO, OTHER, OPEN = "/Game/Maps/Demo", "/Game/Maps/Other", "/Game/Maps/Open"
M_CRATE, MI_CRATE, SM_CRATE = "/Game/Props/M_Crate", "/Game/Props/MI_Crate", "/Game/Props/SM_Crate"
M_UNUSED, MI_RED, MI_WALL = "/Game/Props/M_Unused", "/Game/Props/MI_Red", "/Game/Surfaces/MI_Wall"
INTENSITY = "light_component.intensity"
MATERIAL = "static_mesh_component.override_materials[0]"

INJECTED = "An injected fault."

# These start or end the editor's process, so they cannot be tried on one that runs in the test's own.
PROCESS_DOMAIN = "editor"
# package_game needs an engine's tools, so tests/server/test_packaging.py holds it to the laws.
IN_PROCESS_COMMANDS = [
    command for command in built_in_catalog() if command.domain != PROCESS_DOMAIN and command.name != "package_game"
]

FLIPPED = {name: not default for name, (default, _) in list_switches().items()}
BOTH_WAYS = {"default": {}, "flipped": {"engine": "5.8", "switches": FLIPPED}}

# No frame runs while these are answered, so that a test decides when a queued job starts.
_ANSWERED_BETWEEN_FRAMES = ("ping", "start_job", "cancel_job", "list_jobs", "get_editor_state")

PRELUDE = """
actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
assets = unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)
levels = unreal.get_editor_subsystem(unreal.LevelEditorSubsystem)
def actor(label):
    return next(found for found in actors.get_all_level_actors() if found.get_actor_label() == label)
"""


def wait_until(condition, seconds=30):
    """Gives the condition's first true value."""
    __tracebackhide__ = True
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.005)
    return value


class Person:
    """Works in the editor beside the agent. Code sees `actors`, `assets`, `levels` and `actor(label)`."""

    def __init__(self, editor):
        self._editor = editor

    def run(self, code):
        return self._editor.python(PRELUDE + textwrap.dedent(code))

    def edit(self, code, title="Person"):
        """Runs the code as one undo step."""
        body = textwrap.indent(textwrap.dedent(code), "    ")
        return self.run(f"with unreal.ScopedEditorTransaction({title!r}):\n{body}")

    def dim(self, label, intensity):
        self.edit(f"actor({label!r}).light_component.set_editor_property('intensity', {intensity})")

    def move(self, label, x, y, z):
        self.edit(f"a = actor({label!r}); a.modify(); a.set_actor_location(unreal.Vector({x}, {y}, {z}), False, False)")

    def attach(self, child, parent):
        self.edit(f"""
            keep = unreal.AttachmentRule.KEEP_WORLD
            actor({child!r}).modify()
            assert actor({child!r}).attach_to_actor(actor({parent!r}), "", keep, keep, keep)
        """)

    def assign(self, label, material):
        value = f"[unreal.load_asset({material!r})]"
        self.edit(f"actor({label!r}).static_mesh_component.set_editor_property('override_materials', {value})")

    def set_on_asset(self, path, name, value):
        self.edit(f"unreal.load_asset({path!r}).set_editor_property({name!r}, {value!r})")

    def delete(self, label):
        self.edit(f"actors.destroy_actor(actor({label!r}))")

    def select(self, *labels):
        self.run(f"actors.set_selected_level_actors([actor(label) for label in {labels!r}])")

    def selection(self):
        return self.run("result = [found.get_actor_label() for found in actors.get_selected_level_actors()]")

    def parent_of(self, label):
        return self.run(
            f"parent = actor({label!r}).get_attach_parent_actor(); result = parent and parent.get_actor_label()"
        )

    def ctrl_z(self):
        self.run("unreal.SystemLibrary.execute_console_command(None, 'TRANSACTION UNDO')")

    def ctrl_y(self):
        self.run("unreal.SystemLibrary.execute_console_command(None, 'TRANSACTION REDO')")

    def save_all(self):
        self.run("assert unreal.EditorLoadingAndSavingUtils.save_dirty_packages(True, True)")

    def open(self, level):
        self.run(f"assert levels.load_level({level!r})")

    def begin_drag(self):
        self.run("unreal.SystemLibrary.begin_transaction('Viewport', 'Drag', None)")

    def end_drag(self):
        self.run("unreal.SystemLibrary.end_transaction()")

    def finds_a_step_open(self):
        return self.run("""
            result = unreal.SystemLibrary.begin_transaction("Probe", "Probe", None) != 0
            unreal.SystemLibrary.end_transaction()
        """)


class View:
    """The dump's `state` or `disk`, by label. Values at their defaults are absent."""

    def __init__(self, contents):
        self.contents = contents
        self.assets = contents["assets"]

    def actors(self, level=None):
        is_open = level in (None, self.contents["level"])
        return list((self.contents if is_open else self.assets[level])["actors"].values())

    def labels(self, level=None):
        return sorted(actor["label"] for actor in self.actors(level))

    def actor(self, label, level=None):
        (found,) = (actor for actor in self.actors(level) if actor["label"] == label)
        return found

    def root(self, label, level=None):
        return next(iter(self.actor(label, level)["components"].values()))

    def location(self, label, level=None):
        return tuple(self.root(label, level)["relative_location"].values())

    def intensity(self, label, level=None):
        return self.root(label, level).get("intensity", 5000)


def without_identities(contents):
    """For comparing things that were made twice: with no GUID, object name or origin tag."""

    def by_label(actors):
        kept = ({k: v for k, v in actor.items() if k not in ("name", "actor_guid")} for actor in actors.values())
        return sorted(kept, key=lambda actor: actor["label"])

    assets = {
        path: {key: by_label(value) if key == "actors" else value for key, value in asset.items() if key != "metadata"}
        for path, asset in contents["assets"].items()
    }
    return {**contents, "actors": by_label(contents["actors"]), "assets": assets}


class Sent:
    """A request on a connection of its own."""

    def __init__(self, port, method, route, body, headers):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=30)
        self._connection.connect()
        self._connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection.request(method, route, body, headers)
        self.status = None

    def is_answered(self, within_seconds=0.0):
        return bool(select.select([self._connection.sock], [], [], within_seconds)[0])

    def reply(self):
        try:
            with self._connection.getresponse() as response:
                self.status = response.status
                return json.loads(response.read())
        finally:
            self.leave()

    def leave(self):
        self._connection.close()


class _Link:
    """What the server's dispatcher takes for its editor client. It runs frames while it waits."""

    def __init__(self, bench):
        self._bench = bench
        self.selection = ProjectSelection(bench.project)

    async def call(self, command, params, caller):
        sent = self._bench.send(command.name, params, **caller)
        return sent.reply() if command.name in _ANSWERED_BETWEEN_FRAMES else self._bench.collect(sent)

    state = call

    async def commands(self):
        return []


class Bench(InProcess):
    """`call`, `ok` and `refused` go through the server's validation, and `send` straight to the bridge."""

    def __init__(self, project, **options):
        super().__init__(project, **options)
        self.person = Person(self)

    def __enter__(self):
        super().__enter__()
        # No next call can arrive while this thread is inside a frame.
        self.module("runtime.pump").LINGER_SECONDS = 0
        return self

    @staticmethod
    def module(name):
        """One of this editor's own copies of the bridge's modules."""
        return sys.modules[f"ue_agent_bridge.{name}"]

    @property
    def discovery(self):
        return self._bridge

    def request(self, method, route, body=None, **headers):
        headers = {"Authorization": f"Bearer {self._bridge['token']}", **headers}
        return Sent(self._bridge["port"], method, route, body, {k: v for k, v in headers.items() if v is not None})

    def body(self, command, params, **fields):
        call = {"request_id": uuid.uuid4().hex, "instance": self._bridge["instance"], "agent": "pytest"}
        return json.dumps({**call, "command": command, "params": params, **fields}).encode()

    def send(self, command, params, **fields):
        return self.request("POST", "/v1/call", self.body(command, params, **fields))

    def collect(self, sent):
        while not sent.is_answered(0.001):
            self.editor.tick()
        return sent.reply()

    def call(self, command, /, agent="pytest", read_only=False, **params):
        return json.loads(render(anyio.run(Dispatcher(_Link(self), read_only).call, command, params, agent)))

    def configure(self, *lines):
        (self.project / "Config").mkdir(exist_ok=True)
        (self.project / "Config" / "UEAgent.toml").write_text("\n".join(lines))

    def editor_state(self):
        return self.ok("get_editor_state")

    def wait_for_queue(self, length):
        wait_until(lambda: self.editor_state()["queued_commands"] == length)

    def dim(self, label, intensity, **options):
        return self.ok("set_properties", targets=[label], values={INTENSITY: intensity}, **options)

    def lift(self, label, z, **options):
        return self.ok("set_transform", actors=[label], location={"z": z}, **options)

    def read(self, target, name, **options):
        return self.ok("get_properties", target=target, names=[name], **options)["values"][name]

    def refused_cleanly(self, command, /, **params):
        """The error of a call that is refused, says that it changed nothing, and is right."""
        __tracebackhide__ = True
        before = self.dump()
        error = self.refused(command, **params)
        assert error["made_no_changes"], error
        assert error["message"] and error["hint"], error
        assert self.dump() == before
        return error

    @property
    def state(self):
        return self.dump()["state"]

    @property
    def now(self):
        return View(self.state)

    @property
    def disk(self):
        return View(self.dump()["disk"])

    def file(self, package, suffix=".uasset"):
        return self.project / "Content" / (package.removeprefix("/Game/") + suffix)


class Benches:
    """Starts one editor after another, since a process holds only one."""

    def __init__(self, folder):
        self._folder = folder
        self._count = 0
        self._running = None
        self._options = {}

    def start(self, **options):
        """On a new starter project."""
        self.stop()
        shutil.rmtree(self._folder / f"Game{self._count}", ignore_errors=True)
        self._count += 1
        self._options = options
        return self.reopen()

    def reopen(self):
        self.stop()
        self._running = Bench(self._folder / f"Game{self._count}", **self._options).__enter__()
        return self._running

    def stop(self):
        running, self._running = self._running, None
        if running:
            running.__exit__()
            errors = [error for error in running.editor.errors if INJECTED not in error]
            assert not errors, errors[0]

"""The editor inside a process and as a process of its own, each with a stand-in for the bridge."""

import json
import re
import subprocess
import sys
import time

import pytest

from ue_agent_mcp.mock_editor.editor import Editor
from ue_agent_mcp.mock_editor.switches import list_switches

STAND_IN = """
import http.server, json, os, pathlib, threading, unreal

saved = pathlib.Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_saved_dir()))
ticks = []
unreal.register_slate_post_tick_callback(lambda delta: ticks.append(unreal.SystemLibrary.get_frame_count()))
unreal.register_python_shutdown_callback((saved / "clean").touch)

class Hello(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

def listen():
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hello)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (saved / "UEAgent").mkdir(exist_ok=True)
    found = {"pid": os.getpid(), "port": server.server_port, "token": ""}
    (saved / "UEAgent/bridge.json").write_text(json.dumps(found))
"""
COMMAND = [sys.executable, "-m", "ue_agent_mcp.mock_editor", "--project"]


def install_stand_in(folder, start_up):
    Editor(folder)
    plugin = folder / "Plugins" / "UEAgentBridge"
    (plugin / "Content/Python").mkdir(parents=True)
    (plugin / "UEAgentBridge.uplugin").write_text("{}")
    (plugin / "Content/Python/stand_in.py").write_text(STAND_IN)
    (plugin / "Content/Python/init_unreal.py").write_text(start_up)


def test_each_editor_imports_its_plugins_afresh(start_bench, tmp_path):
    """PythonScriptPlugin.cpp runs start-up scripts in a slow task on the first frame, then deletes `__file__`."""
    install_stand_in(tmp_path / "Game", "import stand_in; stand_in.scope = globals(); print('hello', __file__)")
    for _ in range(2):
        bench = start_bench(plugins=True)
        bench.editor.tick()
        assert sys.modules["stand_in"].ticks == [0, 1]
        assert "__file__" not in sys.modules["stand_in"].scope
        assert re.search(r"^\[\d{4}\.\d\d\.\d\d-[\d.]{8}:\d{3}\]\[  0\]LogPython: hello .*\.py$", bench.log(), re.M)
    bench.editor.shutdown()
    assert not {"unreal", "stand_in"} & sys.modules.keys()
    assert (bench.folder / "Saved/clean").exists()


def test_the_hook_runs_before_each_call_but_not_the_persons(bench):
    crate, calls = bench.actor("Crate"), []

    def hook(name):
        calls.append(name)
        if name == "Actor.set_actor_label":
            raise OSError

    bench.editor.watch_calls(hook)
    assert bench.editor.run_python("result = unreal.load_asset('/Game/Props/M_Crate')") == "/Game/Props/M_Crate.M_Crate"
    crate.get_editor_property("tags")
    with pytest.raises(OSError):
        crate.set_actor_label("Box")
    assert calls == ["Object.get_editor_property", "Actor.set_actor_label"]
    assert bench["state"] == bench["disk"]


def test_a_dump_loads_nothing_and_is_blind_to_loading(bench, unreal):
    before = bench["state"]
    assert unreal.find_package("/Game/Maps/Other") is None
    for path in bench.assets.list_assets("/Game"):
        assert unreal.load_asset(path) is not None
    assert bench["state"] == before == bench["disk"]
    bench.dim_lamp()
    assert bench["state"] != before == bench["disk"]


def test_a_reference_to_a_deleted_asset_dumps_alike_loaded_or_not(bench, unreal):
    bench.assets.delete_asset("/Game/Surfaces/M_Wall")
    before = bench["state"]
    assert unreal.load_asset("/Game/Surfaces/MI_Wall").parent is None
    assert bench["state"] == before


def test_every_switch_is_documented(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/mock-editor.md").read_text(encoding="utf-8")
    for name, (default, meaning) in list_switches().items():
        assert f"| `{name}` | {'on' if default else 'off'} | {meaning} |" in manual


def test_importing_the_package_loads_no_engine():
    code = "import sys, ue_agent_mcp.mock_editor; print([m for m in sys.modules if 'mock_editor.' in m or m == 'mcp'])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("Real.uproject", [], "real Unreal project"),
        ("notes.txt", [], "not empty"),
        (None, ["--engine", "4.27"], "5.6, 5.7, 5.8"),
        (None, ["--fps", "0"], "fps"),
        (None, ["--actors", "-1"], "negative"),
        (None, ["--switch", "typo=true"], "paste_selects_actors"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(tmp_path, file, options, message):
    folder = tmp_path / "Game"
    folder.mkdir()
    if file:
        (folder / file).write_text('{"FileVersion": 3}')
    ended = subprocess.run([*COMMAND, folder, *options], input="", capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert message in ended.stderr
    assert [entry.name for entry in folder.iterdir()] == [file] * bool(file)


def test_a_bridge_that_fails_to_start_is_reported(tmp_path):
    install_stand_in(tmp_path / "Game", "raise KeyError('broken plugin')")
    ended = subprocess.run([*COMMAND, tmp_path / "Game"], input="", capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "broken plugin" in ended.stderr


class Console:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        assert self.read() == {"ready": True}

    def send(self, do, **fields):
        self.process.stdin.write(json.dumps({"do": do, **fields}) + "\n")
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, do, **fields):
        self.send(do, **fields)
        return self.read()

    def python(self, code):
        reply = self.ask("python", code=f"import stand_in\n{code}")
        assert reply["ok"], reply
        return reply["result"]

    def ticks_in(self, seconds):
        self.python("stand_in.ticks.clear()")
        time.sleep(seconds)
        return self.python("result = stand_in.ticks")


@pytest.fixture
def console(tmp_path):
    folder = tmp_path / "Game"
    install_stand_in(folder, "import stand_in; stand_in.listen()")
    command = [*COMMAND, folder / "Game.uproject"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Console(process, folder)
        finally:
            process.kill()


def test_bad_lines_and_bad_code_get_an_error_and_prints_stay_off_the_console(console):
    console.process.stdin.write("not json\n")
    console.process.stdin.flush()
    assert console.read()["ok"] is False
    for verb, fields in [("dance", {}), ("set", {"fps": "fast"}), ("block", {"state": "nap"}), ("dump", {"x": 1})]:
        assert console.ask(verb, **fields)["ok"] is False
    assert console.ask("python", code="raise SystemExit(1)")["error"] == "SystemExit: 1"
    assert console.python("print('noise'); result = unreal.Vector(1, 2, 3)") == {"x": 1, "y": 2, "z": 3}


@pytest.mark.parametrize(
    ("state", "least", "most"), [("dialog", 8, 70), ("slow_task", 1, 6), ("system_dialog", 0, 0), ("stalled", 0, 0)]
)
def test_a_block_freezes_frames_and_end_of_input_still_exits_cleanly(console, state, least, most):
    assert console.ask("block", state=state) == {"ok": True, "result": None}
    ticks = console.ticks_in(0.6)
    assert least <= len(ticks) <= most
    assert len(set(ticks)) <= 1
    assert console.ask("dump")["result"]["state"]["level"] == "/Game/Maps/Demo"
    console.process.stdin.close()
    assert console.process.wait(10) == 0
    assert (console.folder / "Saved/clean").exists()


def test_unblock_closes_a_dialog_that_the_engine_opened(console):
    create = "unreal.AssetToolsHelpers.get_asset_tools().create_asset('M_Crate', '/Game/Props', unreal.Material, None)"
    console.send("python", code=f"result = ['made', {create}]")
    assert "state" in console.ask("dump")["result"]
    console.send("unblock")
    assert [console.read()["result"], console.read()["result"]] == [["made", None], None]
    assert len(set(console.ticks_in(0.3))) > 1


def test_the_background_throttle_follows_the_preference(console):
    console.ask("set", background=True)
    assert len(console.ticks_in(0.6)) <= 3
    settings = "unreal.find_object(None, '/Script/UnrealEd.Default__EditorPerformanceSettings')"
    console.python(f"{settings}.set_editor_property('bThrottleCPUWhenNotForeground', False)")
    assert len(console.ticks_in(0.6)) > 6


def test_a_navigation_build_holds_the_game_thread_without_ticks(console):
    console.ask("set", build_seconds=0.4)
    began = time.monotonic()
    build = "unreal.SystemLibrary.execute_console_command(None, 'RebuildNavigation')"
    assert console.python(f"stand_in.ticks.clear(); {build}; result = stand_in.ticks") == []
    assert time.monotonic() - began >= 0.4


def test_a_dump_is_answered_while_the_game_thread_is_stuck_in_python(console):
    console.python("import time; unreal.register_slate_post_tick_callback(lambda delta: time.sleep(600))")
    time.sleep(0.3)
    assert console.ask("dump")["ok"]


def test_an_injected_crash_runs_no_shutdown_callback(console):
    assert console.ask("fault", call="SystemLibrary.get_frame_count", nth=3, then="crash")["ok"]
    assert console.process.wait(10) == 3
    assert not (console.folder / "Saved/clean").exists()

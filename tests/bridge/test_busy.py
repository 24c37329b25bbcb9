"""What the bridge says and does while the editor is not free."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge.support import View, wait_until

LIFT = {"actors": ["Crate"], "location": {"z": 75}}
THROTTLE = """
settings = unreal.find_object(None, "/Script/UnrealEd.Default__EditorPerformanceSettings")
"""
# The state that each block reads as, and a word of the refusal. With no window probe a file picker is a stall.
BLOCKS = {
    "dialog": ("dialog", "dialog"),
    "slow_task": ("slow_task", "progress bar"),
    "halted_at_breakpoint": ("halted_at_breakpoint", "breakpoint"),
    "system_dialog": ("system_dialog", "system dialog") if sys.platform == "win32" else ("stalled", "file picker"),
    "stalled": ("stalled", "not ticked"),
}
ENGINES = pytest.mark.parametrize("engine", ["5.6", "5.8"])


def wait_for_state(editor, state):
    return wait_until(lambda: (data := editor.ok("get_editor_state"))["state"] == state and data)


def is_throttled(editor):
    return editor.python(THROTTLE + "result = settings.get_editor_property('bThrottleCPUWhenNotForeground')")


@ENGINES
def test_each_block_is_named_and_refuses_a_command_that_then_never_runs(start_mock_editor, engine):
    def try_block(editor, block):
        state, cause = BLOCKS[block]
        before = editor.dump()
        editor.block(block)
        assert wait_for_state(editor, state)["ready"] is False
        error = editor.refused("set_transform", **LIFT)
        assert (error["code"], error["retryable"], error["made_no_changes"]) == ("editor_busy", True, True)
        assert cause in error["message"] + error["hint"]
        assert editor.ok("safety_check", operation="set_transform")["verdict"] == "unsafe"
        assert editor.ok("safety_status")["gc_running"] is None
        editor.unblock()
        assert wait_for_state(editor, "idle")["ready"] is True
        assert editor.ok("get_undo_history")["steps"] == []
        assert editor.dump() == before

    # Most of these take seconds of waiting, so they run side by side.
    editors = [start_mock_editor(block, engine=engine, fps=20) for block in BLOCKS]
    with ThreadPoolExecutor(len(BLOCKS)) as pool:
        list(pool.map(try_block, editors, BLOCKS))


@ENGINES
def test_an_editor_that_has_not_had_a_frame_yet_is_starting(benches, engine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("bridge.support.Bench.tick", lambda self, frames=1: None)
        bench = benches.start(engine=engine)
    bench.module("runtime.desk").START_WITHIN_SECONDS = 0
    before = bench.dump()
    assert bench.editor_state()["state"] == "starting"
    error = bench.send("set_transform", LIFT).reply()["error"]
    assert (error["code"], error["state"]) == ("editor_busy", "starting")
    bench.tick(5)
    assert bench.editor_state()["state"] == "idle"
    assert bench.dump() == before


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("ticks", [1, 2, 12])
@ENGINES
def test_no_command_runs_inside_a_nested_tick(benches, engine, block, ticks):
    bench = benches.start(engine=engine)
    before, inside = bench.state, []

    def queue_an_edit_and_look():
        if not inside:
            bench.ok("start_job", command="set_transform", params=LIFT)
        inside.append(bench.state)

    bench.editor.block(block, ticks, queue_an_edit_and_look)
    assert inside == [before] * ticks
    bench.tick(3)
    assert bench.now.location("Crate") == (200, 0, 75)


@pytest.mark.parametrize("block", ["dialog", "slow_task", "halted_at_breakpoint", "system_dialog"])
@pytest.mark.parametrize("engine", ["5.7", "5.8"])
def test_a_command_queued_just_before_a_block_does_not_run_inside_it(benches, engine, block):
    """On 5.6 nothing tells a block's first tick from a real frame's."""
    bench = benches.start(engine=engine)
    before, inside = bench.state, []
    bench.ok("start_job", command="set_transform", params=LIFT)
    bench.editor.block(block, 3, lambda: inside.append(bench.state))
    assert inside == [before] * 3
    bench.tick(3)
    assert bench.now.location("Crate") == (200, 0, 75)


@ENGINES
def test_a_running_command_is_named_and_others_are_refused_meanwhile(benches, engine):
    bench = benches.start(engine=engine)
    bench.module("runtime.desk").START_WITHIN_SECONDS = 0
    seen = {}

    def look_from_outside(name):
        if bench.running_command() == "build_navigation" and not seen:
            seen.update(state=bench.editor_state(), error=bench.send("set_transform", LIFT).reply()["error"])

    before = bench.state
    bench.ok("start_job", command="build_navigation")
    bench.editor.watch_calls(look_from_outside)
    bench.tick(5)
    assert (seen["state"]["state"], seen["state"]["running_command"]) == ("running_command", "build_navigation")
    assert seen["error"]["code"] == "editor_busy"
    assert "build_navigation" in seen["error"]["message"]
    assert bench.state == before


@ENGINES
def test_three_frames_a_second_is_not_busy(start_mock_editor, engine):
    editor = start_mock_editor(engine=engine, fps=3)
    wait_for_state(editor, "idle")
    for height in (1, 2, 3):
        editor.ok("set_transform", actors=["Crate"], location={"z": height})
        assert editor.ok("get_editor_state")["state"] == "idle"
    assert View(editor.dump()["state"]).location("Crate") == (200, 0, 3)


def test_the_background_throttle_is_lifted_while_an_agent_is_active(bench):
    assert is_throttled(bench)
    bench.ok("get_world_info")
    assert not is_throttled(bench)
    bench.module("runtime.pump").ACTIVE_SECONDS = 0
    bench.tick()
    assert is_throttled(bench)


def test_the_throttle_is_put_back_when_the_bridge_stops(bench):
    bench.ok("get_world_info")
    assert not is_throttled(bench)
    bench.module("lifecycle").stop()
    assert is_throttled(bench)


def test_a_throttle_that_the_person_turned_off_stays_off(bench):
    bench.python(THROTTLE + "settings.set_editor_property('bThrottleCPUWhenNotForeground', False)")
    bench.ok("get_world_info")
    bench.module("runtime.pump").ACTIVE_SECONDS = 0
    bench.tick()
    assert not is_throttled(bench)


def test_an_edit_is_refused_while_the_person_drags_and_their_step_stays_whole(bench):
    bench.person.begin_drag()
    bench.person.move("Lamp", 1, 2, 3)
    assert bench.ok("get_actor", actor="Lamp")["location"] == {"x": 1, "y": 2, "z": 3}
    sent = bench.send("set_transform", LIFT)
    bench.wait_for_queue(1)
    bench.tick(3)
    bench.module("runtime.desk").START_WITHIN_SECONDS = 0
    error = bench.collect(sent)["error"]
    assert (error["code"], error["retryable"]) == ("editor_busy", True)
    assert "drag" in error["message"]
    bench.person.end_drag()
    assert bench.dump()["undo"] == ["Drag"]
    assert (bench.now.location("Crate"), bench.now.location("Lamp")) == ((200, 0, 50), (1, 2, 3))


def test_an_edit_waits_for_a_short_drag_and_becomes_a_step_of_its_own(bench):
    bench.person.begin_drag()
    bench.person.move("Lamp", 1, 2, 3)
    sent = bench.send("set_transform", LIFT)
    bench.wait_for_queue(1)
    bench.tick(3)
    assert bench.now.location("Crate") == (200, 0, 50)
    bench.person.end_drag()
    assert bench.collect(sent)["ok"]
    assert bench.dump()["undo"] == ["Drag", "Agent: set_transform"]


def test_safety_check_knows_that_an_edit_is_waiting_for_a_drag(bench):
    bench.person.begin_drag()
    bench.ok("start_job", command="set_transform", params=LIFT)
    bench.tick(2)
    assert bench.editor_state()["person_editing"] is True
    assert bench.ok("safety_check", operation="set_transform")["verdict"] == "unsafe"


def test_a_crash_is_put_down_to_the_running_command_and_told_once_after_the_restart(mock_editor):
    before = mock_editor.dump()["state"]
    mock_editor.ok("set_transform", **LIFT)
    mock_editor.fault("EditorActorSubsystem.destroy_actor", then="crash")
    error = mock_editor.refused("delete_actors", actors=["Lamp"])
    assert (error["code"], error["made_no_changes"]) == ("editor_crashed", False)
    assert "delete_actors" in error["message"]
    assert mock_editor.ok("get_editor_state")["state"] == "offline"
    assert mock_editor.refused("get_world_info")["code"] == "editor_unreachable"

    mock_editor.restart()
    (warning,) = mock_editor.call("get_world_info")["warnings"]
    assert "crashed during delete_actors" in warning
    assert "recover_work" in warning
    assert "warnings" not in mock_editor.call("get_world_info")
    assert mock_editor.agent("other").call("ping")["warnings"] == [warning]
    assert mock_editor.dump()["state"] == before


def test_a_clean_restart_is_no_news_and_reuses_no_revision(benches):
    bench = benches.start()
    revision = bench.call("set_transform", **LIFT)["revision"]
    reply = benches.reopen().call("get_world_info")
    assert "warnings" not in reply
    assert reply["revision"] > revision


def test_only_the_game_thread_calls_the_engine(bench):
    threads = set()
    bench.editor.watch_calls(lambda name: threads.add(threading.current_thread()))
    for command in ("get_editor_state", "ping", "safety_status", "list_jobs", "get_world_info"):
        bench.ok(command)
    assert threads == {threading.current_thread()}

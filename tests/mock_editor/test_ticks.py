import itertools
import threading

import pytest


def record_ticks(unreal):
    ticks, system = [], unreal.SystemLibrary
    unreal.register_slate_post_tick_callback(lambda delta: ticks.append(system.get_frame_count()))
    return ticks


@pytest.mark.parametrize(
    ("state", "nested"),
    [
        ("dialog", [2, 2, 2]),
        ("slow_task", [2, 2, 2]),
        ("halted_at_breakpoint", [0, 0, 0]),
        ("system_dialog", [2]),
        ("stalled", []),
    ],
)
def test_which_blocks_tick(start_bench, state, nested):
    """SlateApplication.cpp and LaunchEngineLoop.cpp: a nested tick carries the coming frame's number, and the core
    ticker runs only in real frames."""
    bench = start_bench("5.7")
    ticks, ticker = record_ticks(bench.unreal), []
    bench.unreal.register_ticker_callback(lambda delta: ticker.append(delta) or True)
    bench.editor.tick()
    bench.editor.block(state, ticks=3)
    bench.editor.tick()
    assert ticks == [1, *nested, 2]
    assert len(ticker) == 2


def test_the_ticker_arrives_in_57_and_needs_true_to_stay(start_bench):
    assert not hasattr(start_bench("5.6").unreal, "register_ticker_callback")
    bench, calls = start_bench("5.7"), []
    bench.unreal.register_ticker_callback(calls.append)
    bench.editor.tick()
    bench.editor.tick()
    assert len(calls) == 1


def test_calls_do_nothing_at_a_breakpoint(bench):
    """ScriptCore.cpp: ProcessEvent returns at once. What is not a reflected call still works."""
    crate, seen = bench.actor("Crate"), []

    def halted():
        crate.set_actor_label("Renamed")
        seen.extend([crate.get_actor_label(), bench.spawn("Actor"), crate.get_name()])

    bench.editor.block("halted_at_breakpoint", during=halted)
    assert seen == ["", None, "StaticMeshActor_1"]
    assert bench["state"] == bench["disk"]
    assert "Hit breakpoint on node" in bench.log()


def test_a_slow_task_re_enters_the_tick_that_started_it(bench, unreal):
    """PySlate.cpp sets no guard. FeedbackContextEditor.cpp ticks at most five times a second."""
    entries = itertools.count()

    def on_tick(delta):
        if next(entries) == 0:
            with unreal.ScopedSlowTask(3) as task:
                task.make_dialog()
                for _ in range(50):
                    task.enter_progress_frame()

    unreal.register_slate_post_tick_callback(on_tick)
    bench.editor.tick()
    assert 2 <= next(entries) < 10


def test_ticks_are_withheld_in_a_save(bench, unreal):
    """PySlate.cpp."""
    ticks, saves = record_ticks(unreal), []

    def on_save(flags, world):
        saves.append(flags)
        unreal.ScopedSlowTask(1).make_dialog()

    bench.levels.on_pre_save_world.add_callable(on_save)
    bench.levels.save_current_level()
    assert (saves, ticks) == ([0], [])


@pytest.mark.parametrize(("engine", "switch", "count"), [("5.6", False, 1), ("5.6", True, 0), ("5.7", False, 0)])
def test_ticks_may_be_withheld_in_a_script(start_bench, engine, switch, count):
    """PyUtil::CanTickPython from 5.7 on; whether 5.6 has the guard is not known."""
    bench = start_bench(engine, scripts_withhold_ticks=switch)
    ticks = record_ticks(bench.unreal)
    bench.editor.run_python("unreal.ScopedSlowTask(1).make_dialog()")
    assert len(ticks) == count


def test_a_commandlet_never_ticks(start_bench):
    """PythonScriptCommandlet.cpp: registering works, and the callback never fires."""
    bench = start_bench(command_line="-run=pythonscript")
    ticks = record_ticks(bench.unreal)
    bench.editor.tick()
    assert ticks == []


def test_other_threads_raise(unreal):
    """PyUtil.cpp, InvokeFunctionCall: even for calls that look harmless. Logging is not checked."""
    errors = []

    def work():
        unreal.log("fine")
        try:
            unreal.Paths.project_dir()
        except RuntimeError as error:
            errors.append(str(error))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert errors == ["Paths: Attempted to access Unreal API from outside the main game thread."]


def test_an_exception_in_a_callback_is_only_logged(bench, unreal):
    unreal.register_slate_post_tick_callback(lambda delta: 1 / 0)
    bench.editor.tick()
    bench.editor.tick()
    assert len(bench.editor.errors) == 2
    assert "LogPython: Error: ZeroDivisionError" in bench.log()

"""Play in the editor hides the level and bars undo."""

import pytest

from bridge.support import DEMO, IN_PROCESS_COMMANDS, MI_CRATE


def is_playing(bench):
    return bench.person.run("result = levels.is_in_play_in_editor()")


@pytest.mark.parametrize("engine", ["5.6", "5.8"])
def test_play_has_begun_or_ended_by_the_time_of_the_reply(benches, engine):
    bench = benches.start(engine=engine)
    for command, playing, was_playing in [
        ("start_play", True, False),
        ("start_play", True, True),
        ("stop_play", False, True),
        ("stop_play", False, False),
    ]:
        assert bench.ok(command)["was_playing"] is was_playing
        assert bench.editor_state()["playing"] is playing
        assert is_playing(bench) is playing


def test_every_command_works_in_play_or_blames_play_as_safety_check_foretold(benches):
    bench = benches.start(engine="5.8")
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.person.run("levels.editor_request_begin_play()")
    for command in IN_PROCESS_COMMANDS:
        if "no_play" in command.needs:
            assert bench.ok("safety_check", operation=command.name)["verdict"] == "unsafe"
            error = bench.refused_cleanly(command.name, **command.example["params"])
            assert (error["code"], error["retryable"]) == ("playing", True), command.name
        elif not command.mutating and not command.example["setup"]:
            reply = bench.call(command.name, **command.example["params"])
            assert reply["ok"] or reply["error"]["code"] == "playing", command.name


def test_assets_and_the_history_can_be_read_during_play(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.ok("start_play")
    assert bench.read(MI_CRATE, "Roughness") == bench.read("MI_Crate", "Roughness") == 0.5
    assert bench.ok("get_world_info")["level"] == DEMO
    assert len(bench.ok("get_undo_history", details=True)["steps"]) == 1
    assert bench.ok("get_pending_edits")["total"] == 1
    assert bench.ok("end_agent_session")["changed"] == [DEMO]


def test_a_rollback_after_play_is_exact(either_bench):
    bench, before = either_bench, either_bench.state
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.ok("delete_actors", actors=["Crate"])
    bench.ok("start_play")
    bench.ok("stop_play")
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_play_that_does_not_begin_is_an_error(bench):
    bench.editor.engine.levels.serve_play_request = lambda: None
    assert "did not begin" in bench.refused_cleanly("start_play")["message"]

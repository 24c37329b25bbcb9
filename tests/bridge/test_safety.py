"""safety_check, safety_status, ping and get_capabilities."""

import os

import pytest

from bridge.support import DEMO, IN_PROCESS_COMMANDS, OTHER


def failing(checks):
    return [check.get("guard") or check["check"] for check in checks if check["status"] == "fail"]


def test_every_command_is_safe_in_an_idle_editor(benches):
    bench = benches.start(engine="5.8")
    for command in IN_PROCESS_COMMANDS:
        bench.tick()
        answer = bench.ok("safety_check", operation=command.name)
        assert (answer["operation"], answer["registered"]) == (command.name, True)
        assert (answer["verdict"], answer["mutating"]) == ("safe", command.mutating)
        assert {"pie_active", "garbage_collecting"} <= {guard["guard"] for guard in answer["guards"]}
        assert len(answer["preconditions"]) == len(command.needs)
        for precondition in answer["preconditions"]:
            assert precondition.keys() == {"check", "remedy", "priority", "source", "status"}


def test_a_precondition_is_evaluated_as_the_real_run_evaluates_it(bench):
    bench.dim("Lamp", 1)
    answer = bench.ok("safety.check", operation="Open.Level")
    (failed,) = (check for check in answer["preconditions"] if check["status"] == "fail")
    assert (answer["operation"], answer["verdict"]) == ("open_level", "unsafe")
    assert bench.refused_cleanly("open_level", level=OTHER)["hint"] == failed["remedy"]
    bench.ok("save_level")
    assert bench.ok("safety_check", operation="open_level")["verdict"] == "safe"


def test_play_fails_the_guard_of_edits_only(bench):
    bench.ok("start_play")
    assert failing(bench.ok("safety_check", operation="spawn_actor")["guards"]) == ["pie_active"]
    assert bench.ok("safety_check", operation="stop_play")["verdict"] == "safe"
    status = bench.ok("safety_status")
    assert (status["pie_active"], status["verdict"], len(status["issues"])) == (True, "unsafe", 1)


def test_an_unknown_operation_is_judged_as_an_edit(bench):
    reply = bench.call("safety_check", operation="paint_landscape")
    assert (reply["data"]["registered"], reply["data"]["mutating"]) == (False, True)
    assert "not a command" in reply["warnings"][0]


def test_an_edit_is_unsafe_on_a_read_only_connection(bench):
    assert failing(bench.ok("safety_check", operation="spawn_actor", read_only=True)["guards"]) == ["read_only"]
    assert bench.ok("safety_check", operation="list_actors", read_only=True)["verdict"] == "safe"


def test_safety_status_gives_null_for_what_the_engine_cannot_tell(bench):
    status = bench.ok("safety_status")
    assert (status["verdict"], status["issues"], status["pie_active"]) == ("safe", [], False)
    assert status["world_partition"] == {"enabled": False, "initialized": None, "world": DEMO}
    assert status["blueprints_compiling"] is status["compiling_blueprints"] is None
    assert {"gc_running", "knowledge"} <= status.keys()


@pytest.mark.parametrize("engine", ["5.6", "5.7", "5.8"])
def test_ping_and_get_capabilities_describe_the_editor(benches, engine):
    bench = benches.start(engine=engine)
    ping, capabilities = bench.ok("ping"), bench.ok("get_capabilities")
    assert (ping["engine"][:3], capabilities["engine"][:3], ping["pid"]) == (engine, engine, os.getpid())
    assert ping["uptime_seconds"] >= 0
    subsystems = capabilities["subsystems"]
    assert subsystems.keys() == {"niagara", "pcg", "landscape", "sequencer", "remote_control", "source_control"}
    assert subsystems["source_control"] is False

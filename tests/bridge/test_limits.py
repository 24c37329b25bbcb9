"""Each cap refuses quickly, says how much would fit, and follows the settings."""

import pytest

from bridge.support import M_UNUSED
from ue_agent_mcp.arguments.size import SizeLimits


def past(bench, setting, command, /, **params):
    __tracebackhide__ = True
    error = bench.refused_cleanly(command, **params)
    assert (error["code"], error["limit"]) == ("limit_exceeded", setting)
    assert setting in error["hint"]
    return error["would_fit"]


def test_the_defaults_are_well_above_real_use_and_the_server_shares_them(bench):
    limits = {name: entry["limit"] for name, entry in bench.ok("get_limits")["limits"].items()}
    assert limits["max_deletes_per_session"] >= limits["max_actors_per_command"] >= 50_000
    assert SizeLimits(limits["max_request_mb"], limits["max_request_depth"]) == SizeLimits()


def test_actors_are_counted_by_name_by_condition_and_across_a_batch(bench):
    bench.configure("max_actors_per_command = 2")
    cap = "max_actors_per_command"
    assert past(bench, cap, "delete_actors", actors=["Crate", "Lamp", "Sun"]) == 2
    assert past(bench, cap, "set_properties", where={"label": "*"}, values={"tags": ["A"]}) == 2
    assert past(bench, cap, "batch", commands=[{"command": "spawn_actor", "params": {"source": "PointLight"}}] * 3) == 2
    bench.ok("delete_actors", actors=["Crate", "Lamp"])
    assert not {"Crate", "Lamp"} & set(bench.now.labels())


def test_deletes_are_counted_for_the_session_while_they_stand(bench):
    bench.configure("max_deletes_per_session = 2")
    bench.ok("begin_agent_session")
    before = bench.state
    bench.ok("delete_assets", assets=[M_UNUSED])
    assert past(bench, "max_deletes_per_session", "delete_actors", actors=["Crate", "Lamp"]) == 1
    bench.ok("delete_actors", actors=["Lamp"])
    assert bench.ok("get_limits")["limits"]["max_deletes_per_session"] == {"limit": 2, "used": 2}
    assert past(bench, "max_deletes_per_session", "delete_actors", actors=["Crate"]) == 0
    bench.ok("undo")
    bench.ok("delete_actors", actors=["Crate"])
    bench.configure("max_deletes_per_session = 0", "max_actors_per_command = 1")
    bench.ok("rollback_agent_session")
    assert bench.state == before


def test_the_size_of_a_request_follows_the_settings_both_ways(bench):
    params = {"targets": ["Crate"], "values": {"tags": ["x" * 9 * 2**20]}}
    assert past(bench, "max_request_mb", "set_properties", **params) == 8 * 2**20
    bench.configure("max_request_mb = 10")
    assert bench.refused_cleanly("set_properties", **params | {"targets": ["Nobody"]})["code"] == "not_found"
    bench.configure("Max-Request-MB = 0.01")
    assert past(bench, "max_request_mb", "get_actor", actor="x" * 20_000) == 10_485


def test_the_depth_of_a_request_follows_the_settings_both_ways(bench):
    nested = []
    for _ in range(40):
        nested = [nested]
    params = {"targets": ["Nobody"], "values": {"tags": nested}}
    assert past(bench, "max_request_depth", "set_properties", **params) == 32
    bench.configure("max_request_depth = 100")
    assert bench.refused_cleanly("set_properties", **params)["code"] == "not_found"


@pytest.mark.parametrize("written", ["100_000", '"100000"', "1e5"])
def test_a_limit_may_be_written_in_any_way_that_has_one_meaning(bench, written):
    bench.configure(f"max_queued_commands = {written}")
    assert bench.ok("get_limits")["limits"]["max_queued_commands"] == {"limit": 100_000, "used": 0}


@pytest.mark.parametrize("written", ["0", "-1", "1.5", "true", '"many"'])
def test_a_limit_that_makes_no_sense_is_named(bench, written):
    bench.configure(f"max_actors_per_command = {written}")
    error = bench.refused_cleanly("delete_actors", actors=["Crate"])
    assert error["code"] == "validation" and "max_actors_per_command" in error["message"]

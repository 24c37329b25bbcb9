"""Agent sessions and their ledger."""

import pytest

from bridge.support import DEMO, M_CRATE, M_UNUSED, MI_CRATE, MI_RED


@pytest.mark.parametrize("command", ["get_agent_session", "end_agent_session", "rollback_agent_session"])
def test_session_commands_need_a_session(bench, command):
    bench.lift("Crate", 75)
    assert bench.refused_cleanly(command)["code"] == "no_session"


def test_one_session_is_open_at_a_time_and_records_every_agent(bench):
    before = bench.state
    session = bench.ok("begin_agent_session", name="Lights")["session"]
    error = bench.refused_cleanly("begin_agent_session", agent="other")
    assert (error["code"], error["session"]) == ("session_open", session)
    bench.dim("Lamp", 1, agent="other")
    bench.ok("rollback_agent_session")
    assert bench.state == before


def test_a_new_session_ends_a_quiet_one_that_can_still_be_rolled_back(bench):
    bench.ok("begin_agent_session", name="Old")
    bench.dim("Lamp", 1)
    bench.module("history.history").QUIET_SECONDS = 0
    assert "Old" in bench.call("begin_agent_session", name="New")["warnings"][0]
    bench.lift("Crate", 75)
    bench.ok("rollback_agent_session", session="Old")
    assert (bench.now.intensity("Lamp"), bench.now.location("Crate")) == (5000, (200, 0, 75))
    assert bench.ok("get_agent_session")["name"] == "New"


def test_the_ledger_lists_what_the_session_did(bench):
    bench.lift("Floor", 1)
    bench.ok("begin_agent_session")
    bench.ok("delete_assets", assets=[M_UNUSED])
    bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
    bench.ok("set_material_properties", asset_path=MI_RED, values={"Roughness": 1})
    bench.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": 1})
    bench.ok("save_assets", assets=[MI_RED])
    bench.ok("spawn_actor", source="PointLight", label="Fill")
    bench.lift("Crate", 75)
    bench.ok("delete_actors", actors=["Lamp"])
    ledger = bench.ok("get_agent_session")
    assert [ledger[key] for key in ("created", "changed", "saved", "deleted")] == [
        [MI_RED],
        [DEMO, MI_CRATE],
        [MI_RED],
        [M_UNUSED],
    ]
    actions = {actor["label"]: actor["action"] for actor in ledger["actors"]}
    assert actions == {"Fill": "spawned", "Crate": "changed", "Lamp": "deleted"}
    assert ledger["undo"] == {"steps": 7, "user_steps": 0, "user_steps_exact": False}
    assert bench.ok("end_agent_session").items() >= ledger.items()


def test_the_ledger_counts_the_persons_visible_edits(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.person.dim("Lamp", 2)
    bench.person.set_on_asset(M_CRATE, "two_sided", True)
    assert bench.ok("get_agent_session")["undo"]["user_steps"] == 2


def test_the_ledger_leaves_out_what_was_undone_refused_or_previewed(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    bench.ok("undo")
    bench.lift("Crate", 75)
    bench.person.ctrl_z()
    bench.lift("Sun", 75, dry_run=True)
    bench.refused("delete_actors", actors=["Floor", "Nobody"])
    ledger = bench.ok("get_agent_session")
    assert (ledger["changed"], ledger["actors"], ledger["undo"]["steps"]) == ([], [], 0)


def test_the_ledger_names_an_actor_as_it_is_labelled_now(bench):
    bench.ok("begin_agent_session")
    bench.ok("set_properties", targets=["Lamp"], values={"label": "Key"})
    assert [actor["label"] for actor in bench.ok("get_agent_session")["actors"]] == ["Key"]


def test_ending_a_session_keeps_its_work_and_saves_nothing(bench):
    bench.ok("begin_agent_session")
    bench.dim("Lamp", 1)
    before = bench.dump()
    bench.ok("end_agent_session")
    assert bench.dump() == before
    assert bench.ok("get_world_info")["session"] is None


def test_dry_runs_neither_begin_nor_end_a_session(bench):
    bench.ok("begin_agent_session", dry_run=True)
    session = bench.ok("begin_agent_session")["session"]
    bench.ok("end_agent_session", dry_run=True)
    bench.ok("rollback_agent_session", dry_run=True)
    assert bench.ok("get_agent_session")["session"] == session


def test_an_unknown_session_is_refused_with_near_matches(bench):
    bench.ok("begin_agent_session", name="Dress the set")
    error = bench.refused_cleanly("rollback_agent_session", session="Dress the sett")
    assert (error["code"], error["allowed"]) == ("not_found", ["Dress the set"])


def test_an_open_session_outlasts_a_restart(benches):
    bench = benches.start()
    before = bench.dump()
    bench.ok("begin_agent_session", name="Lights")
    bench.dim("Lamp", 1)
    bench.ok("save_level")
    bench = benches.reopen()
    assert "Lights" in bench.call("get_world_info")["warnings"][0]
    assert bench.ok("rollback_agent_session")["resaved"] == [DEMO]
    assert bench.dump()["disk"] == bench.state == before["state"]

"""Many commands as one step, all or nothing."""

import json

import pytest

from bridge.support import INTENSITY, M_CRATE, M_UNUSED, MATERIAL, MI_CRATE, MI_RED, OTHER


def call(command, **params):
    return {"command": command, "params": params}


SPAWN = call("spawn_actor", source="SM_Crate", label="Box")
CREATE = call("create_material_instance", asset_path=MI_RED, parent=M_CRATE)
CHAIN = [
    SPAWN,
    CREATE,
    call("set_material_properties", asset_path=MI_RED, values={"Tint": "#F00"}),
    call("set_properties", targets=["Box"], values={MATERIAL: MI_RED, "label": "Red box"}),
    call("set_transform", actors=["Red box"], location="1, 2, 3"),
    call("delete_actors", actors=["Lamp"]),
]


def test_later_commands_name_what_earlier_ones_made_and_one_undo_takes_all_back(either_bench):
    bench, before = either_bench, either_bench.state
    results = bench.ok("batch", commands=[*CHAIN, call("get_actor", actor="Red box")])["results"]
    assert [result["command"] for result in results[:-1]] == [item["command"] for item in CHAIN]
    assert results[-1]["location"] == {"x": 1, "y": 2, "z": 3}
    assert bench.now.root("Red box")["override_materials"] == [f"{MI_RED}.MI_Red"]
    assert bench.dump()["undo"] == ["Agent: batch"]
    bench.ok("undo")
    assert bench.state == before


@pytest.mark.parametrize("length", range(1, len(CHAIN) + 1))
def test_a_failure_anywhere_takes_all_back_and_names_the_command(either_bench, length):
    bench = either_bench
    bench.person.dim("Sun", 3)
    before = bench.dump()
    error = bench.refused("batch", commands=[*CHAIN[:length], call("delete_actors", actors=["Nobody"])])
    assert (error["code"], error["index"], error["made_no_changes"]) == ("not_found", length, True)
    assert f"commands[{length}]" in error["message"]
    bench.person.ctrl_y()
    assert (bench.state, bench.dump()["dirty"]) == (before["state"], before["dirty"])
    assert bench.ok("get_undo_history")["steps"] == []
    assert bench.ok("list_trash")["items"] == []


def test_a_failed_batch_spares_the_persons_undo_step(either_bench):
    either_bench.person.dim("Sun", 3)
    error = either_bench.refused_cleanly("batch", commands=[SPAWN, call("delete_actors", actors=["Nobody"])])
    assert error["index"] == 1


@pytest.mark.parametrize(
    "refused",
    [
        call("save_level"),
        call("open_level", level=OTHER),
        call("delete_assets", assets=[M_UNUSED]),
        call("move_asset", asset_path=M_UNUSED, destination="/Game/Moved/"),
        call("start_play"),
        call("undo"),
        call("empty_trash"),
        call("batch", commands=[SPAWN]),
    ],
    ids=lambda item: item["command"],
)
def test_a_command_that_cannot_be_part_of_one_step_is_refused(bench, refused):
    error = bench.refused_cleanly("batch", commands=[SPAWN, refused])
    assert (error["code"], error["index"]) == ("validation", 1)


def test_bad_items_are_refused_before_anything_runs(bench):
    assert "[1]" in bench.refused_cleanly("batch", commands=[SPAWN, call("spawn_actor", sauce="x")])["message"]
    assert bench.refused_cleanly("batch", commands=[SPAWN, call("spawn")])["code"] == "unknown_command"
    own_dry_run = call("delete_actors", actors=["Lamp"], dry_run=True)
    for commands in ([], [SPAWN, own_dry_run], [SPAWN] * 1001):
        assert bench.refused_cleanly("batch", commands=commands)["code"] in ("invalid_arguments", "limit_exceeded")


def test_a_dry_run_marks_what_depends_on_an_earlier_command_as_unchecked(bench):
    before = bench.dump()
    results = bench.ok("batch", commands=CHAIN, dry_run=True)["results"]
    assert [bool(result.get("unchecked")) for result in results] == [False, False, True, True, True, False]
    assert bench.dump() == before


def test_a_dry_run_refuses_a_mistake_that_depends_on_nothing(bench):
    error = bench.refused_cleanly("batch", commands=[SPAWN, call("delete_actors", actors=["Nobody"])], dry_run=True)
    assert (error["code"], error["index"]) == ("not_found", 1)


def test_a_dry_run_does_not_pass_a_command_on_an_actor_that_the_batch_has_deleted(bench):
    commands = [call("delete_actors", actors=["Lamp"]), call("set_transform", actors=["Lamp"], location=[1, 2, 3])]
    reply = bench.call("batch", commands=commands, dry_run=True)
    assert not reply["ok"] or reply["data"]["results"][1]["unchecked"]


def test_one_value_written_twice_goes_back_to_the_first_before(bench):
    before = bench.state
    bench.read("Lamp", INTENSITY)
    bench.ok("batch", commands=[call("set_properties", targets=["Lamp"], values={INTENSITY: n}) for n in (1, 2)])
    assert bench.now.intensity("Lamp") == 2
    bench.ok("undo")
    assert bench.state == before


def test_a_conflict_in_a_batch_refuses_all_of_it(bench):
    bench.read("Lamp", INTENSITY)
    bench.person.dim("Lamp", 2)
    commands = [SPAWN, call("set_properties", targets=["Lamp"], values={INTENSITY: 1})]
    assert bench.refused_cleanly("batch", commands=commands)["code"] == "conflict"


def test_a_read_in_the_same_batch_does_not_excuse_a_conflict(bench):
    """The agent chose the write before it could see what the read returns."""
    bench.read("Lamp", INTENSITY)
    bench.person.dim("Lamp", 2)
    commands = [call("get_properties", target="Lamp"), call("set_properties", targets=["Lamp"], values={INTENSITY: 1})]
    assert bench.refused_cleanly("batch", commands=commands)["code"] == "conflict"


def test_a_batch_of_reads_makes_no_step_and_is_open_to_a_read_only_connection(bench):
    before = bench.dump()
    commands = [call("get_actor", actor="Crate"), call("get_properties", target=MI_CRATE)]
    assert bench.ok("batch", commands=commands, read_only=True)["step"] is None
    assert bench.dump() == before


def test_a_thousand_commands_are_one_step_and_the_reply_fits(bench):
    before = bench.state
    commands = [call("spawn_actor", source="TargetPoint", label=f"Point_{number}") for number in range(1000)]
    reply = bench.call("batch", commands=commands)
    assert len(bench.now.labels()) == 1006
    assert len(json.dumps(reply)) <= 40_000
    assert "data.results (of 1000)" in reply["warnings"][0]
    bench.person.ctrl_z()
    assert bench.state == before

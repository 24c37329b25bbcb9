"""undo, redo and revert_step, beside a person and other agents, and with no session."""

import pytest

from bridge.support import M_CRATE, MATERIAL, MI_CRATE, MI_RED, OTHER, without_identities


def steps(bench):
    return [step["step"] for step in bench.ok("get_undo_history")["steps"]]


def test_the_history_lists_each_agents_steps_newest_first(bench):
    first = bench.lift("Crate", 75)["step"]
    bench.person.dim("Sun", 3)
    second = bench.dim("Lamp", 1, agent="other")["step"]
    history = bench.ok("get_undo_history", details=True)["steps"]
    assert [(step["step"], step["title"], step["agent"]) for step in history] == [
        (second, "Agent: set_properties", "other"),
        (first, "Agent: set_transform", "pytest"),
    ]
    assert [(change["before"], change["after"]) for change in history[0]["changes"]] == [(5000, 1)]


def test_undo_and_redo_reach_past_the_persons_steps(either_bench):
    bench = either_bench
    bench.dim("Lamp", 1)
    bench.person.move("Lamp", 1, 2, 3)
    assert bench.ok("undo")["verdict"] == "pass"
    assert (bench.now.intensity("Lamp"), bench.now.location("Lamp")) == (5000, (1, 2, 3))
    bench.person.dim("Sun", 3)
    bench.ok("redo")
    assert (bench.now.intensity("Lamp"), bench.now.location("Lamp"), bench.now.intensity("Sun")) == (1, (1, 2, 3), 3)
    assert bench.dump()["undo"].count("Person") == 2


@pytest.mark.parametrize("command", ["undo", "redo"])
def test_the_persons_steps_are_never_undone_or_redone(bench, command):
    bench.person.dim("Sun", 3)
    bench.person.dim("Lamp", 3)
    bench.person.ctrl_z()
    assert bench.refused_cleanly(command)["code"] == "not_found"
    bench.person.ctrl_y()
    assert bench.now.intensity("Lamp") == 3


def test_undo_keeps_a_value_that_the_person_overwrote_and_then_moves_on(bench):
    bench.lift("Crate", 75)
    bench.dim("Lamp", 1)
    bench.person.dim("Lamp", 2)
    (kept,) = bench.ok("undo")["kept_user_edits"]
    assert kept["target"] == "Lamp"
    bench.ok("undo")
    assert (bench.now.intensity("Lamp"), bench.now.location("Crate")) == (2, (200, 0, 50))


def test_redo_spares_a_value_that_the_person_has_set_since(bench):
    bench.dim("Lamp", 1)
    bench.ok("undo")
    bench.person.dim("Lamp", 2)
    assert bench.ok("redo")["verdict"] == "pass_with_warnings"
    assert bench.now.intensity("Lamp") == 2


def test_the_history_follows_ctrl_z_and_ctrl_y(bench):
    first, second = bench.lift("Crate", 75)["step"], bench.dim("Lamp", 1)["step"]
    bench.person.ctrl_z()
    assert steps(bench) == [first]
    bench.person.ctrl_y()
    assert steps(bench) == [second, first]


def test_ctrl_z_takes_back_an_agents_undo(bench):
    step = bench.dim("Lamp", 1)["step"]
    bench.ok("undo")
    bench.person.ctrl_z()
    assert (bench.now.intensity("Lamp"), steps(bench)) == (1, [step])
    bench.ok("undo")
    assert bench.now.intensity("Lamp") == 5000


def test_work_outside_a_session_goes_back_to_any_step_and_forward_again(either_bench):
    bench, states = either_bench, [either_bench.state]
    for command, params in [
        ("set_transform", {"actors": ["Crate"], "location": {"z": 75}}),
        ("spawn_actor", {"source": "PointLight", "label": "Fill"}),
        ("set_properties", {"targets": ["Fill"], "values": {"label": "Key", "tags": ["Hero"]}}),
        ("set_material_properties", {"asset_path": MI_CRATE, "values": {"Roughness": 0.25}}),
        ("set_transform", {"actors": ["Crate", "Key"], "location": {"z": 5}}),
    ]:
        bench.ok(command, **params)
        states.append(bench.state)
    bench.ok("undo", to_step=2)
    assert bench.state == states[2]
    bench.ok("redo")
    assert bench.state == states[5]
    bench.ok("undo", to_step=0)
    assert bench.state == states[0]


def test_several_undos_are_redone_in_order_to_the_same_state(either_bench):
    bench, states = either_bench, [either_bench.state]
    for command, params in [
        ("spawn_actor", {"source": "PointLight", "label": "Fill"}),
        ("set_transform", {"actors": ["Fill"], "location": {"z": 5}}),
        ("delete_actors", {"actors": ["Lamp"]}),
        ("set_transform", {"actors": ["Crate"], "location": {"z": 75}}),
    ]:
        bench.ok(command, **params)
        states.append(bench.state)
    for state in reversed(states[:-1]):
        bench.ok("undo")
        assert bench.state == state
    for state in states[1:]:
        bench.ok("redo")
        assert without_identities(bench.state) == without_identities(state)
    assert bench.refused_cleanly("redo")["code"] == "not_found"


def test_an_actors_id_still_works_after_undo_and_redo(bench):
    actor_id = bench.ok("spawn_actor", source="PointLight", label="Fill")["actor"]["id"]
    bench.ok("undo")
    bench.person.dim("Sun", 3)
    bench.ok("redo")
    bench.lift(actor_id, 7)
    assert bench.now.location("Fill") == (0, 0, 7)


def test_a_new_edit_leaves_nothing_to_redo(bench):
    bench.dim("Lamp", 1)
    bench.ok("undo")
    bench.lift("Crate", 75)
    assert bench.refused_cleanly("redo")["code"] == "not_found"


def test_undo_of_more_steps_than_there_are_undoes_none(bench):
    bench.dim("Lamp", 1)
    assert bench.refused_cleanly("undo", steps=2)["code"] == "not_found"
    assert bench.refused_cleanly("undo", steps=1, to_step=0)["code"] == "invalid_arguments"


def test_revert_step_takes_one_step_from_the_middle(bench):
    bench.lift("Crate", 75)
    middle = bench.dim("Lamp", 1)["step"]
    bench.lift("Lamp", 5)
    assert bench.ok("revert_step", step=middle)["undone"] == 1
    now = bench.now
    assert (now.location("Crate"), now.intensity("Lamp"), now.location("Lamp")) == ((200, 0, 75), 5000, (0, 0, 5))
    assert bench.refused_cleanly("revert_step", step=middle)["code"] == "not_found"
    assert bench.refused_cleanly("revert_step", step=999)["allowed"] == steps(bench)


def test_revert_step_keeps_an_asset_that_a_later_step_uses(bench):
    step = bench.ok("create_material_instance", asset_path=MI_RED, parent=M_CRATE)["step"]
    bench.ok("set_properties", targets=["Crate"], values={MATERIAL: MI_RED})
    before, report = bench.state, bench.ok("revert_step", step=step)
    assert bench.state == before
    assert report["kept_user_edits"] == []
    assert [item["target"] for item in report["unresolved"]] == [MI_RED]


def test_the_second_writer_of_a_value_inherits_the_firsts_before(bench):
    first = bench.dim("Lamp", 1)["step"]
    second = bench.dim("Lamp", 2, agent="other")["step"]
    assert bench.ok("revert_step", step=first)["kept_user_edits"] == []
    assert bench.now.intensity("Lamp") == 2
    bench.ok("revert_step", step=second, agent="other")
    assert bench.now.intensity("Lamp") == 5000


def test_undo_removes_an_override_rather_than_write_the_parents_value(either_bench):
    before = either_bench.state
    either_bench.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": 0.5})
    assert either_bench.state != before
    either_bench.ok("undo")
    assert either_bench.state == before


def test_undo_works_after_the_editors_own_history_is_wiped(bench):
    before = bench.state
    bench.dim("Lamp", 1)
    bench.person.run("unreal.SystemLibrary.execute_console_command(None, 'MAP REBUILD')")
    bench.ok("undo")
    assert bench.state == before


def test_steps_that_a_level_load_dropped_are_not_offered(bench):
    bench.dim("Lamp", 1)
    bench.person.open(OTHER)
    assert steps(bench) == []


def test_edits_and_their_undo_leave_the_persons_selection_alone(either_bench):
    bench = either_bench
    bench.person.select("Sun")
    bench.ok("spawn_actor", source="PointLight")
    bench.ok("delete_actors", actors=["Crate"])
    assert bench.person.selection() == ["Sun"]
    bench.person.select("Floor")
    bench.ok("undo", steps=2)
    assert bench.person.selection() == ["Floor"]

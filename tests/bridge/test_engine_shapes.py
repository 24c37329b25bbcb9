"""What real levels hold and the starter project does not: C arrays, icons, and parts that the engine names itself."""

import pytest

from bridge.support import DEMO, MATERIAL, MI_WALL, OTHER
from ue_agent_mcp.mock_editor.editor import Editor
from ue_agent_mcp.mock_editor.engine.objects import TYPES

RESOLUTIONS = "nav_mesh_resolution_params"
MAKE_DYNAMIC = "actor({!r}).static_mesh_component.create_dynamic_material_instance(0)"


@pytest.fixture
def with_nav_mesh(bench):
    """The engine adds this actor to any level that has a NavMeshBoundsVolume."""
    actors = bench.editor.engine.actors
    actors.set_label(actors.create(TYPES["RecastNavMesh"]), "Nav")
    bench.person.run("assert levels.save_current_level()")
    return bench


def test_a_level_with_a_c_array_of_structs_is_edited_checkpointed_and_saved_again(with_nav_mesh):
    bench, before = with_nav_mesh, with_nav_mesh.state
    bench.ok("create_checkpoint", name="Start")
    bench.ok("begin_agent_session")
    bench.ok("set_properties", targets=["Nav"], values={"tags": ["Seen"]})
    bench.ok("save_level")
    bench.lift("Crate", 500)
    assert bench.ok("rollback_agent_session")["resaved"] == [DEMO]
    assert bench.state == bench.dump()["disk"] == before


def test_a_c_array_is_read_and_written_as_a_list(with_nav_mesh):
    bench, before = with_nav_mesh, with_nav_mesh.state
    read = bench.read("Nav", RESOLUTIONS)
    assert read == [{"cell_size": 19, "cell_height": 10}] * 3
    bench.ok("set_properties", targets=["Nav"], values={RESOLUTIONS: [{"cell_size": 38}, *read[1:]]})
    bench.ok("set_properties", targets=["Nav"], values={f"{RESOLUTIONS}[2].cell_size": 5})
    assert [each["cell_size"] for each in bench.now.actor("Nav")[RESOLUTIONS]] == [38, 19, 5]
    for values in ({RESOLUTIONS: read[:2]}, {f"{RESOLUTIONS}[3]": read[0]}, {f"{RESOLUTIONS}.cell_size": 1}):
        assert bench.refused_cleanly("set_properties", targets=["Nav"], values=values)["code"] == "validation"
    bench.ok("undo", steps=2)
    assert bench.state == before


def test_a_c_array_inside_a_struct_is_written_and_undone(bench):
    bench.ok("spawn_actor", source="PostProcessVolume", label="Look")
    before = bench.state
    bench.ok("set_properties", targets=["Look"], values={"settings.lens_flare_tints[1]": "#FF0000"})
    assert [tint["g"] for tint in bench.now.actor("Look")["settings"]["lens_flare_tints"][:3]] == [1, 0, 1]
    bench.ok("undo")
    assert bench.state == before


def test_a_light_whose_icon_has_a_new_name_after_a_load_is_still_the_agents(bench):
    before = bench.state
    bench.ok("begin_agent_session")
    assert list(bench.ok("spawn_actor", source="PointLight")["actor"]["components"]) == ["light_component"]
    bench.ok("save_level")
    bench.person.open(OTHER)
    bench.person.open(DEMO)
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_a_dynamic_material_that_is_made_again_is_no_edit_of_the_persons(bench):
    before = bench.state
    bench.ok("begin_agent_session")
    actors = bench.editor.engine.actors
    spawn = actors.spawn

    def construct(actor):
        """As a construction script does, each time that it runs."""
        bench.module("engine.actors").resolve(actor).static_mesh_component.create_dynamic_material_instance(0)

    def spawn_and_construct(*arguments):
        made = spawn(*arguments)
        construct(made["label"])
        return made

    actors.spawn = spawn_and_construct
    bench.ok("spawn_actor", source="SM_Crate", label="Glowing")
    bench.person.run(MAKE_DYNAMIC.format("Glowing"))
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_a_reference_to_a_part_of_a_component_comes_back(bench):
    bench.person.edit(f"actor('Crate').modify(); {MAKE_DYNAMIC.format('Crate')}")
    before = bench.state
    bench.ok("set_properties", targets=["Crate"], values={MATERIAL: MI_WALL})
    bench.person.select("Lamp")
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state == before


@pytest.mark.parametrize("long", ["/Game/" + "x" * 1500, "/Script/Engine." + "x" * 1500], ids=["asset", "class"])
def test_a_name_that_is_too_long_for_the_engine_never_reaches_it(bench, long):
    for command, params in [
        ("list_assets", {"path": long}),
        ("spawn_actor", {"source": long}),
        ("create_material_instance", {"asset_path": long, "parent": "M_Crate"}),
        ("move_asset", {"asset_path": "M_Unused", "destination": long}),
        ("set_properties", {"targets": ["Crate"], "values": {MATERIAL: f"{MI_WALL}:{long}"}}),
    ]:
        assert bench.refused_cleanly(command, **params)["code"] in ("validation", "not_found")


def test_a_class_that_cannot_be_placed_is_refused(bench):
    assert bench.refused_cleanly("spawn_actor", source="WorldSettings")["code"] == "validation"


@pytest.mark.parametrize("flag", ["-run=Cook", "-game", "-Server"])
def test_the_bridge_stays_off_where_the_editors_program_is_no_editor(tmp_path, flag):
    editor, calls = Editor(tmp_path / "Game", command_line=flag), []
    editor.watch_calls(calls.append)
    with editor:
        assert calls == ["SystemLibrary.get_command_line"]
        assert not (tmp_path / "Game" / "Saved" / "UEAgent").exists()

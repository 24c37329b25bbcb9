"""Sun, sky, fog and post process; World Partition regions; checking a level."""

import pytest

from bridge.support import MATERIAL, MI_WALL, OPEN, SM_CRATE

LAYER = "/Game/Layers/DL_Far"


def test_what_get_environment_shows_is_valid_input(bench):
    for source in ("SkyLight", "SkyAtmosphere", "ExponentialHeightFog", "PostProcessVolume"):
        bench.ok("spawn_actor", source=source)
    bench.ok("set_environment", post_process={"bloom_intensity": 2})
    found = bench.ok("get_environment")
    assert found["clouds"] == []
    assert found["post_process"][0]["values"] == {"bloom_intensity": 2, "unbound": False, "priority": 0}
    values = {role: actors[0]["values"] for role, actors in found.items() if actors}
    assert bench.ok("set_environment", **values, sun_rotation=found["sun"][0]["rotation"])["step"] is None


def test_a_post_process_setting_gets_its_flag_even_at_its_default(bench):
    bench.ok("spawn_actor", source="PostProcessVolume", label="Look")
    values = {
        "Bloom Intensity": 2,
        "auto_exposure_bias": 1,
        "vignette_intensity": 1,
        "override_vignette_intensity": False,
    }
    reply = bench.call("set_environment", post_process=values)
    assert any("unbound" in warning for warning in reply["warnings"])
    settings = bench.now.actor("Look")["settings"]
    flags = [name for name, on in settings.items() if name.startswith("override_") and on]
    assert (flags, settings["bloom_intensity"]) == (["override_bloom_intensity", "override_auto_exposure_bias"], 2)


def test_the_unbound_volume_is_the_levels(bench):
    for label in ("Room", "World"):
        bench.ok("spawn_actor", source="PostProcessVolume", label=label)
    assert bench.refused_cleanly("set_environment", post_process={"bloom_intensity": 2})["code"] == "ambiguous"
    bench.ok("set_properties", targets=["World"], values={"unbound": True})
    bench.ok("set_environment", post_process={"bloom_intensity": 2})
    assert bench.now.actor("World")["settings"]["bloom_intensity"] == 2
    assert "settings" not in bench.now.actor("Room")


@pytest.mark.parametrize(
    ("params", "named"),
    [({"fog": {"fog_density": 1}}, "ExponentialHeightFog"), ({"sun": {"intensty": 1}}, "intensty"), ({}, "nothing")],
)
def test_a_missing_actor_or_property_is_named(bench, params, named):
    assert named in bench.refused_cleanly("set_environment", **params)["message"]


@pytest.fixture
def far_layer(bench):
    bench.person.open(OPEN)
    bench.person.run("""
        tools = unreal.AssetToolsHelpers.get_asset_tools()
        layer = tools.create_asset("DL_Far", "/Game/Layers", unreal.DataLayerAsset, unreal.DataLayerFactory())
        layers = unreal.get_editor_subsystem(unreal.DataLayerEditorSubsystem)
        layers.create_data_layer_instance(unreal.DataLayerCreationParameters(layer))
    """)
    bench.person.save_all()


def loaded(bench):
    return set(bench.person.run("result = [a.get_actor_label() for a in actors.get_all_level_actors()]"))


def test_a_region_is_loaded_and_nothing_changes(bench):
    bench.person.open(OPEN)
    before = bench.dump()
    assert [actor["label"] for actor in bench.ok("get_world_partition")["unloaded"]] == ["FarLamp", "FarRock"]
    assert bench.ok("load_region", center={"x": 30_000}, radius=5000)["loaded"] == 0
    assert bench.ok("load_region", center={"x": 48_000}, radius=5000, label="*rock")["loaded"] == 1
    assert loaded(bench) & {"FarRock", "FarLamp"} == {"FarRock"}
    assert bench.dump() == before


def test_a_deleted_actor_is_not_loaded_again(bench):
    bench.person.open(OPEN)
    bench.person.delete("NearRock")
    bench.ok("load_region", label="*")
    assert loaded(bench) == {"Ground", "NearLamp", "FarRock", "FarLamp"}


def test_an_actor_joins_a_data_layer_and_is_loaded_by_it(bench, far_layer):
    assert [layer["asset_path"] for layer in bench.ok("get_world_partition")["data_layers"]] == [LAYER]
    before = bench.state
    bench.ok("begin_agent_session", name="Layers")
    bench.ok("load_region", label="FarLamp")
    bench.ok("set_properties", targets=["FarLamp"], values={"data_layer_assets": [LAYER]})
    bench.ok("save_level")
    bench.person.open(OPEN)
    bench.ok("load_region", data_layer="DL_Far")
    assert loaded(bench) & {"FarRock", "FarLamp"} == {"FarLamp"}
    assert bench.refused_cleanly("load_region", data_layer=SM_CRATE)["code"] == "not_found"
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_a_sound_level_has_no_findings(bench):
    report = bench.ok("check_level")
    assert (report["map_check_ran"], report["findings"]) == (True, [])


def test_each_mistake_is_found_with_its_actors_and_nothing_is_dirtied(bench):
    bench.ok("spawn_actor", source="StaticMeshActor", label="Crate with no mesh")
    bench.ok("spawn_actor", source=SM_CRATE, label="Twin", location=[200, 0, 50])
    bench.ok("spawn_actor", source=SM_CRATE, label="Turned", location=[200, 0, 50], rotation={"yaw": 45})
    bench.ok("set_properties", targets=["Floor", "Twin"], values={MATERIAL: MI_WALL})
    bench.person.edit(f"unreal.load_asset({SM_CRATE!r}).set_material(0, None)")
    bench.person.save_all()
    before = bench.dump()
    findings = bench.ok("check_level", max_texture_size=32)["findings"]
    assert [(found["check"], [actor["label"] for actor in found["actors"]]) for found in findings] == [
        ("map_check", ["Crate with no mesh"]),
        ("map_check", ["Twin"]),
        ("empty_mesh", ["Crate with no mesh"]),
        ("default_material", ["Crate", "Turned"]),
        ("stacked_duplicate", ["Crate", "Twin"]),
        ("oversized_texture", ["Floor", "Twin"]),
    ]
    assert bench.dump() == before
    bench.person.set_on_asset("/Game/Surfaces/T_Noise", "max_texture_size", 32)
    assert "oversized_texture" not in bench.ok("check_level", max_texture_size=32)["counts"]

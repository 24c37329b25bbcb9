"""Values as clients send them and the editor copies them, and values that are refused."""

import json

import pytest

from bridge.support import INTENSITY, M_CRATE, MATERIAL, MI_CRATE, MI_WALL, OPEN, OTHER

COLOUR = "light_component.light_color"
ORANGE = {"r": 255, "g": 136, "b": 0, "a": 255}


def set_on_lamp(bench, name, value):
    return bench.call("set_properties", targets=["Lamp"], values={name: value})


@pytest.mark.parametrize(
    ("name", "stored", "spellings"),
    [
        ("intensity", 8, [8, 8.0, "8", " 8.000000 ", "8e0"]),
        ("samples_per_pixel", 8, [8.0, "8"]),
        ("cast_shadows", False, [False, "false", "False", 0, "off"]),
        ("mobility", "STATIC", ["STATIC", "Static", "EComponentMobility::Static", "unreal.ComponentMobility.STATIC"]),
        (
            "light_color",
            ORANGE,
            [
                *("#FF8800", "ff8800", "#F80", "FF8800FF", "(B=0,G=136,R=255,A=255)", "255, 136, 0", "[255, 136, 0]"),
                *(ORANGE, json.dumps(ORANGE), {"R": 255, "G": 136, "B": 0}, [255, 136, 0]),
            ],
        ),
        (
            "light_function_scale",
            {"x": 1, "y": -2, "z": 3.5},
            [[1, -2, 3.5], "(X=1.000000,Y=-2.000000,Z=3.500000)", "X=1.000 Y=-2.000 Z=3.500", '{"x":1,"y":-2,"z":3.5}'],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_value_is_coerced_by_the_propertys_type(bench, name, stored, spellings):
    bench.ok("set_properties", targets=["Lamp"], values={"light_component.mobility": "MOVABLE"})
    for spelling in spellings:
        bench.ok("set_properties", targets=["Lamp"], values={f"light_component.{name}": spelling})
        assert bench.now.root("Lamp")[name] == stored, spelling
        bench.ok("undo")


def test_lists_objects_and_numbers_may_arrive_as_json_text(bench):
    bench.ok("set_properties", targets='["Lamp"]', values=json.dumps({"tags": '["A", "B"]'}), dry_run="false")
    bench.ok("set_transform", where='{"label": "Lamp"}', location='{"x": "1", "y": 2, "z": 3}')
    assert (bench.now.actor("Lamp")["tags"], bench.now.location("Lamp")) == (["A", "B"], (1, 2, 3))
    assert len(bench.ok("list_actors", limit="2")["actors"]) == 2


def test_text_that_looks_like_json_stays_text(bench):
    for label in ("[1, 2]", '{"a": 1}', "007", "null"):
        bench.ok("spawn_actor", source="PointLight", label=label)
        bench.ok("set_properties", targets=[label], values={"runtime_grid": label})
        assert bench.now.actor(label)["runtime_grid"] == label


def test_null_arguments_are_omitted_ones(bench):
    bench.ok("set_transform", actors=["Crate"], where=None, location={"x": None, "z": 5}, rotation=None, dry_run=None)
    assert bench.now.location("Crate") == (200, 0, 5)


def test_a_transform_takes_the_editors_copied_text(bench):
    copied = {
        "location": "(X=1.500000,Y=-2.000000,Z=3.000000)",
        "rotation": "(Pitch=10.000000,Yaw=20.000000,Roll=30.000000)",
        "scale": "X=2.000 Y=2.000 Z=-1.000",
    }
    bench.ok("set_transform", actors=["Crate"], **copied)
    root = bench.now.root("Crate")
    assert bench.now.location("Crate") == (1.5, -2, 3)
    assert root["relative_rotation"] == pytest.approx({"pitch": 10, "yaw": 20, "roll": 30})
    assert root["relative_scale3d"] == {"x": 2, "y": 2, "z": -1}


def test_a_rotator_property_takes_named_angles_and_no_bare_numbers(bench):
    name = "light_component.relative_rotation"
    for spelling in ("(Pitch=10,Yaw=20,Roll=30)", "P=10.000000 Y=20.000000 R=30.000000"):
        assert set_on_lamp(bench, name, spelling)["ok"]
        assert bench.now.root("Lamp")["relative_rotation"] == pytest.approx({"pitch": 10, "yaw": 20, "roll": 30})
        bench.ok("undo")
    assert (
        bench.refused_cleanly("set_properties", targets=["Lamp"], values={name: [10, 20, 30]})["code"] == "validation"
    )


@pytest.mark.parametrize(
    "rotation", [{"yaw": 450}, {"yaw": -180}, {"pitch": 90, "yaw": 45}, {"pitch": 135}, {"roll": 1e9}]
)
def test_any_angles_are_stored_and_undone(bench, rotation):
    before = bench.state
    bench.ok("set_transform", actors=["Crate"], rotation=rotation)
    assert bench.state != before
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state == before


def test_a_linear_colour_takes_srgb_hex_and_linear_channels(bench):
    for spelling in ("#FF0000", "(R=1.000000,G=0.000000,B=0.000000,A=1.000000)", [1, 0, 0], {"g": 0, "b": 0}):
        bench.ok("set_material_properties", asset_path=MI_CRATE, values={"tint": spelling})
        (override,) = bench.now.assets[MI_CRATE]["vector_parameter_values"]
        assert override["parameter_value"] == {"r": 1, "g": 0, "b": 0, "a": 1}
        bench.ok("undo")
    bench.ok("set_material_properties", asset_path=MI_CRATE, values={"Tint": "#808080"})
    assert bench.read(MI_CRATE, "Tint")["r"] == pytest.approx(0.2159, abs=1e-3)


def test_null_removes_an_override_and_clears_a_reference(bench):
    before = bench.state
    bench.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": 1})
    bench.ok("set_material_properties", asset_path=MI_CRATE, values={"Roughness": None})
    assert bench.state == before
    bench.ok("set_properties", targets=["Crate"], values={"static_mesh_component.static_mesh": None})
    assert "static_mesh" not in bench.now.root("Crate")


def test_part_of_a_struct_or_list_leaves_the_rest(bench):
    bench.ok("set_properties", targets=["Lamp"], values={f"{COLOUR}.g": 136, "tags": '("A","B")'})
    bench.ok("set_properties", targets=["Lamp"], values={COLOUR: {"b": 0}, "tags[1]": "C"})
    assert (bench.now.root("Lamp")["light_color"], bench.now.actor("Lamp")["tags"]) == (ORANGE, ["A", "C"])


def test_several_parts_of_one_value_can_be_set_in_one_call(bench):
    before = bench.state
    bench.ok("set_properties", targets=["Lamp"], values={f"{COLOUR}.g": 136, f"{COLOUR}.b": 0})
    assert bench.now.root("Lamp")["light_color"] == ORANGE
    bench.ok("set_properties", targets=["Crate"], values={MATERIAL: M_CRATE, MATERIAL.replace("0", "1"): MI_WALL})
    assert bench.now.root("Crate")["override_materials"] == [f"{M_CRATE}.M_Crate", f"{MI_WALL}.MI_Wall"]
    bench.ok("undo", steps=2)
    assert bench.state == before


@pytest.mark.parametrize(
    ("name", "values"),
    [
        (INTENSITY, ["bright", "", None, True, [1], {"x": 1}, "1,5", "nan", "inf", 1e39, 10**400]),
        ("light_component.samples_per_pixel", [1.5, 2**31, "1e400"]),
        ("light_component.cast_shadows", ["maybe", 2, None, []]),
        ("light_component.mobility", ["Wobbly", "", 7, None]),
        (COLOUR, ["#GG0000", "orange", [256, 0, 0], [-1, 0, 0], [0.5, 0.5, 0.5], [1, 0, 0], {"hue": 1}, [1, 2], None]),
        ("light_component.light_function_scale", ["1, 2", [1, 2, 3, 4], {"x": "a"}, {"w": 1}]),
        ("light_component.light_function_material", [7, "Lamp", OTHER, {"path": M_CRATE}]),
        ("tags", [None, [["A"]], ["x" * 2000], ["a\0b"], {"a": 1}]),
        ("label", ["", "  ", None, "A\nB", "x" * 2000, ["A"]]),
        ("actor_guid", ["0" * 31 + "1"]),
        ("root_component", [None]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_value_that_does_not_fit_is_refused_as_a_mistake(bench, name, values):
    for value in values:
        error = bench.refused_cleanly("set_properties", targets=["Lamp"], values={"hidden": True, name: value})
        assert error["code"] in ("validation", "not_found", "invalid_arguments"), (value, error)


def test_a_bad_enum_lists_its_members(bench):
    error = set_on_lamp(bench, "light_component.mobility", "Wobbly")["error"]
    assert set(error["allowed"]) == {"STATIC", "STATIONARY", "MOVABLE"}


def test_a_transform_that_does_not_fit_is_refused(bench):
    for params in ({"location": [1e13, 0, 0]}, {"location": [1, 2]}, {"rotation": [1, 2, 3]}, {"scale": "big"}, {}):
        assert bench.refused_cleanly("set_transform", actors=["Crate"], **params)["code"] == "invalid_arguments"


def test_a_value_that_the_engine_clamps_is_reported_as_stored_and_undone(bench):
    before, reply = bench.state, set_on_lamp(bench, INTENSITY, -5)
    assert bench.now.intensity("Lamp") == reply["data"]["changes"][0]["after"] == 0
    assert "stored 0" in reply["warnings"][0]
    assert bench.refused_cleanly("set_properties", targets=["Lamp"], values={INTENSITY: -5})["code"] == "validation"
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state == before


def test_a_32_bit_float_reads_as_it_was_written(bench):
    assert "warnings" not in set_on_lamp(bench, INTENSITY, 0.1)
    assert bench.read("Lamp", INTENSITY) == 0.1
    assert set_on_lamp(bench, INTENSITY, 0.1)["data"]["step"] is None


def test_a_static_switch_is_no_plain_value_before_5_8(bench):
    assert bench.read(MI_WALL, "UseDetail") is False
    error = bench.refused_cleanly("set_properties", targets=[MI_WALL], values={"UseDetail": True})
    assert error["code"] == "unsupported"


def write_back(bench, target):
    """Gives the names of the values that were refused."""
    values = bench.ok("get_properties", target=target)["values"]
    assert values
    if bench.call("set_properties", targets=[target], values=values)["ok"]:
        return []
    return [
        name for name in values if not bench.call("set_properties", targets=[target], values={name: values[name]})["ok"]
    ]


@pytest.mark.parametrize("level", ["/Game/Maps/Demo", OPEN])
def test_whatever_is_read_from_an_actor_is_valid_input_that_changes_nothing(bench, level):
    bench.ok("open_level", level=level)
    for source in ("SpotLight", "CineCameraActor", "PostProcessVolume", "Pawn"):
        bench.ok("spawn_actor", source=source, rotation={"pitch": 12.3, "yaw": -45.6}, location=[0.1, 0.2, 1 / 3])
    before = bench.dump()
    for actor in bench.ok("list_actors")["actors"]:
        assert write_back(bench, actor["id"]) == []
        read = bench.ok("get_actor", actor=actor["id"])
        bench.ok(
            "set_transform", actors=[read["id"]], **{part: read[part] for part in ("location", "rotation", "scale")}
        )
    assert bench.dump() == before


def test_whatever_is_read_from_an_asset_is_valid_input(bench):
    paths = [asset["path"] for asset in bench.ok("list_assets")["assets"] if asset["class"] != "World"]
    readable = [path for path in paths if bench.ok("get_properties", target=path)["values"]]
    assert {path: names for path in readable if (names := write_back(bench, path))} == {}


def test_whatever_is_read_from_one_actor_can_be_written_to_another(bench):
    bench.ok("spawn_actor", source="PointLight", label="Fill")
    bench.ok("set_properties", targets=["Lamp"], values={COLOUR: [1, 1, 0, 255], "tags": ["A"], INTENSITY: 0.1})
    bench.ok("set_properties", targets=["Lamp"], values={"light_component.light_function_material": M_CRATE})
    values = bench.ok("get_properties", target="Lamp")["values"]
    own = {name: value for name, value in values.items() if name.startswith("light_component.") or name == "tags"}
    bench.ok("set_properties", targets=["Fill"], values=own)
    assert (bench.now.root("Fill"), bench.now.actor("Fill")["tags"]) == (bench.now.root("Lamp"), ["A"])


def test_blank_text_empties_a_list(bench):
    bench.ok("set_properties", targets=["Lamp"], values={"tags": "A"})
    bench.ok("set_properties", targets=["Lamp"], values={"tags": ""})
    assert "tags" not in bench.now.actor("Lamp")


def test_values_nested_under_a_component_are_refused_with_the_dotted_path(bench):
    error = bench.refused_cleanly("set_properties", targets=["Lamp"], values={"light_component": {"intensity": 3}})
    assert INTENSITY in error["hint"]


def test_a_linear_colour_that_looks_like_bytes_is_set_with_a_warning(bench):
    reply = bench.call("set_material_properties", asset_path=MI_CRATE, values={"Tint": [255, 128, 0]})
    assert "hex" in reply["warnings"][0]
    assert bench.now.assets[MI_CRATE]["vector_parameter_values"][0]["parameter_value"]["r"] == 255
    assert "warnings" not in bench.call("set_material_properties", asset_path=MI_CRATE, values={"Tint": [5, 1, 0]})


def test_a_setting_whose_override_flag_is_off_is_set_with_a_warning(bench):
    bench.ok("spawn_actor", source="PostProcessVolume", label="Look")
    reply = bench.call("set_properties", targets=["Look"], values={"settings.bloom_intensity": 2})
    assert "settings.override_bloom_intensity" in reply["warnings"][0]
    for settings in ({"bloom_intensity": 3, "override_bloom_intensity": True}, {"bloom_intensity": 4}):
        assert "warnings" not in bench.call("set_properties", targets=["Look"], values={"settings": settings})

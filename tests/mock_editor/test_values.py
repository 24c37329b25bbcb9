"""Reflection and value conversion. The facts are from the 5.6 stub, PyUtil.cpp and PyWrapperObject.cpp."""

import math

import pytest


def test_a_docstring_lists_inherited_editor_properties(unreal):
    assert "- ``intensity`` (float):  [Read-Write]" in unreal.SpotLightComponent.__doc__
    assert "- ``static_mesh_component`` (StaticMeshComponent):  [Read-Only]" in unreal.StaticMeshActor.__doc__
    assert "``label``" not in unreal.Actor.__doc__


def test_an_editor_property_need_not_be_an_attribute(bench):
    material = bench.assets.load_asset("/Game/Props/M_Crate")
    assert material.get_editor_property("two_sided") is False
    assert material.get_editor_property("TwoSided") is False
    assert not hasattr(material, "two_sided")
    with pytest.raises(AttributeError):
        material.two_sided = True
    with pytest.raises(Exception, match="read-only"):
        bench.actor("Lamp").light_component.intensity = 1


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("no_such_thing", 1, "Failed to find property"),
        ("ActorLabel", "x", "is protected"),
        ("static_mesh_component", None, "is read-only"),
        ("net_priority", "high", "Cannot nativize 'str'"),
        ("net_priority", True, "Cannot nativize 'bool'"),
        ("tags", [1], "Cannot nativize 'int'"),
        ("spawn_collision_handling_method", "ALWAYS_SPAWN", "Cannot nativize 'str'"),
    ],
)
def test_a_bad_write_raises_and_changes_nothing(bench, name, value, message):
    before = bench.editor.dump()
    with pytest.raises(Exception, match=message):
        bench.actor("Crate").set_editor_property(name, value)
    assert bench.editor.dump() == before


def test_a_function_checks_its_arguments(bench, unreal):
    with pytest.raises(TypeError, match="required"):
        bench.actor("Crate").set_actor_location(unreal.Vector())
    with pytest.raises(TypeError, match="Failed to convert parameter 'material'"):
        bench.actor("Crate").static_mesh_component.set_material(0, bench.actor("Lamp"))


def test_floats_have_32_bits_and_vectors_64(bench, unreal):
    light = bench.actor("Lamp").light_component
    light.set_editor_property("intensity", 0.1)
    assert light.intensity != 0.1
    assert math.isclose(light.intensity, 0.1, rel_tol=1e-7)
    assert unreal.Vector(0.1).x == 0.1


def test_a_notified_write_clamps(bench):
    """The light components clamp in PostEditChangeProperty."""
    bench.dim_lamp(-5)
    assert bench.actor("Lamp").light_component.intensity == 0


def test_set_editor_properties_keeps_what_came_before_a_bad_value(bench):
    light = bench.actor("Lamp").light_component
    with pytest.raises(TypeError):
        light.set_editor_properties({"intensity": 3, "temperature": "hot"})
    assert light.intensity == 3


def test_values_read_from_an_object_are_live(bench):
    """GetPropertyValue returns a reference, so a "before" must be copied."""
    light = bench.actor("Lamp").light_component
    live, copied = light.light_color, light.light_color.copy()
    light.set_editor_property("light_color", {"r": 1})
    assert (live.r, copied.r) == (1, 255)


def test_editing_a_live_array_and_setting_it_back_records_nothing(bench):
    """PropertyAccessUtil.cpp notifies only if the value differs, and by then it does not."""
    crate = bench.actor("Crate")
    with bench.step():
        tags = crate.get_editor_property("tags")
        tags.append("Heavy")
        crate.set_editor_property("tags", tags)
    assert crate.tags == ["Heavy"]
    assert (bench["undo"], bench["dirty"]) == ([], [])


def test_a_notified_write_inside_a_live_struct_records_its_owner(bench):
    volume = bench.spawn("PostProcessVolume")
    with bench.step("Bloom"):
        volume.settings.set_editor_property("bloom_intensity", 2)
    assert volume.settings.bloom_intensity == 2
    bench.undo()
    assert volume.settings.bloom_intensity < 1


def test_wrappers_are_not_the_python_types_they_resemble(unreal):
    names = unreal.Array.cast(unreal.Name, ["b", "a"])
    assert not isinstance(names, list)
    assert not isinstance(names[0], str)
    assert names[0] == "B"
    assert names[0] not in {"b"}
    names.sort()
    assert names == ["a", "b"]
    assert unreal.Set.cast(int, [1, 2, 1]) == {2, 1}
    assert dict(unreal.Map.cast(str, float, {"a": 1})) == {"a": 1.0}


def test_positional_orders(unreal):
    """A rotator is roll, pitch, yaw and a colour b, g, r, a; their text is in other orders."""
    assert unreal.Color(1, 2, 3, 4).r == 3
    assert unreal.Rotator(1, 2, 3).export_text() == "(Pitch=2.000000,Yaw=3.000000,Roll=1.000000)"


def test_struct_text_goes_both_ways(unreal):
    value = unreal.ScalarParameterValue(unreal.MaterialParameterInfo('a "b", (c)'), 0.25)
    copy = unreal.ScalarParameterValue()
    assert copy.import_text(value.export_text())
    assert copy == value
    assert not copy.import_text("nonsense")


def test_enums(unreal):
    assert [(m.name, m.value) for m in unreal.DetachmentRule] == [("KEEP_RELATIVE", 0), ("KEEP_WORLD", 1)]
    assert unreal.ComponentMobility.cast(2) is unreal.ComponentMobility.MOVABLE


def test_classes_are_objects(unreal):
    found = unreal.load_class(None, "/Script/Engine.PointLight")
    assert found == unreal.PointLight.static_class()
    assert unreal.get_type_from_class(found) is unreal.PointLight
    assert unreal.MathLibrary.class_is_child_of(found, unreal.Light)
    assert unreal.get_default_object(found).light_component.intensity == 5000


def test_the_throttle_preference_has_no_python_class(unreal):
    """Reported by db-lyon/ue-mcp and VibeUE: it is reached by path and by engine name."""
    settings = unreal.find_object(None, "/Script/UnrealEd.Default__EditorPerformanceSettings")
    assert type(settings) is unreal.Object
    assert settings.get_editor_property("bThrottleCPUWhenNotForeground") is True


def test_paths_are_relative_to_the_engine(bench, unreal):
    full = unreal.Paths.convert_relative_path_to_full
    assert unreal.Paths.project_dir() == "../../../Game/"
    assert full(unreal.Paths.project_saved_dir()) == f"{bench.folder.as_posix()}/Saved/"
    file = unreal.PackageTools.package_name_to_filename("/Game/Maps/Demo", ".umap")
    assert full(file) == bench.file("Maps/Demo.umap").as_posix()

"""Make an instance of the master material for each of these nine fabrics and apply them."""

import pytest

pytestmark = pytest.mark.anyio

FOLDER, MASTER, CHAIR = "/Game/Fabrics", "/Game/Fabrics/M_Fabric", "/Game/Fabrics/SM_Chair"
FABRICS = ["Canvas", "Corduroy", "Denim", "Felt", "Linen", "Satin", "Tweed", "Velvet", "Wool"]
TEXTURES = [f"T_{fabric}_{suffix}" for fabric in FABRICS for suffix in "DN" if (fabric, suffix) != ("Felt", "N")]

SCENE = f"""
tools, library = unreal.AssetToolsHelpers.get_asset_tools(), unreal.MaterialEditingLibrary
for name in {TEXTURES!r}:
    assets.duplicate_asset("/Game/Surfaces/T_Grid", "{FOLDER}/" + name)
master = tools.create_asset("M_Fabric", "{FOLDER}", unreal.Material, unreal.MaterialFactoryNew())
for name, kind in [
    ("Base Color Map", unreal.MaterialExpressionTextureSampleParameter2D),
    ("Normal  Map", unreal.MaterialExpressionTextureSampleParameter2D),
    ("Roughnes", unreal.MaterialExpressionScalarParameter),
    ("Fuzz Tint", unreal.MaterialExpressionVectorParameter),
    ("Use Normal Map?", unreal.MaterialExpressionStaticSwitchParameter),
]:
    library.create_material_expression(master, kind).set_editor_property("parameter_name", name)
chair = assets.duplicate_asset("/Game/Props/SM_Crate", "{CHAIR}")
slots = [unreal.StaticMaterial(material_interface=master, material_slot_name=name) for name in ("Legs", "Cushion")]
chair.set_editor_property("static_materials", slots)
for number, fabric in enumerate({FABRICS!r}):
    actors.spawn_actor_from_object(chair, unreal.Vector(0, 150 * number, 50)).set_actor_label("Chair_" + fabric)
"""


async def test_nine_fabrics_get_instances_that_are_applied_by_slot(task):
    task.person.run(SCENE)
    task.person.save_all()

    await task.begin("Fabrics")
    listed = (await task.call("get_material_parameters", asset_path=MASTER))["parameters"]
    named = {kind: [p["name"] for p in listed if p["type"] == kind] for kind in {p["type"] for p in listed}}
    (colour_map, normal_map), (switch,) = sorted(named["texture"]), named["static_switch"]
    found = await task.call("list_assets", path=FOLDER, **{"class": "Texture2D"})
    textures = {asset["path"].rpartition("/")[2]: asset["path"] for asset in found["assets"]}
    assert [fabric for fabric in FABRICS if f"T_{fabric}_N" not in textures] == ["Felt"]

    commands, instances = [], [f"{FOLDER}/MI_{fabric}" for fabric in FABRICS]
    for fabric, instance in zip(FABRICS, instances, strict=True):
        normal = textures.get(f"T_{fabric}_N")
        values = {colour_map: textures[f"T_{fabric}_D"], normal_map: normal, switch: bool(normal)}
        values |= {named["scalar"][0]: 0.75, named["vector"][0]: "#FF0000"}
        creation = {"asset_path": instance, "parent": MASTER, "values": values}
        assignment = {"actors": [f"Chair_{fabric}"], "material": instance, "slot": "Cushion"}
        commands += [
            {"command": "create_material_instance", "params": creation},
            {"command": "assign_material", "params": assignment},
        ]
    await task.call("batch", commands=commands)
    felt = (await task.call("get_material_parameters", asset_path=f"{FOLDER}/MI_Felt"))["parameters"]
    assert {p["name"] for p in felt if p["overridden"] is False} == {normal_map}
    await task.call("capture_viewport", where={"label": "Chair_*"}, width=160)
    assert "image" in [block.type for block in task.result.content]
    await task.call("save_assets", assets=instances)
    await task.call("save_level")

    disk = task.disk
    for fabric, instance in zip(FABRICS, instances, strict=True):
        saved = disk.assets[instance]
        maps = [value["parameter_value"].rpartition(".")[2] for value in saved["texture_parameter_values"]]
        assert maps == [name for name in TEXTURES if name.startswith(f"T_{fabric}_")]
        assert saved["static_switch_overrides"] == {"Use Normal Map?": fabric != "Felt"}
        assert saved["scalar_parameter_values"][0]["parameter_value"] == 0.75
        assert saved["vector_parameter_values"][0]["parameter_value"] == {"r": 1, "g": 0, "b": 0, "a": 1}
        assert disk.root(f"Chair_{fabric}")["override_materials"] == [None, f"{instance}.MI_{fabric}"]
    await task.roll_back()

"""Import this folder of FBX and PNG files and set them up properly."""

import pytest

from source_files import cut_short, fbx, png

pytestmark = pytest.mark.anyio

KIT = "/Game/Kit"


async def test_import_a_folder_and_set_it_up(task, tmp_path):
    art = tmp_path / "Kit delivery"
    for name in ("Barrel_BaseColor", "Barrel_Normal", "Barrel_ORM"):
        png(art / f"{name}.png")
    fbx(art / "Barrel.fbx", material="Barrel_Wood", texture="Barrel_BaseColor.png")
    fbx(art / "Cliff.fbx", material="Stone", size=2000)
    cut_short(fbx(art / "Cart.fbx"))
    await task.begin("Import the kit")

    prefixes = {"StaticMesh": "SM_", "Texture": "T_", "Material": "M_"}
    params = {"files": [str(art)], "destination": KIT, "prefixes": prefixes}
    preview = await task.call("import_assets", **params, dry_run=True)
    assert (len(preview["imported"]), preview["skipped"]) == (6, [])
    job = await task.call("start_job", command="import_assets", params=params)
    result = (await task.call("get_job", job_id=job["job_id"], wait_seconds=60))["reply"]["data"]
    assert [row["file"] for row in result["skipped"]] == ["Cart.fbx", "Barrel_BaseColor.png"]
    assert [(row["file"], row["severity"]) for row in result["log"]] == [("Cart.fbx", "error")]
    made = [row["path"] for row in result["imported"]]

    def ending(suffix):
        return [path for path in made if path.endswith(suffix)]

    set_up = [
        {"command": "set_texture_settings", "params": {"assets": ending("_Normal"), "usage": "normal"}},
        {"command": "set_texture_settings", "params": {"assets": ending("_ORM"), "usage": "mask"}},
        {"command": "set_nanite", "params": {"assets": ending("Cliff")}},
    ]
    await task.call("batch", commands=set_up)
    await task.call("set_mesh_lods", assets=ending("SM_Barrel"), percents=[50, 25])
    await task.call("set_mesh_collision", assets=ending("SM_Barrel") + ending("Cliff"), shape="convex")
    assert (await task.call("validate_assets", path=KIT))["problems"] == []
    await task.call("save_assets", assets=made)

    saved = {path.removeprefix(f"{KIT}/"): asset for path, asset in task.disk.assets.items() if path.startswith(KIT)}
    textures = {f"T_Barrel_{use}" for use in ("BaseColor", "Normal", "ORM")}
    assert saved.keys() == {"SM_Barrel", "SM_Cliff", "M_Barrel_Wood", "M_Stone", *textures}
    assert {name: (saved[name].get("srgb", True), saved[name].get("compression_settings")) for name in textures} == {
        "T_Barrel_BaseColor": (True, None),
        "T_Barrel_Normal": (False, "TC_NORMALMAP"),
        "T_Barrel_ORM": (False, "TC_MASKS"),
    }
    assert [triangles for triangles, _, _ in saved["SM_Barrel"]["lods"]] == [4, 2, 1]
    assert saved["SM_Cliff"]["nanite_settings"]["enabled"]
    assert all(saved[mesh]["components"]["BodySetup"]["shapes"] == ["HULL"] for mesh in ("SM_Barrel", "SM_Cliff"))
    await task.roll_back()

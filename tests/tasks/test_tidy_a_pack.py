"""Apply our naming rules to this marketplace pack and delete what nothing uses."""

import pytest

from bridge.support import DEMO, OPEN

pytestmark = pytest.mark.anyio

PACK = "/Game/Pack"
RULE = {
    "path": PACK,
    "replacements": {"_Mat": "", "_Tex": ""},
    "prefixes": {"StaticMesh": "SM_", "Material": "M_", "Texture": "T_"},
}


def submit_a_pack(task):
    """Only external actors of a closed level use the moss, and only an unused mesh uses the bark."""
    task.person.run(f"""
        for source, names in [("Props/SM_Crate", "Rock Stump"), ("Props/M_Unused", "Rock_Mat Moss_Mat Bark_Mat"),
                              ("Surfaces/T_Grid", "Dirt_Tex T_Dirt")]:
            for name in names.split():
                assets.duplicate_asset("/Game/" + source, "{PACK}/" + name)
        for mesh, material in [("Rock", "Rock_Mat"), ("Stump", "Bark_Mat")]:
            unreal.load_asset("{PACK}/" + mesh).set_material(0, unreal.load_asset("{PACK}/" + material))
        actor("Crate").static_mesh_component.set_editor_property("static_mesh", unreal.load_asset("{PACK}/Rock"))
    """)
    task.person.save_all()
    task.person.open(OPEN)
    task.person.assign("NearRock", f"{PACK}/Moss_Mat")
    task.person.save_all()
    task.person.open(DEMO)
    task.editor.source_control(enabled=True)


async def test_rename_a_pack_and_delete_what_is_unused(task):
    submit_a_pack(task)
    await task.begin("Tidy the pack")

    preview = await task.call("rename_assets", **RULE, dry_run=True)
    assert [row["from"] for row in preview["collisions"]] == [f"{PACK}/Dirt_Tex"]
    unused = [row["path"] for row in (await task.call("find_unused_assets", path=PACK))["assets"]]
    assert unused == [f"{PACK}/{name}" for name in ("Bark_Mat", "Dirt_Tex", "Stump", "T_Dirt")]
    users = (await task.call("get_asset_references", asset_path=f"{PACK}/Moss_Mat"))["referencers"]
    assert [row["path"] for row in users] == [OPEN]
    await task.call("delete_assets", assets=unused)
    await task.call("rename_assets", **RULE)
    kept = (await task.call("fix_redirectors", path=PACK))["kept"]
    assert [row["path"] for row in kept] == [f"{PACK}/Moss_Mat"]
    assert (await task.call("validate_assets", path=PACK))["problems"] == []
    await task.call("restore_from_trash", item=f"{PACK}/T_Dirt")

    saved = {path.removeprefix(f"{PACK}/"): asset for path, asset in task.disk.assets.items() if path.startswith(PACK)}
    assert {name: asset["class"] for name, asset in saved.items()} == {
        "SM_Rock": "StaticMesh",
        "M_Rock": "Material",
        "M_Moss": "Material",
        "Moss_Mat": "ObjectRedirector",
        "T_Dirt": "Texture2D",
    }
    assert task.disk.root("Crate")["static_mesh"] == f"{PACK}/SM_Rock.SM_Rock"
    assert task.now.root("NearRock", OPEN)["override_materials"] == [f"{PACK}/M_Moss.M_Moss"]
    opened = task.editor.source_control()["opened"]
    assert [opened[path] for path in (f"{PACK}/SM_Rock", f"{PACK}/Rock", f"{PACK}/Stump", DEMO)] == [
        "add",
        "delete",
        "delete",
        "edit",
    ]
    await task.roll_back()
    assert set(task.editor.source_control()["opened"].values()) <= {"edit"}

"""Block out a 20 by 30 m courtyard here with a colonnade, and show me."""

import pytest

COLUMN, CUBE = "/Game/Ruins/SM_Column", "/Engine/BasicShapes/Cube"
WIDTH, LENGTH, PAVING = 2000, 3000, 20


def blockout(x, y, ground, cube_side):
    """The calls of one batch. Columns drop onto the paving that the first call lays."""

    def block(label, dx, dy, size):
        place = {"location": [x + dx, y + dy, ground + size[2] / 2], "scale": [side / cube_side for side in size]}
        return "spawn_actor", {"source": CUBE, "label": label, **place}

    ring = {"center": [x, y, ground + 50], "columns": 13, "rows": 19, "spacing": [150, 150, 0], "border_only": True}
    calls = [
        block("Paving", 0, 0, (WIDTH, LENGTH, PAVING)),
        *(block(f"Wall{side}", sign * WIDTH / 2, 0, (40, LENGTH, 500)) for side, sign in (("N", 1), ("S", -1))),
        ("place_actors", {"sources": [COLUMN], "grid": ring, "label": "Column", "on_ground": True}),
        ("spawn_actor", {"source": "PlayerStart", "label": "Entrance", "location": [x, y - 1000, ground + 112]}),
    ]
    return [{"command": name, "params": {**params, "folder": "Courtyard"}} for name, params in calls]


@pytest.mark.anyio
async def test_courtyard(task):
    task.person.run("""
        editor = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem)
        editor.set_level_viewport_camera_info(unreal.Vector(-600, 500, 900), unreal.Rotator(0, -90, 0))
    """)
    await task.begin("Courtyard")
    camera = await task.call("get_viewport")
    meshes = [asset["path"] for asset in (await task.call("list_assets", name="column"))["assets"]]
    column, cube = (await task.call("get_bounds", assets=[*meshes, CUBE]))["bounds"]
    assert column["size"]["x"] < 150
    (hit,) = (await task.call("trace_lines", starts=[camera["location"]]))["hits"]
    await task.call("batch", commands=blockout(*hit["location"].values(), cube["size"]["x"]))

    built = task.now
    columns = [built.location(label) for label in built.labels() if label.startswith("Column_")]
    assert len(set(columns)) == 60 and {z for _, _, z in columns} == {PAVING}
    assert all(abs(x + 600) == 900 or abs(y - 500) == 1350 for x, y, _ in columns)
    assert sum(actor.get("folder") == "Courtyard" for actor in built.actors()) == 64
    assert task.editor.dump()["undo"] == ["Agent: batch"]

    await task.call("set_viewport", where={"folder": "Courtyard"}, rotation={"pitch": -35, "yaw": 30})
    await task.call("capture_viewport", width=320)
    assert [block.type for block in task.result.content].count("image") == 1

    await task.call("set_transform", where={"label": "Column_*"}, location={"x": 25}, relative=True)
    assert task.now.location("Column_1")[0] == built.location("Column_1")[0] + 25
    await task.call("undo")
    assert task.now.contents == built.contents
    await task.call("save_level")
    assert task.disk.labels() == built.labels()

    await task.roll_back()

"""Swap the selected placeholder rocks for the final ones, vary yaw and scale, and sit them on the ground."""

import pytest

from bridge.support import OPEN

CUBE, BOULDER = "/Engine/BasicShapes/Cube", "/Game/Ruins/SM_Boulder"
ROCKS = ["NearRock", "Rock0", "Rock1", "Rock2"]


@pytest.mark.anyio
async def test_swap_rocks(task):
    task.person.open(OPEN)
    task.person.edit(f"""
        for number in range(4):
            at = unreal.Vector(-600 * number, 700, 90 * number - 20)
            actors.spawn_actor_from_object(unreal.load_asset({CUBE!r}), at).set_actor_label(f"Rock{{number}}")
    """)
    task.person.save_all()
    task.editor.source_control(enabled=True)
    task.person.select(*ROCKS, "NearLamp")
    before = task.now
    packages = task.person.run(f"result = sorted(actor(label).get_package().get_name() for label in {ROCKS!r})")

    await task.begin("Final rocks")
    placeholders = await task.call("list_actors", where={"selected": True, "mesh": CUBE})
    rocks = [actor["id"] for actor in placeholders["actors"]]
    finals = [asset["path"] for asset in (await task.call("list_assets", name="boulder"))["assets"]]
    preview = await task.call("assign_mesh", actors=rocks, meshes=finals, dry_run=True)
    assert preview["matched"] == 4 and not task.editor.source_control()["opened"]
    await task.call("assign_mesh", actors=rocks, meshes=finals, clear_materials=True)
    await task.call("vary_transforms", actors=rocks, yaw_range=[0, 360], scale_range=[0.7, 1.4], seed=12)
    await task.call("snap_to_ground", actors=rocks, sink=5)
    measured = await task.call("get_bounds", actors=rocks)
    assert [rock["min"]["z"] for rock in measured["bounds"]] == [-5] * 4
    assert sorted((await task.call("get_agent_session"))["checked_out"]) == packages
    await task.call("save_level")

    saved = task.disk
    roots = [saved.root(label) for label in ROCKS]
    assert {root["static_mesh"] for root in roots} == {f"{BOULDER}.SM_Boulder"}
    assert len({root["relative_rotation"]["yaw"] for root in roots}) == 4
    for root in roots:
        size = root["relative_scale3d"]["z"]
        assert 0.7 <= size <= 1.4 and root["relative_location"]["z"] == pytest.approx(20 * size - 5, abs=1e-4)
    assert all(saved.actor(label) == before.actor(label) for label in set(before.labels()) - set(ROCKS))
    assert sorted(task.editor.source_control()["opened"]) == packages
    assert task.person.selection() == [*ROCKS, "NearLamp"]

    await task.roll_back()

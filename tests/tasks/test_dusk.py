"""Give me a dusk version of this level without touching the original."""

import pytest

from bridge.support import DEMO, INTENSITY

DUSK = "/Game/Maps/Demo_Dusk"
CAMERA = {"location": [-900, 0, 400], "rotation": {"pitch": -20}, "width": 160}
LAMPS = 80


@pytest.mark.anyio
async def test_a_dusk_copy_is_made_and_rolled_back(task):
    task.person.edit(f"""
        for kind in (unreal.SkyLight, unreal.ExponentialHeightFog, unreal.PostProcessVolume):
            actors.spawn_actor_from_class(kind, unreal.Vector())
        for number in range({LAMPS}):
            lamp = actors.spawn_actor_from_class(unreal.PointLight, unreal.Vector(100 * number, 500, 300))
            lamp.set_editor_property("tags", ["Street"])
    """)
    task.person.save_all()
    original = task.editor.project / "Content/Maps/Demo.umap"
    untouched = original.read_bytes()

    await task.begin("Dusk")
    assert (await task.call("get_world_info"))["unsaved"] == []
    await task.call("create_level", level=DUSK, copy_of=DEMO)
    found = await task.call("get_environment")
    await task.call("capture_viewport", **CAMERA)
    day = task.result.content[-1].data
    await task.call(
        "set_environment",
        sun={"intensity": found["sun"][0]["values"]["intensity"] / 5, "light_color": "#FF9A5C"},
        sun_rotation={"pitch": -5},
        sky_light={"intensity": 0.25},
        fog={"fog_density": 0.0625},
        post_process={"unbound": True, "auto_exposure_bias": -0.5, "color_saturation.x": 1.25},
    )
    await task.call("set_properties", where={"tag": "Street"}, values={INTENSITY: 1500})
    await task.call("capture_viewport", **CAMERA)
    assert task.result.content[-1].data != day
    assert (await task.call("save_level"))["saved"] == [DUSK]

    saved = task.disk
    assert original.read_bytes() == untouched
    assert sum(saved.intensity(label) == 1500 for label in saved.labels()) == LAMPS
    assert (saved.intensity("Sun"), saved.intensity("SkyLight"), saved.intensity("Lamp")) == (2, 0.25, 5000)
    assert saved.root("Sun")["relative_rotation"]["pitch"] == -5
    assert saved.root("ExponentialHeightFog")["fog_density"] == 0.0625
    look = saved.actor("PostProcessVolume")["settings"]
    assert (look["auto_exposure_bias"], look["color_saturation"]["x"]) == (-0.5, 1.25)
    assert look["override_auto_exposure_bias"] and look["override_color_saturation"]

    await task.roll_back()
    assert original.read_bytes() == untouched

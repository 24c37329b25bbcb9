"""The camera, pictures and the workspace, judged by the engine's viewport and by pixels."""

import copy
import io
import math
import struct

import pytest
from PIL import Image

from bridge.support import MI_CRATE, SM_CRATE

RED = {"Tint": "#FF0000"}


def window(bench):
    viewport = bench.editor.engine.viewport
    parts = (viewport.location, viewport.rotation, viewport.view_mode, viewport.switches, viewport.tabs)
    return (*copy.deepcopy(parts), viewport.piloted)


def opened(data):
    with Image.open(data["image"]["file"]) as picture:
        return picture.convert("RGB")


def captured(bench, **params):
    return opened(bench.ok("capture_viewport", width=96, **params))


def middle(picture):
    return picture.getpixel((picture.width // 2, picture.height // 2))


def red_box(picture):
    red, green, _ = (band.point(lambda level: 255 * (level > 20)) for band in picture.split())
    return Image.composite(Image.new("L", picture.size), red, green).getbbox()


def test_each_capture_shows_the_scene_as_it_is_now(bench):
    view = {"actors": ["Crate"], "rotation": {"pitch": -60}}
    white = middle(captured(bench, **view))
    bench.ok("set_material_properties", asset_path=MI_CRATE, values=RED)
    red = middle(captured(bench, **view))
    bench.dim("Lamp", 0)
    dark = middle(captured(bench, **view))
    assert white[0] == white[1] == red[0] > dark[0] > red[1] == 0
    assert middle(captured(bench, **view, view_mode="unlit")) == (255, 0, 0)


@pytest.mark.parametrize("side", [{"rotation": {"pitch": -35, "yaw": 200}}, {"location": [3000, 4500, 400]}, {}])
def test_framed_actors_are_whole_and_in_the_middle(bench, side):
    bench.ok("set_material_properties", asset_path=MI_CRATE, values=RED)
    bench.ok("set_transform", actors=["Crate"], location=[5000, 5000, 0], scale=[2, 9, 4])
    left, top, right, bottom = red_box(captured(bench, where={"label": "Cr*"}, view_mode="unlit", **side))
    assert 0 < left < 48 < right < 96 and 0 < top < 27 < bottom < 54


@pytest.mark.parametrize("piloting", [False, True])
@pytest.mark.parametrize("aim", [{"location": [0, 0, 900]}, {"pilot": "Lamp"}, {}])
def test_a_capture_leaves_the_persons_view_and_level_alone(bench, aim, piloting):
    bench.person.run(
        "unreal.AutomationLibrary.set_editor_active_viewport_view_mode(unreal.ViewModeIndex.VMI_PATH_TRACING)"
    )
    bench.person.run("levels.pilot_level_actor(actor('Sun'))" if piloting else "")
    before = window(bench), bench.dump()
    data = bench.ok("capture_viewport", width=32, height=64, view_mode="wireframe", **aim)
    assert opened(data).size == (data["image"]["width"], data["image"]["height"]) == (32, 64)
    assert data["location"]["z"] == (300 if "pilot" in aim else 900 if aim else before[0][0][2])
    assert (window(bench), bench.dump()) == before


def test_a_window_that_is_not_drawn_gives_an_error_and_never_an_old_picture(bench):
    captured(bench)
    before = window(bench)
    bench.module("engine.pictures").PATIENCE_SECONDS = 0
    bench.editor.engine.viewport.minimised = True
    assert "minimised" in bench.refused_cleanly("capture_viewport", location=[1, 2, 3])["hint"]
    assert window(bench) == before


def test_a_closed_viewport_is_refused_and_can_be_opened(bench):
    bench.person.run(
        "unreal.get_editor_subsystem(unreal.EditorUtilitySubsystem).close_tab_by_id('LevelEditorViewport')"
    )
    assert "set_workspace" in bench.refused_cleanly("capture_viewport")["hint"]
    bench.ok("set_workspace", open_tabs=["Viewport"])
    assert captured(bench).size == (96, 54)


def test_during_play_a_capture_shows_the_players_view(bench):
    bench.ok("set_material_properties", asset_path=MI_CRATE, values=RED)
    bench.ok("start_play")
    left, _, right, _ = red_box(captured(bench))
    assert left + right == 96
    assert bench.refused_cleanly("capture_viewport", actors=["Crate"])["code"] == "playing"


def test_the_view_and_the_workspace_change_and_go_back(bench):
    before, start, layout = window(bench), bench.ok("get_viewport"), bench.ok("get_workspace")
    bench.ok("set_viewport", actors=["Lamp"], view_mode="unlit", dry_run=True)
    bench.ok("set_workspace", closed_tabs=["Details"], dry_run=True)
    assert window(bench) == before
    bench.ok("set_viewport", actors=["Lamp"], view_mode="unlit", game_view=True)
    assert math.dist(window(bench)[0], (0, 0, 300)) < 200 and window(bench)[2] == "VMI_UNLIT"
    bench.ok("set_viewport", **start)
    assert window(bench) == before
    bench.ok("set_viewport", pilot="Sun")
    switches = [{"viewport": layout["active_viewport"], "cinematic_control": True}]
    bench.ok("set_workspace", open_tabs=["world settings"], closed_tabs=["Details"], viewports=switches)
    *_, switched, tabs, piloted = window(bench)
    assert switched["cinematic_control"] and tabs["WorldSettingsTab"] and not tabs["LevelEditorSelectionDetails"]
    assert piloted["label"] == "Sun"
    bench.ok("reset_workspace")
    assert window(bench) == before


@pytest.mark.parametrize(
    ("command", "params", "code"),
    [
        ("set_viewport", {"pilot": "Sun", "location": [0, 0, 0]}, "invalid_arguments"),
        ("set_viewport", {"actors": ["Crate"], "location": [0, 0, 0], "rotation": {"yaw": 1}}, "invalid_arguments"),
        ("set_viewport", {"where": {"tag": "Nobody"}, "view_mode": "unlit"}, "not_found"),
        ("set_workspace", {"closed_tabs": ["Viewport"]}, "validation"),
        ("set_workspace", {"open_tabs": ["Layers"], "viewports": [{"viewport": "Top"}]}, "not_found"),
        ("open_asset_editor", {"asset_path": "/Game/Maps/Other"}, "validation"),
        ("export_asset_thumbnail", {"asset_path": "/Game/Data/DT_Items"}, "unsupported"),
    ],
)
def test_a_refusal_leaves_the_window_as_it_was(bench, command, params, code):
    before = window(bench)
    assert bench.refused_cleanly(command, **params)["code"] == code
    assert window(bench) == before


def test_an_assets_editor_opens(bench):
    bench.ok("open_asset_editor", asset_path="MI_Crate")
    assert bench.editor.engine.viewport.asset_editors == [MI_CRATE]


def test_a_thumbnail_has_the_unsaved_colour_and_saves_nothing(bench):
    bench.ok("set_material_properties", asset_path=MI_CRATE, values=RED)
    before = bench.dump()
    for asset in (MI_CRATE, SM_CRATE):
        red, green, blue = middle(opened(bench.ok("export_asset_thumbnail", asset_path=asset)))
        assert red > 100 and green == blue == 0
    assert bench.dump() == before


def test_a_jpeg_thumbnail_is_told_from_other_pictures_in_a_package(bench):
    Image.new("RGB", (24, 16)).save(jpeg := io.BytesIO(), "jpeg")
    picture, find = jpeg.getvalue(), bench.module("engine.pictures").embedded_thumbnail
    other = b"\x07" * 20 + picture
    assert find(other) is None
    assert find(other + struct.pack("<iii", 24, -16, len(picture)) + picture + other) == (picture, 24, 16)

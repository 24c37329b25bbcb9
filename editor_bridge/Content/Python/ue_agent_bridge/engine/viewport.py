"""The level viewport's camera and view mode."""

import math
from collections.abc import Sequence
from typing import Any, TypedDict

import unreal

from ..errors import Refusal
from . import editor, identity, plain

VIEW_MODES = {
    "lit": "VMI_LIT",
    "unlit": "VMI_UNLIT",
    "wireframe": "VMI_BRUSH_WIREFRAME",
    "detail_lighting": "VMI_LIT_DETAIL_LIGHTING",
    "lighting_only": "VMI_LIGHTING_ONLY",
    "light_complexity": "VMI_LIGHT_COMPLEXITY",
    "shader_complexity": "VMI_SHADER_COMPLEXITY",
    "collision": "VMI_COLLISION_PAWN",
    "lod": "VMI_LOD_COLORATION",
}

# Python cannot read the field of view before 5.8. This is half the height of the default one, at 16:9.
_HALF_VIEW = math.radians(29)
_SMALLEST_RADIUS = 50.0

Point = tuple[float, float, float]


class View(TypedDict):
    location: dict[str, float]
    rotation: dict[str, float]
    view_mode: str
    game_view: bool
    pilot: str
    """The id of the actor that the viewport looks through, or nothing."""


def _levels() -> unreal.LevelEditorSubsystem:
    return editor.subsystem(unreal.LevelEditorSubsystem)


def require_open() -> None:
    """Without an active viewport, asking for a screenshot crashes the editor."""
    if str(_levels().get_active_viewport_config_key()) == "None":
        raise Refusal(
            "requires_live_editor",
            "No level viewport is open.",
            'Open one with set_workspace: {"open_tabs": ["Viewport"]}.',
        )


def read() -> View:
    require_open()
    camera = editor.subsystem(unreal.UnrealEditorSubsystem).get_level_viewport_camera_info()
    if camera is None:
        raise Refusal("requires_live_editor", "No viewport is in perspective.", "Ask the person to switch one to it.")
    at, facing = camera
    mode = unreal.AutomationLibrary.get_editor_active_viewport_view_mode().name
    piloted: unreal.Actor | None = _levels().get_pilot_level_actor()
    return {
        "location": {"x": at.x, "y": at.y, "z": at.z},
        "rotation": {"pitch": facing.pitch, "yaw": facing.yaw, "roll": facing.roll},
        "view_mode": next((name for name, known in VIEW_MODES.items() if known == mode), mode),
        "game_view": _levels().editor_get_game_view(),
        "pilot": identity.remember(piloted) if piloted else "",
    }


def show(view: View) -> None:
    """Touches only what differs. A piloted actor keeps its place: the camera goes to it."""
    now = read()
    if now["pilot"] and now["pilot"] != view["pilot"]:
        _levels().eject_pilot_level_actor()
    if piloted := view["pilot"] and identity.find(view["pilot"]):
        if now["pilot"] != view["pilot"]:
            _levels().pilot_level_actor(piloted)
    elif now["pilot"] or _camera(now) != _camera(view):
        at, facing = unreal.Vector(**view["location"]), unreal.Rotator(**view["rotation"])
        editor.subsystem(unreal.UnrealEditorSubsystem).set_level_viewport_camera_info(at, facing)
    if now["game_view"] != view["game_view"]:
        _levels().editor_set_game_view(view["game_view"])
    if now["view_mode"] != view["view_mode"]:
        mode = getattr(unreal.ViewModeIndex, VIEW_MODES.get(view["view_mode"], view["view_mode"]))
        unreal.AutomationLibrary.set_editor_active_viewport_view_mode(mode)
    _levels().editor_invalidate_viewports()


def require_shown(view: View) -> View:
    now = read()
    if now["pilot"] and now["pilot"] != view["pilot"]:
        raise Refusal("conflict", "Sequencer holds the viewport's camera.", "Ask the person to unlock its camera cuts.")
    wanted: dict[str, Any] = {**view, **(_camera(now) if view["pilot"] else {})}
    if differing := [name for name, value in now.items() if not plain.same(value, wanted[name], 1e-3)]:
        raise Refusal("engine_error", f"The viewport did not take the {differing[0]}.", "Ask the person to set it.")
    return now


def _camera(view: View) -> dict[str, dict[str, float]]:
    return {"location": view["location"], "rotation": view["rotation"]}


def sphere_around(actors: Sequence[unreal.Actor]) -> tuple[Point, float]:
    corners: list[Point] = []
    for actor in actors:
        centre, extent = actor.get_actor_bounds(False, True)
        if not (extent.x or extent.y or extent.z):  # an actor with no shape gives the world's origin
            centre = actor.get_actor_location()
        corners += [(centre.x + s * extent.x, centre.y + s * extent.y, centre.z + s * extent.z) for s in (-1, 1)]
    low, high = ([pick(axis) for axis in zip(*corners, strict=True)] for pick in (min, max))
    x, y, z = ((a + b) / 2 for a, b in zip(low, high, strict=True))
    return (x, y, z), max(math.dist(low, high) / 2, _SMALLEST_RADIUS)


def backed_off(centre: Point, radius: float, rotation: dict[str, float]) -> dict[str, float]:
    """Where a camera that faces this way has all of the sphere in view."""
    pitch, yaw = math.radians(rotation["pitch"]), math.radians(rotation["yaw"])
    forward = (math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), math.sin(pitch))
    distance = radius / math.sin(_HALF_VIEW)
    return {axis: round(at - distance * way, 2) for axis, at, way in zip("xyz", centre, forward, strict=True)}


def facing(location: dict[str, float], target: Point) -> dict[str, float]:
    x, y, z = (to - location[axis] for axis, to in zip("xyz", target, strict=True))
    pitch, yaw = math.atan2(z, math.hypot(x, y)), math.atan2(y, x)
    return {"pitch": round(math.degrees(pitch), 3), "yaw": round(math.degrees(yaw), 3), "roll": 0.0}

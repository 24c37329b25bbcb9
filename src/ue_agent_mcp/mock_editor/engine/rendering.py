"""What a level or an asset looks like: each mesh is its box, lit by the lights and tinted by its material."""

import math
import struct
from collections.abc import Iterator
from typing import NamedTuple

from . import bounds, maths, scene
from .maths import Pose, Triple
from .objects import UObject
from .raster import Frame, Solid, dot, scaled

_GREY: Triple = (0.5, 0.5, 0.5)
_AMBIENT = 0.03
_THUMBNAIL_PIXELS = 64
_THUMBNAIL_VIEW = maths.quaternion((0.0, -25.0, 35.0))


class _Light(NamedTuple):
    colour: Triple
    forward: Triple
    location: Triple | None = None  # a sun has none
    radius: float = 0.0
    cone: float = -1.0  # the cosine of its half angle


def _tint(material: UObject | None) -> Triple:
    """Its first colour parameter."""
    chain: list[UObject] = []
    while material is not None and not material.garbage and material not in chain:
        chain.append(material)
        material = material.values.get("parent")
    if not (chain and chain[-1].is_a("Material") and chain[-1]["vector_parameters"]):
        return _GREY
    name, colour = chain[-1]["vector_parameters"][0]
    overrides = (pair for instance in chain[:-1] for pair in instance["vector_parameter_values"])
    red, green, blue, _ = next((value for info, value in overrides if info[0].lower() == name.lower()), colour)
    return red, green, blue


def _first_material(mesh: UObject) -> UObject | None:
    return next((slot[0] for slot in mesh["static_materials"]), None)


def _shown_parts(world: UObject, game_view: bool) -> Iterator[UObject]:
    for actor in world.inners["persistentlevel"].inners.values():
        if actor.is_a("Actor") and not actor.garbage and not (game_view and actor["hidden"]):
            for part in actor.inners.values():
                if part.is_a("SceneComponent") and not part.garbage and part["visible"]:
                    yield from [] if game_view and part["hidden_in_game"] else [part]


def _light(part: UObject) -> _Light:
    blue, green, red, _ = ((channel / 255) ** 2.2 for channel in part["light_color"])
    pose = scene.world_pose(part)
    colour, forward = scaled((red, green, blue), part["intensity"]), maths.rotate(pose.rotation, (1, 0, 0))
    if part.is_a("DirectionalLightComponent"):
        return _Light(scaled(colour, 0.06), forward)
    cone = math.cos(math.radians(part["outer_cone_angle"])) if part.is_a("SpotLightComponent") else -1.0
    return _Light(scaled(colour, 8.0), forward, pose.location, part["attenuation_radius"], cone)


def _lit(lights: list[_Light], ambient: Triple, place: Triple, normal: Triple) -> Triple:
    total = scaled(ambient, 1 + 0.3 * normal[2] + 0.15 * normal[1])
    for light in lights:
        if light.location is None:
            total = maths.add(total, scaled(light.colour, max(0.0, -dot(light.forward, normal))))
        elif 0 < (distance := math.dist(place, light.location)) < light.radius:
            way = scaled(maths.subtract(place, light.location), 1 / distance)
            if dot(way, light.forward) >= light.cone:
                falloff = (1 - (distance / light.radius) ** 4) ** 2 / (distance**2 + 1)
                total = maths.add(total, scaled(light.colour, falloff * max(0.0, -dot(way, normal))))
    return total


def picture(world: UObject, camera: Pose, size: tuple[int, int], view_mode: str, game_view: bool) -> bytes:
    """With no shadows. Of the diagnostic view modes, only wireframe and those of lighting differ from unlit."""
    frame, lights = Frame(camera, 90.0, *size), []
    for part in _shown_parts(world, game_view):
        if part.is_a("StaticMeshComponent") and (box := bounds.local_box(part)):
            material = next(iter(part["override_materials"]), None) or _first_material(part["static_mesh"])
            frame.draw(
                Solid(box.corners(scene.world_pose(part)), _GREY if "LIGHTING" in view_mode else _tint(material))
            )
        elif (part.is_a("LocalLightComponent") or part.is_a("DirectionalLightComponent")) and part["affects_world"]:
            lights.append(_light(part))
    daylight = maths.ZERO
    for sun in (light for light in lights if light.location is None):
        daylight = maths.add(daylight, sun.colour)
    ambient = maths.add(scaled(daylight, 0.15), scaled(maths.ONE, _AMBIENT))

    def shade(colour: Triple, place: Triple, normal: Triple) -> Triple:
        is_lit = view_mode == "VMI_LIT" or "LIGHTING" in view_mode
        return maths.times(colour, _lit(lights, ambient, place, normal)) if is_lit else colour

    is_wireframe = view_mode in ("VMI_BRUSH_WIREFRAME", "VMI_WIREFRAME")
    return frame.png(shade, maths.ZERO if is_wireframe else maths.times(daylight, (0.35, 0.55, 0.95)), is_wireframe)


def stored_thumbnail(asset: UObject | None) -> bytes:
    """As a package holds it: its size, and a picture with red and blue swapped. Empty for an asset that has none."""
    if asset is None or not (asset.is_a("StaticMesh") or asset.is_a("MaterialInterface")):
        return b""
    is_mesh = asset.is_a("StaticMesh")
    box = bounds.mesh_box(asset) if is_mesh else bounds.Box(scaled(maths.ONE, -50), scaled(maths.ONE, 50))
    back = maths.rotate(_THUMBNAIL_VIEW, (-4 * max(math.hypot(*box.extent), 5.0), 0, 0))
    frame = Frame(Pose(maths.add(box.centre, back), _THUMBNAIL_VIEW), 30.0, _THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS)
    frame.draw(Solid(box.corners(Pose()), _tint(_first_material(asset) if is_mesh else asset)[::-1]))
    png = frame.png(lambda colour, _, normal: scaled(colour, 0.4 + dot(normal, (-0.2, 0.1, 0.5))), (0.02, 0.02, 0.02))
    return struct.pack("<iii", _THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS, len(png)) + png

"""The room that actors and meshes take."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import unreal

from . import geometry
from .geometry import Point


@dataclass(frozen=True)
class Box:
    low: Point
    high: Point

    @classmethod
    def centred(cls, origin: unreal.Vector, extent: unreal.Vector) -> "Box":
        centre, half = geometry.point_of(origin), geometry.point_of(extent)
        return cls(geometry.moved(centre, half, -1), geometry.moved(centre, half))

    @property
    def size(self) -> Point:
        return geometry.moved(self.high, self.low, -1)

    @property
    def centre(self) -> Point:
        return geometry.moved(self.low, self.size, 0.5)

    @property
    def corners(self) -> list[Point]:
        return [Point(*corner) for corner in itertools.product(*zip(self.low, self.high, strict=True))]

    def shown(self) -> dict[str, Any]:
        parts = {"min": self.low, "max": self.high, "center": self.centre, "size": self.size}
        return {name: point.shown() for name, point in parts.items()}


def around(points: Iterable[Point]) -> Box:
    axes = list(zip(*points, strict=True))
    return Box(Point(*map(min, axes)), Point(*map(max, axes)))


def of_mesh(mesh: Any) -> Box:
    """Of a static or skeletal mesh, around its pivot."""
    found = mesh.get_bounds()
    return Box.centred(found.origin, found.box_extent)


def corners_of(actor: unreal.Actor) -> list[Point]:
    """Of a box around each of its shapes, turned with the shape where it is a mesh. Just its pivot if it has none.

    get_actor_bounds would count the editor's icons, and put an actor with no shape at the world's origin.
    """
    corners: list[Point] = []
    for part in actor.get_components_by_class(unreal.PrimitiveComponent.static_class()):
        assert isinstance(part, unreal.PrimitiveComponent)
        box = Box.centred(*unreal.SystemLibrary.get_component_bounds(part)[:2])
        if part.is_editor_only or not any(box.size):
            continue
        # Not its subclasses: the local bounds of instances or of a bent mesh are those of the plain asset.
        if type(part) is unreal.StaticMeshComponent:
            place, local = part.get_world_transform(), Box(*map(geometry.point_of, part.get_local_bounds()))
            corners += [geometry.point_of(place.transform_location(corner.vector())) for corner in local.corners]
        else:
            corners += box.corners
    return corners or [geometry.point_of(actor.get_actor_location())]


def of_actor(actor: unreal.Actor) -> Box:
    return around(corners_of(actor))

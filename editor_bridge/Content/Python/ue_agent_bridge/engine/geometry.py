"""Points and rotations as plain numbers, in the engine's conventions: centimetres, degrees, Z up."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import unreal

from . import plain

Rotation = dict[str, float]


class Point(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def vector(self) -> unreal.Vector:
        return unreal.Vector(*self)

    def shown(self) -> dict[str, float]:
        return {axis: round(value, 4) + 0.0 for axis, value in self._asdict().items()}


UP = Point(z=1.0)


def point_of(vector: unreal.Vector) -> Point:
    return Point(vector.x, vector.y, vector.z)


def given(axes: Mapping[str, object] | None, default: float = 0.0) -> Point:
    """From an argument, which may leave axes out."""
    return Point(*(float(str((axes or {}).get(axis, default))) for axis in Point._fields))


def moved(point: Point, by: Point, times: float = 1.0) -> Point:
    return Point(*(start + step * times for start, step in zip(point, by, strict=True)))


def scaled(point: Point, by: Point) -> Point:
    return Point(*(value * factor for value, factor in zip(point, by, strict=True)))


def dot(first: Point, second: Point) -> float:
    return sum(scaled(first, second))


def _cross(a: Point, b: Point) -> Point:
    return Point(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


def facing(yaw: float) -> Rotation:
    return {"pitch": 0.0, "yaw": yaw, "roll": 0.0}


def turned(point: Point, rotation: Rotation) -> Point:
    axes = plain.orientation(rotation)
    forward, right = Point(*axes[:3]), Point(*axes[3:])
    return moved(moved(moved(Point(), forward, point.x), right, point.y), _cross(forward, right), point.z)


def leaning(yaw: float, up: Point) -> Rotation:
    """The rotation with this heading whose top points along `up`, a unit vector above the horizon."""
    x, y = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    pitch = math.atan2(-(up.x * x + up.y * y), up.z)
    right = _cross(up, Point(x * math.cos(pitch), y * math.cos(pitch), math.sin(pitch)))
    return {"pitch": math.degrees(pitch), "yaw": yaw, "roll": math.degrees(math.atan2(-right.z, up.z))}


def tidy(axes: Mapping[str, float], decimals: int = 6) -> dict[str, float]:
    """Without the noise of the maths, which would show in the Details panel."""
    return {axis: round(value, decimals) + 0.0 for axis, value in axes.items()}

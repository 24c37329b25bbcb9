"""Spline components. Their setters record nothing for undo."""

from __future__ import annotations

import math

from ..engine import maths, scene
from ..engine.maths import Pose, Triple
from ..engine.splines import Curve, Point
from .bases import EnumBase, StructBase
from .components import PrimitiveComponent
from .declare import Property, internal, method
from .structs import writable


class SplineCoordinateSpace(EnumBase):
    LOCAL = 0
    WORLD = 1


class SplinePointType(EnumBase):
    LINEAR = 0
    CURVE = 1
    CONSTANT = 2
    CURVE_CLAMPED = 3
    CURVE_CUSTOM_TANGENT = 4


class SplinePoint(StructBase):
    """From Python, a new one has no scale at all."""

    input_key = writable("float")
    position = writable("Vector")
    arrive_tangent = writable("Vector")
    leave_tangent = writable("Vector")
    rotation = writable("Rotator")
    scale = writable("Vector")
    type = writable("SplinePointType")


def _heading(tangent: Triple, roll: float = 0.0) -> Triple:
    x, y, z = tangent
    return roll, math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


class SplineComponent(PrimitiveComponent):
    closed_loop = Property("bool", attribute="none")
    spline_has_been_edited = Property("bool", attribute="none")
    points = internal("Array[SplinePoint]", (Point(0.0, maths.ZERO), Point(1.0, (100.0, 0.0, 0.0))))

    def _in_space(self, position: Triple, rotation: Triple, space: str) -> Pose:
        local = Pose(position, maths.quaternion(rotation))
        return maths.compose(local, scene.world_pose(self._object)) if space == "WORLD" else local

    def _point(self, index: int) -> Point:
        points = Curve(self._object).points or [Point(0.0, maths.ZERO)]
        return points[min(max(index, 0), len(points) - 1)]

    @method(returns="int32")
    def get_number_of_spline_points(self) -> int:
        return len(self._object["points"])

    @method(returns="bool")
    def is_closed_loop(self) -> object:
        return self._object["closed_loop"]

    @method(returns="float")
    def get_spline_length(self) -> float:
        return Curve(self._object).distances()[-1]

    @method("int32, SplineCoordinateSpace", "SplinePoint")
    def get_spline_point_at(self, point_index: int, coordinate_space: str) -> Point:
        """Its rotation is not the stored one: it faces along the curve."""
        point = self._point(point_index)
        pose = self._in_space(point.position, _heading(point.leave_tangent, point.rotation[0]), coordinate_space)
        frame = self._in_space(maths.ZERO, maths.ZERO, coordinate_space)._replace(location=maths.ZERO)
        return point._replace(
            position=pose.location,
            rotation=maths.rotator(pose.rotation),
            arrive_tangent=maths.compose(Pose(point.arrive_tangent), frame).location,
            leave_tangent=maths.compose(Pose(point.leave_tangent), frame).location,
        )

    @method("float, SplineCoordinateSpace", "Vector")
    def get_location_at_distance_along_spline(self, distance: float, coordinate_space: str) -> Triple:
        return self._in_space(Curve(self._object).at_distance(distance)[0], maths.ZERO, coordinate_space).location

    @method("float, SplineCoordinateSpace", "Rotator")
    def get_rotation_at_distance_along_spline(self, distance: float, coordinate_space: str) -> Triple:
        position, tangent = Curve(self._object).at_distance(distance)
        return maths.rotator(self._in_space(position, _heading(tangent), coordinate_space).rotation)

    @method("bool")
    def clear_spline_points(self, update_spline: bool = True) -> None:
        self._object["points"] = ()

    @method("Array[SplinePoint], bool")
    def add_points(self, points: tuple[Point, ...], update_spline: bool = True) -> None:
        """In the component's space, sorted by key."""
        self._object["points"] = tuple(sorted((*self._object["points"], *points), key=lambda point: point[0]))

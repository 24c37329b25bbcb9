"""Spline curves: cubic Hermite segments, whose tangents follow the neighbouring points unless they are custom."""

import bisect
import itertools
import math
from typing import NamedTuple

from . import maths, scene
from .maths import Triple
from .objects import UObject

_STEPS_IN_A_SEGMENT = 32


class Point(NamedTuple):
    input_key: float
    position: Triple
    arrive_tangent: Triple = maths.ZERO
    leave_tangent: Triple = maths.ZERO
    rotation: Triple = maths.ZERO
    scale: Triple = maths.ONE
    type: str = "CURVE"


def _mix(*terms: tuple[float, Triple]) -> Triple:
    x, y, z = (sum(weight * vector[axis] for weight, vector in terms) for axis in range(3))
    return x, y, z


class Curve:
    """In the component's space, but for lengths, which have its scale."""

    def __init__(self, component: UObject) -> None:
        self._closed = component["closed_loop"]
        self._scale = scene.world_pose(component).scale
        self._stored = [Point(*point) for point in component["points"]]
        self.points = [self._with_tangents(index) for index in range(len(self._stored))]
        self._segments = list(itertools.pairwise(self.points + self.points[: int(self._closed)]))

    def _with_tangents(self, index: int) -> Point:
        point, count = self._stored[index], len(self._stored)
        if point.type == "CURVE_CUSTOM_TANGENT":
            return point
        before, after = (index - 1, index + 1) if self._closed else (max(index - 1, 0), min(index + 1, count - 1))
        weight = 1 / max(after - before, 1)
        tangent = _mix((weight, self._stored[after % count].position), (-weight, self._stored[before].position))
        return point._replace(arrive_tangent=tangent, leave_tangent=tangent)

    def at(self, key: float) -> tuple[Triple, Triple]:
        """The position and the tangent."""
        if not self._segments:
            return self.points[0].position if self.points else maths.ZERO, maths.ZERO
        index = min(int(key), len(self._segments) - 1)
        (first, second), t = self._segments[index], key - index
        chord = maths.subtract(second.position, first.position)
        if first.type == "CONSTANT":
            return first.position, maths.ZERO
        if first.type == "LINEAR":
            return _mix((1, first.position), (t, chord)), chord
        vectors = (chord, first.leave_tangent, second.arrive_tangent)
        offset = _mix(*zip((3 * t**2 - 2 * t**3, t**3 - 2 * t**2 + t, t**3 - t**2), vectors, strict=True))
        slope = _mix(*zip((6 * t - 6 * t**2, 3 * t**2 - 4 * t + 1, 3 * t**2 - 2 * t), vectors, strict=True))
        return maths.add(first.position, offset), slope

    def distances(self) -> list[float]:
        """From the start to each of the evenly keyed samples."""
        keys = (step / _STEPS_IN_A_SEGMENT for step in range(len(self._segments) * _STEPS_IN_A_SEGMENT + 1))
        samples = (maths.times(self.at(key)[0], self._scale) for key in keys)
        return list(itertools.accumulate(itertools.starmap(math.dist, itertools.pairwise(samples)), initial=0.0))

    def at_distance(self, distance: float) -> tuple[Triple, Triple]:
        table = self.distances()
        step = max(bisect.bisect_right(table, distance) - 1, 0)
        span = table[step + 1] - table[step] if step + 1 < len(table) else 0.0
        return self.at((step + (max(distance - table[step], 0.0) / span if span else 0.0)) / _STEPS_IN_A_SEGMENT)

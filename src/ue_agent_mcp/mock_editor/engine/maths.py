"""Transform maths in the engine's conventions: left-handed, Z up, degrees."""

import math
from typing import NamedTuple

Triple = tuple[float, float, float]  # a vector (x, y, z), or a rotator (roll, pitch, yaw)
Quad = tuple[float, float, float, float]  # a quaternion (x, y, z, w)

ZERO: Triple = (0.0, 0.0, 0.0)
ONE: Triple = (1.0, 1.0, 1.0)
NO_ROTATION: Quad = (0.0, 0.0, 0.0, 1.0)
_GIMBAL_LOCK = 0.4999995


class Pose(NamedTuple):
    location: Triple = ZERO
    rotation: Quad = NO_ROTATION
    scale: Triple = ONE


def add(a: Triple, b: Triple) -> Triple:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def times(a: Triple, b: Triple) -> Triple:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


def wrap_degrees(angle: float) -> float:
    angle = math.remainder(angle, 360.0)
    return 180.0 if angle == -180.0 else angle + 0.0


def quaternion(rotator: Triple) -> Quad:
    (sr, cr), (sp, cp), (sy, cy) = ((math.sin(half), math.cos(half)) for half in (math.radians(a) / 2 for a in rotator))
    return (
        cr * sp * sy - sr * cp * cy,
        -cr * sp * cy - sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def rotator(rotation: Quad) -> Triple:
    x, y, z, w = rotation
    lean = z * x - w * y
    if abs(lean) > _GIMBAL_LOCK:  # straight up or down, roll and yaw are one turn: call it yaw
        sign = math.copysign(1.0, lean)
        return 0.0, 90.0 * sign, wrap_degrees(math.degrees(2 * sign * math.atan2(x, w)))
    roll = math.atan2(-2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    yaw = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return math.degrees(roll) + 0.0, math.degrees(math.asin(2 * lean)) + 0.0, math.degrees(yaw) + 0.0


def chain(outer: Quad, inner: Quad) -> Quad:
    """The rotation that applies `inner`, then `outer`."""
    ax, ay, az, aw = outer
    bx, by, bz, bw = inner
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(rotation: Quad) -> Quad:
    return -rotation[0], -rotation[1], -rotation[2], rotation[3]


def rotate(rotation: Quad, vector: Triple) -> Triple:
    return chain(chain(rotation, (*vector, 0.0)), inverse(rotation))[:3]


def compose(child: Pose, parent: Pose) -> Pose:
    location = add(rotate(parent.rotation, times(child.location, parent.scale)), parent.location)
    return Pose(location, chain(parent.rotation, child.rotation), times(child.scale, parent.scale))


def relative(world: Pose, parent: Pose) -> Pose:
    x, y, z = (1 / axis if abs(axis) > 1e-8 else 0.0 for axis in parent.scale)
    back = inverse(parent.rotation)
    location = times(rotate(back, subtract(world.location, parent.location)), (x, y, z))
    return Pose(location, chain(back, world.rotation), times(world.scale, (x, y, z)))

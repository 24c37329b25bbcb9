"""Maths and other general structs."""

from __future__ import annotations

import math
from typing import Any

from ..engine import maths
from ..engine.maths import Pose, Quad, Triple
from ..engine.objects import kind_of
from ..engine.records import guid_text
from .bases import StructBase
from .convert import from_python, to_python
from .declare import Property, internal, method


def writable(spelling: str, default: Any = None, **options: Any) -> Property:
    """An editor property that can also be assigned as an attribute."""
    return Property(spelling, default, attribute="write", **options)


class Vector(StructBase, module="CoreUObject"):
    x = writable("double")
    y = writable("double")
    z = writable("double")

    def __add__(self, other: object) -> Vector:
        return Vector(*maths.add(self._value, _operand(other)))

    def __sub__(self, other: object) -> Vector:
        return Vector(*maths.subtract(self._value, _operand(other)))

    def __mul__(self, other: object) -> Vector:
        return Vector(*maths.times(self._value, _operand(other)))

    def __neg__(self) -> Vector:
        return self * -1

    @method(returns="double")
    def length(self) -> float:
        return math.hypot(*self._value)

    @method("Vector", "double")
    def distance(self, v2: Triple) -> float:
        return math.dist(self._value, v2)

    @method("Vector, float", "bool")
    def is_near_equal(self, b: Triple, error_tolerance: float = 0.0001) -> bool:
        return all(abs(gap) <= error_tolerance for gap in maths.subtract(self._value, b))


def _operand(value: object) -> Triple:
    triple: Triple = from_python(kind_of("Vector"), [value] * 3 if isinstance(value, int | float) else value)
    return triple


class Vector2D(StructBase, module="CoreUObject"):
    x = writable("double")
    y = writable("double")


class IntPoint(StructBase, module="CoreUObject"):
    x = writable("int32")
    y = writable("int32")


class Vector4(StructBase, module="CoreUObject"):
    x = writable("double")
    y = writable("double")
    z = writable("double")
    w = writable("double")


class Rotator(StructBase, module="CoreUObject"):
    roll = writable("double")
    pitch = writable("double")
    yaw = writable("double")

    @method(returns="Quat")
    def quaternion(self) -> Quad:
        return maths.quaternion(self._value)

    @method("Rotator, float", "bool")
    def is_near_equal(self, b: Triple, error_tolerance: float = 0.0001) -> bool:
        return all(abs(maths.wrap_degrees(gap)) <= error_tolerance for gap in maths.subtract(self._value, b))


class Quat(StructBase, module="CoreUObject"):
    x = writable("double")
    y = writable("double")
    z = writable("double")
    w = writable("double")

    @method(returns="Rotator")
    def rotator(self) -> Triple:
        return maths.rotator(self._value)

    @method("Vector", "Vector")
    def rotate_vector(self, v: Triple) -> Triple:
        return maths.rotate(self._value, v)

    @method("Quat", "float")
    def angular_distance(self, b: Quad) -> float:
        dot = sum(ours * theirs for ours, theirs in zip(self._value, b, strict=True))
        return math.acos(min(2 * dot * dot - 1, 1.0))


class Transform(StructBase, module="CoreUObject"):
    translation = writable("Vector")
    rotation = writable("Quat", maths.NO_ROTATION)
    scale3d = writable("Vector", maths.ONE)

    def __init__(self, location: object = maths.ZERO, rotation: object = maths.ZERO, scale: object = maths.ONE) -> None:
        super().__init__(location, maths.quaternion(from_python(kind_of("Rotator"), rotation)), scale)

    def to_tuple(self) -> tuple[object, ...]:
        location, rotation, scale = self._value
        return Vector(*location), Rotator(*maths.rotator(rotation)), Vector(*scale)

    @method("Vector", "Vector")
    def transform_location(self, location: Triple) -> Triple:
        return maths.compose(Pose(location), Pose(*self._value)).location

    @method("Vector", "Vector")
    def inverse_transform_location(self, location: Triple) -> Triple:
        return maths.relative(Pose(location), Pose(*self._value)).location

    @method("Transform", "Transform")
    def multiply(self, b: Pose) -> Pose:
        return maths.compose(Pose(*self._value), Pose(*b))

    @method("Transform", "Transform")
    def make_relative(self, relative_to: Pose) -> Pose:
        return maths.relative(Pose(*self._value), Pose(*relative_to))


class Box(StructBase, module="CoreUObject"):
    min = writable("Vector")
    max = writable("Vector")
    is_valid = writable("bool", engine_name="IsValid")

    def __init__(self, min: object = maths.ZERO, max: object = maths.ZERO) -> None:
        super().__init__(min, max, True)


class BoxSphereBounds(StructBase, module="CoreUObject"):
    origin = writable("Vector")
    box_extent = writable("Vector")
    sphere_radius = writable("double")


class Color(StructBase, module="CoreUObject"):
    b = writable("uint8")
    g = writable("uint8")
    r = writable("uint8")
    a = writable("uint8")


class LinearColor(StructBase, module="CoreUObject"):
    r = writable("float")
    g = writable("float")
    b = writable("float")
    a = writable("float")


class Guid(StructBase, module="CoreUObject"):
    a = Property("int32", attribute="none")
    b = Property("int32", attribute="none")
    c = Property("int32", attribute="none")
    d = Property("int32", attribute="none")

    def __init__(self) -> None:
        super().__init__()

    @method(returns="str")
    def to_string(self) -> str:
        return guid_text(self._value)


class TopLevelAssetPath(StructBase, module="CoreUObject"):
    package_name = writable("Name")
    asset_name = writable("Name")


class SoftObjectPath(StructBase, module="CoreUObject"):
    path = internal("str")

    def __init__(self, path_string: str = "") -> None:
        super().__init__()
        self._place.set((path_string,))

    def export_text(self) -> str:
        return str(self._value[0] or "None")


class HitResult(StructBase, positional=False):
    """It shows no fields. `to_tuple` gives the outputs of the Break Hit Result node, in their order."""

    blocking_hit = internal("bool")
    initial_overlap = internal("bool")
    time = internal("float")
    distance = internal("float")
    location = internal("Vector")
    impact_point = internal("Vector")
    normal = internal("Vector")
    impact_normal = internal("Vector")
    phys_mat = internal("Object")
    hit_actor = internal("Actor")
    hit_component = internal("PrimitiveComponent")

    def to_tuple(self) -> tuple[object, ...]:
        fields = self._type.fields.values()
        return tuple(to_python(field.kind, value) for field, value in zip(fields, self._value, strict=False))

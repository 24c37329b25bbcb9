"""Draws boxes as a camera sees them, into a PNG. It knows nothing of the engine's objects."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from . import maths
from .maths import Pose, Triple

MOST_COLUMNS = 640  # a wider picture is drawn at this width and stretched
_NEAR = 10.0
_SHADED_CELL = 4
# By the order of `Box.corners`.
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))

Shader = Callable[[Triple, Triple, Triple], Triple]
"""From a surface's colour, place and normal to the linear light that leaves it."""


class Solid(NamedTuple):
    corners: Sequence[Triple]
    colour: Triple


class _Face(NamedTuple):
    colour: Triple
    normal: Triple


def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def scaled(vector: Triple, factor: float) -> Triple:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


def _normal(a: Triple, b: Triple, c: Triple) -> Triple | None:
    u, v = maths.subtract(b, a), maths.subtract(c, a)
    cross = (u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0])
    return scaled(cross, 1 / length) if (length := math.hypot(*cross)) > 1e-9 else None


def _in_front(polygon: list[Triple]) -> list[Triple]:
    kept = []
    for a, b in pairwise([*polygon, polygon[0]]):
        if a[0] >= _NEAR:
            kept.append(a)
        if (a[0] >= _NEAR) != (b[0] >= _NEAR):
            kept.append(maths.add(a, scaled(maths.subtract(b, a), (_NEAR - a[0]) / (b[0] - a[0]))))
    return kept


def _encoded(light: Triple) -> bytes:
    return bytes(round(255 * min(max(channel, 0.0), 1.0) ** (1 / 2.2)) for channel in light)


class Frame:
    """The camera looks along its x axis, with y to the right and z up."""

    def __init__(self, camera: Pose, field_of_view: float, width: int, height: int) -> None:
        self._camera, self._size = camera, (width, height)
        self._columns = min(width, MOST_COLUMNS)
        self._rows = max(1, height * self._columns // width)
        self._focal = self._columns / 2 / math.tan(math.radians(field_of_view) / 2)
        self._axes = [maths.rotate(camera.rotation, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
        self._faces = [_Face(maths.ZERO, maths.ZERO)]
        # For each pixel: one over its depth, and its face.
        self._pixels = [[(0.0, 0)] * self._columns for _ in range(self._rows)]

    def _seen(self, vector: Triple) -> Triple:
        return dot(vector, self._axes[0]), dot(vector, self._axes[1]), dot(vector, self._axes[2])

    def draw(self, solid: Solid) -> None:
        offsets = [maths.subtract(corner, self._camera.location) for corner in solid.corners]
        middle = scaled(maths.add(offsets[0], offsets[7]), 0.5)
        for face in _FACES:
            points = [offsets[corner] for corner in face]
            if normal := _normal(*points[:3]):
                distance = dot(normal, points[0])
                # A face is seen from the side that the solid's middle is not on. A flat solid has no such side.
                if abs(distance) > 1e-6 and distance * (dot(normal, middle) - distance) >= -1e-6:
                    self._faces.append(_Face(solid.colour, scaled(normal, -math.copysign(1, distance))))
                    self._fill(_in_front(list(map(self._seen, points))), scaled(self._seen(normal), 1 / distance))

    def _fill(self, polygon: list[Triple], plane: Triple) -> None:
        focal, across, down, face = self._focal, self._columns / 2, self._rows / 2, len(self._faces) - 1
        points = [(across + focal * y / x, down - focal * z / x) for x, y, z in polygon]
        heights, edges, step = [y for _, y in points] or [0.0], list(pairwise(points + points[:1])), plane[1] / focal
        for row in range(max(0, round(min(heights))), min(self._rows, round(max(heights)))):
            y = row + 0.5
            ends = [ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in edges if (ay <= y) != (by <= y)]
            left, right = max(0, round(min(ends, default=0))), min(self._columns, round(max(ends, default=0)))
            if left < right:
                start, line = plane[0] + step * (0.5 - across) + plane[2] * (down - y) / focal, self._pixels[row]
                line[left:right] = map(max, line[left:right], [(start + step * x, face) for x in range(left, right)])

    def png(self, shade: Shader, sky: Triple, outlines_only: bool = False) -> bytes:
        width, height = self._size
        stretch, background = [x * self._columns // width for x in range(width)], _encoded(sky)
        lines: list[bytes] = []
        shaded: dict[tuple[int, int], bytes] = {}
        for row, pixels in enumerate(self._pixels):
            if row % _SHADED_CELL == 0:
                shaded.clear()
            line, above = [background] * self._columns, self._pixels[max(row - 1, 0)]
            for column, (nearness, face) in enumerate(pixels):
                if outlines_only:
                    if face != above[column][1] or face != pixels[max(column - 1, 0)][1]:
                        line[column] = b"\x00\xff\xff"
                elif face:
                    if (cell := (face, column // _SHADED_CELL)) not in shaded:
                        colour, normal = self._faces[face]
                        shaded[cell] = _encoded(shade(colour, self._point(column, row, nearness), normal))
                    line[column] = shaded[cell]
            lines.append(b"\0" + b"".join(map(line.__getitem__, stretch)))
        return _png(width, height, b"".join(lines[y * self._rows // height] for y in range(height)))

    def _point(self, column: int, row: int, nearness: float) -> Triple:
        ray = (1.0, (column + 0.5 - self._columns / 2) / self._focal, (self._rows / 2 - row - 0.5) / self._focal)
        return maths.add(self._camera.location, maths.rotate(self._camera.rotation, scaled(ray, 1 / nearness)))


def _png(width: int, height: int, lines: bytes) -> bytes:
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(lines, 3),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)

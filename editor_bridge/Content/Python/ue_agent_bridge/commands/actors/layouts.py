"""Where many actors go: the spots of a grid, a scatter or a spline."""

import itertools
import math
import random
from collections import defaultdict
from typing import Annotated, NamedTuple, Required, TypedDict

import unreal

from ...engine import geometry
from ...engine.geometry import Point
from ...errors import Refusal
from ..arguments import Xyz
from ..schema import Arg
from .splines import find_spline

MOST_SPOTS = 5000
_TRIES_FOR_A_SPOT = 30

Vector = Annotated[Xyz, Arg(kind="vector")]
Count = Annotated[int, Arg(minimum=1, maximum=MOST_SPOTS)]
_Length = Annotated[float, Arg(minimum=0.01, maximum=1e8)]


class Spot(NamedTuple):
    location: Point
    yaw: float = 0.0


class Grid(TypedDict, total=False):
    center: Required[Vector]
    spacing: Required[Vector]
    columns: Annotated[Count, Arg("Along x.")]
    rows: Annotated[Count, Arg("Along y.")]
    layers: Count
    yaw: float
    border_only: bool


class Scatter(TypedDict, total=False):
    center: Required[Vector]
    count: Required[Count]
    radius: _Length
    size: Annotated[Vector, Arg("A box, instead of radius.")]
    min_distance: _Length


class Along(TypedDict, total=False):
    spline: Required[Annotated[str, Arg("Its actor.")]]
    component: str
    count: Count
    spacing: _Length
    offset: Annotated[Vector, Arg("y is to the right.")]


def require_few(count: int) -> None:
    if count > MOST_SPOTS:
        message = f"This would make {count} actors, and one call may make {MOST_SPOTS}."
        raise Refusal("limit_exceeded", message, "Split it, or use foliage instances.", would_fit=MOST_SPOTS)


def _require_one(layout: str, first: str, second: str, given: Scatter | Along) -> None:
    if (first in given) == (second in given):
        raise Refusal("invalid_arguments", f"`{layout}` takes either `{first}` or `{second}`.", "Give exactly one.")


def in_grid(grid: Grid) -> list[Spot]:
    """Centred in x and y. Layers rise from the centre."""
    columns, rows, layers = counts = grid.get("columns", 1), grid.get("rows", 1), grid.get("layers", 1)
    spacing, yaw = geometry.given(grid["spacing"]), grid.get("yaw", 0.0)
    for axis, count, step in zip(Point._fields, counts, spacing, strict=True):
        if count > 1 and not step:
            raise Refusal("validation", f"With no `spacing.{axis}`, actors would stand inside each other.", "Give it.")
    hollow = grid.get("border_only", False) and columns > 2 and rows > 2
    require_few((columns * rows - (columns - 2) * (rows - 2) * hollow) * layers)
    cells = (
        Point(column - (columns - 1) / 2, row - (rows - 1) / 2, layer)
        for layer, row in itertools.product(range(layers), range(rows))
        for column in ((0, columns - 1) if hollow and 0 < row < rows - 1 else range(columns))
    )
    offsets = (geometry.turned(geometry.scaled(cell, spacing), geometry.facing(yaw)) for cell in cells)
    return [Spot(geometry.moved(geometry.given(grid["center"]), offset), yaw) for offset in offsets]


def scattered(scatter: Scatter, dice: random.Random) -> list[Spot]:
    _require_one("scatter", "radius", "size", scatter)
    count, gap = scatter["count"], scatter.get("min_distance", 0.0)
    offsets: list[Point] = []
    cells: dict[tuple[int, int], list[Point]] = defaultdict(list)
    for _ in range(count * _TRIES_FOR_A_SPOT):
        offset = _random_offset(scatter, dice)
        x, y = (math.floor(along / (gap or 1.0)) for along in offset[:2])
        near = (other for cell in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)) for other in cells[cell])
        if not gap or all(math.dist(offset, other) >= gap for other in near):
            cells[x, y].append(offset)
            offsets.append(offset)
        if len(offsets) == count:
            return [Spot(geometry.moved(geometry.given(scatter["center"]), offset)) for offset in offsets]
    raise Refusal(
        "validation",
        f"Only about {len(offsets)} of {count} fit {gap:g} cm apart.",
        "Ask for fewer, a larger area, or a smaller `min_distance`.",
    )


def _random_offset(scatter: Scatter, dice: random.Random) -> Point:
    if "size" in scatter:
        return Point(*(dice.uniform(-side / 2, side / 2) for side in geometry.given(scatter["size"])))
    reach = Point(x=scatter["radius"] * math.sqrt(dice.random()))
    return geometry.turned(reach, geometry.facing(dice.uniform(0, 360)))


def on_spline(along: Along) -> list[Spot]:
    """Upright, and facing along it. On a closed loop the last does not stand on the first."""
    _require_one("along", "count", "spacing", along)
    spline, world = find_spline(along["spline"], along.get("component"))[1], unreal.SplineCoordinateSpace.WORLD
    length, closed = spline.get_spline_length(), spline.is_closed_loop()
    if length < 0.01:
        raise Refusal("validation", f"The spline of {along['spline']} has no length.", "Shape it with set_spline.")
    if "count" in along:
        count, step = along["count"], length / max(along["count"] - (not closed), 1)
    else:
        step = along["spacing"]
        count = max(math.floor(length / step + 1e-4) + (not closed), 1)
    require_few(count)
    spots = []
    for distance in (min(index * step, length) for index in range(count)):
        yaw = spline.get_rotation_at_distance_along_spline(distance, world).yaw
        location = geometry.point_of(spline.get_location_at_distance_along_spline(distance, world))
        aside = geometry.turned(geometry.given(along.get("offset")), geometry.facing(yaw))
        spots.append(Spot(geometry.moved(location, aside), yaw))
    return spots

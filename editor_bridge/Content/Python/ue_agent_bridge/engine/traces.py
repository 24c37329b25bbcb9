"""Line traces in the editor's world."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import unreal

from . import editor, geometry
from .geometry import Point

# Far enough for any level's height, and short enough that a hit keeps its precision.
LONGEST_DROP = 1_000_000.0


@dataclass(frozen=True)
class Hit:
    location: Point
    normal: Point
    actor: unreal.Actor | None
    component: unreal.PrimitiveComponent | None


def first_hit(start: Point, end: Point, ignored: Sequence[unreal.Actor] = (), *, simple: bool = False) -> Hit | None:
    # The first channel is Visibility. Its Python name differs between versions.
    channel = next(iter(unreal.TraceTypeQuery))  # type: ignore[call-overload]
    found = unreal.SystemLibrary.line_trace_single(
        editor.world(),
        start.vector(),
        end.vector(),
        channel,
        not simple,
        editor.as_array(ignored),
        unreal.DrawDebugTrace.NONE,
    )
    if found is None:
        return None
    # A hit shows no fields. These are the outputs of the Break Hit Result node.
    outputs: Any = found.to_tuple()
    return Hit(geometry.point_of(outputs[5]), geometry.point_of(outputs[7]), outputs[9], outputs[10])


def ground_under(start: Point, ignored: Sequence[unreal.Actor] = ()) -> Hit | None:
    return first_hit(start, geometry.moved(start, geometry.UP, -LONGEST_DROP), ignored)

"""Varying the transforms of actors, and sitting them on the ground."""

import math
import random
from dataclasses import dataclass
from typing import Annotated, Any

import unreal

from ...changes import planning
from ...engine import bounds, geometry, hierarchy, identity, slots, traces
from ...engine.geometry import Point
from ...errors import Refusal
from ...guards.preconditions import LINE_TRACES, NO_PLAY
from ..arguments import ActorNames, Where, Xyz, chosen_actors, in_words
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

Seed = Annotated[int, Arg("The same seed gives the same result.")]
YawRange = Annotated[list[float], Arg("[min, max] degrees to add.", minItems=1, maxItems=2)]
ScaleRange = Annotated[
    list[Annotated[float, Arg(minimum=0.001, maximum=1000)]], Arg("[min, max] factor.", minItems=1, maxItems=2)
]
Tilt = Annotated[float, Arg("Most pitch and roll to add.", minimum=0, maximum=180)]
Jitter = Annotated[Xyz, Arg("Most cm to move either way.", kind="vector")]

Transform = dict[str, dict[str, float]]

# A wall is no ground to lean on.
_STEEPEST_SLOPE = math.cos(math.radians(80))


@dataclass(frozen=True)
class Variation:
    yaw: list[float] | None
    tilt: float | None
    scale: list[float] | None
    jitter: Xyz | None

    def of(self, transform: Transform, dice: random.Random) -> Transform:
        """The parts that it changes. It always rolls as often, so that varying one more part leaves the others."""
        yaw, factor = (dice.uniform(ends[0], ends[-1]) for ends in (self.yaw or [0.0], self.scale or [1.0]))
        pitch, roll, *offset = (dice.uniform(-n, n) for n in (*[self.tilt or 0.0] * 2, *geometry.given(self.jitter)))
        turn, varied = {"pitch": pitch, "yaw": yaw, "roll": roll}, {}
        if self.jitter:
            varied["location"] = geometry.moved(geometry.given(transform["location"]), Point(*offset))._asdict()
        if self.yaw or self.tilt:
            varied["rotation"] = {a: math.remainder(angle + turn[a], 360) for a, angle in transform["rotation"].items()}
        if self.scale:
            varied["scale"] = {axis: size * factor for axis, size in transform["scale"].items()}
        return {part: geometry.tidy(axes) for part, axes in varied.items()}


@command(
    Effect.EDIT,
    Example({"actors": ["Crate"], "yaw_range": [0, 360], "scale_range": [0.8, 1.3], "seed": 7}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def vary_transforms(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    yaw_range: YawRange | None = None,
    tilt: Tilt | None = None,
    scale_range: ScaleRange | None = None,
    jitter: Jitter | None = None,
    seed: Seed = 1,
) -> Plan:
    """Randomizes actors: gives each a random rotation, size and position, from where it is now, so that repeated
    props look natural. Attached children follow their parent."""
    if not (yaw_range or tilt or scale_range or jitter):
        hint = "Give `yaw_range`, `tilt`, `scale_range` or `jitter`."
        raise Refusal("invalid_arguments", "There is nothing to vary.", hint)
    chosen, variation = chosen_actors(context, actors, where), Variation(yaw_range, tilt, scale_range, jitter)
    moves = [
        (actor, variation.of(slots.world_transform(actor), random.Random(f"{seed}:{identity.remember(actor)}")))
        for actor in hierarchy.topmost(chosen)
    ]
    return Plan(planning.move_each(moves), lambda _: {"matched": len(chosen)})


@command(
    Effect.EDIT,
    Example(
        {"actors": ["Barrel"]},
        setup=[
            ("spawn_actor", {"source": "/Engine/BasicShapes/Cube", "location": {"y": 600}}),
            ("spawn_actor", {"source": "/Game/Props/SM_Crate", "label": "Barrel", "location": {"y": 600, "z": 400}}),
        ],
    ),
    needs=[NO_PLAY, LINE_TRACES],
    destructive=True,
    in_batch=True,
)
def snap_to_ground(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    align_to_slope: Annotated[bool, Arg("Lean with the surface, keeping the yaw.")] = False,
    use_pivot: Annotated[bool, Arg("Put the pivot on the surface, not the bottom of the bounds.")] = False,
    sink: Annotated[float, Arg("Cm to go into the ground.", minimum=-1e5, maximum=1e5)] = 0,
    from_above: Annotated[float, Arg("Start this far over their tops, for buried ones.", minimum=0, maximum=1e5)] = 0,
) -> Plan:
    """Drops floating actors onto the floor, terrain or landscape under them, and lifts half-buried ones. They do not
    land on each other, and attached children follow their parent."""
    chosen = chosen_actors(context, actors, where)
    moving, moves, missed = set(hierarchy.with_descendants(chosen)), [], []
    for actor in hierarchy.topmost(chosen):
        pivot, corners = geometry.point_of(actor.get_actor_location()), bounds.corners_of(actor)
        box = bounds.around(corners)
        start = (pivot if use_pivot or align_to_slope else box.centre)._replace(z=box.high.z + 1 + from_above)
        if (ground := _ground_past(start, actor, moving)) is None:
            missed.append(actor.get_actor_label())
            continue
        rotation = slots.world_transform(actor)["rotation"]
        up = geometry.turned(geometry.UP, rotation) if align_to_slope else geometry.UP
        depth = 0 if use_pivot else geometry.dot(pivot, up) - min(geometry.dot(corner, up) for corner in corners)
        moves.append((actor, resting_on(ground, depth - sink, rotation["yaw"] if align_to_slope else None)))
    if missed:
        problem = f"There is nothing under {in_words(missed)}."
        hint = "The ground may be unloaded or have no collision. For buried actors, give `from_above`."
        if not moves:
            raise Refusal("not_found", problem, hint)
        context.warnings.append(f"{problem} {hint}")
    return Plan(planning.move_each(moves), lambda _: {"matched": len(chosen), "missed": len(missed)})


def resting_on(ground: traces.Hit, depth: float, aligned_yaw: float | None) -> dict[str, Any]:
    """The height, and with `aligned_yaw` the rotation, of a thing whose underside is `depth` below its pivot."""
    if aligned_yaw is None:
        return {"location": geometry.tidy({"z": ground.location.z + depth})}
    up = ground.normal if ground.normal.z >= _STEEPEST_SLOPE else geometry.UP
    return {
        "location": geometry.tidy({"z": ground.location.z + depth / up.z}),
        "rotation": geometry.tidy(geometry.leaning(aligned_yaw, up)),
    }


def _ground_past(start: Point, actor: unreal.Actor, moving: set[unreal.Actor]) -> traces.Hit | None:
    """Ignores only those that are in the way: passing thousands to each of thousands of traces would take minutes."""
    ignored = [actor]
    while (hit := traces.ground_under(start, ignored)) and hit.actor in moving and hit.actor not in ignored:
        ignored.append(hit.actor)
    return hit

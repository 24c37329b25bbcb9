"""Sizes, and what a line hits."""

import math
from typing import Annotated, Any

import unreal

from ...engine import actors as level_actors
from ...engine import assets as project_assets
from ...engine import bounds, geometry, partition, traces
from ...errors import Refusal
from ...guards.preconditions import LINE_TRACES, NO_PLAY
from ..arguments import ActorNames, AssetNames, Cursor, Limit, Location, Where, chosen_actors, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg


@command(Effect.READ, Example({"actors": ["Crate", "Lamp"]}), needs=[NO_PLAY])
def get_bounds(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    assets: AssetNames | None = None,
    limit: Limit = 50,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Measures the size, or bounding box, of actors in the world, each and all together, or of mesh assets around
    their pivots, in cm. An actor with no shape, such as a light, is a point."""
    if assets is not None:
        if actors or where:
            raise Refusal("invalid_arguments", "Both actors and `assets` are given.", "Ask for them in two calls.")
        return page("bounds", assets, _of_mesh, limit, cursor)
    measured = [(actor, bounds.of_actor(actor)) for actor in chosen_actors(context, actors, where)]
    together = bounds.around(corner for _, box in measured for corner in (box.low, box.high))
    rows = page("bounds", measured, lambda pair: level_actors.summary(pair[0]) | pair[1].shown(), limit, cursor)
    return {"together": together.shown(), **rows}


def _of_mesh(name: str) -> dict[str, Any]:
    entry = project_assets.require(name)
    if entry.asset_class not in ("StaticMesh", "SkeletalMesh"):
        raise Refusal("validation", f"{entry.path} exists, but is a {entry.asset_class}.", "Name a mesh.")
    return {"asset": entry.path, **bounds.of_mesh(project_assets.resolve(entry.path, unreal.Object)).shown()}


@command(Effect.READ, Example({"starts": [{"x": 200, "y": 0, "z": 1000}]}), needs=[NO_PLAY, LINE_TRACES])
def trace_lines(
    context: Context,
    starts: Annotated[list[Location], Arg(minItems=1, maxItems=100)],
    end: Annotated[Location | None, Arg("Where every line ends.")] = None,
    direction: Annotated[Location | None, Arg("Instead of `end`. Straight down if both are omitted.")] = None,
    distance: Annotated[float, Arg("Along `direction`, cm.", minimum=1, maximum=1e8)] = traces.LONGEST_DROP,
    ignore: ActorNames | None = None,
    simple_collision: Annotated[bool, Arg("Hit collision shapes, not the visible triangles.")] = False,
) -> dict[str, Any]:
    """Line traces, or raycasts, from each start: finds the height of the ground or floor, a surface's normal, or what
    blocks a line of sight. A line that hits nothing gives null."""
    if end and direction:
        raise Refusal("invalid_arguments", "Both `end` and `direction` are given.", "Give one of them.")
    heading = geometry.given(direction or {"z": -1})
    if not (length := math.hypot(*heading)):
        raise Refusal("validation", "`direction` has no length.", "Give one such as [0, 0, -1].")
    context.warnings += partition.coverage_notes()
    ignored, hits = level_actors.resolve_all(ignore or []), []
    for start in map(geometry.given, starts):
        stop = geometry.given(end) if end else geometry.moved(start, heading, distance / length)
        hit = traces.first_hit(start, stop, ignored, simple=simple_collision)
        hits.append(hit and _shown(hit, start))
    return {"hits": hits}


def _shown(hit: traces.Hit, start: geometry.Point) -> dict[str, Any]:
    return {
        "location": hit.location.shown(),
        "normal": hit.normal.shown(),
        "distance": round(math.dist(start, hit.location), 4),
        "actor": hit.actor and level_actors.summary(hit.actor),
        "component": hit.component and hit.component.get_name(),
    }

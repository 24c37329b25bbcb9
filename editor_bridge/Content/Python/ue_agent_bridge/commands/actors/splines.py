"""Making, reading and shaping splines."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import unreal

from ...changes import AddActor, planning
from ...engine import actors as level_actors
from ...engine import addressing, components, geometry, identity, slots, splines
from ...engine.geometry import Point
from ...errors import Refusal
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY
from ..arguments import Cursor, Limit, Location, Name, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from .basics import one_new_actor
from .components import ComponentName, only_component

Points = Annotated[list[Location], Arg("In world space.", minItems=2, maxItems=2000)]
PointType = Annotated[Literal["curve", "linear", "curve_clamped", "constant"], Arg("Of every point.")]
SplineActor = Annotated[Name, Arg("The id or label of an actor with a spline.")]

_PATH = ("create_spline", {"points": [{"x": 0, "y": 0, "z": 0}, {"x": 400, "y": 300, "z": 0}], "label": "Path"})


def find_spline(name: str, component: str | None) -> tuple[unreal.Actor, unreal.SplineComponent]:
    actor = level_actors.resolve(name)
    return actor, only_component(actor, component, unreal.SplineComponent)


def _stored(position: Point, point_type: str) -> dict[str, Any]:
    return {"position": geometry.tidy(position._asdict()), "type": point_type.upper()}


# With no viewport the editor cannot give an empty actor its root.
@command(Effect.EDIT, Example(_PATH[1]), needs=[NO_PLAY, LIVE_EDITOR], in_batch=True)
def create_spline(
    context: Context,
    points: Points,
    label: Name = "Spline",
    folder: Annotated[str | None, Arg("Outliner folder.")] = None,
    closed: bool = False,
    point_type: PointType = "curve",
) -> Plan:
    """Draws a new spline actor through points: a path, curve or loop for a road, a fence or place_actors to follow."""
    first = geometry.given(points[0])
    local = [_stored(geometry.moved(geometry.given(point), first, -1), point_type) for point in points]
    kind = unreal.SplineComponent.static_class().get_path_name()
    spline = components.described(kind, "", {"closed_loop": closed, "points": local})
    placement = {"label": addressing.label(label), "location": first._asdict()}
    change = AddActor.planned(
        addressing.label(label),
        source=unreal.Actor.static_class().get_path_name(),
        placement=placement | ({"folder": addressing.folder(folder)} if folder else {}),
        values={components.ADDED.slot("Spline"): spline},
    )
    return one_new_actor(context, change)


@command(Effect.READ, Example({"actor": "Path"}, setup=[_PATH]), needs=[NO_PLAY])
def get_spline(
    context: Context,
    actor: SplineActor,
    component: ComponentName | None = None,
    limit: Limit = 500,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Reads a spline's points in world space and its length in cm. `details` has, by index, each point's type where
    it is no plain curve, and any tangents, roll or scale that were set by hand."""
    owner, spline = find_spline(actor, component)
    slot = splines.POINTS.slot(spline.get_name())
    context.seen[identity.remember(owner), slot] = slots.read(owner, slot)
    rows = page("points", list(enumerate(splines.points_of(spline, in_world=True))), list, limit, cursor)
    unusual = {str(index): _details(point) for index, point in rows["points"] if _details(point)}
    return {
        "component": spline.get_name(),
        "length": round(spline.get_spline_length(), 3),
        "closed": spline.is_closed_loop(),
        **rows,
        "points": [geometry.tidy(point["position"]) for _, point in rows["points"]],
        "details": unusual,
    }


def _details(point: dict[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in point.items() if field != "position" and value != "CURVE"}


@command(
    Effect.EDIT,
    Example(
        {"actor": "Path", "points": [{"x": 0}, {"x": 500, "y": 200}, {"x": 900}], "closed": True},
        setup=[_PATH],
    ),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def set_spline(
    context: Context,
    actor: SplineActor,
    points: Points | None = None,
    closed: bool | None = None,
    point_type: PointType | None = None,
    component: ComponentName | None = None,
) -> Plan:
    """Reshapes a spline, also a Blueprint road's or river's: moves, adds or removes points by giving them all, closes
    the loop, or makes it straight or smooth. Points keep the type, tangents, roll and scale that they have."""
    if points is None and closed is None and point_type is None:
        raise Refusal("invalid_arguments", "There is nothing to set.", "Give `points`, `closed` or `point_type`.")
    owner, spline = find_spline(actor, component)
    name, wanted = spline.get_name(), splines.points_of(spline)
    if points is not None:
        frame = spline.get_world_transform()
        local = (frame.inverse_transform_location(geometry.given(point).vector()) for point in points)
        wanted = _moved_to(wanted, [geometry.point_of(position) for position in local])
    if point_type is not None:
        kept = ({field: value for field, value in point.items() if not field.endswith("tangent")} for point in wanted)
        wanted = [point | {"type": point_type.upper()} for point in kept]
    shape = planning.set_parts(owner, splines.POINTS, {name: wanted})
    # Without this flag a Blueprint's construction script puts its own points back.
    values = {f"{name}.spline_has_been_edited": True} if shape else {}
    values |= {} if closed is None else {f"{name}.closed_loop": closed}
    return Plan([*planning.set_values(owner, values), *shape])


def _moved_to(old: Sequence[dict[str, Any]], positions: Sequence[Point]) -> list[dict[str, Any]]:
    """With as many points as before, each keeps its details. Otherwise those that have not moved do."""
    if len(old) == len(positions):
        return [point | {"position": geometry.tidy(at._asdict())} for point, at in zip(old, positions, strict=True)]

    def spot(position: Point) -> tuple[float, ...]:
        return tuple(round(axis, 2) for axis in position)

    unmoved = {spot(geometry.given(p["position"])): {f: v for f, v in p.items() if f != "input_key"} for p in old}
    usual = "LINEAR" if {point["type"] for point in old} == {"LINEAR"} else "CURVE"
    return [unmoved.get(spot(position)) or _stored(position, usual) for position in positions]

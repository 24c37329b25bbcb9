"""The points of an actor's splines, as parts: `@spline:<component>` holds a list, in the component's space."""

from collections.abc import Mapping, Sequence
from typing import Any

import unreal

from ..errors import Refusal
from . import conversion, parts, plain

CUSTOM = "CURVE_CUSTOM_TANGENT"
_USUAL_SCALE = {"x": 1.0, "y": 1.0, "z": 1.0}


def of(actor: unreal.Actor) -> dict[str, unreal.SplineComponent]:
    found = actor.get_components_by_class(unreal.SplineComponent.static_class())
    return {part.get_name(): unreal.SplineComponent.cast(part) for part in found}


def points_of(spline: unreal.SplineComponent, *, in_world: bool = False) -> list[dict[str, Any]]:
    """Each has `position` and `type`, and the other fields of a SplinePoint only where someone has set them."""
    space = unreal.SplineCoordinateSpace.WORLD if in_world else unreal.SplineCoordinateSpace.LOCAL
    points = []
    for index in range(spline.get_number_of_spline_points()):
        point = plain.to_plain(spline.get_spline_point_at(index, space), "SplinePoint")
        follows_from_the_rest = {
            "arrive_tangent": point["type"] != CUSTOM,
            "leave_tangent": point["type"] != CUSTOM,
            "rotation": abs(point["rotation"]["roll"]) < 1e-3,
            "scale": plain.same(point["scale"], _USUAL_SCALE),
            "input_key": point["input_key"] == index,
        }
        points.append({field: value for field, value in point.items() if not follows_from_the_rest.get(field)})
    return points


def set_points(spline: unreal.SplineComponent, points: Sequence[Mapping[str, Any]]) -> None:
    made = [
        conversion.to_engine({"input_key": index, "scale": _USUAL_SCALE, **point}, "SplinePoint", "point")
        for index, point in enumerate(points)
    ]
    spline.modify()
    spline.clear_spline_points(False)
    spline.add_points(made, True)  # type: ignore[arg-type]
    # The notification reruns a Blueprint's construction script, which may build a road or a fence from the points.
    edited = spline.get_editor_property("spline_has_been_edited")
    spline.set_editor_property("spline_has_been_edited", edited, unreal.PropertyAccessChangeNotifyMode.ALWAYS)


def _write(actor: unreal.Actor, values: Mapping[str, Any]) -> None:
    for name, points in values.items():
        if name not in (splines := of(actor)):
            raise Refusal("not_found", f"The spline {name} no longer exists.", "list_components shows what is there.")
        set_points(splines[name], points or ())


POINTS = parts.declare(
    parts.PartKind(
        "spline",
        applies_to=lambda thing: isinstance(thing, unreal.Actor),
        read=lambda actor: {name: points_of(spline) for name, spline in of(actor).items()},
        write=_write,
        undoable=True,
    )
)

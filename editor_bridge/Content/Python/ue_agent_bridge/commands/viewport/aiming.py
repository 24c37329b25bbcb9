"""The arguments that say where the camera looks."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from ...engine import actors, identity, viewport
from ...engine.viewport import View
from ...errors import Refusal
from ..arguments import Angles, Where, Xyz, require_one_selector
from ..schema import Arg

Framed = Annotated[list[str], Arg("Ids or labels to frame.", minItems=1)]
Pilot = Annotated[str, Arg("A camera or light to look through.", maxLength=2000)]
ViewMode = Literal[
    "lit",
    "unlit",
    "wireframe",
    "detail_lighting",
    "lighting_only",
    "light_complexity",
    "shader_complexity",
    "collision",
    "lod",
]


def aimed(
    view: View,
    location: Xyz | None,
    rotation: Angles | None,
    names: list[str] | None,
    where: Where | None,
    pilot: str | None,
) -> View:
    frames = names is not None or bool(where)
    if pilot and (frames or location or rotation):
        raise Refusal("invalid_arguments", "`pilot` puts the camera on that actor.", "Give it alone, or leave it out.")
    if frames and location and rotation:
        raise Refusal(
            "invalid_arguments",
            "`location` and `rotation` together leave the camera no freedom to frame actors.",
            "Give one of them: the other then follows from the actors.",
        )
    if pilot:
        return {**view, "pilot": identity.remember(actors.resolve(pilot))}
    if not (frames or location or rotation or pilot == ""):
        return view
    at, facing = _merged(view["location"], location), _merged(view["rotation"], rotation)
    if frames:
        require_one_selector("actors", names, where)
        found = actors.resolve_all(names) if names is not None else actors.matching(where or {})
        if not found:
            raise Refusal("not_found", f"No actor meets {where}.", "Try the same `where` with list_actors.")
        centre, radius = viewport.sphere_around(found)
        at, facing = (
            (at, viewport.facing(at, centre)) if location else (viewport.backed_off(centre, radius, facing), facing)
        )
    return {**view, "location": at, "rotation": facing, "pilot": ""}


def _merged(now: dict[str, float], given: Mapping[str, Any] | None) -> dict[str, float]:
    return {**now, **(given or {})}

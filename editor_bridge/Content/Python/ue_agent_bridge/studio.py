"""All that a studio's own commands import. These names are kept for ever; see docs/studio-commands.md."""

from collections.abc import Iterable, Mapping
from typing import Any

import unreal

from .changes import AddActor, Change, planning
from .commands.actors.basics import short_name, spawn_source
from .commands.arguments import ActorNames, Location, Rotation, Scale, Where, chosen_actors
from .commands.context import Context
from .commands.declare import Effect, Example
from .commands.schema import Arg
from .engine import addressing, assets
from .errors import Refusal
from .extensions.declaring import command

__all__ = [
    "ActorNames",
    "Arg",
    "Change",
    "Context",
    "Effect",
    "Example",
    "Location",
    "Refusal",
    "Rotation",
    "Scale",
    "Where",
    "chosen_actors",
    "command",
    "find_asset",
    "plan_delete",
    "plan_properties",
    "plan_spawn",
    "plan_transform",
]

_AT_REST = {
    "location": {"x": 0.0, "y": 0.0, "z": 0.0},
    "rotation": {"pitch": 0.0, "yaw": 0.0, "roll": 0.0},
    "scale": {"x": 1.0, "y": 1.0, "z": 1.0},
}


def find_asset(name: str) -> unreal.Object:
    """The asset, by any spelling that the editor shows. Refuses with near matches if there is none."""
    return assets.resolve(name, unreal.Object)


def plan_properties(target: unreal.Object, values: Mapping[str, Any]) -> list[Change]:
    """`target` is an actor or an asset, and `values` are as `set_properties` takes them."""
    return [*planning.set_values(target, values)]


def plan_transform(
    actor: unreal.Actor,
    *,
    location: Location | None = None,
    rotation: Rotation | None = None,
    scale: Scale | None = None,
) -> list[Change]:
    """In world space. Axes left out stay as they are."""
    return [*planning.set_transforms([actor], _axes(location=location, rotation=rotation, scale=scale))]


def plan_spawn(
    source: str,
    *,
    label: str | None = None,
    location: Location | None = None,
    rotation: Rotation | None = None,
    scale: Scale | None = None,
    folder: str | None = None,
) -> list[Change]:
    """`source` is a class or an asset, as `spawn_actor` takes it."""
    given = _axes(location=location, rotation=rotation, scale=scale)
    placement: dict[str, Any] = {part: _AT_REST[part] | axes for part, axes in given.items()}
    placement |= {"label": addressing.label(label)} if label else {}
    placement |= {"folder": addressing.folder(folder)} if folder else {}
    resolved = spawn_source(source)
    return [AddActor.planned(placement.get("label") or short_name(resolved), source=resolved, placement=placement)]


def plan_delete(actors: Iterable[unreal.Actor]) -> list[Change]:
    """Give all of them in one call, since they may refer to each other."""
    return planning.remove_actors(list(actors))


def _axes(**parts: Any) -> dict[str, dict[str, float]]:
    given = {part: axes for part, axes in parts.items() if axes is not None}
    for part, axes in given.items():
        if not isinstance(axes, Mapping) or axes.keys() - _AT_REST[part].keys():
            raise TypeError(f"{part} takes a dict with some of the keys {', '.join(_AT_REST[part])}, not {axes!r}")
    return {part: {axis: float(value) for axis, value in axes.items()} for part, axes in given.items()}

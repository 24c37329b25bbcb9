"""World Partition: data layers, and the actors that are not loaded."""

import fnmatch
from typing import Annotated, Any

import unreal

from ...engine import assets, editor, identity, partition
from ...errors import Refusal, near_matches
from ...guards.preconditions import NO_PLAY
from ..arguments import Cursor, Limit, Location, Name, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

MOST_TO_LOAD = 5000


def _layers() -> dict[str, unreal.DataLayerInstance]:
    """By their assets' paths. A private layer has no asset that an actor could be given."""
    instances = editor.subsystem(unreal.DataLayerEditorSubsystem).get_all_data_layers()
    found = {assets.path_of(asset): layer for layer in instances if (asset := layer.get_asset())}
    return {path: layer for path, layer in found.items() if path != editor.open_level_path()}


@command(Effect.READ, Example(), needs=[NO_PLAY])
def get_world_partition(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists a World Partition level's data layers, and the actors in its unloaded regions, as last saved. To put an
    actor on a data layer, set its data_layer_assets with set_properties."""
    enabled = partition.is_enabled()
    layers = [
        {"asset_path": path, "runtime": layer.is_runtime(), "visible": layer.is_effective_visible()}
        for path, layer in sorted(_layers().items() if enabled else ())
    ]

    def show(actor: partition.Absent) -> dict[str, Any]:
        centre = {axis: (low + high) / 2 for axis, low, high in zip("xyz", actor.low, actor.high, strict=True)}
        return {"id": actor.id, "label": actor.label, "center": centre, "data_layers": actor.data_layers}

    absent = sorted(partition.absent(), key=lambda actor: (actor.label, actor.id))
    return {"world_partition": enabled, "data_layers": layers, **page("unloaded", absent, show, limit, cursor)}


@command(Effect.CONTROL, Example({"center": {"x": 50_000, "y": 0}, "radius": 5000}), needs=[NO_PLAY])
def load_region(
    context: Context,
    center: Annotated[Location | None, Arg("Height is ignored.")] = None,
    radius: Annotated[float, Arg("Half the side of the square, cm.", minimum=0, maximum=1e12)] = 10_000,
    label: Annotated[Name | None, Arg("A glob.")] = None,
    data_layer: Annotated[Name | None, Arg("Its asset.")] = None,
) -> dict[str, Any]:
    """Loads (streams in) the unloaded World Partition actors that meet all the conditions given, so that other
    commands see them. It changes no content, but may clear the editor's undo history."""
    if not (center or label or data_layer):
        raise Refusal("invalid_arguments", "Nothing says what to load.", "Give `center`, `label` or `data_layer`.")
    if not partition.is_enabled():
        context.warnings.append("This level does not use World Partition, so all of its actors are loaded.")
    chosen = partition.absent()
    if center:
        x, y = center.get("x", 0.0), center.get("y", 0.0)
        chosen = [actor for actor in chosen if actor.distance_to(x, y) <= radius]
    if label:
        chosen = [a for a in chosen if a.label == label or fnmatch.fnmatchcase(a.label.casefold(), label.casefold())]
    if data_layer:
        path = assets.require(data_layer).path
        if path not in (layers := _layers()):
            message, hint = f"{path} is no data layer of this level.", "get_world_partition lists them."
            raise Refusal("not_found", message, hint, allowed=near_matches(path, layers))
        chosen = [actor for actor in chosen if path in actor.data_layers]
    if len(chosen) > MOST_TO_LOAD:
        message = f"That would load {len(chosen)} actors, and one call loads at most {MOST_TO_LOAD}."
        raise Refusal("limit_exceeded", message, "Give a smaller radius, or another condition.")
    wanted = [actor.id for actor in chosen]
    if context.dry_run:
        return {"loaded": len(wanted)}
    partition.load(wanted)
    if left := [actor_id for actor_id in wanted if identity.find(actor_id) is None]:
        context.warnings.append(
            f"{len(left)} actors did not load. Their data layers may be switched off in the editor."
        )
    return {"loaded": len(wanted) - len(left)}

"""Reading a sequence back, in the shapes that edit_sequence takes."""

from typing import Any

import unreal

from ...engine import addressing, assets, identity, reflection, sequences
from ...guards.preconditions import NO_PLAY
from ..arguments import Cursor, Limit, Name, page
from ..context import Context
from ..declare import Effect, Example, command
from .editing import CAMERA, CREATE, EDIT, SCRIPTING

_MOST_KEYS_SHOWN = 150
_MOST_BINDINGS_SHOWN = 100


def _actor_of(bound: unreal.Object | None) -> unreal.Actor | None:
    owner = bound.get_owner() if isinstance(bound, unreal.ActorComponent) else bound
    return owner if isinstance(owner, unreal.Actor) else None


def _property(track: unreal.MovieSceneTrack, bound: unreal.Object | None) -> str | None:
    """As get_properties names it, where the object is there to ask."""
    path, actor = sequences.property_of(track), _actor_of(bound)
    if path is None or actor is None:
        return path
    prefix = [name for name, component in addressing.components(actor).items() if component == bound]
    holder: type = type(bound)
    names = []
    for part in path.split("."):
        found = reflection.find_property(holder, part) or reflection.find_property(holder, part.removeprefix("b"))
        names.append(found.name if found else part)
        holder = getattr(unreal, found.type, object) if found else object
    return ".".join(prefix + names)


def _keys(section: unreal.MovieSceneSection) -> dict[str, Any]:
    channels = sequences.channels_of(section)
    count = sum(channel.get_num_keys() for channel in channels)
    if count > _MOST_KEYS_SHOWN * max(len(channels), 1):
        return {"keys": None, "key_count": count}
    if isinstance(section, unreal.MovieScene3DTransformSection):
        merged: dict[tuple[float, str], dict[str, Any]] = {}
        for channel, (part, axis) in zip(channels, sequences.TRANSFORM_CHANNELS, strict=False):
            for key in sequences.keys_of(channel) or ():
                value = key.pop("value")
                merged.setdefault((key["frame"], key["interpolation"]), key).setdefault(part, {})[axis] = value
        keys = [merged[when] for when in sorted(merged)]
    else:
        keys = [
            {**key, **({"channel": str(channel.channel_name)} if len(channels) > 1 else {})}
            for channel in channels
            for key in sequences.keys_of(channel) or ()
        ]
    return {"keys": keys if len(keys) <= _MOST_KEYS_SHOWN else None, "key_count": count}


@command(
    Effect.READ,
    Example({"asset_path": EDIT["asset_path"]}, setup=[CAMERA, CREATE, ("edit_sequence", EDIT)]),
    needs=[NO_PLAY, SCRIPTING],
)
def get_sequence(
    context: Context, asset_path: Name, limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Reads a Level Sequence (cinematic): frame rate, range, bound actors, camera cuts, and one row of keyframes for
    each section of each track. An `actor` is null if it is spawnable or not in the open level."""
    sequence = assets.resolve(asset_path, unreal.LevelSequence)
    rows: list[tuple[dict[str, Any], unreal.Object | None, unreal.MovieSceneTrack]] = []
    bindings, by_id = [], {}
    for binding in sequence.get_bindings():
        bound = sequences.bound_object(sequence, binding)
        actor = _actor_of(bound)
        about = {"binding": binding.get_name(), "actor": actor and identity.remember(actor)}
        by_id[binding.get_id().to_string()] = about
        bindings += [] if binding.get_parent().is_valid() else [about]
        rows += [(about, bound, track) for track in binding.get_tracks()]
    cut_tracks, unbound = sequences.cut_tracks(sequence), {"binding": None, "actor": None}
    rows += [(unbound, None, track) for track in sequence.get_tracks() if track not in cut_tracks]
    cuts = [
        {"camera": by_id.get(sequences.camera_of(section) or "", unbound)["actor"], **sequences.range_of(section)}
        for track in cut_tracks
        for section in track.get_sections()
    ]

    def show(row: Any) -> dict[str, Any]:
        about, bound, track, section = row
        shown = {**about, "track": track.get_class().get_name(), "property": _property(track, bound)}
        return shown | ({**sequences.range_of(section), **_keys(section)} if section else {"keys": []})

    sections = [(*row, section) for row in rows for section in [*row[2].get_sections()] or (None,)]
    if max(len(bindings), len(cuts)) > _MOST_BINDINGS_SHOWN:
        context.warnings.append(f"Only the first {_MOST_BINDINGS_SHOWN} bindings and camera cuts are listed.")
    return {
        "asset_path": assets.path_of(sequence),
        **sequences.timing_of(sequence),
        "bindings": bindings[:_MOST_BINDINGS_SHOWN],
        "camera_cuts": cuts[:_MOST_BINDINGS_SHOWN],
        **page("tracks", sections, show, limit, cursor),
    }

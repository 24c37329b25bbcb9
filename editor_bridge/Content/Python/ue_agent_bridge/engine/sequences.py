"""Reading a Level Sequence. Frames are those of its display rate."""

from collections.abc import Mapping
from typing import Any

import unreal

from ..errors import Refusal
from . import editor, parts, plain

TRANSFORM = "transform"
TRANSFORM_CHANNELS = [
    (part, axis)
    for part, axes in {"location": "xyz", "rotation": ("roll", "pitch", "yaw"), "scale": "xyz"}.items()
    for axis in axes
]
"""In the engine's order. Their names differ between versions."""

# Each key that Python reads is an object of its own, and a baked animation has thousands.
_MOST_KEYS_TO_READ = 1000
_INTERPOLATIONS = {"RCIM_LINEAR": "linear", "RCIM_CONSTANT": "constant"}


def fps_of(sequence: unreal.MovieSceneSequence) -> float:
    rate = sequence.get_display_rate()
    return round(rate.numerator / rate.denominator, 3)


def timing_of(sequence: unreal.MovieSceneSequence) -> dict[str, Any]:
    return {"fps": fps_of(sequence), "start": sequence.get_playback_start(), "end": sequence.get_playback_end()}


def bound_object(sequence: unreal.MovieSceneSequence, binding: unreal.MovieSceneBindingProxy) -> unreal.Object | None:
    """In the open level. A component is found only from its actor."""
    parent = binding.get_parent()
    context = bound_object(sequence, parent) if parent.is_valid() else editor.world()
    return next(iter(sequence.locate_bound_objects(binding, context)), None) if context else None


def binding_of(sequence: unreal.MovieSceneSequence, thing: unreal.Object) -> unreal.MovieSceneBindingProxy | None:
    return next((binding for binding in sequence.get_bindings() if bound_object(sequence, binding) == thing), None)


def property_of(track: unreal.MovieSceneTrack) -> str | None:
    """In the engine's spelling."""
    if isinstance(track, unreal.MovieScene3DTransformTrack):
        return TRANSFORM
    return track.get_property_path() if isinstance(track, unreal.MovieScenePropertyTrack) else None


def range_of(section: unreal.MovieSceneSection) -> dict[str, int | None]:
    return {
        "start": section.get_start_frame() if section.has_start_frame() else None,
        "end": section.get_end_frame() if section.has_end_frame() else None,
    }


def _is_curve(channel: unreal.MovieSceneScriptingChannel) -> bool:
    return isinstance(channel, unreal.MovieSceneScriptingDoubleChannel | unreal.MovieSceneScriptingFloatChannel)


def channels_of(section: unreal.MovieSceneSection) -> list[Any]:
    """Those that hold numbers or switches."""
    channels = list(section.get_all_channels())
    if isinstance(section, unreal.MovieScene3DTransformSection):
        return [channel for channel in channels if isinstance(channel, unreal.MovieSceneScriptingDoubleChannel)]
    return [c for c in channels if _is_curve(c) or isinstance(c, unreal.MovieSceneScriptingBoolChannel)]


def keys_of(channel: Any, *, tangents: bool = False) -> list[dict[str, Any]] | None:
    """None if it has too many to read."""
    if channel.get_num_keys() > _MOST_KEYS_TO_READ:
        return None
    kind = "float" if isinstance(channel, unreal.MovieSceneScriptingFloatChannel) else "double"
    found = []
    for key in channel.get_keys():
        time = key.get_time()
        frame = round(time.frame_number.value + time.sub_frame, 2)
        row = {"frame": int(frame) if frame.is_integer() else frame, "value": plain.to_plain(+key.get_value(), kind)}
        if _is_curve(channel):
            row["interpolation"] = _INTERPOLATIONS.get(key.get_interpolation_mode().name, "smooth")
            row |= {"tangents": [key.get_arrive_tangent(), key.get_leave_tangent()]} if tangents else {}
        found.append(row)
    return found


def cut_tracks(sequence: unreal.MovieSceneSequence) -> list[unreal.MovieSceneTrack]:
    return [track for track in sequence.get_tracks() if isinstance(track, unreal.MovieSceneCameraCutTrack)]


def camera_of(section: unreal.MovieSceneSection) -> str | None:
    """The id of a camera cut's binding."""
    if not isinstance(section, unreal.MovieSceneCameraCutSection):
        return None
    guid: Any = section.get_camera_binding_id().get_editor_property("guid")
    return str(guid.to_string())


def _outline(track: unreal.MovieSceneTrack) -> list[Any]:
    sections = [
        [range_of(s), camera_of(s), [keys_of(c, tangents=True) or c.get_num_keys() for c in channels_of(s)]]
        for s in track.get_sections()
    ]
    return [track.get_class().get_name(), property_of(track), sections]


def _outlines(sequence: unreal.MovieSceneSequence) -> dict[str, Any]:
    """The same whichever level is open."""
    bound = {b.get_id().to_string(): [b.get_name(), *map(_outline, b.get_tracks())] for b in sequence.get_bindings()}
    return {"timing": timing_of(sequence), "tracks": list(map(_outline, sequence.get_tracks())), **bound}


def _refuse_writing(sequence: unreal.Object, values: Mapping[str, Any]) -> None:
    raise Refusal("unsupported", "A sequence's tracks are not set by value.", "Use edit_sequence.")


def _is_sequence(thing: unreal.Object) -> bool:
    return isinstance(thing, unreal.LevelSequence) and hasattr(thing, "get_bindings")


# Only read, so that a rollback sees the person's keys.
parts.declare(parts.PartKind("sequence", _is_sequence, _outlines, _refuse_writing, undoable=False))

"""Making and editing a Level Sequence, from plain descriptions that have been checked."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import unreal

from ..errors import engine_error
from . import actors, assets, plain, sequences, slots
from .operations import operation
from .sequences import TRANSFORM, TRANSFORM_CHANNELS

TRACK_CLASSES = {
    TRANSFORM: "MovieScene3DTransformTrack",
    "float": "MovieSceneFloatTrack",
    "double": "MovieSceneDoubleTrack",
    "bool": "MovieSceneBoolTrack",
}
_INTERPOLATIONS = {"smooth": "AUTO", "linear": "LINEAR", "constant": "CONSTANT"}
_NTSC_RATES = {round(base / 1.001, 2): Fraction(base * 1000, 1001) for base in (24, 30, 60)}
FINE_TICKS = 120_000
"""Ticks a second, for a rate such as 29.97 whose frames fall between the default ones."""


def rate_of(fps: float) -> Fraction:
    return _NTSC_RATES.get(round(fps, 2)) or Fraction(fps).limit_denominator(1000)


@operation
def make_sequence(path: str, timing: Mapping[str, Any]) -> unreal.Object:
    sequence = assets.create(path, unreal.LevelSequence, unreal.LevelSequenceFactoryNew())
    ticks = sequence.get_tick_resolution()
    if Fraction(ticks.numerator, ticks.denominator) % rate_of(timing["fps"]):
        sequence.set_tick_resolution_directly(unreal.FrameRate(FINE_TICKS, 1))
    _set_timing(sequence, timing)
    return sequence


@operation
def change_sequence(
    sequence: unreal.LevelSequence,
    timing: Mapping[str, Any],
    bind: Sequence[str],
    tracks: Sequence[Mapping[str, Any]],
    cuts: Sequence[Mapping[str, Any]] | None,
) -> None:
    _set_timing(sequence, timing)
    for actor in actors.resolve_all(bind):
        _bind(sequence, actor)
    for track in tracks:
        _set_track(sequence, track)
    if cuts is not None:
        _set_cuts(sequence, cuts)


def _set_timing(sequence: unreal.LevelSequence, timing: Mapping[str, Any]) -> None:
    if fps := timing.get("fps"):
        rate = rate_of(fps)
        sequence.set_display_rate(unreal.FrameRate(rate.numerator, rate.denominator))
    # The range must be a valid one after each call.
    is_later = timing.get("start", 0) >= sequence.get_playback_end()
    setters = {"start": sequence.set_playback_start, "end": sequence.set_playback_end}
    for name in sorted(setters.keys() & timing.keys(), reverse=not is_later):
        setters[name](timing[name])
    stored = sequences.timing_of(sequence)
    if not all(plain.same(float(wanted), stored[name], 0.01) for name, wanted in timing.items()):
        raise engine_error(f"The editor gave the sequence {stored}. Its playback range may be locked.")


def _bind(sequence: unreal.LevelSequence, thing: unreal.Object) -> unreal.MovieSceneBindingProxy:
    """The engine binds a component's actor too."""
    binding = sequences.binding_of(sequence, thing) or sequence.add_possessable(thing)
    if not binding.is_valid() or sequences.bound_object(sequence, binding) != thing:
        raise engine_error(f"The editor did not bind {thing.get_name()}.")
    return binding


def animated_object(wanted: Mapping[str, Any]) -> unreal.Object:
    actor = actors.resolve(wanted["actor"])
    return actors.components_of(actor)[wanted["component"]] if wanted["component"] else actor


def existing_tracks(sequence: unreal.LevelSequence, wanted: Mapping[str, Any]) -> list[unreal.MovieSceneTrack]:
    binding = sequences.binding_of(sequence, animated_object(wanted))
    tracks = list(binding.get_tracks()) if binding else []
    return [track for track in tracks if (sequences.property_of(track) or "").lower() == wanted["path"].lower()]


def _set_track(sequence: unreal.LevelSequence, wanted: Mapping[str, Any]) -> None:
    thing, tracks = animated_object(wanted), existing_tracks(sequence, wanted)
    if not wanted["keys"]:
        for track in tracks:
            _bind(sequence, thing).remove_track(track)
        if existing_tracks(sequence, wanted):
            raise engine_error(f"The editor did not remove the track of {wanted['path']}.")
        return
    track = tracks[0] if tracks else _add_track(_bind(sequence, thing), wanted)
    section = next(iter(track.get_sections()), None) or _add_section(track, thing)
    frames, bounds = [key["frame"] for key in wanted["keys"]], sequences.range_of(section)
    if bounds["start"] is not None and min(frames) < bounds["start"]:
        section.set_start_frame(min(frames))
    if bounds["end"] is not None and max(frames) >= bounds["end"]:
        section.set_end_frame(max(frames) + 1)
    channels = sequences.channels_of(section)
    if wanted["kind"] != TRANSFORM:
        _set_keys(channels[0], wanted["keys"])
        return
    for channel, (part, axis) in zip(channels, TRANSFORM_CHANNELS, strict=True):
        if keys := [{**key, "value": key[part][axis]} for key in wanted["keys"] if axis in key.get(part, ())]:
            _set_keys(channel, keys)


def _add_track(binding: unreal.MovieSceneBindingProxy, wanted: Mapping[str, Any]) -> unreal.MovieSceneTrack:
    track = binding.add_track(getattr(unreal, TRACK_CLASSES[wanted["kind"]]).static_class())
    if not isinstance(track, unreal.MovieScenePropertyTrack):
        raise engine_error(f"The editor did not add a track for {wanted['path']}.")
    if wanted["kind"] != TRANSFORM:
        track.set_property_name_and_path(unreal.Name(wanted["path"].rpartition(".")[2]), wanted["path"])
    return track


def _add_section(track: unreal.MovieSceneTrack, thing: unreal.Object) -> unreal.MovieSceneSection:
    section = track.add_section()
    # A new section covers no time, and an axis without keys would snap the actor to the origin.
    section.set_start_frame_bounded(False)
    section.set_end_frame_bounded(False)
    if isinstance(section, unreal.MovieScene3DTransformSection):
        assert isinstance(thing, unreal.Actor)
        for channel, (part, axis) in zip(sequences.channels_of(section), TRANSFORM_CHANNELS, strict=True):
            channel.set_default(slots.read(thing, slots.transform_slot(thing, part))[axis])
    return section


def _set_keys(channel: Any, keys: Sequence[Mapping[str, Any]]) -> None:
    for old in channel.get_keys():
        channel.remove_key(old)
    for key in keys:
        frame = unreal.FrameNumber(key["frame"])
        if isinstance(channel, unreal.MovieSceneScriptingBoolChannel):
            channel.add_key(frame, bool(key["value"]))
        else:
            mode = getattr(unreal.MovieSceneKeyInterpolation, _INTERPOLATIONS[key.get("interpolation", "smooth")])
            channel.add_key(frame, key["value"], interpolation=mode)
    stored = sequences.keys_of(channel) or []
    if len(stored) != len(keys) or not all(
        abs(got["frame"] - key["frame"]) < 0.5 and abs(got["value"] - key["value"]) <= 1e-5 * max(abs(key["value"]), 1)
        for got, key in zip(stored, keys, strict=True)
    ):
        raise engine_error("The editor did not store the keys as given.")


def _set_cuts(sequence: unreal.LevelSequence, cuts: Sequence[Mapping[str, Any]]) -> None:
    track = next(iter(sequences.cut_tracks(sequence)), None)
    if track is None and not cuts:
        return
    track = track or sequence.add_track(unreal.MovieSceneCameraCutTrack.static_class())
    for old in track.get_sections():
        track.remove_section(old)
    expected = []
    for cut in cuts:
        binding = _bind(sequence, actors.resolve(cut["camera"]))
        section = unreal.MovieSceneCameraCutSection.cast(track.add_section())
        section.set_range(cut["start"], cut["end"])
        section.set_camera_binding_id(sequence.get_binding_id(binding))
        expected.append((binding.get_id().to_string(), {"start": cut["start"], "end": cut["end"]}))
    if [(sequences.camera_of(section), sequences.range_of(section)) for section in track.get_sections()] != expected:
        raise engine_error("The editor did not store the camera cuts as given.")

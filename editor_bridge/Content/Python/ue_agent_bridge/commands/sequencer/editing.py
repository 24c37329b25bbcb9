"""Creating a sequence, and changing its range, bindings, keys and camera cuts."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, TypedDict

import unreal

from ...changes import AddAsset, EditPackage
from ...engine import actors, addressing, assets, identity, reflection, sequence_editing, sequences, slots
from ...engine.sequences import TRANSFORM
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT, plugin
from ..arguments import ActorNames, Location, Name, Rotation, Scale
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

# At 120,000 ticks a second, the engine's 32-bit time ends after five hours.
_LONGEST_SECONDS = 4 * 3600
_Frame = Annotated[int, Arg(minimum=-10_000_000, maximum=10_000_000)]
_Fps = Annotated[float, Arg("Frames a second.", minimum=1, maximum=1000)]


class _Timed(TypedDict):
    frame: _Frame


class Key(_Timed, total=False):
    value: Annotated[float, Arg("For a property. A switch takes 0 or 1.", minimum=-1e30, maximum=1e30)]
    location: Annotated[Location, Arg("Relative to any parent, cm.")]
    rotation: Rotation
    scale: Scale
    interpolation: Literal["smooth", "linear", "constant"]


class Track(TypedDict):
    actor: Name
    property: Annotated[Name, Arg("`transform`, or a number or switch such as light_component.intensity.")]
    keys: Annotated[list[Key], Arg("Replace those of each axis that they give. [] removes the track.", maxItems=1000)]


class Cut(TypedDict):
    camera: Name
    start: _Frame
    end: Annotated[_Frame, Arg("Exclusive.")]


SCRIPTING = plugin("SequencerScripting")
CREATE = ("create_sequence", {"asset_path": "/Game/Cinematics/LS_Intro", "fps": 24, "end": 120})
_LAMP_KEYS = [{"frame": 0, "value": 0}, {"frame": 48, "value": 8000}]
_CAMERA_KEYS = [{"frame": 0, "location": {"x": -600}}, {"frame": 120, "location": {"x": -200}}]
CAMERA = ("spawn_actor", {"source": "CineCameraActor", "label": "Shot"})
EDIT = {
    "asset_path": CREATE[1]["asset_path"],
    "tracks": [
        {"actor": "Shot", "property": TRANSFORM, "keys": _CAMERA_KEYS},
        {"actor": "Lamp", "property": "light_component.intensity", "keys": _LAMP_KEYS},
    ],
    "camera_cuts": [{"camera": "Shot", "start": 0, "end": 120}],
}


def _invalid(message: str, hint: str) -> Refusal:
    return Refusal("validation", message, hint)


def _require_span(start: int, end: int, fps: float, what: str) -> None:
    if end <= start:
        raise _invalid(f"{what} would end at frame {end}, and start at {start}.", "Give an `end` after the `start`.")
    if max(-start, end) > _LONGEST_SECONDS * fps:
        raise _invalid(
            f"{what} would lie more than four hours from frame 0.", "Give frames, not ticks or milliseconds."
        )


def _require_whole_ticks(rate: Fraction, ticks: Fraction | int) -> None:
    """Otherwise the engine rounds each time down, to just before its frame."""
    if ticks % rate:
        raise _invalid(
            f"At {float(rate):g} frames a second, frames do not fall on the sequence's {ticks} ticks a second.",
            "Give a usual rate such as 24, 25, 30 or 60, or ask the person to raise its Tick Interval.",
        )


@command(Effect.EDIT, Example(CREATE[1]), needs=[NO_PLAY, ASSETS_SCANNED, SCRIPTING, plugin("LevelSequenceEditor")])
def create_sequence(context: Context, asset_path: Name, fps: _Fps = 30, start: _Frame = 0, end: _Frame = 150) -> Plan:
    """Creates an empty Level Sequence (a cinematic, cutscene or camera fly-through) for edit_sequence to fill. It
    stays unsaved until save_assets."""
    _require_span(start, end, fps, "The sequence")
    _require_whole_ticks(sequence_editing.rate_of(fps), sequence_editing.FINE_TICKS)
    path, timing = assets.new_path(asset_path), {"fps": fps, "start": start, "end": end}
    return Plan([AddAsset.planned(path, sequence_editing.make_sequence, timing=timing)], lambda _: {"asset_path": path})


@command(
    Effect.EDIT,
    Example(EDIT, setup=[CAMERA, CREATE, ("save_assets", {"assets": [EDIT["asset_path"]]})]),
    needs=[NO_PLAY, SCRIPTING, PACKAGE_SNAPSHOT],
    destructive=True,
)
def edit_sequence(
    context: Context,
    asset_path: Name,
    tracks: Annotated[list[Track] | None, Arg("Their actors are bound as needed.", maxItems=500)] = None,
    camera_cuts: Annotated[list[Cut] | None, Arg("Replace all the cuts.", maxItems=500)] = None,
    bind: Annotated[ActorNames | None, Arg("Actors to add without tracks.")] = None,
    fps: Annotated[_Fps | None, Arg("Existing keys keep their time.")] = None,
    start: _Frame | None = None,
    end: _Frame | None = None,
) -> Plan:
    """Animates actors of the open level in a Level Sequence: keyframes on transform and property tracks, camera cuts,
    bindings, frame rate and playback range. Undo reloads the sequence, which clears the editor's undo history."""
    sequence = assets.resolve(asset_path, unreal.LevelSequence)
    timing = {name: value for name, value in {"fps": fps, "start": start, "end": end}.items() if value is not None}
    if not (timing or tracks or bind or camera_cuts is not None):
        raise Refusal("invalid_arguments", "There is nothing to set.", "Give `tracks`, `camera_cuts` or the range.")
    if sequence.is_read_only():
        raise Refusal("locked", f"{sequence.get_name()} is locked in Sequencer.", "Ask the person to unlock it.")
    if (tracks or bind or camera_cuts) and context.history.watcher.facts.level.startswith("/Temp/"):
        raise _invalid("The open level is untitled, so its bindings would not last.", "Ask the person to save it.")
    now = sequences.timing_of(sequence)
    rate, ticks = fps or now["fps"], sequence.get_tick_resolution()
    _require_whole_ticks(sequence_editing.rate_of(rate), Fraction(ticks.numerator, ticks.denominator))
    first, last = (round(timing.get(name, now[name] * rate / now["fps"])) for name in ("start", "end"))
    _require_span(first, last, rate, "The sequence")
    planned = [_planned_track(sequence, track, rate) for track in tracks or ()]
    if len({(track["actor"], track["component"], track["path"]) for track in planned}) < len(planned):
        raise _invalid("Two of `tracks` are for the same property of one actor.", "Put all its keys in one.")
    change = EditPackage.planned(
        sequence,
        sequence_editing.change_sequence,
        "Edited its tracks" if tracks or bind else "Edited its timing or camera cuts",
        timing=timing,
        bind=list(map(identity.remember, actors.resolve_all(bind or ()))),
        tracks=planned,
        cuts=None if camera_cuts is None else _planned_cuts(camera_cuts, rate),
    )
    return Plan([change], lambda _: {"asset_path": change.thing})


def _planned_track(sequence: unreal.LevelSequence, track: Track, fps: float) -> dict[str, Any]:
    actor = actors.resolve(track["actor"])
    what, keys = f"{track['property']} of {actor.get_actor_label()}", sorted(track["keys"], key=lambda k: k["frame"])
    component, path, kind = _animated(actor, track["property"])
    for key in keys:
        _require_span(key["frame"], key["frame"] + 1, fps, f"A key of {what}")
        _require_fitting(key, kind, what)
    given = [(key["frame"], *axis) for key in keys for axis in _axes(key)]
    if len(set(given)) < len(given):
        raise _invalid(f"{what} has two keys at one frame.", "Give each frame once.")
    planned = {"actor": identity.remember(actor), "component": component, "path": path, "kind": kind, "keys": keys}
    sections = [s for found in sequence_editing.existing_tracks(sequence, planned) for s in found.get_sections()]
    if len(sections) > 1 or any(section.is_locked() for section in sections):
        raise _invalid(f"{what} has a locked section, or several.", "Ask the person to edit it in Sequencer.")
    return planned


def _axes(key: Mapping[str, Any]) -> list[tuple[str, ...]]:
    return [(part, axis) for part in slots.TRANSFORM_PROPERTIES for axis in key.get(part, ())] or [()]


def _require_fitting(key: Key, kind: str, what: str) -> None:
    given = key.keys() - {"frame", "interpolation"}
    if not given or ("value" in given if kind == TRANSFORM else given != {"value"}):
        fields = "`location`, `rotation` or `scale`" if kind == TRANSFORM else "`value`"
        raise _invalid(f"The key of {what} at frame {key['frame']} does not fit.", f"Give it just {fields}.")
    if kind == "bool" and key["value"] not in (0, 1):
        raise _invalid(f"{what} is a switch, and cannot be {key['value']}.", "Give 0 or 1.")


def _animated(actor: unreal.Actor, name: str) -> tuple[str, str, str]:
    """The component's name, the property's path in the engine's spelling, and the kind of track."""
    if name.strip().lower() == TRANSFORM:
        slots.transform_slot(actor, "location")
        return "", TRANSFORM, TRANSFORM
    slot, *others = addressing.read(actor, name)[1]
    component, _, path = slot.partition(":")
    unfit = _invalid(f"{name} is no float or switch, so it cannot be keyed.", "To move an actor, key `transform`.")
    if others or component.startswith("@"):
        raise unfit
    holder: Any = actors.components_of(actor)[component] if component else actor
    spelled, kind = [], ""
    for part in path.split("."):
        kind = reflection.properties_of(type(holder))[part].type
        spelled.append(_engine_name(holder, part, kind))
        holder = holder.get_editor_property(part)
    if kind not in sequence_editing.TRACK_CLASSES or not isinstance(holder, bool | float):
        raise unfit
    return component, ".".join(spelled), kind


def _engine_name(holder: Any, name: str, kind: str) -> str:
    """A track needs the C++ name. Python is not told it, but does accept it."""
    camel = name.title().replace("_", "")
    for guess in [f"b{camel}", camel] if kind == "bool" else [camel]:
        try:
            holder.get_editor_property(guess)
        except Exception as error:
            if not reflection.is_unreadable(error):
                raise
        else:
            return guess
    raise Refusal("unsupported", f"The engine's own name for {name} is not known.", "Ask the person to key it.")


def _planned_cuts(cuts: Sequence[Cut], fps: float) -> list[dict[str, Any]]:
    planned = []
    for cut in sorted(cuts, key=lambda cut: cut["start"]):
        camera = actors.resolve(cut["camera"])
        _require_span(cut["start"], cut["end"], fps, f"The cut to {camera.get_actor_label()}")
        if not any(isinstance(part, unreal.CameraComponent) for part in actors.components_of(camera).values()):
            raise _invalid(f"{camera.get_actor_label()} has no camera.", "spawn_actor places a CineCameraActor.")
        planned.append({**cut, "camera": identity.remember(camera)})
    for first, second in pairwise(sorted((cut["start"], cut["end"]) for cut in cuts)):
        if second[0] < first[1]:
            raise _invalid(f"Two cuts overlap at frame {second[0]}.", "End each where the next starts.")
    return planned

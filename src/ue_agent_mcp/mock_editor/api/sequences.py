"""Level Sequences with possessed actors, property tracks and camera cuts. Nothing here is ever played."""

from __future__ import annotations

import hashlib
import itertools
from typing import Any, ClassVar

from ..engine.objects import TYPES, UObject, UType, construct
from ..engine.records import parse_guid
from .assets import Factory
from .bases import StructBase
from .core import Object
from .declare import Property, internal, method, running
from .sequence_keys import handle_to, to_frames, to_ticks

_PROXY, _TRACKS = "MovieSceneBindingProxy", "MovieSceneTracks"
_NO_BINDING = ((0, 0, 0, 0), None)
_OPEN = -(2**31)


def _add(utype: UType, outer: UObject) -> UObject:
    names = (f"{utype.name}_{number}" for number in itertools.count())
    outer.package.mark_dirty()
    return construct(utype, next(name for name in names if name.lower() not in outer.inners), outer)


def _inside(outer: UObject | None, type_name: str) -> list[UObject]:
    return [inner for inner in outer.inners.values() if inner.is_a(type_name)] if outer else []


class MovieSceneBinding(Object, module="MovieScene", exposed=False):
    """`target` is a soft path: the actor's, or a component's name."""

    guid = internal("Guid")
    parent = internal("Guid")
    label = internal("str")
    target = internal("str")


def _binding(proxy: tuple[Any, ...]) -> UObject | None:
    return next((found for found in _inside(proxy[1], "MovieSceneBinding") if found["guid"] == proxy[0]), None)


class MovieSceneObjectBindingID(StructBase, module="MovieScene", positional=False):
    guid = Property("Guid", attribute="none")


class MovieSceneBindingProxy(StructBase, module="MovieScene"):
    binding_id = Property("Guid")
    sequence = Property("MovieSceneSequence")

    @method(returns="bool")
    def is_valid(self) -> bool:
        return _binding(self._value) is not None

    @method(returns="Guid")
    def get_id(self) -> object:
        return self._value[0]

    @method(returns="str")
    def get_name(self) -> object:
        return found["label"] if (found := _binding(self._value)) else ""

    @method(returns=_PROXY)
    def get_parent(self) -> object:
        return (found["parent"], self._value[1]) if (found := _binding(self._value)) else _NO_BINDING

    @method(returns="Array[MovieSceneTrack]")
    def get_tracks(self) -> list[UObject]:
        return _inside(_binding(self._value), "MovieSceneTrack")

    @method("Class", "MovieSceneTrack")
    def add_track(self, track_type: UType) -> UObject | None:
        return _add(track_type, found) if (found := _binding(self._value)) else None

    @method("MovieSceneTrack")
    def remove_track(self, track_to_remove: UObject) -> None:
        track_to_remove.leave_outer()


class MovieSceneSignedObject(Object, module="MovieScene"): ...


class MovieSceneDecorationContainerObject(MovieSceneSignedObject, module="MovieScene"): ...


def _possess(sequence: UObject, thing: UObject) -> tuple[int, ...]:
    actor = thing.enclosing("Actor")
    parent, target = (_possess(sequence, actor), thing.name) if actor else (_NO_BINDING[0], thing.path)
    for known in _inside(sequence, "MovieSceneBinding"):
        if (known["parent"], known["target"]) == (parent, target):
            return tuple(known["guid"])
    binding = _add(TYPES["MovieSceneBinding"], sequence)
    # The engine's is random. This one repeats, so that the dumps of two editors can be compared.
    binding["guid"] = parse_guid(hashlib.sha256(binding.name.encode()).hexdigest()[:32])
    binding["parent"], binding["target"], binding["label"] = parent, target, thing.name if actor else thing["label"]
    return tuple(binding["guid"])


class MovieSceneSequence(MovieSceneSignedObject, module="MovieScene", abstract=True):
    display_rate = internal("FrameRate", (30, 1))
    tick_resolution = internal("FrameRate", (24_000, 1))
    start_tick = internal("int32")
    end_tick = internal("int32", 120_000)
    read_only = internal("bool")

    @method(returns="FrameRate")
    def get_display_rate(self) -> object:
        return self._object["display_rate"]

    @method("FrameRate")
    def set_display_rate(self, display_rate: tuple[int, int]) -> None:
        self._object["display_rate"] = display_rate

    @method(returns="FrameRate")
    def get_tick_resolution(self) -> object:
        return self._object["tick_resolution"]

    @method("FrameRate")
    def set_tick_resolution_directly(self, tick_resolution: tuple[int, int]) -> None:
        self._object["tick_resolution"] = tick_resolution

    @method(returns="int32")
    def get_playback_start(self) -> int:
        return to_frames(self._object, self._object["start_tick"]) // 1

    @method(returns="int32")
    def get_playback_end(self) -> int:
        return to_frames(self._object, self._object["end_tick"]) // 1

    @method("int32")
    def set_playback_start(self, start_frame: int) -> None:
        self._object["start_tick"] = to_ticks(self._object, start_frame)

    @method("int32")
    def set_playback_end(self, end_frame: int) -> None:
        self._object["end_tick"] = to_ticks(self._object, end_frame)

    @method(returns="bool")
    def is_read_only(self) -> object:
        return self._object["read_only"]

    @method("bool")
    def set_read_only(self, read_only: bool) -> None:
        self._object["read_only"] = read_only

    @method(returns=f"Array[{_PROXY}]")
    def get_bindings(self) -> list[object]:
        return [(binding["guid"], self._object) for binding in _inside(self._object, "MovieSceneBinding")]

    @method("Object", _PROXY)
    def add_possessable(self, object_to_possess: UObject) -> object:
        return _possess(self._object, object_to_possess), self._object

    @method(f"{_PROXY}, Object", "Array[Object]")
    def locate_bound_objects(self, binding: tuple[Any, ...], context: UObject | None) -> list[UObject]:
        """A component is looked for in `context`, which must therefore be its actor."""
        known = _binding(binding)
        if known is None or context is None:
            return []
        found = running().memory.find(known["target"], context if any(known["parent"]) else None)
        return [found] if found and not found.garbage else []

    @method(_PROXY, "MovieSceneObjectBindingID")
    def get_binding_id(self, binding: tuple[Any, ...]) -> object:
        return (binding[0],)

    @method(returns="Array[MovieSceneTrack]")
    def get_tracks(self) -> list[UObject]:
        return _inside(self._object, "MovieSceneTrack")

    @method("Class", "MovieSceneTrack")
    def add_track(self, track_type: UType) -> UObject:
        return _add(track_type, self._object)


class LevelSequence(MovieSceneSequence, module="LevelSequence"): ...


class LevelSequenceFactoryNew(Factory, module="LevelSequenceEditor"):
    _makes = "LevelSequence"


class MovieSceneSection(MovieSceneDecorationContainerObject, module="MovieScene", abstract=True):
    """A new one covers no time."""

    _channels: ClassVar[dict[str, str]] = {}
    start_tick = internal("int32")
    end_tick = internal("int32")
    channels = internal("json")
    locked = internal("bool")

    def _frame(self, bound: str) -> int:
        if self._object[bound] == _OPEN:
            raise RuntimeError("MovieSceneSectionExtensions: The section has no such bound.")
        return to_frames(self._object, self._object[bound]) // 1

    @method(returns="bool")
    def has_start_frame(self) -> bool:
        return bool(self._object["start_tick"] != _OPEN)

    @method(returns="bool")
    def has_end_frame(self) -> bool:
        return bool(self._object["end_tick"] != _OPEN)

    @method(returns="int32")
    def get_start_frame(self) -> int:
        return self._frame("start_tick")

    @method(returns="int32")
    def get_end_frame(self) -> int:
        return self._frame("end_tick")

    @method("int32")
    def set_start_frame(self, start_frame: int) -> None:
        self._object["start_tick"] = to_ticks(self._object, start_frame)

    @method("int32")
    def set_end_frame(self, end_frame: int) -> None:
        self._object["end_tick"] = to_ticks(self._object, end_frame)

    @method("int32, int32")
    def set_range(self, start_frame: int, end_frame: int) -> None:
        self._object["start_tick"] = to_ticks(self._object, start_frame)
        self._object["end_tick"] = to_ticks(self._object, end_frame)

    def _bound(self, name: str, is_bounded: bool) -> None:
        sequence = self._object.enclosing("MovieSceneSequence")
        self._object[name] = sequence[name] if sequence and is_bounded else _OPEN

    @method("bool")
    def set_start_frame_bounded(self, is_bounded: bool) -> None:
        self._bound("start_tick", is_bounded)

    @method("bool")
    def set_end_frame_bounded(self, is_bounded: bool) -> None:
        self._bound("end_tick", is_bounded)

    @method(returns="bool")
    def is_locked(self) -> object:
        return self._object["locked"]

    @method("bool")
    def set_is_locked(self, is_locked: bool) -> None:
        self._object["locked"] = is_locked

    @method(returns="Array[MovieSceneScriptingChannel]")
    def get_all_channels(self) -> list[UObject]:
        kinds = self._channels.items()
        return [handle_to(f"MovieSceneScripting{kind}Channel", self._object, name) for name, kind in kinds]


class MovieScene3DTransformSection(MovieSceneSection, module=_TRACKS):
    _channels: ClassVar = {f"{part}.{axis}": "Double" for part in ("Location", "Rotation", "Scale") for axis in "XYZ"}


class MovieSceneFloatSection(MovieSceneSection, module=_TRACKS):
    _channels: ClassVar = {"None": "Float"}


class MovieSceneDoubleSection(MovieSceneSection, module=_TRACKS):
    _channels: ClassVar = {"None": "Double"}


class MovieSceneBoolSection(MovieSceneSection, module="MovieScene"):
    _channels: ClassVar = {"None": "Bool"}


class MovieSceneCameraCutSection(MovieSceneSection, module=_TRACKS):
    camera = internal("MovieSceneObjectBindingID")

    @method(returns="MovieSceneObjectBindingID")
    def get_camera_binding_id(self) -> object:
        return self._object["camera"]

    @method("MovieSceneObjectBindingID")
    def set_camera_binding_id(self, camera_binding_id: object) -> None:
        self._object["camera"] = camera_binding_id


class MovieSceneTrack(MovieSceneDecorationContainerObject, module="MovieScene", abstract=True):
    @method(returns="Array[MovieSceneSection]")
    def get_sections(self) -> list[UObject]:
        return _inside(self._object, "MovieSceneSection")

    @method(returns="MovieSceneSection")
    def add_section(self) -> UObject:
        return _add(TYPES[self._object.type.name.replace("Track", "Section")], self._object)

    @method("MovieSceneSection")
    def remove_section(self, section: UObject) -> None:
        section.leave_outer()


class MovieSceneNameableTrack(MovieSceneTrack, module="MovieScene", abstract=True): ...


class MovieSceneCameraCutTrack(MovieSceneNameableTrack, module=_TRACKS): ...


class MovieScenePropertyTrack(MovieSceneNameableTrack, module=_TRACKS, abstract=True):
    property_path = internal("str")

    @method("Name, str")
    def set_property_name_and_path(self, property_name: str, property_path: str) -> None:
        """Nothing checks that there is such a property."""
        self._object["property_path"] = property_path

    @method(returns="str")
    def get_property_path(self) -> object:
        return self._object["property_path"]


class MovieScene3DTransformTrack(MovieScenePropertyTrack, module=_TRACKS): ...


class MovieSceneFloatTrack(MovieScenePropertyTrack, module=_TRACKS): ...


class MovieSceneDoubleTrack(MovieScenePropertyTrack, module=_TRACKS): ...


class MovieSceneBoolTrack(MovieScenePropertyTrack, module=_TRACKS): ...

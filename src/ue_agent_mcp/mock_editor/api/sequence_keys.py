"""A sequence's time, channels and keys. Python gets throwaway objects that point at a section's data."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any

from ..engine.objects import TYPES, UObject
from ..engine.text import to_float32
from .bases import EnumBase, StructBase, new_instance
from .core import Object
from .declare import Property, Wrapper, internal, method
from .structs import writable

_SCRIPTING = "SequencerScripting"


class FrameNumber(StructBase, module="CoreUObject"):
    value = writable("int32")


class FrameTime(StructBase, module="CoreUObject"):
    frame_number = writable("FrameNumber")
    sub_frame = writable("float")


class FrameRate(StructBase, module="CoreUObject"):
    numerator = writable("int32")
    denominator = writable("int32", 1)


class MovieSceneTimeUnit(EnumBase, module="MovieScene"):
    DISPLAY_RATE = 0


class MovieSceneKeyInterpolation(EnumBase, module="MovieScene"):
    AUTO = 0
    LINEAR = 3
    CONSTANT = 4


class RichCurveInterpMode(EnumBase):
    RCIM_LINEAR = 0
    RCIM_CONSTANT = 1
    RCIM_CUBIC = 2


def _ticks_a_frame(part: UObject) -> Fraction:
    sequence = part.package.content
    assert sequence is not None
    return Fraction(*sequence["tick_resolution"]) / Fraction(*sequence["display_rate"])


def to_ticks(part: UObject, frame: float) -> int:
    return int(Fraction(frame) * _ticks_a_frame(part) // 1)


def to_frames(part: UObject, ticks: int) -> Fraction:
    return ticks / _ticks_a_frame(part)


def _channel(handle: UObject) -> dict[str, Any]:
    """`default`, and `keys` as [tick, value, interpolation]."""
    return dict(json.loads(handle["section"]["channels"]).get(handle["channel_name"], {"keys": []}))


def _store(handle: UObject, **fields: Any) -> None:
    section = handle["section"]
    channels = json.loads(section["channels"]) | {handle["channel_name"]: _channel(handle) | fields}
    section["channels"] = json.dumps(channels)


def handle_to(type_name: str, section: UObject, channel: str, **values: Any) -> UObject:
    made = new_instance(TYPES[type_name], None, "None")
    made.values |= {"section": section, "channel_name": channel, **values}
    return made


def _key_handle(channel: UObject, tick: int) -> UObject:
    kind = channel.type.name.replace("Channel", "Key")
    return handle_to(kind, channel["section"], channel["channel_name"], tick=tick)


def _key(handle: UObject) -> list[Any]:
    return next(list(key) for key in _channel(handle)["keys"] if key[0] == handle["tick"])


def _add(channel: UObject, frame: float, value: object, interpolation: str) -> UObject:
    """A second key at one time is added beside the first."""
    tick = to_ticks(channel["section"], frame)
    _store(channel, keys=sorted([*_channel(channel)["keys"], [tick, value, interpolation]], key=lambda key: key[0]))
    return _key_handle(channel, tick)


class MovieSceneScriptingKey(Object, module=_SCRIPTING):
    section = internal("MovieSceneSection")
    channel_name = internal("Name")
    tick = internal("int32")


class MovieSceneScriptingChannel(Object, module=_SCRIPTING):
    section = internal("MovieSceneSection")
    channel_name = Property("Name")


def _declare(kind: str, spelling: str) -> None:
    """The engine repeats these functions in each kind's own classes."""
    key_class, channel_class = f"MovieSceneScripting{kind}Key", f"MovieSceneScripting{kind}Channel"

    def get_time(self: Any, time_unit: str = "DISPLAY_RATE") -> object:
        whole, part = divmod(to_frames(self._object["section"], self._object["tick"]), 1)
        return (whole,), to_float32(float(part))

    def get_value(self: Any) -> object:
        return _key(self._object)[1]

    def get_interpolation_mode(self: Any) -> str:
        return "RCIM_" + str(_key(self._object)[2]).replace("AUTO", "CUBIC")

    def get_arrive_tangent(self: Any) -> float:
        """The mock evaluates no curves."""
        return 0.0

    def get_leave_tangent(self: Any) -> float:
        return 0.0

    def get_keys(self: Any) -> list[UObject]:
        return [_key_handle(self._object, key[0]) for key in _channel(self._object)["keys"]]

    def get_num_keys(self: Any) -> int:
        return len(_channel(self._object)["keys"])

    def remove_key(self: Any, key: UObject) -> None:
        _store(self._object, keys=[kept for kept in _channel(self._object)["keys"] if kept[0] != key["tick"]])

    def set_default(self: Any, default_value: object) -> None:
        _store(self._object, default=default_value)

    def add_key(
        self: Any,
        time: tuple[int],
        new_value: float,
        sub_frame: float = 0.0,
        time_unit: str = "DISPLAY_RATE",
        interpolation: str = "AUTO",
    ) -> UObject:
        return _add(self._object, time[0] + sub_frame, new_value, interpolation)

    def add_switch(
        self: Any, time: tuple[int], new_value: bool, sub_frame: float = 0.0, time_unit: str = "DISPLAY_RATE"
    ) -> UObject:
        return _add(self._object, time[0] + sub_frame, new_value, "CONSTANT")

    add_switch.__name__ = "add_key"
    placed = f"FrameNumber, {spelling}, float, MovieSceneTimeUnit"
    of_key: list[Any] = [(get_time, "MovieSceneTimeUnit", "FrameTime"), (get_value, "", spelling)]
    of_channel: list[Any] = [
        (get_keys, "", "Array[MovieSceneScriptingKey]"),
        (get_num_keys, "", "int32"),
        (remove_key, "MovieSceneScriptingKey", ""),
        (set_default, spelling, ""),
    ]
    if kind == "Bool":
        of_channel.append((add_switch, placed, key_class))
    else:
        of_channel.append((add_key, f"{placed}, MovieSceneKeyInterpolation", key_class))
        of_key.append((get_interpolation_mode, "", "RichCurveInterpMode"))
        of_key += [(tangent, "", "float") for tangent in (get_arrive_tangent, get_leave_tangent)]
    for name, base, functions in [
        (key_class, MovieSceneScriptingKey, of_key),
        (channel_class, MovieSceneScriptingChannel, of_channel),
    ]:
        members = {body.__name__: method(takes, returns, owner=name)(body) for body, takes, returns in functions}
        Wrapper(name, (base,), members, module=_SCRIPTING)


for _kind in ("Float", "Double", "Bool"):
    _declare(_kind, _kind.lower())

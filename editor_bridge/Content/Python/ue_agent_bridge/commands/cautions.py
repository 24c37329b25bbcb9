"""Warnings about values that the editor accepts, but that seldom do what was meant."""

from collections.abc import Iterator, Mapping, Sequence

import unreal

from ..changes import SetValue
from ..engine import slots


def about(thing: unreal.Object, changes: Sequence[SetValue]) -> Iterator[str]:
    planned = {change.slot: change.after for change in changes}
    for change in changes:
        if change.slot.startswith("@vector:"):
            yield from about_parameters({change.name: change.after})
        struct, dot, field = change.slot.rpartition(".")
        flag = f"{struct}.override_{field}"
        has_flag = dot and not struct.startswith("@") and slots.has_field(thing, struct, f"override_{field}")
        if has_flag and flag not in planned and slots.read(thing, flag) is False:
            yield f"{change.name} has no effect until {change.name.removesuffix(field)}override_{field} is true."


def about_parameters(values: Mapping[str, object]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict) and _looks_like_bytes(value):
            yield f"{name} is linear, so 1 is full strength. For a colour from 0 to 255, give hex instead."


def _looks_like_bytes(colour: dict[str, float] | None) -> bool:
    levels = [colour[channel] for channel in "rgb"] if colour else [0]
    return all(level in range(256) for level in levels) and max(levels) >= 32

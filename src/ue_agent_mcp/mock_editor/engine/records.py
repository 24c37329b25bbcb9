"""Objects as JSON records: what package files hold, and what a dump is made from."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .objects import TYPES, Kind, UObject, construct, references_in

Record = dict[str, Any]
Resolve = Callable[[str], UObject | None]

# Written even at their defaults, so that a dump shows them and rounding noise cannot make a key come and go.
_ALWAYS = ("relative_location", "relative_rotation", "relative_scale3d")
_SAVED_ONLY_IF_USED = {"InputModifier", "InputTrigger", "PlayerMappableKeySettings"}


def guid_text(guid: tuple[int, ...]) -> str:
    return "".join(f"{part & 0xFFFFFFFF:08X}" for part in guid)


def parse_guid(text: str) -> tuple[int, ...]:
    if len(text) != 32:
        raise ValueError(f"not a GUID: {text}")
    return tuple(int.from_bytes(bytes.fromhex(text[at : at + 8]), signed=True) for at in range(0, 32, 8))


def encode(kind: Kind, value: Any) -> Any:
    match kind.form:
        case "object" | "class":
            return None if value is None or value.garbage else {"$ref": value.path}
        case "struct" if kind.name == "Guid":
            return guid_text(value)
        case "struct":
            return {f.name: encode(f.kind, item) for f, item in zip(kind.type.fields.values(), value, strict=True)}
        case "Array" | "Set":
            return [encode(kind.of[0], item) for item in value]
        case "Map":
            return {key: encode(kind.of[1], item) for key, item in value}
        case "json":
            return json.loads(value)
    return value


def decode(kind: Kind, data: Any, resolve: Resolve) -> Any:
    match kind.form:
        case "object" | "class":
            found = data and resolve(data["$ref"])
            return found if found and found.is_a(kind.name) else None
        case "struct" if kind.name == "Guid":
            return parse_guid(data)
        case "struct":
            fields = kind.type.fields.values()
            return tuple([decode(f.kind, data[f.name], resolve) if f.name in data else f.default for f in fields])
        case "Array" | "Set":
            return tuple(decode(kind.of[0], item, resolve) for item in data)
        case "Map":
            return tuple((key, decode(kind.of[1], item, resolve)) for key, item in data.items())
        case "json":
            return json.dumps(data)
    return data


def record_of(source: UObject, with_external: bool = False) -> Record:
    """`class`, each saved value that is not the default, and `inners` and `metadata` where there are any."""
    record: Record = {"class": source.type.name}
    fields = source.type.fields
    for name in (*_ALWAYS, *source.values) if source.is_a("SceneComponent") else source.values:
        if fields[name].saved:
            record[name] = encode(fields[name].kind, source[name])
    inners = {
        inner.name: record_of(inner, with_external)
        for inner in source.inners.values()
        if not (inner.garbage or inner.transient) and (with_external or inner.external is None)
    }
    if not source.is_a("Actor"):  # an asset's own subobjects show only once they hold something
        inners = {name: inner for name, inner in inners.items() if len(inner) > 1 or name not in source.type.components}
    if loose := [name for name in inners if source.inners[name.lower()].type.lineage & _SAVED_ONLY_IF_USED]:
        used = {held.name for held in references_in(tuple(source.values.values()))}
        inners = {name: inner for name, inner in inners.items() if name in used or name not in loose}
    if inners:
        record["inners"] = inners
    if source.metadata:
        record["metadata"] = dict(source.metadata)
    return record


def build(record: Record, name: str, outer: UObject) -> UObject:
    """The record's objects, still without values: they may refer to each other, so all must exist first."""
    made = outer.inners.get(name.lower()) or construct(TYPES[record["class"]], name, outer)
    for inner_name, inner in record.get("inners", {}).items():
        build(inner, inner_name, made)
    return made


def fill(target: UObject, record: Record, resolve: Resolve) -> None:
    fields = target.type.fields
    target.values = {name: value for name, value in target.values.items() if not fields[name].saved}
    target.metadata = dict(record["metadata"]) if "metadata" in record else None
    for name, data in record.items():
        if name in fields:
            target[name] = decode(fields[name].kind, data, resolve)
    for inner_name, inner in record.get("inners", {}).items():
        fill(target.inners[inner_name.lower()], inner, resolve)


def paths_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict) and "$ref" in data:
        yield data["$ref"]
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            if isinstance(item, dict | list):
                yield from paths_in(item)


def repoint(data: Any, old: str, new: str) -> Any:
    """A copy in which references to the object `old`, or into it, lead to `new`."""
    if isinstance(data, list):
        return [repoint(item, old, new) for item in data]
    if not isinstance(data, dict):
        return data
    if "$ref" in data and (data["$ref"] + ":").startswith(old + ":"):
        return {"$ref": new + data["$ref"][len(old) :]}
    return {key: repoint(item, old, new) for key, item in data.items()}

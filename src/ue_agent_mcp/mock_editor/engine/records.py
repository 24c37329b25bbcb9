"""Objects as JSON records: what package files hold, and what a dump is made from."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .generated import GeneratedClass, class_of
from .objects import TYPES, Kind, UObject, UType, construct, references_in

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
    record: Record = {"class": source.type.native.name}
    fields = source.type.fields
    if isinstance(source.type, GeneratedClass):
        record["generated_class"] = {"$ref": source.type.path}
    elif source.archetype is not None:
        record["inherited"] = True
    is_root = source.outer is not None and source.outer.values.get("root_component") is source
    has_own_place = source.is_a("SceneComponent") and (is_root or source.archetype is None)
    for name in (*_ALWAYS, *source.values) if has_own_place else source.values:
        if fields[name].saved:
            record[name] = encode(fields[name].kind, source[name])
    inners = {
        inner.name: record_of(inner, with_external)
        for inner in source.inners.values()
        if not (inner.garbage or inner.transient or isinstance(inner, UType))
        and (with_external or inner.external is None)
    }
    if not source.is_a("Actor"):  # an asset's own subobjects show only once they hold something
        inners = {name: inner for name, inner in inners.items() if len(inner) > 1 or name not in source.type.components}
    if loose := [name for name in inners if source.inners[name.lower()].type.lineage & _SAVED_ONLY_IF_USED]:
        used = {held.name for held in references_in(tuple(source.values.values()))}
        inners = {name: inner for name, inner in inners.items() if name in used or name not in loose}
    if inners:
        record["inners"] = inners
    if source.is_a("Blueprint") and (defaults := _defaults_record(class_of(source).defaults)):
        record["defaults"] = defaults
    if source.metadata:
        record["metadata"] = dict(source.metadata)
    return record


def _defaults_record(defaults: UObject) -> Record:
    """Only what differs from the parent class."""

    def own_values(source: UObject) -> Record:
        fields = source.type.fields
        return {name: encode(fields[name].kind, value) for name, value in source.values.items() if fields[name].saved}

    inners = {
        inner.name: values
        for inner in defaults.inners.values()
        if (values := own_values(inner)) and not inner.transient
    }
    return own_values(defaults) | ({"inners": inners} if inners else {})


def build(record: Record, name: str, outer: UObject) -> UObject:
    """The record's objects, still without values: they may refer to each other, so all must exist first."""
    generated = GeneratedClass.load(record["generated_class"]["$ref"]) if "generated_class" in record else None
    utype = generated if isinstance(generated, UType) else TYPES[record["class"]]
    made = outer.inners.get(name.lower()) or construct(utype, name, outer)
    for inner_name, inner in record.get("inners", {}).items():
        if "inherited" not in inner:  # the class makes those, if it still has them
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
        if inner_name.lower() in target.inners:
            fill(target.inners[inner_name.lower()], inner, resolve)
    if target.is_a("Blueprint"):
        class_of(target).generate()
        fill(class_of(target).defaults, record.get("defaults", {}), resolve)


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
    if "$ref" in data and ((data["$ref"] + ":").startswith(old + ":") or data["$ref"] == old + "_C"):
        return {"$ref": new + data["$ref"][len(old) :]}
    return {key: repoint(item, old, new) for key, item in data.items()}

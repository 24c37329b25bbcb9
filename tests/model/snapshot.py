"""The mock's dump as things with slots, named so that a name outlives a paste or a move.

An actor is known by its label, which these tests never change or reuse. An asset is known by its short name and its
metadata, which tells it from another that is made at the same path. A reference is the label or the short name.
"""

from dataclasses import dataclass, field

EXISTS = "exists"
FOLDER = "folder"
PARENT = "attach_parent"
MATERIAL = "override_materials"
REFERENCES = (PARENT, MATERIAL, "parent", "static_mesh", "static_materials")


def short_name(path):
    return path.rpartition("/")[2].partition(".")[0]


def name_of(key):
    """What a reply or a reference calls the thing."""
    return key.partition("#")[0]


@dataclass
class Thing:
    kind: str
    package: str
    """An asset's path, or an actor's level."""
    slots: dict = field(default_factory=dict)
    guid: str = ""
    """Empty for an asset."""


class Snapshot:
    def __init__(self, dump, stamps, earlier=None):
        self.dump = dump
        self.stamps = stamps
        self.level = dump["state"]["level"]
        self.memory = earlier.memory if earlier and earlier.dump["state"] == dump["state"] else _things(dump["state"])
        self.disk = earlier.disk if earlier and earlier.dump["disk"] == dump["disk"] else _things(dump["disk"])

    def differs_from_its_file(self):
        """Whether the open level does, which undo can hide by clearing its dirty flag."""
        names = [name for name, thing in (self.memory | self.disk).items() if thing.package == self.level]
        return any(self.memory.get(name) != self.disk.get(name) for name in names)

    def asset_paths(self):
        return {thing.package for thing in self.memory.values() if not thing.guid}

    def written_since(self, earlier):
        """The assets and levels with a file that was written or removed."""
        changed = {package for package, _ in self.stamps.items() ^ earlier.stamps.items()}
        return {_level_of(package) if "__ExternalActors__" in package else package for package in changed}


def _level_of(external_package):
    return external_package.replace("/__ExternalActors__", "").rsplit("/", 3)[0]


def _things(view):
    found = []
    for path, asset in view["assets"].items():
        if asset["class"] == "World":
            found += _actors(path, view["actors"] if path == view["level"] else asset["actors"])
        elif asset["class"] != "ObjectRedirector" and path.startswith("/Game/"):
            found.append(_asset(path, asset))
    things = dict(found)
    assert len(things) == len(found), f"exists twice: {[key for key, thing in found if things[key] is not thing]}"
    return things


def _actors(level, actors):
    labels = {actor["name"]: actor["label"] for actor in actors.values()}
    for guid, actor in actors.items():
        values = {name: value for name, value in actor.items() if name not in ("name", "actor_guid", "components")}
        for component in actor["components"].values():
            values |= component
        if parent := values.get(PARENT):
            values[PARENT] = labels.get(parent.split(".")[2])
        yield actor["label"], Thing(actor["class"], level, _slots(values), guid)


def _asset(path, asset):
    values = {**asset, FOLDER: path.rpartition("/")[0]}
    marks = [mark for key, mark in values.pop("metadata", {}).items() if key != "UEAgent.MovedFrom"]
    for override in values.pop("scalar_parameter_values", ()):
        values[override["parameter_info"]["name"]] = override["parameter_value"]
    if "static_materials" in values:
        values["static_materials"] = values["static_materials"][0].get("material_interface")
    return "#".join([short_name(path), *(mark[:6] for mark in marks)]), Thing(asset["class"], path, _slots(values))


def _slots(values):
    if MATERIAL in values:
        values[MATERIAL] = next(iter(values[MATERIAL]), None)
    values |= {slot: short_name(values[slot]) for slot in REFERENCES if values.get(slot)}
    return {EXISTS: True} | {slot: _comparable(value) for slot, value in values.items() if value is not None}


def _comparable(value):
    """A pasted actor has lost the last digits of its numbers."""
    if isinstance(value, dict):
        return tuple(map(_comparable, value.values()))
    return round(value, 4) if isinstance(value, float) else value

"""The engine's state as JSON, read without loading anything. It is what tests compare, so it never asks the bridge."""

from typing import Any

from .engine.core import Engine
from .engine.files import package_of, read_package
from .engine.records import Record, record_of

_DECIMALS = 9  # below this, a difference is only the noise of going through quaternions
Contents = dict[str, tuple[Record, str | None, str]]  # by package: its record, an external actor's level, object name


def dump(engine: Engine) -> dict[str, Any]:
    on_disk: Contents = {}
    for name, file in engine.disk.walk():
        if stored := read_package(file, name):
            on_disk[name] = (stored[1], stored[0].get("actor", {}).get("level"), stored[0]["name"])
        else:
            on_disk[name] = ({"class": "Unreadable", "bytes": file.stat().st_size}, None, "")
    current = dict(on_disk)
    for package in list(engine.memory.packages.values()):
        content = package.content
        if content is not None and content.garbage:
            current.pop(package.name, None)
        elif content is not None and not package.playing:
            world = content.enclosing("World")
            current[package.name] = (record_of(content), world.package.name if world else None, content.name)
    level = engine.levels.world.package.name
    return {
        "state": _View(current, settle=True).of(level),
        "disk": _View(on_disk, settle=False).of(level),
        "dirty": sorted(package.name for maps in (True, False) for package in engine.packages.dirty(maps)),
        "undo": [step.title for step in engine.undo.done],
    }


class _View:
    """With `settle`, a reference reads as it would once loaded: through redirectors, and None if it leads nowhere."""

    def __init__(self, contents: Contents, settle: bool) -> None:
        self._settle = settle
        self._assets = {name: record for name, (record, level, _) in contents.items() if level is None}
        self._actors = {
            name: dict(record["inners"]["PersistentLevel"]["inners"])
            for name, record in self._assets.items()
            if record["class"] == "World"
        }
        for record, level, name in contents.values():
            if level is not None:
                self._actors.setdefault(level, {})[name] = record

    def of(self, open_level: str) -> dict[str, Any]:
        assets = {name: self._plain(record) for name, record in self._assets.items() if name not in self._actors}
        for level, actors in self._actors.items():
            assets[level] = {
                "class": "World" if level in self._assets else None,  # None: external actors whose map is gone
                "settings": self._plain(actors.get("WorldSettings")),
                "actors": {
                    record["actor_guid"]: {"name": name, **self._plain(record)}
                    for name, record in actors.items()
                    if "actor_guid" in record
                },
            }
        actors = assets.get(open_level, {}).pop("actors", {})
        return {"level": open_level, "actors": actors, "assets": dict(sorted(assets.items()))}

    def _plain(self, data: Any) -> Any:
        if isinstance(data, float):
            return round(data, _DECIMALS) + 0.0 if data - data == 0 else str(data)
        if isinstance(data, list):
            return [self._plain(item) for item in data]
        if not isinstance(data, dict):
            return data
        if "$ref" in data:
            return self._target(data["$ref"]) if self._settle else data["$ref"]
        plain = {"components" if key == "inners" else key: self._plain(item) for key, item in data.items()}
        # In an object, a null reference is the default, and defaults are left out.
        return {key: item for key, item in plain.items() if item is not None} if "class" in data else plain

    def _target(self, path: str) -> str | None:
        for _ in self._assets:  # bounded, in case redirectors form a ring
            record = self._assets.get(package_of(path))
            if record is None:
                return path if path.startswith("/Script/") else None
            if record["class"] != "ObjectRedirector" or not record.get("destination"):
                break
            path = record["destination"]["$ref"]
        actor = path.partition(":")[2].split(".")[1:2]
        return None if actor and actor[0] not in self._actors.get(package_of(path), ()) else path

"""The open level, World Partition, and Play In Editor."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

from .files import Header, asset_path, external_folder, external_package, read_package, short_name, write_package
from .objects import TYPES, UObject, construct, references_in
from .records import build, fill, record_of, repoint
from .simulation import Simulation

if TYPE_CHECKING:
    from .core import Engine

LOADED_REGION = 10_000.0  # a partitioned level opens with the actors this many centimetres around the origin
_NEW_MAP = 1


class Levels:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._untitled = itertools.count()
        self._script_loaded: set[str] = set()
        self.play_request: bool | None = None
        self.wants_player = True
        self.game_world: UObject | None = None
        self.simulation: Simulation | None = None
        self.world = self._blank_world()

    @property
    def level(self) -> UObject:
        return self.world.inners["persistentlevel"]

    @property
    def sublevels(self) -> list[UObject]:
        """Their worlds, loaded with the open level."""
        packages = map(self._engine.packages.load, self.world["sublevels"])
        return [package.content for package in packages if package and package.content]

    @property
    def all(self) -> list[UObject]:
        return [world.inners["persistentlevel"] for world in (self.world, *self.sublevels)]

    @property
    def is_partitioned(self) -> bool:
        return self.level.inners["worldsettings"]["world_partition"] is not None

    def _blank_world(self, name: str = "") -> UObject:
        package = self._engine.memory.package(name or f"/Temp/Untitled_{next(self._untitled)}")
        package.content = construct(TYPES["World"], short_name(name) or "Untitled", package)
        construct(
            TYPES["WorldSettings"], "WorldSettings", construct(TYPES["Level"], "PersistentLevel", package.content)
        )
        return package.content

    def _close(self) -> None:
        """Drops unsaved work without asking."""
        engine = self._engine
        engine.loop.slate_tick()  # the progress bar
        engine.actors.select(())
        engine.undo.reset()
        for world in (*self.sublevels, self.world):
            engine.memory.discard(world)
        engine.actors.forget_labels()
        self._script_loaded.clear()
        for package in engine.memory.packages.values():
            if package.is_map:
                engine.loop.crash(f"World Memory Leaks: {package.name} is still loaded after the level was closed")
            if package.holds_actor:  # that of a deleted actor has outlived the actor
                package.content, package.dirty = None, False
        engine.memory.collect()

    def _announce(self, delegate: str, *arguments: object) -> None:
        self._engine.memory.broadcast(self._engine.memory.singleton("LevelEditorSubsystem"), delegate, *arguments)

    def open_copy(self, source: str, name: str) -> bool:
        engine = self._engine
        engine.registry.scan_folder(external_folder(source))
        copies = {h["package"]: external_package(name, h["actor"]["guid"]) for h in self.external_headers(source)}
        for old, new in {source: name, **copies}.items():
            file, copy = engine.disk.existing(old), engine.disk.file_for(new, is_map=old == source)
            if not (file and copy and (stored := read_package(file, old))):
                return False
            record = repoint(stored[1], asset_path(source), asset_path(name))
            inner = short_name(name) if old == source else stored[0]["name"]
            write_package(copy, new, inner, record, None if old == source else name)
        return self.open(name) is not None

    def open_blank(self, name: str = "", partitioned: bool = False) -> UObject:
        self._close()
        self.world = self._blank_world(name)
        if partitioned:
            settings = self.level.inners["worldsettings"]
            settings["world_partition"] = construct(TYPES["WorldPartition"], "WorldPartition_0", settings)
        self._announce("on_map_changed", _NEW_MAP)
        return self.world

    def open(self, name: str) -> UObject | None:
        engine = self._engine
        known = engine.registry.get(name)
        name = known["package"] if known else name
        file = engine.disk.existing(name)
        if file is None or file.suffix != ".umap" or read_package(file, name) is None:
            engine.log.error("LogEditor", f"Could not load the level {name}.")
            return None
        self._close()
        engine.registry.scan_folder(external_folder(name))
        package = engine.packages.load(name)
        assert package is not None and package.content is not None
        self.world = package.content
        for sublevel in self.world["sublevels"]:
            engine.packages.load(sublevel)
        for header in self.external_headers(name):
            actor = header["actor"]
            if not actor["spatial"] or max(map(abs, actor["location"][:2])) <= LOADED_REGION:
                engine.packages.load(header["package"])
        self._announce("on_map_changed", _NEW_MAP)
        self._announce("on_map_opened", engine.relative_path(file), False)
        return self.world

    def save_current(self) -> bool:
        if self.world.package.name.startswith("/Temp/"):
            self._engine.loop.message_box("Save Level As", "The level has no name yet.")
            return False
        return self._engine.packages.save_all([self.world.package])

    def external_headers(self, level: str) -> list[Header]:
        """The level's external actors, as last saved."""
        return [header for header in self._engine.registry.under(external_folder(level)) if "actor" in header]

    def load_actors(self, guids: set[str]) -> None:
        engine = self._engine
        for header in self.external_headers(self.world.package.name):
            package = engine.memory.find_package(header["package"])
            if header["actor"]["guid"] in guids and not (package and package.content):
                engine.packages.load(header["package"])
                self._script_loaded.add(header["actor"]["guid"])
                self._after_streaming()

    def unload_actors(self, guids: set[str]) -> None:
        """Only what `load_actors` brought in, and of that only what is saved and not needed by an actor that stays."""
        engine = self._engine
        leaving = set()
        for header in self.external_headers(self.world.package.name):
            package = engine.memory.find_package(header["package"])
            if header["actor"]["guid"] in guids & self._script_loaded and package and not package.dirty:
                leaving.add(package.content)
        staying = [actor for actor in engine.actors.all() if actor not in leaving]
        while staying:
            for part in staying.pop().tree():
                for held in references_in(tuple(part.values.values())):
                    if (needed := held.package.content) in leaving and needed is not None:
                        leaving.remove(needed)
                        staying.append(needed)
        for actor in filter(None, leaving):
            engine.actors.select(())
            engine.memory.discard(actor)
            self._after_streaming()

    def _after_streaming(self) -> None:
        self._engine.actors.forget_labels()
        if self._engine.switches.partition_loading_resets_undo:
            self._engine.undo.reset()

    def serve_play_request(self) -> None:
        wanted, self.play_request = self.play_request, None
        if wanted is True and self.game_world is None:
            self._begin_play()
        elif wanted is False and self.game_world is not None:
            self._end_play(self.game_world)

    def _begin_play(self) -> None:
        engine = self._engine
        folder, _, name = self.world.package.name.rpartition("/")
        package = engine.memory.package(f"{folder}/UEDPIE_0_{name}")
        package.playing = True
        record = repoint(
            record_of(self.world, with_external=True), self.world.path, f"{package.name}.{self.world.name}"
        )
        self.game_world = package.content = build(record, self.world.name, package)
        fill(self.game_world, record, engine.packages.resolver())
        self.simulation = Simulation(self.game_world, self.wants_player)
        engine.undo.barrier = len(engine.undo.done)
        engine.log.write("LogPlayLevel", f"Creating play world package: {asset_path(package.name)}")

    def _end_play(self, game_world: UObject) -> None:
        engine = self._engine
        self.game_world = self.simulation = None
        engine.undo.barrier = 0
        if any(held.package.playing for held in engine.undo.held_objects()):
            engine.undo.reset()
        engine.memory.discard(game_world)
        engine.memory.collect()

    def refuses_in_play(self, category: str = "LogUtils") -> bool:
        """The check with which most editor scripting functions begin. Only the log says why they failed."""
        if self.game_world is not None:
            self._engine.log.error(category, "The Editor is currently in a play mode.")
        return self.game_world is not None

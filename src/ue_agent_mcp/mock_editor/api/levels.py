"""Worlds, the level editor's subsystems, copy and paste, and World Partition."""

from __future__ import annotations

from typing import Any

from ..engine import clipboard, maths, scene
from ..engine.assets import package_named_by
from ..engine.files import asset_path
from ..engine.maths import Pose, Triple
from ..engine.objects import TYPES, UObject, UType
from ..engine.records import guid_text, parse_guid
from ..engine.viewport import KEY
from .bases import EnumBase, MulticastDelegateBase, StructBase, new_instance
from .core import BlueprintFunctionLibrary, EditorSubsystem, Object
from .declare import Property, internal, method, running, static
from .structs import writable


class World(Object):
    sublevels = internal("Array[str]")

    @method(returns="WorldSettings")
    def get_world_settings(self) -> UObject:
        return self._object.inners["persistentlevel"].inners["worldsettings"]


class Level(Object): ...


class WorldPartition(Object): ...


class LightingBuildQuality(EnumBase):
    QUALITY_PREVIEW = 0
    QUALITY_MEDIUM = 1
    QUALITY_HIGH = 2
    QUALITY_PRODUCTION = 3


class LevelStreaming(Object, abstract=True): ...


class LevelStreamingAlwaysLoaded(LevelStreaming): ...


class EditorLevelUtils(Object, module="UnrealEd"):
    @static("World", "Array[Level]")
    def get_levels(cls, world: UObject | None) -> list[UObject]:
        return running().levels.all if world else []

    @static("World, str, Class", "LevelStreaming")
    def add_level_to_world(cls, world: UObject, level_package_name: str, level_streaming_class: UType) -> UObject:
        """The engine also makes it the level that receives new actors. In the mock that is always the open one."""
        world["sublevels"] += (level_package_name,)
        world.package.mark_dirty()
        running().packages.load(level_package_name)
        return new_instance(level_streaming_class, None, "None")


class OnLevelEditorMapChanged(MulticastDelegateBase, module="LevelEditor", arguments="int32"): ...


class OnLevelEditorMapOpened(MulticastDelegateBase, module="LevelEditor", arguments="str, bool"): ...


class OnLevelEditorPreSaveWorld(MulticastDelegateBase, module="LevelEditor", arguments="int32, World"): ...


class OnLevelEditorPostSaveWorld(MulticastDelegateBase, module="LevelEditor", arguments="int32, World, bool"): ...


class TypedElementSelectionSet_OnChangeDynamic(
    MulticastDelegateBase,
    module="TypedElementRuntime",
    arguments="TypedElementSelectionSet",
    property_type="OnChangeDynamic",
): ...


def _playing() -> bool:
    return running().levels.refuses_in_play()


class UnrealEditorSubsystem(EditorSubsystem, module="UnrealEd"):
    @method(returns="World")
    def get_editor_world(self) -> UObject | None:
        return None if _playing() else running().levels.world

    @method(returns="World")
    def get_game_world(self) -> UObject | None:
        return running().levels.game_world

    @method(returns="Optional[Vector, Rotator]")
    def get_level_viewport_camera_info(self) -> tuple[Triple, Triple] | None:
        viewport = running().viewport
        return (viewport.location, viewport.rotation) if viewport.exists else None

    @method("Vector, Rotator")
    def set_level_viewport_camera_info(self, camera_location: Triple, camera_rotation: Triple) -> None:
        """While an actor is piloted, the next frame takes the camera back to it."""
        running().viewport.location, running().viewport.rotation = camera_location, camera_rotation


class LevelEditorSubsystem(EditorSubsystem, module="LevelEditor"):
    on_map_changed = writable("OnLevelEditorMapChanged")
    on_map_opened = writable("OnLevelEditorMapOpened")
    on_pre_save_world = writable("OnLevelEditorPreSaveWorld")
    on_post_save_world = writable("OnLevelEditorPostSaveWorld")

    @method("str", "bool")
    def load_level(self, asset_path: str) -> bool:
        return not _playing() and running().levels.open(package_named_by(asset_path)) is not None

    @method("str, bool", "bool")
    def new_level(self, asset_path: str, is_partitioned_world: bool = False) -> bool:
        """Like a load, it drops the open level's unsaved work."""
        engine, name = running(), package_named_by(asset_path)
        if _playing() or not engine.assets.is_valid_name(name) or engine.assets.is_on_disk(name):
            return False
        engine.levels.open_blank(name, is_partitioned_world)
        return engine.levels.save_current()

    @method("str, str", "bool")
    def new_level_from_template(self, asset_path: str, template_asset_path: str) -> bool:
        """The copy is of the template's files, and its actors keep their GUIDs."""
        engine, name = running(), package_named_by(asset_path)
        if _playing() or not engine.assets.is_valid_name(name) or engine.assets.is_on_disk(name):
            return False
        return engine.levels.open_copy(package_named_by(template_asset_path), name) and engine.levels.save_current()

    @method("LightingBuildQuality, bool", "bool")
    def build_light_maps(self, quality: str = "QUALITY_PRODUCTION", with_reflection_captures: bool = False) -> bool:
        """Holds the game thread, and leaves the level unsaved. The mock has no lightmaps."""
        engine = running()
        if _playing():
            return False
        engine.loop.host.work(engine.build_seconds)
        engine.levels.world.package.mark_dirty()
        engine.log.write("LevelEditorSubsystem", f"BuildLightMaps. Successfully built lighting at {quality}")
        return True

    @method(returns="bool")
    def save_current_level(self) -> bool:
        return not _playing() and running().levels.save_current()

    @method(returns="bool")
    def save_all_dirty_levels(self) -> bool:
        packages = running().packages
        return not _playing() and packages.save_all(packages.dirty(maps=True))

    @method(returns="Level")
    def get_current_level(self) -> UObject | None:
        return None if _playing() else running().levels.level

    @method(returns="TypedElementSelectionSet")
    def get_selection_set(self) -> UObject:
        return running().actors.selection

    @method(returns="bool")
    def is_in_play_in_editor(self) -> bool:
        return running().levels.game_world is not None

    @method(returns="Array[Name]")
    def get_viewport_config_keys(self) -> list[str]:
        return [KEY] if running().viewport.exists else []

    @method(returns="Name")
    def get_active_viewport_config_key(self) -> str:
        return KEY if running().viewport.exists else "None"

    @method()
    def editor_invalidate_viewports(self) -> None:
        """The mock draws only for a screenshot."""

    @method("Name", "Actor")
    def get_pilot_level_actor(self, viewport_config_key: str = "None") -> UObject | None:
        return running().viewport.piloted

    @method("Actor, Name")
    def pilot_level_actor(self, actor_to_pilot: UObject | None, viewport_config_key: str = "None") -> None:
        running().viewport.pilot(actor_to_pilot)

    @method("Name")
    def eject_pilot_level_actor(self, viewport_config_key: str = "None") -> None:
        """It also levels the camera."""
        if (viewport := running().viewport).piloted:
            viewport.pilot(None)
            viewport.rotation = (0.0, 0.0, viewport.rotation[2])

    @method("Name", "bool")
    def editor_get_game_view(self, viewport_config_key: str = "None") -> bool:
        return running().viewport.switches["game_view"]

    @method("bool, Name")
    def editor_set_game_view(self, game_view: bool, viewport_config_key: str = "None") -> None:
        running().viewport.switches["game_view"] = game_view

    @method("Name", "bool")
    def get_exact_camera_view(self, viewport_config_key: str = "None") -> bool:
        return running().viewport.switches["exact_camera_view"]

    @method("bool, Name")
    def set_exact_camera_view(self, exact_camera_view: bool, viewport_config_key: str = "None") -> None:
        running().viewport.switches["exact_camera_view"] = exact_camera_view

    @method("Name", "bool")
    def get_allows_cinematic_control(self, viewport_config_key: str = "None") -> bool:
        return running().viewport.switches["cinematic_control"]

    @method("bool, Name")
    def set_allows_cinematic_control(self, allow: bool, viewport_config_key: str = "None") -> None:
        running().viewport.switches["cinematic_control"] = allow

    @method()
    def editor_request_begin_play(self) -> None:
        running().levels.play_request = running().levels.wants_player = True

    @method()
    def editor_play_simulate(self) -> None:
        running().levels.play_request, running().levels.wants_player = True, False

    @method()
    def editor_request_end_play(self) -> None:
        if running().levels.game_world is not None:
            running().levels.play_request = False


def _live(actors: tuple[UObject | None, ...]) -> list[UObject]:
    levels = running().levels.all
    return [actor for actor in dict.fromkeys(actors) if actor and not actor.garbage and actor.outer in levels]


def _spawn(source: UObject | None, location: Triple, rotation: Triple, transient: bool) -> UObject | None:
    return None if _playing() or source is None else running().actors.spawn(source, location, rotation, transient)


def _destroy(actors: tuple[UObject | None, ...]) -> bool:
    if _playing():
        return False
    doomed = [actor for actor in _live(actors) if not actor.is_a("WorldSettings")]
    with running().undo.step("Delete Actors"):
        running().actors.destroy(doomed)
    return len(doomed) == len(actors)


def _duplicate(actors: tuple[UObject | None, ...], offset: Triple) -> list[UObject]:
    engine = running()
    if _playing():
        return []
    with engine.undo.step("Duplicate Actors"):
        copies = clipboard.paste(engine, clipboard.copy(_live(actors)), keep_outside_parent=True)
        for copy in copies:
            engine.actors.set_label(copy, engine.actors.free_label(copy["label"]))
        _shift(copies, offset)
    return copies


def _shift(actors: list[UObject], offset: Triple) -> None:
    for root in filter(None, (actor["root_component"] for actor in actors)):
        parent = scene.parent_of(root)
        if any(offset) and not (parent and parent.outer in actors):
            scene.place(root, maths.add(scene.world_pose(root).location, offset))


class EditorActorSubsystem(EditorSubsystem, module="UnrealEd"):
    @method("Class, Vector, Rotator, bool", "Actor")
    def spawn_actor_from_class(
        self, actor_class: UObject | None, location: Triple, rotation: Triple = maths.ZERO, transient: bool = False
    ) -> UObject | None:
        return _spawn(actor_class, location, rotation, transient)

    @method("Object, Vector, Rotator, bool", "Actor")
    def spawn_actor_from_object(
        self, object_to_use: UObject | None, location: Triple, rotation: Triple = maths.ZERO, transient: bool = False
    ) -> UObject | None:
        return _spawn(object_to_use, location, rotation, transient)

    @method("Actor", "bool")
    def destroy_actor(self, actor_to_destroy: UObject | None) -> bool:
        return _destroy((actor_to_destroy,))

    @method("Array[Actor]", "bool")
    def destroy_actors(self, actors_to_destroy: tuple[UObject | None, ...]) -> bool:
        return _destroy(actors_to_destroy)

    @method("Actor, World, Vector", "Actor")
    def duplicate_actor(
        self, actor_to_duplicate: UObject | None, to_world: UObject | None = None, offset: Triple = maths.ZERO
    ) -> UObject | None:
        return next(iter(_duplicate((actor_to_duplicate,), offset)), None)

    @method("Array[Actor], World, Vector", "Array[Actor]")
    def duplicate_actors(
        self,
        actors_to_duplicate: tuple[UObject | None, ...],
        to_world: UObject | None = None,
        offset: Triple = maths.ZERO,
    ) -> list[UObject]:
        return _duplicate(actors_to_duplicate, offset)

    @method("Actor, Transform", "bool")
    def set_actor_transform(self, actor: UObject | None, world_transform: Pose) -> bool:
        if actor is None or actor.garbage or actor["root_component"] is None:
            return False
        if running().switches.subsystem_transform_records_itself:
            running().undo.modify(actor)
        scene.place(actor["root_component"], *world_transform)
        return True

    @method(returns="Array[Actor]")
    def get_all_level_actors(self) -> list[UObject]:
        return [] if _playing() else running().actors.all()

    @method(returns="Array[Actor]")
    def get_selected_level_actors(self) -> tuple[UObject, ...]:
        return () if _playing() else running().actors.selected()

    @method("Array[Actor]")
    def set_selected_level_actors(self, actors_to_select: tuple[UObject | None, ...]) -> None:
        if not _playing():
            running().actors.select(_live(actors_to_select))

    @method("Actor, bool")
    def set_actor_selection_state(self, actor: UObject | None, should_be_selected: bool) -> None:
        others = [selected for selected in running().actors.selected() if selected is not actor]
        running().actors.select(others + _live((actor,)) if should_be_selected else others)

    @method()
    def select_nothing(self) -> None:
        running().actors.select(())


class TypedElementSelectionSet(Object, module="TypedElementRuntime"):
    on_selection_change = writable("OnChangeDynamic")
    selected = internal("Array[Actor]")

    @method(returns="int32")
    def get_num_selected_elements(self) -> int:
        return len(_live(self._object["selected"]))


class ScriptTypedElementHandle(StructBase, module="TypedElementFramework"):
    element = internal("Object")


class TypedElementPasteOptions(StructBase):
    selection_set_to_modify = writable("TypedElementSelectionSet")
    paste_at_location = writable("bool")
    paste_location = writable("Vector")


class TypedElementCommonActions(Object):
    @method("TypedElementSelectionSet", "Optional[str]")
    def copy_selected_elements_to_string(self, selection_set: UObject | None) -> str | None:
        if selection_set is None:
            raise RuntimeError("TypedElementCommonActions: SelectionSet is null.")
        actors = _live(selection_set["selected"])
        return clipboard.copy(actors) if actors else None

    @method("TypedElementSelectionSet, World, TypedElementPasteOptions, str", "Array[ScriptTypedElementHandle]")
    def paste_elements_from_string(
        self, selection_set: UObject | None, world: UObject | None, paste_option: tuple[Any, ...], input_string: str
    ) -> list[tuple[UObject]]:
        engine = running()
        if selection_set is None or world is None:
            raise RuntimeError(f"TypedElementCommonActions: {'World' if selection_set else 'SelectionSet'} is null.")
        if world is not engine.levels.world:
            return []
        set_to_modify, at_location, location = paste_option
        pasted = clipboard.paste(engine, input_string, engine.switches.paste_keeps_outside_parent)
        if pasted and at_location:
            _shift(pasted, maths.subtract(location, scene.world_pose(pasted[0]["root_component"]).location))
        if engine.switches.paste_adds_label_suffix:
            for actor in pasted:
                engine.actors.set_label(actor, engine.actors.free_label(actor["label"], force_number=True))
        if pasted and (set_to_modify or engine.switches.paste_selects_actors):
            engine.actors.select(pasted)
        return [(actor,) for actor in pasted]


class ActorDesc(StructBase, positional=False):
    guid = Property("Guid", read_only=True)
    native_class = Property("type(Class)", read_only=True)
    class_ = Property("SoftObjectPath", read_only=True)
    name = Property("Name", read_only=True)
    label = Property("Name", read_only=True)
    bounds = Property("Box", read_only=True)
    is_spatially_loaded = Property("bool", read_only=True)
    actor_package = Property("Name", read_only=True)
    actor_path = Property("Name", read_only=True)
    data_layer_assets = Property("Array[SoftObjectPath]", read_only=True)


class WorldPartitionBlueprintLibrary(BlueprintFunctionLibrary):
    @static(returns="Optional[Array[ActorDesc]]")
    def get_actor_descs(cls) -> list[tuple[Any, ...]] | None:
        """Loaded or not, as last saved. An actor's bounds are just its location."""
        levels = running().levels
        if not levels.is_partitioned:
            return None
        level, descriptions = levels.world.package.name, []
        for header in levels.external_headers(level):
            actor, utype = header["actor"], TYPES[header["class"]]
            path = f"{asset_path(level)}:PersistentLevel.{header['name']}"
            identity = (parse_guid(actor["guid"]), utype, (utype.path,), header["name"], actor["label"] or "None")
            point, layers = tuple(actor["location"]), tuple((layer,) for layer in actor.get("data_layers", ()))
            descriptions.append((*identity, (point, point, True), actor["spatial"], header["package"], path, layers))
        return descriptions

    @static("Array[Guid]")
    def load_actors(cls, actors_to_load: tuple[tuple[int, ...], ...]) -> None:
        running().levels.load_actors(set(map(guid_text, actors_to_load)))

    @static("Array[Guid]")
    def unload_actors(cls, actors_to_unload: tuple[tuple[int, ...], ...]) -> None:
        running().levels.unload_actors(set(map(guid_text, actors_to_unload)))


class NavigationSystemBase(Object): ...


class NavigationSystemV1(NavigationSystemBase, module="NavigationSystem"):
    @static("Object", "bool")
    def is_navigation_being_built(cls, world_context_object: UObject | None) -> bool:
        """A build holds the game thread until it is done, so Python never sees one under way."""
        return False

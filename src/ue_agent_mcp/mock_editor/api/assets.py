"""Asset tools, the asset subsystem, and saving and loading."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any, ClassVar

from ..engine import blueprints, generated, widgets
from ..engine.asset_facts import tags_of
from ..engine.assets import is_asset, package_named_by
from ..engine.files import asset_path as object_path
from ..engine.importing import Import
from ..engine.objects import Package, UObject, UType, kind_of, zero
from .bases import EnumBase
from .core import BlueprintFunctionLibrary, EditorSubsystem, Interface, Object
from .declare import Property, method, running, static
from .registry import asset_data, in_folder
from .structs import writable


class AssetImportTask(Object, module="UnrealEd"):
    filename = writable("str")
    destination_path = writable("str")
    destination_name = writable("str")
    automated = writable("bool")
    replace_existing = writable("bool")
    save = writable("bool")
    imported_object_paths = writable("Array[str]")

    @method(returns="Array[Object]")
    def get_objects(self) -> list[UObject]:
        return list(filter(None, map(running().memory.find, self._object["imported_object_paths"])))


class Factory(Object, module="UnrealEd", abstract=True):
    _makes: ClassVar[str]

    @staticmethod
    def _configure(factory: UObject, made: UObject) -> None:
        """Hands the factory's options to the new asset."""


class MaterialFactoryNew(Factory, module="UnrealEd"):
    _makes = "Material"


class MaterialInstanceConstantFactoryNew(Factory, module="UnrealEd"):
    _makes = "MaterialInstanceConstant"


class WidgetBlueprintFactory(Factory, module="UMGEditor"):
    _makes = "WidgetBlueprint"
    parent_class = Property("type(Class)", attribute="none")


class AssetTools(Interface, module="AssetTools"):
    @method("str, str, Class, Factory, Name", "Object")
    def create_asset(
        self,
        asset_name: str,
        package_path: str,
        asset_class: UType | None,
        factory: UObject | None,
        calling_context: str = "None",
    ) -> UObject | None:
        made = factory.type.python._makes if factory else asset_class and asset_class.name
        if made == "DataAsset" and factory and (chosen := factory["data_asset_class"] or asset_class):
            made = chosen.name
        if made == "WidgetBlueprint" and factory:
            parent = factory["parent_class"] or kind_of("UserWidget").type
            return blueprints.create(running(), f"{package_path.rstrip('/')}/{asset_name}", parent)
        if not made or (asset_class and (asset_class.name != made or asset_class.abstract)):
            running().loop.message_box("Message", "The factory does not make assets of that class.")
            return None
        asset = running().assets.create(f"{package_path.rstrip('/')}/{asset_name}", kind_of(made).type)
        if asset and factory:
            factory.type.python._configure(factory, asset)
        return asset

    @method("Array[AssetImportTask]")
    def import_asset_tasks(self, import_tasks: tuple[UObject, ...]) -> None:
        engine = running()
        for task in import_tasks:
            if not task["automated"]:
                engine.loop.message_box("Import Content", "Choose the options.")
                continue
            file = engine.full_path(task["filename"])
            made = Import(engine, task["destination_path"], task["replace_existing"]).run(file)
            task["imported_object_paths"] = tuple(asset.path for asset in made)
            if task["save"]:
                _save_unattended([asset.package for asset in made])


class AssetToolsHelpers(Object, module="AssetTools"):
    @static(returns="AssetTools")
    def get_asset_tools(cls) -> UObject:
        return running().memory.singleton("AssetTools")


def scripted(takes: str, returns: str = "") -> Callable[[Callable[..., Any]], Any]:
    """A function of the asset subsystem: it fails during Play, and its dialogs answer themselves."""

    def decorate(body: Callable[..., Any]) -> Any:
        @functools.wraps(body)
        def guarded(receiver: object, **arguments: Any) -> Any:
            if running().levels.refuses_in_play():
                return zero(kind_of(returns)) if returns else None
            with running().loop.having(unattended=True):
                return body(receiver, **arguments)

        return method(takes, returns)(guarded)

    return decorate


def _load(path: str) -> UObject | None:
    """Through the registry, so a file that was copied in is not found until it is scanned."""
    engine = running()
    header = engine.assets.header(package_named_by(path))
    found = engine.packages.load_object(object_path(header["package"])) if header else None
    if found is None:
        engine.log.error("LogEditorAssetSubsystem", f"The asset '{path}' could not be found in the Asset Registry.")
    return found


def _save(asset: UObject | None, only_if_dirty: bool) -> bool:
    if asset is None or not is_asset(asset):
        return False
    return (only_if_dirty and not asset.package.dirty) or running().packages.save_all([asset.package])


def _delete(asset: UObject | None) -> bool:
    return asset is not None and is_asset(asset) and running().assets.delete(asset)


class EditorAssetSubsystem(EditorSubsystem, module="UnrealEd"):
    """Failures are log lines, never exceptions."""

    @scripted("str", "bool")
    def does_asset_exist(self, asset_path: str) -> bool:
        return running().assets.header(package_named_by(asset_path)) is not None

    @scripted("str", "bool")
    def does_directory_exist(self, directory_path: str) -> bool:
        folder = running().disk.stem(directory_path)
        return bool((folder and folder.is_dir()) or in_folder(directory_path, recursive=True))

    @scripted("str", "AssetData")
    def find_asset_data(self, asset_path: str) -> object:
        header = running().assets.header(package_named_by(asset_path))
        return asset_data(header) if header else zero(kind_of("AssetData"))

    @scripted("str", "Object")
    def load_asset(self, asset_path: str) -> UObject | None:
        return _load(asset_path)

    @scripted("str", "Class")
    def load_blueprint_class(self, asset_path: str) -> UObject | None:
        """Any asset is loaded, to find out what it is."""
        asset = _load(asset_path)
        if asset and not asset.is_a("Blueprint"):
            running().log.error("LogEditorAssetSubsystem", f"The asset '{asset_path}' is not a Blueprint.")
        return generated.class_of(asset) if asset and asset.is_a("Blueprint") else None

    @scripted("str, bool, bool", "Array[str]")
    def list_assets(self, directory_path: str, recursive: bool = True, include_folder: bool = False) -> list[str]:
        listed = {f"{h['package']}.{h['name']}" for h in in_folder(directory_path, recursive) if "actor" not in h}
        depth = directory_path.rstrip("/").count("/") + 2
        for header in in_folder(directory_path, recursive=True) if include_folder else ():
            folders = header["package"].split("/")[:-1]
            deepest = len(folders) if recursive else min(depth, len(folders))
            listed.update("/".join(folders[:end]) + "/" for end in range(depth, deepest + 1))
        return sorted(listed)

    @scripted("str, bool", "bool")
    def save_asset(self, asset_to_save: str, only_if_is_dirty: bool = True) -> bool:
        return _save(_load(asset_to_save), only_if_is_dirty)

    @scripted("Object, bool", "bool")
    def save_loaded_asset(self, asset_to_save: UObject | None, only_if_is_dirty: bool = True) -> bool:
        return _save(asset_to_save, only_if_is_dirty)

    @scripted("str", "bool")
    def delete_asset(self, asset_path_to_delete: str) -> bool:
        return _delete(_load(asset_path_to_delete))

    @scripted("Object", "bool")
    def delete_loaded_asset(self, asset_to_delete: UObject | None) -> bool:
        return _delete(asset_to_delete)

    @scripted("Array[Object]", "bool")
    def delete_loaded_assets(self, assets_to_delete: tuple[UObject | None, ...]) -> bool:
        return sum(map(_delete, assets_to_delete)) == len(assets_to_delete)

    @scripted("str, str", "Object")
    def duplicate_asset(self, source_asset_path: str, destination_asset_path: str) -> UObject | None:
        source = _load(source_asset_path)
        return source and running().assets.duplicate(source, package_named_by(destination_asset_path))

    @scripted("str, str", "bool")
    def rename_asset(self, source_asset_path: str, destination_asset_path: str) -> bool:
        source = _load(source_asset_path)
        return source is not None and running().assets.rename(source, package_named_by(destination_asset_path))

    @scripted("str, bool", "Array[str]")
    def find_package_referencers_for_asset(self, asset_path: str, load_assets_to_confirm: bool = False) -> list[str]:
        return running().registry.referencers(package_named_by(asset_path))

    @scripted("str", "bool")
    def delete_directory(self, directory_path: str) -> bool:
        """The mock has no empty folders, so it only deletes the assets."""
        return all([_delete(_load(h["package"])) for h in in_folder(directory_path, recursive=True)])  # noqa: C419

    @scripted("str", "Map[Name, str]")
    def get_tag_values(self, asset_path: str) -> object:
        return tuple(tags_of(running(), package_named_by(asset_path)).items())

    @scripted("Object", "Map[Name, str]")
    def get_metadata_tag_values(self, object: UObject | None) -> tuple[tuple[str, str], ...]:
        return tuple(object.metadata.items()) if object and object.metadata else ()

    @scripted("Object, Name", "str")
    def get_metadata_tag(self, object: UObject | None, tag: str) -> str:
        return object.metadata.get(tag, "") if object and object.metadata else ""

    @scripted("Object, Name, str")
    def set_metadata_tag(self, object: UObject | None, tag: str, value: str) -> None:
        if object is not None:
            running().undo.modify(object)
            object.metadata = {**(object.metadata or {}), tag: value}

    @scripted("Object, Name")
    def remove_metadata_tag(self, object: UObject | None, tag: str) -> None:
        if object is not None:
            running().undo.modify(object)
            (object.metadata or {}).pop(tag, None)

    @scripted("Object, bool", "bool")
    def set_dirty_flag(self, object: UObject | None, dirty_state: bool) -> bool:
        if object is None or not is_asset(object) or object.package.is_map:
            return False
        object.package.dirty = dirty_state
        return True


class EditorAssetLibrary(BlueprintFunctionLibrary, module="EditorScriptingUtilities"):
    """The subsystem's functions as class methods."""

    @static("Array[str]")
    def sync_browser_to_objects(cls, asset_paths: tuple[str, ...]) -> None:
        engine = running()
        known = [header["package"] for path in asset_paths if (header := engine.assets.header(package_named_by(path)))]
        if known and not engine.levels.refuses_in_play():
            engine.assets.selected = known


class EditorUtilityLibrary(BlueprintFunctionLibrary, module="Blutility"):
    @static("WidgetBlueprint, Name", "Widget")
    def find_source_widget_by_name(cls, widget_blueprint: UObject, widget_name: str) -> UObject | None:
        return widgets.find(widget_blueprint, widget_name)

    @static("WidgetBlueprint, Class, Name, Name", "Widget")
    def add_source_widget(
        cls, widget_blueprint: UObject, widget_class: UType, widget_name: str, widget_parent_name: str
    ) -> UObject | None:
        return widgets.add(widget_blueprint, widget_class, widget_name, widget_parent_name)

    @static(returns="Array[AssetData]")
    def get_selected_asset_data(cls) -> list[Any]:
        return [asset_data(header) for header in map(running().assets.header, running().assets.selected) if header]

    @static(returns="Array[str]")
    def get_selected_path_view_folder_paths(cls) -> list[str]:
        """As the Content Browser spells them."""
        return sorted({f"/All{package.rpartition('/')[0]}" for package in running().assets.selected})


for _name, _function in vars(EditorAssetSubsystem).items():
    if isinstance(_function, FunctionType) and _name != "set_dirty_flag":
        _takes, _returns = vars(_function)["_signature"]
        _forward = method(", ".join(_takes), _returns, owner="EditorAssetLibrary")(vars(_function)["__wrapped__"])
        setattr(EditorAssetLibrary, _name, classmethod(_forward))


class ReloadPackagesInteractionMode(EnumBase, module="UnrealEd"):
    INTERACTIVE = 0
    ASSUME_POSITIVE = 1
    ASSUME_NEGATIVE = 2


def _save_unattended(packages: list[Package]) -> bool:
    with running().loop.having(unattended=True):
        return running().packages.save_all(packages)


class EditorLoadingAndSavingUtils(Object, module="UnrealEd"):
    @static("Array[Package], bool", "bool")
    def save_packages(cls, packages_to_save: tuple[Package | None, ...], only_dirty: bool) -> bool:
        return _save_unattended([p for p in packages_to_save if p and (p.dirty or not only_dirty)])

    @static("bool, bool", "bool")
    def save_dirty_packages(cls, save_map_packages: bool, save_content_packages: bool) -> bool:
        dirty = running().packages.dirty
        return _save_unattended(dirty(maps=True) * save_map_packages + dirty(maps=False) * save_content_packages)

    @static(returns="bool")
    def save_current_level(cls) -> bool:
        return running().levels.save_current()

    @static(returns="Array[Package]")
    def get_dirty_map_packages(cls) -> list[Package]:
        return running().packages.dirty(maps=True)

    @static(returns="Array[Package]")
    def get_dirty_content_packages(cls) -> list[Package]:
        return running().packages.dirty(maps=False)

    @static("str", "World")
    def load_map(cls, filename: str) -> UObject | None:
        engine = running()
        name = engine.disk.package_name(engine.full_path(filename)) or package_named_by(filename)
        return engine.levels.open(name) if _may_leave_level() else None

    @static("bool", "World")
    def new_blank_map(cls, save_existing_map: bool) -> UObject | None:
        if save_existing_map and not _save_unattended(running().packages.dirty(maps=True)):
            return None
        return running().levels.open_blank() if _may_leave_level() else None

    @static("Array[Package], ReloadPackagesInteractionMode", "bool, Text")
    def reload_packages(
        cls, packages_to_reload: tuple[Package | None, ...], interaction_mode: str = "INTERACTIVE"
    ) -> tuple[bool, str]:
        packages = list(filter(None, packages_to_reload))
        if interaction_mode == "INTERACTIVE" and any(package.dirty for package in packages):
            running().loop.message_box("Message", "Discard the unsaved changes and reload?")
        return running().packages.reload(packages, discard_changes=interaction_mode == "ASSUME_POSITIVE")

    @static("Array[Package]", "bool, Text")
    def unload_packages(cls, packages_to_unload: tuple[Package | None, ...]) -> tuple[bool, str]:
        return running().packages.unload(list(filter(None, packages_to_unload)))


def _may_leave_level() -> bool:
    if running().levels.game_world is not None:
        running().loop.message_box("Message", "Play is running. End it and change the level?")
    return running().levels.game_world is None

"""The asset registry. It answers during Play, and knows references only as they were saved."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..engine.asset_facts import is_wanted, tags_of
from ..engine.files import Header, asset_path
from ..engine.objects import TYPES, UObject
from .bases import StructBase
from .core import Interface, Object
from .declare import Property, method, running, static
from .structs import writable


class AssetRegistryDependencyOptions(StructBase, module="AssetRegistry"):
    include_soft_package_references = writable("bool")
    include_hard_package_references = writable("bool")
    include_searchable_names = writable("bool")
    include_soft_management_references = writable("bool")
    include_hard_management_references = writable("bool")


class AssetData(StructBase, module="CoreUObject"):
    package_name = Property("Name")
    package_path = Property("Name")
    asset_name = Property("Name")
    asset_class_path = Property("TopLevelAssetPath")

    @property
    def _path(self) -> str:
        header = running().registry.get(self._value[0])
        if header and "actor" in header:
            return f"{asset_path(header['actor']['level'])}:PersistentLevel.{header['name']}"
        return f"{self._value[0]}.{self._value[2]}"

    @method(returns="bool")
    def is_valid(self) -> bool:
        return bool(self._value[0] != "None")

    @method(returns="bool")
    def is_redirector(self) -> bool:
        return bool(self._value[3][1] == "ObjectRedirector")

    @method(returns="bool")
    def is_asset_loaded(self) -> bool:
        return running().memory.find(self._path) is not None

    @method(returns="Object")
    def get_asset(self) -> UObject | None:
        running().packages.load(self._value[0])
        return running().memory.find(self._path)

    @method("Name", "Optional[str]")
    def get_tag_value(self, tag_name: str) -> str | None:
        tags = tags_of(running(), self._value[0])
        return next((value for name, value in tags.items() if name.lower() == tag_name.lower()), None)

    @method(returns="Class")
    def get_class(self) -> UObject | None:
        return TYPES.get(self._value[3][1])

    @method(returns="str")
    def get_export_text_name(self) -> str:
        return f"{'.'.join(self._value[3])}'{self._path}'"


def asset_data(header: Header) -> tuple[Any, ...]:
    class_path = tuple(TYPES[header["class"]].path.split("."))
    return header["package"], header["package"].rpartition("/")[0], header["name"], class_path


def in_folder(folder: str, recursive: bool, only_on_disk: bool = False) -> list[Header]:
    prefix = folder.lower().rstrip("/") + "/"
    headers = running().assets.headers(only_on_disk).items()
    return [h for key, h in headers if key.startswith(prefix) and (recursive or "/" not in key[len(prefix) :])]


def _packages_in(files: Iterable[str]) -> list[str]:
    engine = running()
    named = ((file, engine.disk.package_name(engine.full_path(file))) for file in files)
    return [package or file for file, package in named]


class AssetRegistry(Interface, module="AssetRegistry"):
    @method("Name, bool, bool", "Optional[Array[AssetData]]")
    def get_assets_by_path(
        self, package_path: str, recursive: bool = False, include_only_on_disk_assets: bool = False
    ) -> list[Any]:
        return [asset_data(header) for header in in_folder(package_path, recursive, include_only_on_disk_assets)]

    @method("Name, bool, bool", "Optional[Array[AssetData]]")
    def get_assets_by_package_name(
        self, package_name: str, include_only_on_disk_assets: bool = False, skip_ar_filtered_assets: bool = True
    ) -> list[Any]:
        header = running().assets.header(package_name, include_only_on_disk_assets)
        return [asset_data(header)] if header else []

    @method("TopLevelAssetPath, bool", "Optional[Array[AssetData]]")
    def get_assets_by_class(self, class_path_name: tuple[str, str], search_sub_classes: bool = False) -> list[Any]:
        return [
            asset_data(header)
            for header in running().assets.headers().values()
            if class_path_name[1] in (TYPES[header["class"]].lineage if search_sub_classes else [header["class"]])
        ]

    @method("Name, AssetRegistryDependencyOptions", "Optional[Array[Name]]")
    def get_referencers(self, package_name: str, reference_options: tuple[bool, ...]) -> list[str] | None:
        referencers = running().registry.referencers(package_name)
        if not referencers and running().registry.get(package_name) is None:
            return None
        soft, hard = reference_options[:2]
        return [user for user in referencers if is_wanted(running(), user, package_name, soft=soft, hard=hard)]

    @method("Name, AssetRegistryDependencyOptions", "Optional[Array[Name]]")
    def get_dependencies(self, package_name: str, dependency_options: tuple[bool, ...]) -> list[str] | None:
        header = running().registry.get(package_name)
        if header is None:
            return None
        soft, hard = dependency_options[:2]
        return [used for used in header["imports"] if is_wanted(running(), package_name, used, soft=soft, hard=hard)]

    @method(returns="bool")
    def is_loading_assets(self) -> bool:
        return False

    @method()
    def wait_for_completion(self) -> None:
        """The mock's first scan ends before Python starts."""

    @method("Array[str], bool")
    def scan_files_synchronous(self, file_paths: tuple[str, ...], force_rescan: bool = False) -> None:
        running().registry.scan(_packages_in(file_paths), force_rescan)

    @method("Array[str]")
    def scan_modified_asset_files(self, file_paths: tuple[str, ...]) -> None:
        running().registry.scan(_packages_in(file_paths))

    @method("Array[str], bool, bool")
    def scan_paths_synchronous(
        self, paths: tuple[str, ...], force_rescan: bool = False, ignore_deny_list_scan_filters: bool = False
    ) -> None:
        """Every folder has been scanned once, so only a forced scan looks again."""
        for folder in _packages_in(paths) if force_rescan else ():
            running().registry.scan_folder(folder)


class AssetRegistryHelpers(Object, module="AssetRegistry"):
    @static(returns="AssetRegistry")
    def get_asset_registry(cls) -> UObject:
        return running().memory.singleton("AssetRegistry")

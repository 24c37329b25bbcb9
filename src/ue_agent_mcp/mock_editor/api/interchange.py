"""Reimporting and exporting. A first import goes through `AssetTools`."""

from __future__ import annotations

from typing import Any

from ..engine import exporting, importing
from ..engine.objects import TYPES, UObject
from ..engine.source_files import read_image
from .bases import StructBase, new_instance
from .core import Object
from .declare import internal, method, running, static
from .structs import writable


class InterchangeSourceData(Object, module="InterchangeCore"):
    file = internal("str")


class ImportAssetParameters(StructBase, module="InterchangeEngine", positional=False):
    reimport_asset = writable("Object")
    is_automated = writable("bool")


class InterchangeManager(Object, module="InterchangeEngine"):
    @static(returns="InterchangeManager")
    def get_interchange_manager_scripted(cls) -> UObject:
        return running().memory.singleton("InterchangeManager")

    @static("str", "InterchangeSourceData")
    def create_source_data(cls, file_name: str) -> UObject:
        source = new_instance(TYPES["InterchangeSourceData"], None, "")
        source["file"] = file_name
        return source

    @method("str, InterchangeSourceData, ImportAssetParameters", "Optional[Array[Object]]")
    def import_asset(
        self, content_path: str, source_data: UObject, import_asset_parameters: tuple[Any, bool]
    ) -> list[UObject] | None:
        """The mock reimports only textures."""
        engine, (texture, automated) = running(), import_asset_parameters
        file = engine.full_path(source_data["file"])
        if not automated:
            engine.loop.message_box("Import Content", "Choose the options.")
            return None
        if texture is None:
            return importing.Import(engine, content_path, replace_existing=True).run(file) or None
        try:
            importing.load_image(engine, texture, read_image(file), file)
        except (OSError, ValueError) as error:
            importing.log_failure(engine, file, error)
            return None
        texture.package.mark_dirty()
        return [texture]


class FbxExportOption(Object, module="UnrealEd"): ...


class AssetExportTask(Object):
    object = writable("Object")
    filename = writable("str")
    automated = writable("bool")
    prompt = writable("bool")
    options = writable("Object")


class Exporter(Object, abstract=True):
    @static("AssetExportTask", "bool")
    def run_asset_export_task(cls, task: UObject) -> bool:
        """Overwrites a file without asking."""
        engine = running()
        file = engine.full_path(task["filename"])
        content = task["object"] and exporting.content_of(task["object"], file.suffix.lower())
        if not content:
            engine.log.warning("LogExporter", f"No {file.suffix[1:]} exporter found.")
            return False
        if file.suffix.lower() == ".fbx" and not task["automated"]:
            engine.loop.message_box("FBX Export Options", "Choose the options.")
            return False
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return True

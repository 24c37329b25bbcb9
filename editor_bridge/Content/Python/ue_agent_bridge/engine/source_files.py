"""The files that assets are imported from and exported to."""

from pathlib import Path

import unreal

from ..errors import Refusal, engine_error
from . import assets, editor, operations

_TEXTURE_FILES = (".png", ".tga", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".psd", ".exr")
# Others are left out because their importers ask questions, or make levels.
CLASS_BY_SUFFIX = {
    **dict.fromkeys((".fbx", ".obj", ".gltf", ".glb"), "StaticMesh"),
    **dict.fromkeys(_TEXTURE_FILES, "Texture2D"),
    ".hdr": "TextureCube",
    ".wav": "SoundWave",
}


def on_disk(typed: str) -> Path:
    """Explorer's Copy as Path adds quotes. A relative path starts at the project."""
    if "\0" in typed:
        raise Refusal("validation", "A path cannot hold a null character.", "Give the path as it is shown.")
    path = Path(typed.strip().strip('"').replace("\\", "/")).expanduser()
    return (editor.full_path(unreal.Paths.project_dir()) / path).resolve()


def import_into_empty(folder: str, file: Path) -> list[assets.AssetEntry]:
    """Where a name is taken, even an automated import opens a dialog or overwrites. It reports a failure to the log."""
    task = unreal.AssetImportTask()
    task.filename, task.destination_path = file.as_posix(), folder
    task.automated, task.replace_existing, task.save = True, True, False
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks(editor.as_array([task]))
    # Waits for the import to end. The registry is asked instead, since this list lacks some importers' materials.
    task.get_objects()
    return sorted(assets.entries_under(folder), key=lambda entry: entry.path)


def source_of(asset: unreal.Object) -> str:
    record = asset.get_editor_property("asset_import_data")
    return record.get_first_filename() if isinstance(record, unreal.AssetImportData) else ""


def _not_read(file: str) -> Refusal:
    return Refusal("engine_error", f"The editor could not read {file}.", "It may be damaged; get_logs says why.")


@operations.operation
def reimport_texture(texture: unreal.Texture, file: str) -> None:
    parameters = unreal.ImportAssetParameters(reimport_asset=texture, is_automated=True)
    source, folder = unreal.InterchangeManager.create_source_data(file), assets.path_of(texture).rpartition("/")[0]
    if not unreal.InterchangeManager.get_interchange_manager_scripted().import_asset(folder, source, parameters):
        raise _not_read(file)


@operations.operation
def reimport_mesh_lod(mesh: unreal.StaticMesh, file: str, lod: int) -> None:
    """A whole reimport would also make, or overwrite, the file's materials and textures."""
    if editor.subsystem(unreal.StaticMeshEditorSubsystem).import_lod(mesh, lod, file) != lod:
        raise _not_read(file)


def export(asset: unreal.Object, file: Path) -> None:
    task = unreal.AssetExportTask()
    task.object, task.filename, task.automated, task.prompt = asset, file.as_posix(), True, False
    if file.suffix == ".fbx":
        task.options = unreal.FbxExportOption()
    if not (unreal.Exporter.run_asset_export_task(task) and file.is_file() and file.stat().st_size):
        raise engine_error(f"The editor did not export {assets.path_of(asset)} as {file.suffix}.")

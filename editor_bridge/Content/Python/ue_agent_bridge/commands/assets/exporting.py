"""Exporting assets to files."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import unreal

from ...engine import assets as project_assets
from ...engine import editor, source_control, source_files
from ...errors import Refusal
from ...guards.preconditions import NO_PLAY
from ..arguments import ConfirmToken, Name, in_words
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

# The first is the default.
_FORMATS = {
    "Texture2D": ("png", "tga", "exr"),
    "StaticMesh": ("fbx", "obj"),
    "SkeletalMesh": ("fbx",),
    "AnimSequence": ("fbx",),
    "SoundWave": ("wav",),
}


@command(
    Effect.CONTROL,
    Example({"assets": ["/Game/Props/SM_Crate"], "folder": "Saved/Exports"}),
    needs=[NO_PLAY],
    destructive=True,
)
def export_assets(
    context: Context,
    assets: Annotated[list[str], Arg("Asset paths.", minItems=1, maxItems=200)],
    folder: Annotated[Name, Arg("On the editor's computer. A relative one starts at the project.")],
    format: Literal["png", "tga", "exr", "fbx", "obj", "wav"] | None = None,
    overwrite: Annotated[bool, Arg("Replace files that exist. Needs confirmation.")] = False,
    confirm_token: ConfirmToken | None = None,
) -> dict[str, Any]:
    """Exports meshes and animations (FBX, OBJ), textures (PNG, TGA, EXR) and sounds (WAV), each to a file of its own
    name. No rollback removes the files."""
    target = source_files.on_disk(folder)
    if target.is_relative_to(editor.full_path(unreal.Paths.project_content_dir()).resolve()):
        raise Refusal("validation", "The editor would offer to import a file in Content.", "Choose another folder.")
    files = {entry.path: target / _file_name(entry, format) for entry in map(project_assets.require, assets)}
    if twice := [name for name, count in Counter(f.name.casefold() for f in files.values()).items() if count > 1]:
        raise Refusal("validation", f"Two of the assets would be {twice[0]}.", "Export them to separate folders.")
    if blocked := [f for f in files.values() if f.is_dir() or source_control.is_read_only(f) or target.is_file()]:
        raise Refusal("read_only", f"{blocked[0]} cannot be written.", "Choose another folder.")
    existing = [file.as_posix() for file in files.values() if file.exists()]
    if existing and not overwrite:
        hint = "Choose another folder, or give `overwrite`."
        raise Refusal("validation", f"These files exist: {in_words(existing)}.", hint)
    if existing:
        context.confirm(f"This replaces {in_words(existing)} for good.", existing, confirm_token)
    if not context.dry_run:
        _write(files, context.history.store.folder)
    return {"files": {path: file.as_posix() for path, file in files.items()}}


def _file_name(entry: project_assets.AssetEntry, wanted: str | None) -> str:
    formats = _FORMATS.get(entry.asset_class)
    if formats is None:
        message = f"{entry.path} is a {entry.asset_class}, which has no file format here."
        raise Refusal("validation", message, "Leave it out.", allowed=list(_FORMATS))
    if wanted and wanted not in formats:
        raise Refusal("validation", f"{entry.path} cannot be a {wanted} file.", "Give another.", allowed=list(formats))
    return f"{entry.path.rpartition('/')[2]}.{wanted or formats[0]}"


def _write(files: dict[str, Path], scratch: Path) -> None:
    """Through a scratch folder, since an exporter may fail late, and the one for OBJ writes further files."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        for path, file in files.items():
            source_files.export(project_assets.resolve(path, unreal.Object), Path(folder, file.name))
        for file in files.values():
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(folder, file.name), file)

"""What Interchange makes of a file. The names are the file's own, whatever name was asked for."""

import re
from collections.abc import Sequence
from pathlib import Path

from . import bounds
from .assets import ILLEGAL_IN_NAMES
from .core import Engine
from .objects import TYPES, UObject
from .source_files import Image, Mesh, Scene, read_image, read_scene

_LOG = "LogInterchangeEngine"


def log_failure(engine: Engine, file: Path, error: Exception) -> None:
    engine.log.error(_LOG, f"[{file.as_posix()} : '', Unknown] Cannot import the file: {error}.")


def _note_source(engine: Engine, asset: UObject, file: Path) -> None:
    """A file in the project is kept by a relative path, so that the project can move."""
    root = engine.project.folder
    asset["asset_import_data"]["source_file"] = (file.relative_to(root) if root in file.parents else file).as_posix()


def load_image(engine: Engine, texture: UObject, image: Image, file: Path) -> None:
    texture["size"], texture["source_id"] = (image.width, image.height), image.digest
    _note_source(engine, texture, file)


def load_geometry(asset: UObject, meshes: Sequence[Mesh]) -> None:
    points = [point for mesh in meshes for point in mesh.points]
    box = bounds.around(points)
    assert box is not None
    asset["box_min"], asset["box_max"] = box
    asset["lods"] = ((sum(mesh.triangles for mesh in meshes), len(points), 1.0), *asset["lods"][1:])


class Import:
    def __init__(self, engine: Engine, folder: str, replace_existing: bool) -> None:
        self._engine = engine
        self._folder = folder.rstrip("/")
        self._replace_existing = replace_existing
        self._made: dict[str, UObject] = {}

    def run(self, file: Path) -> list[UObject]:
        """A failure is only a line in the log. What it makes is dirty and unsaved."""
        try:
            if file.suffix.lower() == ".png":
                self._texture(file)
            else:
                self._scene(read_scene(file), file)
        except (OSError, ValueError) as error:
            log_failure(self._engine, file, error)
        return list(self._made.values())

    def _asset(self, name: str, type_name: str) -> UObject | None:
        engine, path = self._engine, f"{self._folder}/{re.sub(ILLEGAL_IN_NAMES, '_', name)}"
        if path in self._made and not self._made[path].is_a(type_name):
            return self._asset(f"{name}1", type_name)
        existing = engine.packages.load(path)
        asset = existing.content if existing else engine.assets.create(path, TYPES[type_name])
        if existing and path not in self._made and not self._replace_existing:
            # Even an automated import asks.
            engine.loop.message_box("Message", f"Override the asset {path}?")
            return None
        if asset is None or not asset.is_a(type_name):
            engine.log.error(_LOG, f"{path} exists, and is of another class.")
            return None
        asset.package.mark_dirty()
        self._made[path] = asset
        return asset

    def _texture(self, file: Path) -> UObject | None:
        image = read_image(file)
        if texture := self._asset(file.stem, "Texture2D"):
            load_image(self._engine, texture, image, file)
        return texture

    def _material(self, name: str, image: Path | None) -> UObject | None:
        material = self._asset(name, "Material")
        try:
            if material and image and (texture := self._texture(image)):
                material["texture_parameters"] = (("DiffuseColorMap", texture),)
        except (OSError, ValueError):
            self._engine.log.warning(_LOG, f"The texture {image} of the material {name} cannot be read.")
        return material

    def _scene(self, scene: Scene, file: Path) -> None:
        for mesh in scene.meshes:
            name = file.stem if len(scene.meshes) == 1 else f"{file.stem}_{mesh.name}"
            asset = self._asset(name, "SkeletalMesh" if scene.bones else "StaticMesh")
            if asset is None:
                continue
            slots = tuple((self._material(slot, scene.textures.get(slot)), slot) for slot in mesh.materials)
            asset["materials" if scene.bones else "static_materials"] = slots or ((None, "None"),)
            _note_source(self._engine, asset, file)
            load_geometry(asset, [mesh])
            if scene.bones:
                asset["bones"] = tuple(scene.bones.items())
                asset["skeleton"] = self._asset(f"{file.stem}_Skeleton", "Skeleton")

"""The mock's project folder."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from ..bridge_files import plugin_folder

MARKER = "MockEditorProject"  # the key in a .uproject that sets the mock's projects apart from real ones
_BRIDGE = "UEAgentBridge.uplugin"


class ProjectError(ValueError):
    """The folder cannot be the mock's project."""


@dataclass(frozen=True)
class Project:
    file: Path

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def log_file(self) -> Path:
        return self.folder / "Saved" / "Logs" / f"{self.file.stem}.log"

    @property
    def mounts(self) -> dict[str, Path]:
        return {"Game": self.folder / "Content", "Engine": self.folder / "Intermediate" / "MockEngine" / "Content"}

    def plugins(self) -> list[Path]:
        """The descriptors of the project's plugins, and of this package's bridge if the project has none."""
        own = sorted(self.folder.glob("Plugins/*/*.uplugin"))
        return own if any(plugin.name == _BRIDGE for plugin in own) else [*own, plugin_folder() / _BRIDGE]

    def python_folders(self) -> list[Path]:
        roots = [self.folder, *(plugin.parent for plugin in self.plugins())]
        return [folder for root in roots if (folder := root / "Content" / "Python").is_dir()]


def locate(path: Path) -> Project:
    """The project at a folder or a .uproject. Its file does not exist yet if the folder is empty or missing."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would follow links, and the engine does not
    names_file = path.suffix == ".uproject" and not path.is_dir()
    folder = path.parent if names_file else path
    if folder.exists() and not folder.is_dir():
        raise ProjectError(f"{folder} is not a folder. Give an empty or missing one.")
    files = sorted(folder.glob("*.uproject"))
    for file in files:
        if not _is_mock(file):
            raise ProjectError(
                f"{file} is a real Unreal project, which the mock editor never opens. Give an empty or missing folder."
            )
    if files and names_file and path not in files:
        raise ProjectError(f"{path} does not exist. The project in that folder is {files[0].name}.")
    if not files and folder.exists() and any(folder.iterdir()):
        raise ProjectError(f"{folder} is not empty, and holds no project of the mock editor. Give an empty folder.")
    return Project(path if names_file else files[0] if files else folder / f"{folder.name}.uproject")


def _is_mock(file: Path) -> bool:
    try:
        descriptor = json.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError:
        return False
    return isinstance(descriptor, dict) and MARKER in descriptor

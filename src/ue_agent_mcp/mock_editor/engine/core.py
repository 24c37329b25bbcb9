"""One running engine: its parts, and the facts about how it was started."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from ..project import Project
from ..switches import Switches
from .actors import Actors
from .assets import Assets
from .files import Disk, Registry
from .generated import GeneratedClass
from .levels import Levels
from .log import Log
from .loop import Host, Loop
from .memory import Memory
from .menus import Menus
from .packages import Packages
from .perforce import Perforce
from .undo import UndoBuffer
from .variables import Variables
from .viewport import Viewport


class Engine:
    def __init__(self, project: Project, version: str, switches: Switches, command_line: str, host: Host) -> None:
        self.project = project
        self.version = version
        self.switches = switches
        self.command_line = command_line
        self.game_thread = threading.get_ident()
        self.call_hook: Callable[[str], object] | None = None
        self.build_seconds = 0.5
        self.quitting = False
        # Relative paths start at the engine's binaries, never at the working directory. This folder does not exist.
        self._binaries = project.folder.parent / "Engine" / "Binaries" / "Mock"

        self.loop = Loop(self, host)
        self.log = Log(project.log_file, lambda: self.loop.frame)
        self.disk = Disk(project.mounts)
        self.registry = Registry(self.disk)
        self.memory = Memory(self)
        self.undo = UndoBuffer(self)
        self.packages = Packages(self)
        GeneratedClass.load = self.packages.load_object
        self.source_control = Perforce(self)
        self.assets = Assets(self)
        self.actors = Actors(self)
        self.levels = Levels(self)
        self.menus = Menus()
        self.viewport = Viewport(self)
        self.variables = Variables(self.log)

    def relative_path(self, path: Path) -> str:
        return f"../../../{path.relative_to(self.project.folder.parent).as_posix()}"

    def full_path(self, path: str, base: str = "") -> Path:
        return Path(os.path.normpath(self._binaries / base / path))

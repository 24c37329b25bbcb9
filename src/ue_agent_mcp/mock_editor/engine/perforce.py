"""A Perforce-like provider: a depot, and a workspace in which a file is read-only until it is opened.

Every file is binary and exclusive, as Unreal's packages are under Epic's recommended type map.
"""

from __future__ import annotations

import json
import shutil
import stat
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .files import is_read_only

if TYPE_CHECKING:
    from .core import Engine

FORMAT = 1


@dataclass
class FileState:
    submitted: bool = False
    action: str = ""  # how this workspace has it open: edit, add or delete
    held_by: str = ""
    outdated: bool = False

    @property
    def is_controlled(self) -> bool:
        return self.submitted or self.action == "add"

    @property
    def can_check_out(self) -> bool:
        return self.submitted and not (self.action or self.held_by or self.outdated)

    @property
    def can_delete(self) -> bool:
        return self.is_controlled and not (self.held_by or self.outdated)


def _set_writable(file: Path, writable: bool) -> None:
    mode = file.stat().st_mode
    file.chmod(mode | stat.S_IWUSR if writable else mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))


def _remove(file: Path) -> None:
    if file.exists():
        _set_writable(file, True)  # Windows will not delete a read-only file
        file.unlink()


class Perforce:
    """Each public operation is one round trip, however many files it is given, and none while it has no files."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._folder = engine.project.folder / "Intermediate" / "MockDepot"
        index = self._folder / "index.json"
        stored = json.loads(index.read_bytes()) if index.exists() else {}
        self.enabled: bool = stored.get("enabled", False)
        self.reachable = True
        self.round_trips = 0
        self.files = {engine.project.folder / name: FileState(**kept) for name, kept in stored.get("files", {}).items()}

    @property
    def available(self) -> bool:
        return self.enabled and self.reachable

    def state(self, file: Path) -> FileState:
        return self.files.get(file) or FileState()

    def is_modified(self, file: Path) -> bool:
        return self.state(file).submitted and file.exists() and file.read_bytes() != self._copy(file).read_bytes()

    def store(self) -> None:
        files = {self._name(file): asdict(state) for file, state in self.files.items()}
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / "index.json").write_text(
            json.dumps({"mock_depot": FORMAT, "enabled": self.enabled, "files": files}), encoding="utf-8"
        )

    def _name(self, file: Path) -> str:
        return file.relative_to(self._engine.project.folder).as_posix()

    def _copy(self, file: Path) -> Path:
        return self._folder / self._name(file)

    def update_status(self, files: Sequence[Path]) -> bool:
        """The game thread waits for the server behind a progress window, which ticks Slate."""
        if files and self.available:
            self.round_trips += 1
            self._engine.loop.slate_tick()
        return self.available

    def _operate(self, files: Sequence[Path], action: str, allowed: Iterable[bool]) -> list[Path]:
        """Opens what it can, and gives those files."""
        opened = [file for file, may in zip(files, allowed, strict=True) if may] if self.update_status(files) else []
        for file in opened:
            self.files.setdefault(file, FileState()).action = action
        if opened:
            self.store()
        return opened

    def check_out(self, files: Sequence[Path]) -> bool:
        opened = self._operate(files, "edit", [self.state(file).can_check_out for file in files])
        for file in filter(Path.exists, opened):
            _set_writable(file, True)
        return len(opened) == len(files)

    def add(self, files: Sequence[Path]) -> bool:
        content = self._engine.project.mounts["Game"]
        allowed = [file.is_relative_to(content) and not self.state(file).is_controlled for file in files]
        return all(map(Path.exists, files)) and len(self._operate(files, "add", allowed)) == len(files)

    def delete(self, files: Sequence[Path]) -> bool:
        opened = self._operate(files, "delete", [self.state(file).can_check_out for file in files])
        for file in opened:
            _remove(file)
        return len(opened) == len(files)

    def revert(self, files: Sequence[Path]) -> bool:
        """Writes the depot's version anew, even over an equal one. A file that was marked for add stays."""
        if not self.update_status(files):
            return False
        for file in files:
            state = self.state(file)
            if state.action in ("edit", "delete"):
                _remove(file)
                file.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self._copy(file), file)
                _set_writable(file, False)
            state.action = ""
        self.store()
        return True

    def submit(self, files: Sequence[Path]) -> bool:
        if not self.update_status(files) or not all(self.state(file).action for file in files):
            return False
        self.take_in(files)
        return True

    def take_in(self, files: Iterable[Path]) -> None:
        """Makes the files as they are the depot's newest versions."""
        for file in files:
            self.files[file] = FileState(submitted=file.exists())
            if file.exists():
                self._copy(file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, self._copy(file))
                _set_writable(file, False)
        self.store()

    def open_for_save(self, files: Sequence[Path], emptied: Sequence[Path] = ()) -> None:
        """FEditorFileUtils::CheckoutPackages, which an unattended save calls before and after it writes."""
        if self.update_status(files):
            if deleted := [file for file in files if self.state(file).action == "delete" and file not in emptied]:
                self.revert(deleted)
            self.check_out([file for file in files if self.state(file).can_check_out])
            self.add([file for file in files if file.exists() and not self.state(file).is_controlled])

    def open_for_rename(self, files: Sequence[Path]) -> bool:
        """FAssetRenameManager::AutoCheckOut: all of the files or none."""
        states = list(map(self.state, files))
        if not self.update_status(files) or any(state.held_by or state.outdated for state in states):
            return False
        return self.check_out([file for file in files if self.state(file).can_check_out])

    def clean_up(self, file: Path) -> None:
        """ObjectTools::CleanupAfterSuccessfulDelete. A file that cannot be opened for delete stays, with a warning."""
        state = self.state(file)
        if not self.enabled:
            file.unlink(missing_ok=True)
            return
        self.update_status([file])
        action = state.action
        if action:
            self.revert([file])
        if not state.submitted or (not state.can_delete and not action and not is_read_only(file)):
            file.unlink(missing_ok=True)
        elif not (state.can_delete and self.delete([file])):
            self._engine.log.warning("LogObjectTools", f"SCC failed to open '{file}' for deletion.")

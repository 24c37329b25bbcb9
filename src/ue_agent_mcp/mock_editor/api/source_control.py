"""The editor's source control helpers, after SourceControlHelpers.cpp."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..engine.assets import package_named_by
from .bases import StructBase
from .core import Object
from .declare import Property, running, static


def _flag() -> Property:
    return Property("bool", read_only=True)


class SourceControlState(StructBase, module="SourceControl", positional=False):
    filename = Property("str", read_only=True)
    is_valid = _flag()
    can_check_out = _flag()
    is_checked_out = _flag()
    is_current = _flag()
    is_source_controlled = _flag()
    is_added = _flag()
    is_deleted = _flag()
    is_ignored = _flag()
    is_modified = _flag()
    can_add = _flag()
    is_conflicted = _flag()
    is_checked_out_other = _flag()
    checked_out_other = Property("str", read_only=True)


def _files(names: Iterable[str]) -> list[Path]:
    """Each name is a file's path or an asset's."""
    engine = running()
    packages = ((name, package_named_by(name)) for name in names)
    return [engine.disk.existing(p) or engine.disk.file_for(p, False) or engine.full_path(n) for n, p in packages]


def _state(file: Path) -> tuple[Any, ...]:
    provider = running().source_control
    state = provider.state(file)
    values = {
        "filename": file.as_posix(),
        "is_valid": True,
        "can_check_out": state.can_check_out,
        "is_checked_out": state.action == "edit",
        "is_current": not state.outdated,
        "is_source_controlled": state.is_controlled,
        "is_added": state.action == "add",
        "is_deleted": state.action == "delete",
        "is_modified": provider.is_modified(file),
        "can_add": not state.is_controlled,
        "is_checked_out_other": bool(state.held_by),
        "checked_out_other": state.held_by,
    }
    return tuple(values.get(name, False) for name in SourceControlState._parameters)


class SourceControl(Object, module="SourceControl"):
    @static(returns="bool")
    def is_enabled(cls) -> bool:
        return running().source_control.enabled

    @static(returns="bool")
    def is_available(cls) -> bool:
        return running().source_control.available

    @static(returns="str")
    def current_provider(cls) -> str:
        return "Perforce" if running().source_control.enabled else "None"

    @static("Array[str], bool", "Array[SourceControlState]")
    def query_file_states(cls, files: tuple[str, ...], silent: bool = False) -> list[tuple[Any, ...]]:
        """Empty while the server cannot be reached."""
        paths = _files(files)
        return list(map(_state, paths)) if running().source_control.update_status(paths) else []

    @static("Array[str], bool", "bool")
    def check_out_files(cls, files: tuple[str, ...], silent: bool = False) -> bool:
        """Checks out nothing if one of the files cannot be."""
        provider, paths = running().source_control, _files(files)
        closed = [file for file in paths if provider.state(file).action not in ("edit", "add")]
        possible = provider.update_status(paths) and all(provider.state(file).can_check_out for file in closed)
        return not paths or (possible and provider.check_out(closed))

    @static("Array[str], bool", "bool")
    def mark_files_for_add(cls, files: tuple[str, ...], silent: bool = False) -> bool:
        return running().source_control.add(_files(files))

    @static("Array[str], bool", "bool")
    def mark_files_for_delete(cls, files: tuple[str, ...], silent: bool = False) -> bool:
        """Erases each file in the end, even a read-only one that could not be opened for delete."""
        provider, paths = running().source_control, _files(files)
        if not provider.update_status(paths):
            return not paths
        provider.revert([file for file in paths if provider.state(file).action in ("edit", "add")])
        marked = provider.delete([file for file in paths if provider.state(file).submitted])
        for file in filter(Path.exists, paths):
            file.chmod(0o644)
            file.unlink()
        return marked

    @static("str, bool", "bool")
    def revert_file(cls, file: str, silent: bool = False) -> bool:
        """Memory and the asset registry are not told."""
        return running().source_control.revert(_files([file]))

    @static("Array[str], bool", "bool")
    def revert_unchanged_files(cls, files: tuple[str, ...], silent: bool = False) -> bool:
        """Looks at the files alone, whatever is unsaved, and answers True whatever it did."""
        provider, paths = running().source_control, _files(files)
        if not provider.update_status(paths):
            return not paths
        provider.revert(
            [file for file in paths if provider.state(file).action == "edit" and not provider.is_modified(file)]
        )
        return True

    @static("Array[str], str, bool, bool", "bool")
    def check_in_files(
        cls, files: tuple[str, ...], description: str, silent: bool = False, keep_checked_out: bool = False
    ) -> bool:
        provider, paths = running().source_control, _files(files)
        return provider.submit(paths) and (not keep_checked_out or provider.check_out(paths))

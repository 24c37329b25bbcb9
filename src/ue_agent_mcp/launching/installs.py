"""The engines that Epic's launcher and source builds have registered on this computer."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

SOURCE_BUILDS_KEY = r"SOFTWARE\Epic Games\Unreal Engine\Builds"
LAUNCHER_KEY = r"SOFTWARE\EpicGames\Unreal Engine"


def registered_engines() -> list[tuple[str, Path]]:
    """Each engine's association and root folder. The lists outlive what they name, so a folder may be gone."""
    return [(canonical_association(name), Path(root)) for name, root in (*_from_launcher(), *_from_system())]


def canonical_association(name: str) -> str:
    """A GUID is written with or without braces and in either case; a version with or without `UE_`."""
    return name.strip().strip("{}").upper().removeprefix("UE_")


def epic_settings_folder() -> Path:
    if sys.platform == "win32":
        # MCP clients pass on few environment variables.
        return Path(os.environ.get("PROGRAMDATA") or r"C:\ProgramData") / "Epic"
    return Path.home() / ("Library/Application Support" if sys.platform == "darwin" else ".config") / "Epic"


def launcher_list_fault() -> str | None:
    """Why the launcher's list, if there is one, cannot be read."""
    try:
        _launcher_entries()
    except (OSError, ValueError) as error:
        return f"{_launcher_list()} cannot be read: {error}"
    return None


def _launcher_list() -> Path:
    return epic_settings_folder() / "UnrealEngineLauncher" / "LauncherInstalled.dat"


def _launcher_entries() -> list[object]:
    if not _launcher_list().exists():
        return []
    match json.loads(_launcher_list().read_bytes()):
        case {"InstallationList": list(entries)}:
            return entries
    raise ValueError("it has no InstallationList")


def _from_launcher() -> Iterator[tuple[str, str]]:
    with suppress(OSError, ValueError):
        for entry in _launcher_entries():
            match entry:
                # The list also holds plugins and games.
                case {"AppName": str(name), "InstallLocation": str(root)} if name.startswith("UE_"):
                    yield name, root


if sys.platform == "win32":
    import itertools
    import winreg

    def _from_system() -> Iterator[tuple[str, str]]:
        # Both enumerations end with an OSError.
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, SOURCE_BUILDS_KEY) as builds:
            for index in itertools.count():
                name, root, _ = winreg.EnumValue(builds, index)
                yield name, str(root)
        access = winreg.KEY_READ | winreg.KEY_WOW64_64KEY
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, LAUNCHER_KEY, access=access) as versions:
            for index in itertools.count():
                name = winreg.EnumKey(versions, index)
                with suppress(OSError), winreg.OpenKey(versions, name, access=access) as version:
                    yield name, str(winreg.QueryValueEx(version, "InstalledDirectory")[0])

else:

    def _from_system() -> Iterator[tuple[str, str]]:
        try:
            content = (epic_settings_folder() / "UnrealEngine" / "Install.ini").read_bytes()
        except OSError:
            return
        section = ""
        # The engine writes UTF-16 as soon as a file holds a letter outside ASCII.
        for line in map(str.strip, content.decode(json.detect_encoding(content), "replace").splitlines()):
            name, equals, root = line.partition("=")
            if line.startswith("["):
                section = line.lower()
            elif section == "[installations]" and equals and not line.startswith(";"):
                yield name, root.strip().strip('"')

"""Finds a project's `.uproject`, and reads and edits its engine version and plugin list."""

import re
from pathlib import Path

from ue_agent_mcp.editor.discovery import typed_path
from ue_agent_mcp.envelope import Json
from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.problem import Problem

BRIDGE, PYTHON = "UEAgentBridge", "PythonScriptPlugin"
OLDEST_ENGINE, NEWEST_ENGINE = (5, 6), (5, 8)
_SUPPORTED = "{}.{} to {}.{}".format(*OLDEST_ENGINE, *NEWEST_ENGINE)
_REFERENCES: dict[str, Json] = {
    PYTHON: {"Name": PYTHON, "Enabled": True, "TargetAllowList": ["Editor"]},
    # Optional, so that the project still opens for a colleague who lacks the plugin's folder.
    BRIDGE: {"Name": BRIDGE, "Enabled": True, "Optional": True, "TargetAllowList": ["Editor"]},
}


def locate(project: str | Path) -> Path:
    """The `.uproject` of a project that is given by its folder or that file."""
    path = typed_path(project).resolve()
    if path.is_file() and path.suffix.lower() == ".uproject":
        return path
    files = files_in(path)
    if len(files) == 1:
        return files[0]
    if files:
        names = ", ".join(file.name for file in files)
        raise Problem(f"{path} holds several projects: {names}.", "Give --project the .uproject that you mean.")
    nearby = files_in(path.parent) or sorted([*path.glob("*/*.uproject"), *path.glob("*/*/*.uproject")])
    guess = f" Did you mean {' or '.join(map(str, nearby[:3]))}?" if nearby else ""
    raise Problem(f"There is no Unreal project at {path}.", f"Give --project a .uproject or its folder.{guess}")


def around_working_folder() -> Path | None:
    folder = next((folder for folder in (Path.cwd(), *Path.cwd().parents) if files_in(folder)), None)
    return locate(folder) if folder else None


def read(file: Path) -> Document:
    descriptor = Document.read(file)
    if not descriptor.data:
        raise Problem(f"{file} is empty.", "Restore it from source control or a backup.")
    plugins = descriptor.data.get(_spelling(descriptor.data, "Plugins"), [])
    if not isinstance(plugins, list) or not all(isinstance(reference, dict) for reference in plugins):
        raise Problem(f'In {file}, "Plugins" is not a list of objects.', "Correct the file, and run this again.")
    return descriptor


def engine_association(descriptor: Document) -> str:
    return str(descriptor.data.get(_spelling(descriptor.data, "EngineAssociation")) or "").strip()


def check_engine(descriptor: Document) -> str | None:
    """Raises `Problem` if the engine is too old. Returns a caution if it is not known to be supported."""
    association = engine_association(descriptor)
    match = re.match(r"(?:UE_?)?(\d+)\.(\d+)", association)
    if not match:
        return f"The project names no engine version, as with a source build. The plugin needs Unreal {_SUPPORTED}."
    version = (int(match[1]), int(match[2]))
    if version < OLDEST_ENGINE:
        raise Problem(
            f"{descriptor.path} is for Unreal {association}, which is too old: the plugin needs {_SUPPORTED}.",
            "Convert the project to a newer engine, and run this again.",
        )
    return f"Unreal {association} is newer than the plugin knows ({_SUPPORTED})." if version > NEWEST_ENGINE else None


def switched_off(descriptor: Document) -> list[str]:
    """Those of the two plugins that the project turns off. Unlisted, the bridge is on, and turns Python on."""
    return [name for name in _REFERENCES if not all(map(_is_enabled, _references(descriptor, name).values()))]


def require_editor_target(descriptor: Document) -> None:
    for name in _REFERENCES:
        for reference in _references(descriptor, name).values():
            allowed = reference.get("TargetAllowList") or reference.get("WhitelistTargets") or ["Editor"]
            denied = reference.get("TargetDenyList") or reference.get("BlacklistTargets") or []
            if "Editor" not in str(allowed) or "Editor" in str(denied):
                raise Problem(
                    f"{descriptor.path} keeps {name} out of the editor with a target list.",
                    'Put "Editor" in that entry\'s TargetAllowList, and take it out of its TargetDenyList.',
                )


def with_plugins_on(descriptor: Document) -> Document:
    key = _spelling(descriptor.data, "Plugins")
    if key not in descriptor.data:
        return descriptor.with_value([key], list(_REFERENCES.values()))
    for name, new in _REFERENCES.items():
        references = _references(descriptor, name)
        if not references:
            descriptor = descriptor.with_value([key, len(descriptor.data[key])], new)
        for index, reference in references.items():
            if not _is_enabled(reference):
                descriptor = descriptor.with_value([key, index, _spelling(reference, "Enabled")], True)
    return descriptor


def as_before_install(descriptor: Document) -> Document:
    """Takes the bridge out. Python goes back to what the backup from `install` shows, and stays if there is none."""
    if not _references(descriptor, BRIDGE):
        return descriptor
    before = next((old for old in descriptor.earlier_versions() if not _has_on(old, BRIDGE)), None)
    if before and with_plugins_on(before).text == descriptor.text:
        return before
    key = _spelling(descriptor.data, "Plugins")
    for index in reversed(_references(descriptor, BRIDGE)):
        descriptor = descriptor.without([key, index])
    if before is None or _has_on(before, PYTHON):
        return descriptor
    for index, reference in reversed(_references(descriptor, PYTHON).items()):
        if _references(before, PYTHON):
            descriptor = descriptor.with_value([key, index, _spelling(reference, "Enabled")], False)
        elif reference == _REFERENCES[PYTHON]:
            descriptor = descriptor.without([key, index])
    return descriptor if descriptor.data[key] or key in before.data else descriptor.without([key])


def files_in(folder: Path) -> list[Path]:
    # Names that start with "._" are the metadata that macOS leaves on shared drives.
    return sorted(file for file in folder.glob("*.uproject") if file.is_file() and not file.name.startswith("._"))


def _references(descriptor: Document, name: str) -> dict[int, Json]:
    plugins = descriptor.data.get(_spelling(descriptor.data, "Plugins"), [])
    return {
        index: reference
        for index, reference in enumerate(plugins)
        if str(reference.get(_spelling(reference, "Name"))).lower() == name.lower()
    }


def _has_on(descriptor: Document, name: str) -> bool:
    return any(map(_is_enabled, _references(descriptor, name).values()))


def _is_enabled(reference: Json) -> bool:
    return str(reference.get(_spelling(reference, "Enabled"))).lower() == "true"


def _spelling(fields: Json, key: str) -> str:
    """The engine matches keys in any letter case."""
    return next((own for own in fields if own.lower() == key.lower()), key)

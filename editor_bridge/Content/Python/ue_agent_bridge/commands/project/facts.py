"""What the project is, its plugins and its settings."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import unreal

from ...engine import config_files, editor
from ..arguments import Cursor, Limit, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

Query = Annotated[str, Arg("Words that must all occur.", maxLength=500)]

_HEADLINES = {
    "ProjectName": "title",
    "ProjectVersion": "version",
    "GameDefaultMap": "default_map",
    "EditorStartupMap": "startup_map",
    "GlobalDefaultGameMode": "game_mode",
}


def _engine_folder() -> Path:
    return editor.full_path(unreal.Paths.engine_dir())


def _settings(context: Context) -> list[config_files.Setting]:
    return config_files.read(context.runtime.project.file.parent / "Config", _engine_folder() / "Config")


def _meets(query: str | None, text: str) -> bool:
    return all(word in text.casefold() for word in (query or "").casefold().split())


@command(Effect.READ, Example())
def get_project_info(context: Context) -> dict[str, Any]:
    """Gives the project's name and folder, the engine's version and folder, its default map and game mode, and its C++
    modules."""
    project = context.runtime.project
    named = {s.key: s.value for s in _settings(context) if s.section.startswith("/Script/EngineSettings.")}
    modules = (project.file.parent / "Source").glob("**/*.Build.cs")
    return {
        "name": project.file.stem,
        "file": str(project.file),
        "engine": project.engine_version,
        "engine_folder": str(_engine_folder()),
        **{name: named.get(key) for key, name in _HEADLINES.items()},
        "modules": sorted(file.name.removesuffix(".Build.cs") for file in modules),
        "source_control_provider": editor.source_control_provider(),
    }


@command(Effect.READ, Example({"query": "python"}))
def list_plugins(
    context: Context, query: Query | None = None, limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Lists the plugins that are enabled, with their versions. One that is not listed is off or not installed."""
    library, folder = unreal.PluginBlueprintLibrary, context.runtime.project.file.parent
    described = {name: library.get_plugin_description(name) or "" for name in sorted(editor.enabled_plugins())}

    def shown(name: str) -> dict[str, Any]:
        base = library.get_plugin_base_dir(name)
        return {
            "name": name,
            "version": library.get_plugin_version_name(name),
            "description": described[name][:200],
            "in_project": bool(base and editor.full_path(base).is_relative_to(folder)),
        }

    return page(
        "plugins", [name for name, text in described.items() if _meets(query, f"{name} {text}")], shown, limit, cursor
    )


@command(Effect.READ, Example({"query": "default map"}))
def get_project_settings(
    context: Context, query: Query | None = None, limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Reads Project Settings from the config (.ini) files: rendering, maps, input, physics, packaging. With no query,
    all that the project sets; with one, the engine's defaults too."""
    found = [
        setting
        for setting in _settings(context)
        if _meets(query, f"{setting.file} {setting.section} {setting.key}") and (query or setting.source == "project")
    ]
    found.sort(key=lambda setting: setting.source != "project")
    return page("settings", found, asdict, limit, cursor)

"""Listing, saving, copying and moving assets."""

import fnmatch
from typing import Annotated, Any

import unreal

from ..changes import AddAsset, MoveAsset, SavePackages
from ..changes.change import asset_subject
from ..engine import assets as project_assets
from ..engine import classes, packages, reflection, spelling
from ..errors import Refusal, near_matches
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, UNSAVED_REFERENCES
from .arguments import AssetNames, Cursor, Limit, Name, page
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

Destination = Annotated[Name, Arg("The new path, a new name in the same folder, or a folder/ to keep the name in.")]


@command(Effect.READ, Example({"path": "/Game/Props", "class": "MaterialInterface"}), listed=True)
def list_assets(
    context: Context,
    path: Annotated[Name, Arg("A folder.")] = "/Game",
    class_: Annotated[str | None, Arg("Such as StaticMesh, MaterialInterface or World.")] = None,
    name: Annotated[str | None, Arg("A glob, or part of the name.")] = None,
    recursive: bool = True,
    limit: Limit = 100,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Lists assets and levels, without loading them."""
    if context.history.watcher.facts.scanning_assets:
        context.warnings.append("The editor is still scanning for assets, so this list may be incomplete.")
    entries = project_assets.entries_under(_existing_folder(path), recursive)
    if class_:
        kinds = _kinds_of(class_, {entry.asset_class for entry in entries})
        entries = [entry for entry in entries if entry.asset_class in kinds]
    if name:
        glob = name.casefold() if set(name) & set("*?") else f"*{name.casefold()}*"
        entries = [entry for entry in entries if fnmatch.fnmatchcase(entry.path.rpartition("/")[2].casefold(), glob)]
    unsaved = context.history.watcher.facts.unsaved

    def show(entry: project_assets.AssetEntry) -> dict[str, Any]:
        return {"path": entry.path, "class": entry.asset_class, **({"unsaved": True} if entry.path in unsaved else {})}

    return page("assets", sorted(entries, key=lambda entry: entry.path), show, limit, cursor)


def _existing_folder(name: str) -> str:
    path = spelling.package_path(name) or "/Game"
    path = path if path.startswith("/") else f"/Game/{path}"
    if path == "/Game" or project_assets.entries_under(path):
        return path
    folders = project_assets.folders()
    if same := [folder for folder in folders if folder.casefold() in (path.casefold(), f"/game{path.casefold()}")]:
        return same[0]
    raise Refusal(
        "not_found",
        f"No folder {path[:200]!r} holds assets.",
        "Leave `path` out to list the whole project.",
        allowed=near_matches(path, folders),
    )


def _kinds_of(wanted: str, present: set[str]) -> set[str]:
    """Those of the present class names that are the wanted class or derive from it."""
    wanted = {"level": "World", "map": "World"}.get(spelling.fold(wanted), wanted)
    base = classes.native(wanted)
    named = {kind for kind in present if spelling.fold(kind) == spelling.fold(wanted)}
    if base is None and not named:
        raise classes.unknown(wanted, unreal.Object)
    return named | {kind for kind in present if base and reflection.python_type(kind, base)}


@command(
    Effect.SAVE,
    Example(
        {"assets": ["/Game/Props/MI_Crate"]},
        setup=[("set_material_properties", {"asset_path": "/Game/Props/MI_Crate", "values": {"Roughness": 0.3}})],
    ),
    needs=[NO_PLAY],
    listed=True,
    destructive=True,
)
def save_assets(context: Context, assets: AssetNames) -> Plan:
    """Saves the named assets, with any unsaved edits of the person's in them. A rollback still covers your changes."""
    paths = {project_assets.require(name).path for name in assets}
    return save_plan(context, paths)


def save_plan(context: Context, paths: set[str]) -> Plan:
    """A level is saved with its external actors."""
    watcher = context.history.watcher
    candidates = packages.dirty() | set(watcher.tracked)
    due = {p for p in candidates if project_assets.owner_of(p) in paths and not watcher.is_settled(p)}
    saved = sorted(set(map(project_assets.owner_of, due)))
    data = {"saved": saved, "already_saved": sorted(paths.difference(saved))}
    return Plan([SavePackages.planned(due)] if due else [], lambda _: data)


def _source_and_destination(asset_path: str, destination: str) -> tuple[str, str]:
    source = project_assets.path_of(project_assets.resolve(asset_path, unreal.Object))
    path = spelling.package_path(destination)
    if destination.rstrip().endswith(("/", "\\")) or project_assets.folder_named(path):
        path += "/" + source.rpartition("/")[2]
    elif "/" not in path:
        path = f"{source.rpartition('/')[0]}/{path}"
    return source, project_assets.new_path(path)


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Props/MI_Crate", "destination": "/Game/Props/MI_Crate_Wet"}),
    needs=[NO_PLAY, ASSETS_SCANNED],
)
def duplicate_asset(context: Context, asset_path: Name, destination: Destination) -> Plan:
    """Copies an asset. The source stays, nothing is saved, and the copy stays unsaved until save_assets."""
    source, path = _source_and_destination(asset_path, destination)
    return Plan([AddAsset(**asset_subject(path), copy_of=source)], lambda _: {"asset_path": path, "saves": []})


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Props/MI_Crate", "destination": "/Game/Materials/MI_Crate"}),
    needs=[NO_PLAY, ASSETS_SCANNED, UNSAVED_REFERENCES],
    destructive=True,
)
def move_asset(context: Context, asset_path: Name, destination: Destination) -> Plan:
    """Moves or renames an asset. The editor saves it and each package that uses it, which a dry run lists in `saves`,
    so the move is refused while one of those has unsaved changes."""
    move = MoveAsset.planned(*_source_and_destination(asset_path, destination))

    def describe(_: object) -> dict[str, Any]:
        redirector = None if context.dry_run else packages.file_of(move.thing).exists()
        return {"asset_path": move.destination, "saves": move.describe()["saves"], "left_redirector": redirector}

    return Plan([move], describe)

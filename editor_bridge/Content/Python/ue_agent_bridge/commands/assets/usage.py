"""What uses an asset and what it uses, and pointing those references elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

import unreal

from ...changes import planning
from ...engine import asset_usage, packages, plain, references
from ...engine import assets as project_assets
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY, UNSAVED_REFERENCES
from ..arguments import Cursor, Limit, Name, in_words, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg
from .choosing import AssetClass, Folder, existing_folder, of_class


@command(Effect.READ, Example({"asset_path": "/Game/Props/MI_Crate", "depth": 2}), needs=[ASSETS_SCANNED])
def get_asset_references(
    context: Context,
    asset_path: Name,
    direction: Literal["referencers", "dependencies"] = "referencers",
    depth: Annotated[int, Arg(minimum=1, maximum=20)] = 1,
    limit: Limit = 200,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """The Reference Viewer: what uses a mesh, material, texture or other asset, or what it depends on, by hard and soft
    references, as last saved. Loads nothing. Actors of a World Partition level count as that level."""
    start = project_assets.require(asset_path).path
    if unsaved := sorted(set(map(project_assets.owner_of, context.history.watcher.facts.unsaved))):
        context.warnings.append(f"References in the unsaved changes of {in_words(unsaved)} are not counted.")
    is_backwards = direction == "referencers"
    follow = project_assets.saved_referencers if is_backwards else project_assets.saved_dependencies
    rows: dict[str, dict[str, Any]] = {}
    frontier = [start]
    for distance in range(1, depth + 1):
        found: dict[str, dict[str, Any]] = {}
        for origin in frontier:
            packages_of_origin = [origin, *([] if is_backwards else _external_actors(origin))]
            for package, is_hard in _neighbours(packages_of_origin, follow).items():
                path = project_assets.owner_of(package)
                if path != start and path not in rows and not path.startswith("/Script/"):
                    row = found.setdefault(path, {"path": path, "reference": "soft", "depth": distance, "via": origin})
                    row |= {"reference": "hard"} if is_hard else {}
                    row |= {"external_actors": row.get("external_actors", 0) + 1} if path != package else {}
        rows |= found
        frontier = sorted(found)

    def show(row: dict[str, Any]) -> dict[str, Any]:
        entry = project_assets.entry_at(row["path"])
        return {**row, **({"class": entry.asset_class} if entry else {"missing": True})}

    ordered = sorted(rows.values(), key=lambda row: (row["depth"], row["path"]))
    return {"asset_path": start, **page(direction, ordered, show, limit, cursor)}


def _external_actors(level: str) -> list[str]:
    _, mount, rest = level.split("/", 2)
    found = project_assets.registry().get_assets_by_path(unreal.Name(f"/{mount}/__ExternalActors__/{rest}"), True)
    return [name for data in found or () if project_assets.owner_of(name := str(data.package_name)) == level]


def _neighbours(origins: list[str], follow: Callable[..., list[str]]) -> dict[str, bool]:
    """Each package next to any of these, looking through redirectors, and whether a hard reference leads there."""
    found: dict[str, bool] = {}
    waiting, passed = [(origin, True) for origin in origins], set(origins)
    while waiting:
        origin, is_hard = waiting.pop()
        hard = set(follow(origin, soft=False)) if is_hard else set()
        for package in follow(origin):
            if not project_assets.is_redirector(package):
                found[package] = found.get(package, False) or package in hard
            elif package not in passed:
                passed.add(package)
                waiting.append((package, package in hard))
    return found


@command(Effect.READ, Example({"path": "/Game/Props"}), needs=[NO_PLAY, ASSETS_SCANNED, UNSAVED_REFERENCES])
def find_unused_assets(
    context: Context,
    path: Folder = "/Game",
    class_: AssetClass | None = None,
    limit: Limit = 200,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Finds the unreferenced assets in a folder, to clean up a project: those that no level, config file, unsaved work
    or used asset leads to. One with `used_by` is used only by other unused assets, and must be deleted with them."""
    entries = project_assets.entries_under(existing_folder(path))
    unused = asset_usage.unused(entries, context.history.store)
    listed = of_class(sorted((entry for entry in entries if entry.path in unused), key=lambda e: e.path), class_)
    if listed:
        context.warnings.append("An asset that code loads by its name, or by scanning a folder, is listed as unused.")

    def size(entry: project_assets.AssetEntry) -> int:
        file = packages.file_of(entry.path)
        return file.stat().st_size if file.exists() else 0

    def show(entry: project_assets.AssetEntry) -> dict[str, Any]:
        users = {"used_by": sorted(unused[entry.path])} if unused[entry.path] else {}
        return {"path": entry.path, "class": entry.asset_class, "bytes": size(entry), **users}

    return {**page("assets", listed, show, limit, cursor), "bytes": sum(map(size, listed))}


@command(
    Effect.EDIT,
    Example({"asset_path": "/Game/Props/M_Crate", "replacement": "/Game/Props/M_Unused"}),
    needs=[NO_PLAY, ASSETS_SCANNED],
    destructive=True,
)
def replace_references(context: Context, asset_path: Name, replacement: Name) -> Plan:
    """Swaps one asset for another wherever loaded actors and other assets use it, as to consolidate duplicates. Nothing
    is saved or deleted. `remaining` has the users that it cannot reach: closed levels, unloaded actors and graphs."""
    old = project_assets.resolve(asset_path, unreal.Object)
    families = (unreal.MaterialInterface, unreal.Texture, type(old))
    new = project_assets.resolve(replacement, next(family for family in families if isinstance(old, family)))
    old_path, new_path = project_assets.path_of(old), project_assets.path_of(new)
    if old_path == new_path:
        raise Refusal("validation", f"{old_path} cannot replace itself.", "Name another asset as the replacement.")
    if old.get_class().get_name().endswith("Blueprint"):
        hint = "Spawn the new Blueprint's actors, and delete the old ones."
        raise Refusal("unsupported", "A placed actor's class cannot be replaced in a way that goes back.", hint)
    changes = []
    for holder in references.holders({old_path: old}):
        if holder.name not in _with_parents(new) and not holder.name.startswith("/Engine/"):
            after = plain.with_references(holder.value, lambda owner: new_path if owner == old_path else owner)
            changes.append(replace(planning.clear_reference(holder, {}), after=after, incidental=False))
    reached = {change.package for change in changes}
    users = _neighbours([old_path], project_assets.saved_referencers).keys() - reached
    remaining = sorted({project_assets.owner_of(user) for user in users if not user.startswith("/Engine/")})
    changed = sorted(set(map(project_assets.owner_of, reached)))
    changes.sort(key=lambda change: not change.undoable)
    return Plan(changes, lambda _: {"changed": changed, "remaining": remaining})


def _with_parents(asset: Any) -> list[str]:
    """These must keep their references, or the replacement would be its own ancestor."""
    parent = asset.get_editor_property("parent") if isinstance(asset, unreal.MaterialInstance) else None
    return [project_assets.path_of(asset), *(_with_parents(parent) if parent else ())]

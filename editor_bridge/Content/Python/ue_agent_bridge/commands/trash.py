"""Deleting assets to the trash, and bringing them back."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import unreal

from ..changes import AddAsset, AddLevel, Change, MoveAsset, RemoveAsset, RestoreRedirector, SetValue, planning
from ..changes.change import asset_subject
from ..engine import assets as project_assets
from ..engine import packages, references, spelling
from ..errors import MAX_ALLOWED, Refusal, near_matches
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT, UNSAVED_REFERENCES
from ..storage.trash import TrashItem
from .arguments import AssetNames, ConfirmToken, Cursor, Limit, Name, page, timestamp
from .context import Context
from .declare import Effect, Example, Plan, command
from .performing import perform
from .schema import Arg

_DELETE_UNUSED = ("delete_assets", {"assets": ["/Game/Props/M_Unused"]})


@command(
    Effect.EDIT,
    Example(_DELETE_UNUSED[1]),
    needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT, UNSAVED_REFERENCES],
    listed=True,
    destructive=True,
)
def delete_assets(
    context: Context,
    assets: AssetNames,
    permanent: Annotated[bool, Arg("Keep no copy. Needs confirmation.")] = False,
    force: Annotated[bool, Arg("Clear references to them. Needs confirmation.")] = False,
    confirm_token: ConfirmToken | None = None,
) -> dict[str, Any]:
    """Moves assets to the trash for 30 days, unsaved edits included. Refuses one that anything else still uses."""
    history = context.history
    paths = list(dict.fromkeys(project_assets.path_of(project_assets.resolve(name, unreal.Object)) for name in assets))
    using = references.referencers(paths, history.store)
    cleared = _cleared_references(paths) if force else []
    _require_unused(using, cleared, force)
    if not permanent and not context.dry_run:
        history.janitor.require_room(context.settings.store_limit_mb)
    changes = [*cleared, *(RemoveAsset(**asset_subject(path)) for path in references.users_first(using))]
    users = sorted({project_assets.owner_of(user) for path in paths for user in using[path]}.difference(paths))
    loss = f"This deletes {', '.join(sorted(paths))}" + (" for good" if permanent else " to the trash")
    loss += f", and breaks the references from {', '.join(users)}." if users else "."
    confirm = partial(context.confirm, loss, [change.describe() for change in cleared], confirm_token)
    items: list[str] = []

    def describe(applied: Sequence[Change]) -> dict[str, Any]:
        items.extend(change.trash_item for change in applied if isinstance(change, RemoveAsset) and change.trash_item)
        return {"deleted": paths, "trash_items": [] if permanent else items}

    data = perform(context, Plan(changes, describe, confirm if permanent or users else None))
    # Only now, since a delete that fails midway is taken back from the trash.
    if permanent:
        history.janitor.purge_from_trash(items)
    return data


def _cleared_references(paths: list[str]) -> list[SetValue]:
    """Each reference that the engine would null without telling, as a change that a rollback can take back."""
    targets = {path: project_assets.resolve(path, unreal.Object) for path in paths}
    holders = [holder for holder in references.holders(targets) if holder.name not in targets]
    return [planning.clear_reference(holder, targets) for holder in holders]


def _require_unused(using: dict[str, set[str]], cleared: list[SetValue], force: bool) -> None:
    for path, users in using.items():
        outside = users - using.keys()
        # The file of a closed level keeps its reference, which works again once the asset is restored.
        if force and not project_assets.require(path).asset_class.endswith("Blueprint"):
            covered = {change.package for change in cleared}
            outside = {package for package in outside - covered if packages.is_loaded(package)}
        if named := sorted(set(map(project_assets.owner_of, outside))):
            raise Refusal(
                "referenced",
                f"{path} is used by {', '.join(named[:MAX_ALLOWED])}"
                + (", in a way that could not be restored afterwards." if force else "."),
                "Call fix_redirectors first."
                if all(map(project_assets.is_redirector, named))
                else "Point those at another asset with replace_references and save them, or delete them too.",
                referencers=named,
            )


@command(Effect.READ, Example(setup=[_DELETE_UNUSED]))
def list_trash(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the deleted assets that can be restored, newest first."""

    def show(item: TrashItem) -> dict[str, Any]:
        return {
            "item": item.item,
            "name": item.name,
            "class": item.asset_class,
            "deleted_at": timestamp(item.deleted_at),
            "has_unsaved_edits": item.content != item.last_saved,
        }

    return page("items", context.history.store.trash.items(), show, limit, cursor)


def find_item(items: list[TrashItem], wanted: str) -> TrashItem:
    path = spelling.package_path(wanted).casefold()
    named = [item for item in items if path in (item.name.casefold(), item.name.rpartition("/")[2].casefold())]
    matches = [item for item in items if item.item == wanted.strip().lower()] or named
    if len(matches) > 1:
        raise Refusal(
            "ambiguous",
            f"The trash holds {len(matches)} items named {wanted!r}.",
            "Give the id of one. They are listed newest first.",
            allowed=[item.item for item in matches[:MAX_ALLOWED]],
        )
    if not matches:
        raise Refusal(
            "not_found",
            f"The trash has no item {wanted[:200]!r}.",
            "list_trash shows the items.",
            allowed=near_matches(wanted, (item.name for item in items)),
        )
    return matches[0]


@command(
    Effect.EDIT, Example({"item": "/Game/Props/M_Unused"}, setup=[_DELETE_UNUSED]), needs=[NO_PLAY, ASSETS_SCANNED]
)
def restore_from_trash(context: Context, item: Annotated[Name, Arg("An item's id, or the asset's path.")]) -> Plan:
    """Brings a deleted asset back to its path, together with any deleted assets that it uses."""
    items = context.history.store.trash.items()
    newest = {trashed.name: trashed for trashed in reversed(items)}
    order: list[TrashItem] = []

    def add_after_its_dependencies(trashed: TrashItem) -> None:
        newest.pop(trashed.name, None)
        for path in trashed.refers_to:
            if path in newest and project_assets.entry_at(path) is None:
                add_after_its_dependencies(newest[path])
        order.append(trashed)

    add_after_its_dependencies(find_item(items, item))
    _require_nothing_moved_away(context, order)
    kinds = {project_assets.LEVEL_CLASS: AddLevel, project_assets.REDIRECTOR_CLASS: RestoreRedirector}
    changes = [kinds.get(t.asset_class, AddAsset)(**asset_subject(t.name), trash_item=t.item) for t in order]
    return Plan(changes, lambda _: {"restored_assets": [trashed.name for trashed in order]})


def _require_nothing_moved_away(context: Context, items: Sequence[TrashItem]) -> None:
    """A move rewrites no file in the trash, so the asset would load without what it uses."""
    moves = (record.change for record in context.whole_history().journal.moves if record.live)
    used = {path: item.name for item in items for path in item.refers_to if not project_assets.is_taken(path)}
    for move in (move for move in moves if isinstance(move, MoveAsset) and move.thing in used):
        raise Refusal(
            "validation",
            f"{used[move.thing]} uses {move.thing}, which has since been moved to {move.destination}.",
            "Move that back, restore this, and then move it again.",
        )


@command(Effect.PERMANENT, Example(setup=[_DELETE_UNUSED]), destructive=True)
def empty_trash(
    context: Context,
    item: Annotated[Name | None, Arg("Only this item. Omit for all.")] = None,
    confirm_token: ConfirmToken | None = None,
) -> dict[str, Any]:
    """Deletes what is in the trash for good, so that no undo or rollback can bring it back. Needs confirmation."""
    items = context.history.store.trash.items()
    doomed = [find_item(items, item)] if item else items
    if doomed:
        loss = f"This deletes {', '.join(trashed.name for trashed in doomed)} from the trash for good."
        context.confirm(loss, [trashed.item for trashed in doomed], confirm_token)
    if not context.dry_run:
        context.history.janitor.purge_from_trash(trashed.item for trashed in doomed)
    return {"items": [{"item": trashed.item, "name": trashed.name} for trashed in doomed]}

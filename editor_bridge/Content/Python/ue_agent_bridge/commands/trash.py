"""Deleting assets to the trash, and bringing them back."""

from datetime import UTC, datetime
from typing import Annotated, Any

import unreal

from ..changes import AddAsset, RemoveAsset
from ..changes.change import asset_subject
from ..engine import assets as project_assets
from ..engine import references, spelling
from ..errors import MAX_ALLOWED, Refusal, near_matches
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ..storage.trash import TrashItem
from .arguments import AssetNames, Cursor, Limit, Name, page
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

_DELETE_UNUSED = ("delete_assets", {"assets": ["/Game/Props/M_Unused"]})


@command(Effect.EDIT, Example(_DELETE_UNUSED[1]), needs=[NO_PLAY, ASSETS_SCANNED], listed=True, destructive=True)
def delete_assets(context: Context, assets: AssetNames) -> Plan:
    """Moves assets to the trash, unsaved edits included. Refuses one that anything else still uses."""
    paths = list(dict.fromkeys(project_assets.path_of(project_assets.resolve(name, unreal.Object)) for name in assets))
    using = references.referencers(paths, context.history.store)
    for path in paths:
        if outside := sorted(set(map(project_assets.owner_of, using[path].difference(paths)))):
            raise Refusal(
                "referenced",
                f"{path} is used by {', '.join(outside[:MAX_ALLOWED])}.",
                "Point those at another asset and save them, or delete them in the same call.",
                referencers=outside,
            )
    return Plan([RemoveAsset(**asset_subject(path)) for path in references.users_first(using)])


@command(Effect.READ, Example(setup=[_DELETE_UNUSED]))
def list_trash(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the deleted assets that can be restored, newest first."""

    def show(item: TrashItem) -> dict[str, Any]:
        return {
            "item": item.item,
            "name": item.name,
            "class": item.asset_class,
            "deleted_at": datetime.fromtimestamp(item.deleted_at, UTC).isoformat(timespec="seconds"),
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
    changes = [AddAsset(**asset_subject(trashed.name), trash_item=trashed.item) for trashed in order]
    return Plan(changes, lambda _: {"restored_assets": [trashed.name for trashed in order]})

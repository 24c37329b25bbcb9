"""The answer to an undo or a rollback."""

from collections.abc import Collection, Mapping
from typing import Any

from ..changes import AddActor, AddAsset, Change, RemoveActor, RemoveAsset, SetValue
from ..engine import assets
from .records import Record
from .verdict import Left, Outcome

MAX_LISTED_CHANGES = 50
_NEEDS_ATTENTION = ("saved_on_disk", "deleted_not_restored", "recreated", "kept_user_edits", "unresolved")


def listed_changes(changes: Collection[Change]) -> dict[str, Any]:
    shown = [change.describe() for change, _ in zip(changes, range(MAX_LISTED_CHANGES), strict=False)]
    return {"changes": shown, "change_count": len(changes)}


def _item(record: Record, left: Left) -> dict[str, Any]:
    change = record.change
    return {
        "target": change.label,
        **({"id": change.thing} if change.level else {}),
        **({"property": change.name} if isinstance(change, SetValue) else {}),
        "change": change.kind,
        **left.details,
        "step": record.step.number,
        "reason": left.reason,
    }


def build(
    taken: Collection[Record],
    left: Mapping[Record, Left],
    applied: Collection[Change],
    resaved: Collection[str],
    stale: Collection[str],
) -> dict[str, Any]:
    """`applied` are the changes that took the work back, and `stale` the packages whose files still hold some."""
    cancelled = {record for record, why in left.items() if why.outcome is Outcome.CANCELLED}
    reported = sorted((record for record, why in left.items() if why.reason), key=lambda r: r.order, reverse=True)

    def items(*outcomes: Outcome) -> list[dict[str, Any]]:
        return [_item(record, left[record]) for record in reported if left[record].outcome in outcomes]

    def paths(kind: type[Change]) -> list[str]:
        return sorted({change.thing for change in applied if isinstance(change, kind)})

    still_deleted = [r for r in reported if isinstance(r.change, RemoveActor | RemoveAsset) and left[r].still_shows]
    data: dict[str, Any] = {
        "undone": len({record.step for record in (*taken, *cancelled)}),
        "removed_assets": paths(RemoveAsset),
        "restored_assets": paths(AddAsset),
        "resaved": sorted(set(map(assets.owner_of, resaved))),
        "saved_on_disk": sorted(set(map(assets.owner_of, stale))),
        "deleted_not_restored": [record.change.label for record in still_deleted],
        "recreated": [{"id": c.thing, "label": c.label} for c in applied if isinstance(c, AddActor)],
        "kept_user_edits": items(Outcome.KEPT),
        "unresolved": items(Outcome.UNRESOLVED, Outcome.SUPERSEDED),
    }
    return {
        "verdict": "pass_with_warnings" if any(data[name] for name in _NEEDS_ATTENTION) else "pass",
        **data,
    }


def warnings_for(data: Mapping[str, Any]) -> list[str]:
    warnings = []
    if data["recreated"]:
        warnings.append(
            "The actors in `recreated` are copies with new GUIDs. Sequencer and the Level Blueprint may have lost them."
        )
    if data["saved_on_disk"]:
        warnings.append(
            "The files in `saved_on_disk` still hold the agent's version. Saving them could have saved the person's"
            " unsaved edits too, or they are read-only or were replaced. Ask the person to save them."
        )
    if data["removed_assets"]:
        warnings.append("Removed assets are in the trash. Deleting one can make the editor clear its undo history.")
    return warnings

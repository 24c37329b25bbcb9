"""A rollback's preview and its result, in words for a message box."""

from collections.abc import Mapping, Sequence
from typing import Any

_MOST_NAMED = 8
_HEADINGS = {
    "removed_assets": "Assets moved to the trash",
    "restored_assets": "Assets brought back",
    "resaved": "Files saved again",
    "checked_out": "Files checked out",
    "recreated": "Actors that come back as copies, which Sequencer and the Level Blueprint may lose",
    "kept_user_edits": "Your edits, which stay",
    "unresolved": "Not taken back",
    "deleted_not_restored": "Still deleted",
    "saved_on_disk": "Files that hold the agent's version until you save them",
    "released": "Checkouts given up",
    "still_open": "Still open in source control, for you to revert or submit",
}


def _name(item: str | Mapping[str, Any]) -> str:
    if isinstance(item, str):
        return item
    name = " ".join(item[key] for key in ("label", "target", "property") if key in item)
    return f"{name}: {item['reason']}" if item.get("reason") else name


def _listing(heading: str, names: Sequence[str], total: int) -> str:
    more = [f"and {total - _MOST_NAMED} more"] if total > _MOST_NAMED else []
    return "\n    ".join([f"{heading}:", *names[:_MOST_NAMED], *more])


def _details(data: Mapping[str, Any]) -> list[str]:
    lists = {heading: data[key] for key, heading in _HEADINGS.items() if data.get(key)}
    return [_listing(heading, list(map(_name, items[:_MOST_NAMED])), len(items)) for heading, items in lists.items()]


def _steps(data: Mapping[str, Any]) -> str:
    return f"{data['undone']} step{'' if data['undone'] == 1 else 's'}"


def question(session: Mapping[str, Any], preview: Mapping[str, Any], warnings: Sequence[str]) -> str:
    lead = f"Roll back the session {session['name']!r} of {session['agent']!r}? That takes back {_steps(preview)}."
    changes = [_name({**change, "target": change.get("target", change["change"])}) for change in preview["changes"]]
    listed = [_listing("Changes taken back", changes, preview["change_count"])] if changes else []
    # A warning that names a field of the reply is the agent's version of a heading above.
    notes = [warning for warning in warnings if "`" not in warning]
    return "\n\n".join([lead, *listed, *_details(preview), *notes])


def outcome(data: Mapping[str, Any]) -> str:
    return "\n\n".join([f"Took back {_steps(data)}.", *_details(data)])

"""What taking work back will do, or has done, in a person's words."""

from collections.abc import Iterable

from ue_agent_mcp.envelope import Envelope, Json
from ue_agent_mcp.panel import wording
from ue_agent_mcp.panel.values import one_line, shown, visible

_NEEDS_CONFIRMATION = "The real run needs confirmation. "
# The sections below say what these warnings say to an agent.
_SAID_BY_SECTIONS = ("`recreated`", "`saved_on_disk`")
_IN_SECTIONS = ("add_asset", "remove_asset", "add_level", "remove_level", "restore_packages")
# The reply's field, its heading before and after the act, and whether it needs the person's attention.
_SECTIONS = (
    ("kept_user_edits", "Your own work, which stays", "Your own work, which stayed", True),
    ("unresolved", "Cannot be taken back", "Could not be taken back", True),
    ("saved_on_disk", "You will need to save these", "Save these: the files still hold the agent's version", True),
    ("recreated", "These come back as copies", "Back as copies: Sequencer and Blueprints may have lost them", True),
    ("restored", "Back to the checkpoint's copy", "Back to the checkpoint's copy", False),
    ("restored_assets", "Coming back from the trash", "Back from the trash", False),
    ("removed_assets", "Going to the trash", "Moved to the trash", False),
    ("resaved", "Will be saved again", "Saved again", False),
)


def report(reply: Envelope) -> Json:
    data, warnings = reply["data"], reply.get("warnings", [])
    is_preview = bool(data.get("dry_run"))
    changes = [wording.change(listed) for listed in data["changes"] if listed["change"] not in _IN_SECTIONS]
    sections = [
        {"heading": before if is_preview else after, "attention": attention, "lines": _lines(data[field])}
        for field, before, after, attention in _SECTIONS
        if data.get(field)
    ]
    losses = [text.removeprefix(_NEEDS_CONFIRMATION) for text in warnings if text.startswith(_NEEDS_CONFIRMATION)]
    notes = [text for text in warnings if not any(mark in text for mark in (_NEEDS_CONFIRMATION, *_SAID_BY_SECTIONS))]
    return {
        "revision": reply["revision"],
        "steps": data.get("undone"),
        "does_nothing": not data["changes"] and not data.get("undone"),
        "changes": changes,
        "unlisted": data.get("change_count", len(data["changes"])) - len(data["changes"]),
        "sections": sections,
        "has_own_work": bool(data.get("kept_user_edits")),
        "loss": visible(losses[0]) if losses else None,
        "notes": list(map(visible, notes)),
    }


def _lines(items: Iterable[str | Json]) -> list[str]:
    return [one_line(item if isinstance(item, str) else item.get("label") or _left_behind(item)) for item in items]


def _left_behind(item: Json) -> str:
    subject = wording.short_name(item["target"])
    if "property" in item:
        subject += f", {wording.property_name(item['property'])}"
    now = f" It is {shown(item['current_value'])['text']}." if "current_value" in item else ""
    return f"{subject}: {item['reason'].replace('The person ', 'You ')}{now}"

"""The bridge's replies in a person's words. The panel and `ue-agent-mcp activity` show the same ones."""

import re

from ue_agent_mcp.envelope import Json
from ue_agent_mcp.panel.values import before_and_after, one_line, shown

PERSON = "person"

STATES = {
    "undone": "Undone",
    "partly_undone": "Partly undone",
    "left": "Passed over by an undo",
    "lost": "Lost in a crash",
}
_TAKING_BACK = {"undo": "Undid", "revert_step": "Reverted", "rollback_agent_session": "Rolled back"}
_WHOLE_COMMANDS = {
    "redo": "Redid what was undone",
    "recover_work": "Recovered work after a crash",
    "restore_checkpoint": "Restored a checkpoint",
    "discard_pending_edits": "Discarded unsaved edits",
}
# For each kind of change: what was done, and to what.
_KINDS = {
    "set_value": ("Changed", "item"),
    "set_part": ("Changed", "asset"),
    "edit_package": ("Edited", "asset"),
    "add_actor": ("Placed", "actor"),
    "remove_actor": ("Deleted", "actor"),
    "add_asset": ("Created", "asset"),
    "remove_asset": ("Deleted", "asset"),
    "import_asset": ("Imported", "asset"),
    "remove_redirector": ("Removed", "redirector"),
    "restore_redirector": ("Restored", "redirector"),
    "move_asset": ("Moved", "asset"),
    "add_level": ("Created", "level"),
    "remove_level": ("Deleted", "level"),
    "open_level": ("Opened", "level"),
    "save": ("Saved", "file"),
}
# Their changes are only values, but "Changed" would hide what they are for.
_VERBS = {
    "attach_actors": "Attached",
    "detach_actors": "Detached",
    "lock_actors": "Locked",
    "unlock_actors": "Unlocked",
    "add_component": "Added a component to",
    "remove_component": "Removed a component from",
}
_TRANSFORMS = {"Location": "Moved", "Rotation": "Rotated", "Scale": "Scaled"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def who(agent: str) -> str:
    return "You" if agent == PERSON else one_line(agent)


def plain_name(name: str) -> str:
    """`set_transform` gives "Set transform"."""
    words = one_line(name).replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def short_name(target: str) -> str:
    """An asset without its folder."""
    return one_line(target.rpartition("/")[2] if target.startswith("/") else target)


def property_name(path: str) -> str:
    """As the Details panel has it: with no component in front."""
    name = re.split(r"[.:]", path, maxsplit=1)[-1].removeprefix("relative_")
    return plain_name(name.removesuffix("3d") if name == "scale3d" else name)


def step(row: Json) -> Json:
    """One of get_activity's steps."""
    changes = list(map(change, row["changes"]))
    return {
        "step": row["step"],
        "at": row["at"],
        "who": who(row["agent"]),
        "agent": row["agent"],
        "command": row["command"],
        "session": row["session"],
        "session_name": row["session_name"] and one_line(row["session_name"]),
        "headline": _headline(row, changes),
        "state": row["state"],
        "state_name": STATES.get(row["state"]) or ("Saved" if row["saved"] and _is_edit(row) else None),
        "can_revert": row["can_revert"],
        "changes": changes,
        "unlisted": row["change_count"] - len(changes),
    }


def _is_edit(row: Json) -> bool:
    """Of a step that writes files itself, "saved" would be no news."""
    return not {"set_value", "set_part", "edit_package"}.isdisjoint(row["kinds"])


def _headline(row: Json, changes: list[Json]) -> str:
    command, kinds = row["command"], row["kinds"]
    if command in _TAKING_BACK and changes:
        return "Brought back what the session had undone"
    if command in _TAKING_BACK:
        count = row["took_back_count"]
        what = f"step {row['took_back'][0]}" if count == 1 else counted(count, "step") if count else "nothing"
        return f"{_TAKING_BACK[command]} {what}"
    if command in _WHOLE_COMMANDS:
        return _WHOLE_COMMANDS[command]
    if command == "batch" and len(kinds) > 1:
        return f"Made {counted(row['change_count'], 'change')} at once"
    # Setting values goes along with most other kinds of change.
    main = [kind for kind in kinds if kind != "set_value"] or kinds
    if "add_level" in main:
        main = [kind for kind in main if kind != "open_level"]
    first = next((listed for listed in row["changes"] if [listed["change"]] == main), None)
    if first is None or first["change"] not in _KINDS:
        return plain_name(command)
    verb, noun = _KINDS[first["change"]]
    if "property" in first:
        noun = "actor" if "id" in first else "asset"
        properties = {listed["property"] for listed in changes}
        if len(properties) == 1:
            verb = _TRANSFORMS.get(properties.pop(), verb)
        verb = _VERBS.get(command, verb)
    elif "trash_item" in first and first["change"] in ("add_asset", "add_level"):
        verb = "Restored"
    targets = first.get("packages") or [first["target"]]
    count = len(targets) if "packages" in first else row["target_count"]
    what = short_name(targets[0]) if count == 1 else counted(count, noun)
    return f"{verb} {what}{' for good' if first.get('permanent') else ''}"


def change(listed: Json) -> Json:
    """A `property` with its values `before` and `after`, or else a `note`."""
    targets = listed.get("packages") or [listed.get("target", "")]
    row = {"target": one_line(", ".join(map(short_name, targets))), "path": one_line(", ".join(targets))}
    if "property" in listed:
        values = before_and_after(_attached_to(listed["before"]), _attached_to(listed["after"]))
        return {**row, "property": property_name(listed["property"]), **values}
    return {**row, "property": None, "note": one_line(_note(listed))}


def _attached_to(value: object) -> object:
    """Any value but an attachment stays as it is."""
    match value:
        case {"parent": _, "socket": socket, "label": label}:
            return f"{label or 'another actor'}{'' if socket in ('', 'None') else f', at {socket}'}"
    return value


def _note(listed: Json) -> str:
    match listed:
        case {"summary": str(summary)}:
            return summary
        case {"change": "add_actor"}:
            source = short_name(listed.get("source", "")).rpartition(".")[2]
            place = f" at {shown(listed['location'])['text']}" if "location" in listed else ""
            return f"New {source}{place}" if source else f"Put back{place}"
        case {"change": "remove_actor"}:
            return "Removed from the level"
        case {"change": "add_asset" | "add_level", "trash_item": _}:
            return "Back from the trash"
        case {"change": "add_asset" | "add_level", "copy_of": source}:
            return f"A copy of {source}"
        case {"change": "add_asset", "parent": parent}:
            return f"An instance of {parent}"
        case {"change": "add_asset"}:
            return "New asset"
        case {"change": "add_level"}:
            return "New level"
        case {"change": "restore_redirector"}:
            return "Back from the trash"
        case {"change": "remove_asset" | "remove_level" | "remove_redirector"}:
            return "Gone for good" if listed.get("permanent") else "To the trash"
        case {"change": "import_asset"}:
            return f"From {listed['file']}"
        case {"change": "move_asset"}:
            return f"To {listed['destination']}"
        case {"change": "open_level"}:
            return f"Opened in place of {short_name(listed['previous'])}"
        case {"change": "save"}:
            return "Written to disk"
        case {"change": "restore_packages"}:
            return "Back to the earlier copy"
    return plain_name(listed["change"])

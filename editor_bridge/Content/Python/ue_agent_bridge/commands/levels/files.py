"""The open level: what it is, saving it, and opening or creating another."""

from dataclasses import replace
from typing import Annotated, Any

from ...changes import AddLevel, OpenLevel
from ...engine import actors, assets, clipboard, identity, partition, spelling
from ...engine import levels as open_levels
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, LEVEL_NAMED, LEVEL_SAVED, NO_PLAY
from ..arguments import Cursor, Limit, Name, in_words, page
from ..assets import save_plan
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg


@command(Effect.READ, Example(), listed=True)
def get_world_info(context: Context) -> dict[str, Any]:
    """Gives the project, the open level, its actor count, the selection, and what is unsaved."""
    facts = context.history.watcher.facts
    session = context.history.journal.session
    data = {
        "project": context.runtime.project.file.stem,
        "engine": context.runtime.project.engine_version,
        "level": facts.level,
        "playing": facts.playing,
        "world_partition": facts.partitioned,
        "unsaved": sorted(set(map(assets.owner_of, facts.unsaved))),
        "session": session and session.id,
    }
    if facts.playing:
        context.warnings.append("Play is running, and the editor hides its actors until it ends.")
        return {**data, "actor_count": None, "selected": None}
    context.warnings += partition.coverage_notes()
    return {
        **data,
        "actor_count": len(identity.all_actors()),
        "selected": list(map(actors.summary, actors.selection())),
    }


@command(
    Effect.SAVE,
    Example(setup=[("set_transform", {"actors": ["Crate"], "location": {"z": 75}})]),
    needs=[NO_PLAY, LEVEL_NAMED],
    listed=True,
    destructive=True,
)
def save_level(context: Context) -> Plan:
    """Saves the open level and its sublevels, with any unsaved edits of the person's. A rollback still covers your
    changes."""
    facts = context.history.watcher.facts
    return save_plan(context, {facts.level, *facts.unsaved_levels})


@command(Effect.EDIT, Example({"level": "/Game/Maps/Other"}), needs=[NO_PLAY, LEVEL_SAVED], listed=True)
def open_level(context: Context, level: Annotated[Name, Arg("Such as /Game/Maps/Other.")]) -> Plan:
    """Opens another level, which clears the editor's undo history. Refused while the open one has unsaved changes."""
    path = open_levels.resolve(level)
    is_open = path == context.history.watcher.facts.level
    return Plan([] if is_open else [OpenLevel.planned(path)], lambda _: {"level": path})


@command(
    Effect.EDIT,
    Example({"level": "/Game/Maps/Demo_Dusk", "copy_of": "/Game/Maps/Demo"}),
    needs=[NO_PLAY, LEVEL_SAVED, ASSETS_SCANNED],
)
def create_level(
    context: Context,
    level: Annotated[Name, Arg("The new level's path.")],
    copy_of: Annotated[Name | None, Arg("A level or template to duplicate. Omit for a blank one.")] = None,
    world_partition: Annotated[bool, Arg("For a blank level.")] = False,
) -> Plan:
    """Makes a blank level (map), or duplicates a level as a copy that leaves the original untouched. Saves it and
    opens it, which clears the editor's undo history. Refused while the open level has unsaved changes."""
    if copy_of and world_partition:
        message = "A copy uses World Partition only if its source does."
        raise Refusal("invalid_arguments", message, "Leave `world_partition` or `copy_of` out.")
    source = open_levels.resolve(copy_of) if copy_of else ""
    beside_source = source.startswith("/Game/") and "/" not in spelling.package_path(level)
    path = assets.new_path(f"{source.rpartition('/')[0]}/{level.strip()}" if beside_source else level)

    def describe(_: object) -> dict[str, Any]:
        if not context.dry_run and (shared := open_levels.sublevels()):
            context.warnings.append(f"The sublevels are not copied: editing {in_words(shared)} changes {source} too.")
        return {"level": path}

    opening = replace(OpenLevel.planned(path), is_new=True)
    return Plan([AddLevel.new(path, source, world_partition), opening], describe)


@command(Effect.READ, Example(), needs=[NO_PLAY])
def list_levels(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the project's levels (maps) without loading them, and the streaming sublevels of the open one."""
    paths = sorted(entry.path for entry in assets.entries_under("/Game") if entry.asset_class == assets.LEVEL_CLASS)
    return {
        "open": context.history.watcher.facts.level,
        "sublevels": open_levels.sublevels(),
        "receives_new_actors": clipboard.receiving_level(),
        **page("levels", paths, str, limit, cursor),
    }

"""The open level: what it is, saving it, opening another, and building its navigation."""

import time
from collections.abc import Generator
from typing import Annotated, Any

import unreal

from ..changes import OpenLevel
from ..engine import actors, assets, identity, partition
from ..engine import levels as open_levels
from ..errors import Refusal
from ..guards.preconditions import LEVEL_NAMED, LEVEL_SAVED, NO_PLAY
from .arguments import Name
from .assets import save_plan
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg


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
    entry = assets.require(level)
    if entry.asset_class != assets.LEVEL_CLASS:
        raise Refusal(
            "validation",
            f"{entry.path} exists, but is a {entry.asset_class}, not a level.",
            "list_assets with class World shows the levels.",
        )
    is_open = entry.path == context.history.watcher.facts.level
    return Plan([] if is_open else [OpenLevel.planned(entry.path)], lambda _: {"level": entry.path})


@command(Effect.CONTROL, Example(), needs=[NO_PLAY])
def build_navigation(context: Context) -> Generator[None, None, dict[str, Any]]:
    """Rebuilds the level's navigation mesh, which can hold the editor for minutes: run it with start_job. The mesh is
    derived data, so undo leaves it as built."""
    volumes = sum(isinstance(actor, unreal.NavMeshBoundsVolume) for actor in identity.all_actors())
    if not volumes:
        context.warnings.append("The level has no loaded NavMeshBoundsVolume, so there is nowhere to build.")
    if context.dry_run:
        return {"bounds_volumes": volumes, "seconds": None}
    started = time.monotonic()
    open_levels.start_navigation_build()
    while open_levels.is_building_navigation():
        yield
    return {"bounds_volumes": volumes, "seconds": round(time.monotonic() - started, 2)}

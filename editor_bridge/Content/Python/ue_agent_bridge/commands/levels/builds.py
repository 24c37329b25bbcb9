"""Building a level's derived data, which no undo takes back."""

import time
from collections.abc import Generator
from typing import Any, Literal

import unreal

from ...engine import editor, identity, packages
from ...engine import levels as open_levels
from ...errors import Refusal, engine_error
from ...guards.preconditions import LEVEL_NAMED, LIVE_EDITOR, NO_PLAY
from ..context import Context
from ..declare import Effect, Example, command


@command(Effect.CONTROL, Example(), needs=[NO_PLAY])
def build_navigation(context: Context) -> Generator[None, None, dict[str, Any]]:
    """Rebuilds the level's navigation mesh, which can hold the editor for minutes: run it with start_job. The mesh is
    derived data, so undo leaves it as built."""
    if lock := context.locks.on_path(editor.open_level_path()):
        raise lock.refusal()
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


@command(Effect.CONTROL, Example(), needs=[NO_PLAY, LEVEL_NAMED, LIVE_EDITOR])
def build_lighting(
    context: Context,
    quality: Literal["preview", "medium", "high", "production"] = "preview",
    reflection_captures: bool = True,
) -> dict[str, Any]:
    """Bakes the level's static lighting (lightmaps), which can hold the editor for hours: run it with start_job. It
    saves nothing. Lightmaps are derived data, so undo leaves them as built."""
    if editor.world().get_world_settings().get_editor_property("force_no_precomputed_lighting"):
        raise Refusal(
            "validation",
            "The level's World Settings have force_no_precomputed_lighting on, so a build would only drop lightmaps.",
            "Lumen and movable lights need no build. To bake, switch that off with set_properties first.",
        )
    if lock := context.locks.on_path(editor.open_level_path()):
        raise lock.refusal()
    packages.require_writable(editor.open_level_path())
    if context.dry_run:
        return {"seconds": None, "unsaved": []}
    started, unsaved = time.monotonic(), packages.dirty()
    level = getattr(unreal.LightingBuildQuality, f"QUALITY_{quality.upper()}")
    if not editor.subsystem(unreal.LevelEditorSubsystem).build_light_maps(level, reflection_captures):
        raise engine_error(
            "The lighting build failed or was cancelled. The project may not allow static lighting.",
            made_no_changes=packages.dirty() == unsaved,
        )
    return {"seconds": round(time.monotonic() - started, 2), "unsaved": sorted(packages.dirty() - unsaved)}

"""Two of Map Check's many tests. Its messages reach Python only through the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import scene
from .objects import UObject

if TYPE_CHECKING:
    from .core import Engine


def run(engine: Engine) -> None:
    warnings = []
    placed: dict[object, UObject] = {}
    for actor in engine.actors.all():
        if not actor.is_a("StaticMeshActor"):
            continue
        mesh = actor["static_mesh_component"]["static_mesh"]
        if mesh is None:
            warnings.append(f"{actor['label']} Static mesh actor has NULL StaticMesh property")
        elif (first := placed.setdefault((mesh, scene.world_pose(actor["root_component"])), actor)) is not actor:
            warnings.append(f"{actor['label']} is in the same location as {first['label']}")
    for message in warnings:
        engine.log.warning("MapCheck", message)
    engine.log.write("MapCheck", f"Map check complete: 0 Error(s), {len(warnings)} Warning(s), took 0.1ms to complete.")

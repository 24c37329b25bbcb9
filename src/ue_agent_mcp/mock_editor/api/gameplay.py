"""Spawning as a game does it. Python reaches these functions only through `call_method`."""

from __future__ import annotations

from ..engine import scene
from ..engine.maths import Pose
from ..engine.objects import UObject, UType
from .core import BlueprintFunctionLibrary
from .declare import method, running


class GameplayStatics(BlueprintFunctionLibrary):
    @method("Object, Class, Transform, SpawnActorCollisionHandlingMethod", "Actor")
    def _BeginDeferredActorSpawnFromClass(
        self, world_context_object: UObject, actor_class: UObject | None, spawn_transform: Pose, collision: str = ""
    ) -> UObject | None:
        """No factory runs, and the label is the class's name even if another actor has it."""
        engine = running()
        if not isinstance(actor_class, UType) or "Actor" not in actor_class.lineage or actor_class.abstract:
            engine.log.warning("LogSpawn", "SpawnActor failed because the class is abstract or no actor")
            return None
        actor = engine.actors.create(actor_class)
        engine.actors.set_label(actor, actor_class.name)
        return actor

    @method("Actor, Transform", "Actor")
    def _FinishSpawningActor(self, actor: UObject | None, spawn_transform: Pose) -> UObject | None:
        if actor and (root := actor["root_component"]):
            scene.place(root, *spawn_transform[:2])
        return actor

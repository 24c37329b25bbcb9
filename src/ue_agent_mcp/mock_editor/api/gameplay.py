"""What a game asks of its world. Python reaches the spawning functions only through `call_method`."""

from __future__ import annotations

from ..engine import scene
from ..engine.maths import Pose
from ..engine.objects import UObject, UType
from ..engine.simulation import Simulation
from .core import BlueprintFunctionLibrary
from .declare import method, running, static


def _game(context: UObject | None) -> Simulation | None:
    return running().levels.simulation if context is not None and context.package.playing else None


class GameplayStatics(BlueprintFunctionLibrary):
    @static("Object", "float")
    def get_time_seconds(cls, world_context_object: UObject | None) -> float:
        return game.seconds if (game := _game(world_context_object)) else 0.0

    @static("Object, int32", "Pawn")
    def get_player_pawn(cls, world_context_object: UObject | None, player_index: int) -> UObject | None:
        return game.player if (game := _game(world_context_object)) and player_index == 0 else None

    @static("Object, Class", "Array[Actor]")
    def get_all_actors_of_class(cls, world_context_object: UObject | None, actor_class: UType | None) -> list[UObject]:
        everyone = game.actors() if (game := _game(world_context_object)) else running().actors.all()
        return [actor for actor in everyone if world_context_object and actor_class and actor.is_a(actor_class.name)]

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

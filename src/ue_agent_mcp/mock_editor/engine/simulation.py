"""What happens during Play: time passes, a player stands at the player start, and simulated meshes fall."""

from . import bounds, maths, scene, traces
from .objects import TYPES, UObject, construct

_GRAVITY = 980.0
_SHORTEST_STEP, _LONGEST_STEP = 1 / 60, 0.4


class Simulation:
    def __init__(self, world: UObject, with_player: bool) -> None:
        self.seconds = 0.0
        self.player: UObject | None = None
        self._level = world.inners["persistentlevel"]
        self._speeds = {actor: 0.0 for actor in self.actors() if _falls(actor["root_component"])}
        if with_player:
            self.player = construct(TYPES["DefaultPawn"], "DefaultPawn_0", self._level)
            for start in [actor for actor in self.actors() if actor.is_a("PlayerStart")][:1]:
                scene.place(self.player["root_component"], *scene.world_pose(start["root_component"])[:2])

    def actors(self) -> list[UObject]:
        return [actor for actor in self._level.inners.values() if actor.is_a("Actor") and not actor.garbage]

    def step(self, seconds: float) -> None:
        seconds = min(max(seconds, _SHORTEST_STEP), _LONGEST_STEP)
        self.seconds += seconds
        for actor, speed in self._speeds.items():
            if not actor.garbage and (box := bounds.world_box(actor)):
                drop, start = (speed + _GRAVITY * seconds / 2) * seconds, box.centre
                reach = box.extent[2] + drop
                others = (other for other in self.actors() if other is not actor)
                hit = traces.first_hit(others, start, maths.add(start, (0, 0, -reach)), by_triangles=True)
                drop = hit.time * reach - box.extent[2] if hit else drop
                self._speeds[actor] = 0.0 if hit else speed + _GRAVITY * seconds
                root = actor["root_component"]
                scene.place(root, maths.add(scene.world_pose(root).location, (0, 0, -drop)))
                if start[2] < self._level.inners["worldsettings"]["kill_z"]:
                    for part in actor.tree():
                        part.garbage = True


def _falls(root: UObject | None) -> bool:
    return bool(
        root and root.is_a("StaticMeshComponent") and root["mobility"] == "MOVABLE" and all(root["body_instance"])
    )

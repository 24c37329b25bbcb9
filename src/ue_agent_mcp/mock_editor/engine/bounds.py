"""How much room things take. Every shape in the mock is a box."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from . import maths, scene
from .maths import Pose, Triple
from .objects import UObject


class Box(NamedTuple):
    low: Triple
    high: Triple

    @property
    def centre(self) -> Triple:
        return maths.times(maths.add(self.low, self.high), (0.5, 0.5, 0.5))

    @property
    def extent(self) -> Triple:
        return maths.subtract(self.high, self.centre)

    def corners(self, pose: Pose) -> list[Triple]:
        """In the world, with z changing fastest and x slowest."""
        sides = zip(self.low, self.high, strict=True)
        return [maths.compose(Pose((x, y, z)), pose).location for x, y, z in itertools.product(*sides)]


def around(points: Iterable[Triple]) -> Box | None:
    if not (axes := list(zip(*points, strict=True))):
        return None
    x, y, z = axes
    return Box((min(x), min(y), min(z)), (max(x), max(y), max(z)))


def mesh_box(mesh: UObject) -> Box:
    return Box(mesh["box_min"], mesh["box_max"])


def local_box(component: UObject) -> Box | None:
    """In the component's own space. None for one with no shape, such as a light."""
    if component.is_a("StaticMeshComponent"):
        mesh = component["static_mesh"]
        return mesh_box(mesh) if mesh and not mesh.garbage else None
    if component.is_a("BrushComponent"):
        extent = (100.0, 100.0, 100.0)
    elif component.is_a("BoxComponent"):
        extent = component["box_extent"]
    elif component.is_a("CapsuleComponent"):
        extent = (component["capsule_radius"], component["capsule_radius"], component["capsule_half_height"])
    else:
        return None
    return Box(maths.subtract(maths.ZERO, extent), extent)


def shapes(actor: UObject) -> list[tuple[UObject, Box]]:
    """The actor's components that have a shape, each with its local box."""
    return [(part, box) for part in actor.inners.values() if not part.garbage and (box := local_box(part))]


def world_box(actor: UObject) -> Box | None:
    """Aligned to the world's axes. None for an actor with no shape."""
    return around(corner for part, box in shapes(actor) for corner in box.corners(scene.world_pose(part)))

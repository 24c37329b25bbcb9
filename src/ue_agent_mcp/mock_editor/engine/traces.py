"""Line traces against the boxes of static meshes. Volumes and capsules do not block the Visibility channel."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from . import bounds, maths, scene
from .maths import Pose, Triple
from .objects import UObject


class Hit(NamedTuple):
    time: float  # from 0 at the start to 1 at the end
    normal: Triple
    component: UObject
    started_inside: bool


def first_hit(actors: Iterable[UObject], start: Triple, end: Triple, by_triangles: bool) -> Hit | None:
    """Triangles have no inside, so a trace against them leaves the shape that it starts in without a hit."""
    meshes = (shape for actor in actors for shape in bounds.shapes(actor) if shape[0].is_a("StaticMeshComponent"))
    hits = (hit for component, box in meshes if (hit := _hit(component, box, start, end)))
    return min((hit for hit in hits if not (by_triangles and hit.started_inside)), key=lambda h: h.time, default=None)


def _hit(component: UObject, box: bounds.Box, start: Triple, end: Triple) -> Hit | None:
    pose = scene.world_pose(component)
    reach = max(map(abs, pose.scale)) * (math.hypot(*box.low) + math.hypot(*box.high))
    if 0 in pose.scale or any(
        at + reach < min(a, b) or at - reach > max(a, b) for at, a, b in zip(pose.location, start, end, strict=True)
    ):
        return None
    near, far = (maths.relative(Pose(point), pose).location for point in (start, end))
    enters, leaves, face = -math.inf, 1.0, maths.ZERO
    for axis, step in enumerate(maths.subtract(far, near)):
        if abs(step) < 1e-12:
            if not box.low[axis] <= near[axis] <= box.high[axis]:
                return None
            continue
        first, last = sorted((side[axis] - near[axis]) / step for side in box)
        if first > enters:
            x, y, z = (-math.copysign(1.0, step * pose.scale[axis]) if other == axis else 0.0 for other in range(3))
            enters, face = first, (x, y, z)
        leaves = min(leaves, last)
    if enters > leaves or leaves < 0:
        return None
    return Hit(max(enters, 0.0), maths.rotate(pose.rotation, face), component, enters < 0)

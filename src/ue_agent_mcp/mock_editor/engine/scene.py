"""Where components are, and what they are attached to. Nothing here records itself for undo."""

from . import maths
from .maths import Pose, Quad, Triple
from .objects import UObject


def parent_of(component: UObject) -> UObject | None:
    """A root hangs on what it was attached to; any other component hangs on its actor's root by default."""
    root: UObject | None = component.outer.values.get("root_component") if component.outer else None
    parent: UObject | None = component["attach_parent"] or (None if root is component else root)
    return None if parent is None or parent.garbage else parent


def children_of(component: UObject) -> list[UObject]:
    return [child for child in component.attached or () if not child.garbage and child["attach_parent"] is component]


def relative_pose(component: UObject) -> Pose:
    rotation = maths.quaternion(component["relative_rotation"])
    return Pose(component["relative_location"], rotation, component["relative_scale3d"])


def world_pose(component: UObject | None) -> Pose:
    if component is None:
        return Pose()
    parent = parent_of(component)
    own = relative_pose(component)
    if parent is None:
        return own
    return _unless_absolute(component, maths.compose(own, socket_pose(parent, component["attach_socket"])), own)


def socket_pose(component: UObject, name: str) -> Pose:
    """In the world. For a socket that does not exist, it is the component's own."""
    mesh = component.values.get("static_mesh")
    for socket in mesh["sockets"] if mesh else ():
        if socket["socket_name"].lower() == name.lower():
            rotation = maths.quaternion(socket["relative_rotation"])
            return maths.compose(
                Pose(socket["relative_location"], rotation, socket["relative_scale"]), world_pose(component)
            )
    return world_pose(component)


def _unless_absolute(component: UObject, converted: Pose, given: Pose) -> Pose:
    """A part of the transform that is marked absolute is the same in the world and relative to the parent."""
    return converted._replace(**{part: getattr(given, part) for part in Pose._fields if component[f"absolute_{part}"]})


def place_relative(
    component: UObject, location: Triple | None = None, rotation: Quad | None = None, scale: Triple | None = None
) -> None:
    if location is not None:
        component["relative_location"] = location
    if rotation is not None and rotation != maths.quaternion(component["relative_rotation"]):
        component["relative_rotation"] = maths.rotator(rotation)
    if scale is not None:
        component["relative_scale3d"] = scale


def place(
    component: UObject, location: Triple | None = None, rotation: Quad | None = None, scale: Triple | None = None
) -> None:
    """Set the given parts of the world transform."""
    pose = Pose(location or maths.ZERO, rotation or maths.NO_ROTATION, scale or maths.ONE)
    if parent := parent_of(component):
        pose = _unless_absolute(component, maths.relative(pose, socket_pose(parent, component["attach_socket"])), pose)
    place_relative(component, location and pose.location, rotation and pose.rotation, scale and pose.scale)


def would_loop(component: UObject, parent: UObject | None) -> bool:
    while parent is not None and parent is not component:
        parent = parent_of(parent)
    return parent is not None


def reparent(component: UObject, parent: UObject | None, socket: str, rules: tuple[str, str, str]) -> None:
    """`rules` has an attachment rule each for location, rotation and scale."""
    world = world_pose(component)
    component["attach_parent"], component["attach_socket"] = parent, socket

    def parts(rule: str, pose: Pose) -> tuple[Triple | None, Quad | None, Triple | None]:
        location, rotation, scale = (chosen == rule for chosen in rules)
        return pose.location if location else None, pose.rotation if rotation else None, pose.scale if scale else None

    place(component, *parts("KEEP_WORLD", world))
    place_relative(component, *parts("SNAP_TO_TARGET", Pose()))


KEEP_WORLD = ("KEEP_WORLD", "KEEP_WORLD", "KEEP_WORLD")

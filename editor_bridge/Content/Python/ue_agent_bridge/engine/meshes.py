"""Reading meshes, and the edits of a static mesh that are no properties."""

from collections.abc import Mapping, Sequence
from typing import Any

import unreal

from ..errors import engine_error
from . import conversion, editor, operations, parts, plain

Mesh = unreal.StaticMesh | unreal.SkeletalMesh

_SOCKET_PROPERTIES = {
    "location": ("relative_location", "Vector"),
    "rotation": ("relative_rotation", "Rotator"),
    "scale": ("relative_scale", "Vector"),
    "preview_mesh": ("preview_static_mesh", "StaticMesh"),
}
_HULL_VERTICES, _HULL_PRECISION = 16, 100_000
_NOTHING: Any = None


def _subsystem() -> unreal.StaticMeshEditorSubsystem:
    return editor.subsystem(unreal.StaticMeshEditorSubsystem)


def slots_property(mesh: Mesh) -> str:
    return "static_materials" if isinstance(mesh, unreal.StaticMesh) else "materials"


def material_slots(mesh: Mesh) -> list[dict[str, Any]]:
    held: Any = mesh.get_editor_property(slots_property(mesh))
    return [
        {"index": index, "name": str(slot.material_slot_name), "material": plain.to_plain(slot.material_interface, "")}
        for index, slot in enumerate(held)
    ]


def size_of(mesh: Mesh) -> dict[str, Any]:
    bounds = mesh.get_bounds()
    size = {axis: 2 * half for axis, half in plain.to_plain(bounds.box_extent, "Vector").items()}
    return {"center": plain.to_plain(bounds.origin, "Vector"), "size": size}


def lods_of(mesh: Mesh) -> list[dict[str, Any]]:
    if isinstance(mesh, unreal.SkeletalMesh):
        skeletal = editor.subsystem(unreal.SkeletalMeshEditorSubsystem)
        count = unreal.SkeletalMeshEditorSubsystem.get_lod_count(mesh)
        return [{"vertices": skeletal.get_num_verts(mesh, lod)} for lod in range(count)]
    return [
        {
            "triangles": mesh.get_num_triangles(lod),
            "vertices": mesh.get_num_vertices(lod),
            "screen_size": round(size, 4),
        }
        for lod, size in enumerate(_subsystem().get_lod_screen_sizes(mesh))
    ]


def collision_of(mesh: unreal.StaticMesh) -> dict[str, Any]:
    flag = plain.to_plain(_subsystem().get_collision_complexity(mesh), "CollisionTraceFlag")
    return {
        "primitives": _subsystem().get_simple_collision_count(mesh),
        "convex_hulls": _subsystem().get_convex_collision_count(mesh),
        "complexity": flag.removeprefix("CTF_USE_").lower(),
    }


def geometry_of(asset: unreal.Object) -> dict[str, Any]:
    """What the snapshot edits of a static mesh change. Empty for any other asset."""
    if not isinstance(asset, unreal.StaticMesh):
        return {}
    return {"bounds": size_of(asset), "lods": lods_of(asset), "collision": collision_of(asset)}


def socket_names(mesh: unreal.StaticMesh) -> list[str]:
    """Only a component can list them all."""
    component = unreal.StaticMeshComponent()
    component.set_static_mesh(mesh)
    try:
        return list(map(str, component.get_all_socket_names()))
    finally:
        component.set_static_mesh(_NOTHING)


def bones_and_sockets(mesh: unreal.SkeletalMesh) -> tuple[dict[str, str | None], list[str]]:
    """Each bone with its parent, and the sockets' names. Only a component can list these."""
    component = unreal.SkeletalMeshComponent()
    component.set_skeletal_mesh_asset(mesh)
    try:
        names = map(component.get_bone_name, range(component.get_num_bones()))
        parents = {str(name): str(component.get_parent_bone(name)) for name in names}
        sockets = [name for name in map(str, component.get_all_socket_names()) if name not in parents]
    finally:
        component.set_skeletal_mesh_asset(_NOTHING)
    return {name: parent if parent in parents else None for name, parent in parents.items()}, sockets


def socket_value(socket: unreal.StaticMeshSocket) -> dict[str, Any]:
    properties = _SOCKET_PROPERTIES.items()
    return {key: plain.to_plain(socket.get_editor_property(name), type_name) for key, (name, type_name) in properties}


def _read_sockets(mesh: unreal.StaticMesh) -> dict[str, Any]:
    return {str(socket.socket_name): socket_value(socket) for socket in mesh.get_sockets_by_tag("")}


def _write_sockets(mesh: unreal.StaticMesh, values: Mapping[str, Any]) -> None:
    """A whole new socket takes the old one's place, so that a failure leaves none half set."""
    for name, value in values.items():
        old = [socket for socket in mesh.get_sockets_by_tag("") if str(socket.socket_name) == name]
        if value is not None:
            socket = unreal.StaticMeshSocket(mesh)
            socket.set_editor_property("socket_name", unreal.Name(name))
            for key, (own, type_name) in _SOCKET_PROPERTIES.items():
                socket.set_editor_property(own, conversion.to_engine(value[key], type_name, key))
            mesh.add_socket(socket)
        for socket in old:
            mesh.remove_socket(socket)


SOCKETS = parts.declare(
    parts.PartKind(
        "socket",
        lambda thing: isinstance(thing, unreal.StaticMesh),
        _read_sockets,
        _write_sockets,
        undoable=False,
        refers=True,
    )
)
"""Those with no tag, which are the ones that the mesh itself can list."""


@operations.operation
def generate_lods(mesh: unreal.StaticMesh, percents: Sequence[float], screen_sizes: Sequence[float] | None) -> Any:
    """The engine applies the first entry to LOD 0 itself."""
    sizes = [1.0, *(screen_sizes or [0.0] * len(percents))]
    pairs = zip([100.0, *percents], sizes, strict=True)
    settings = editor.as_array(unreal.StaticMeshReductionSettings(percent / 100, size) for percent, size in pairs)
    _subsystem().set_lods(mesh, unreal.StaticMeshReductionOptions(screen_sizes is None, settings))
    if _subsystem().get_lod_count(mesh) != len(sizes):
        raise engine_error(f"The editor did not give {mesh.get_name()} {len(sizes)} LODs.")
    return lods_of(mesh)


@operations.operation
def generate_collision(mesh: unreal.StaticMesh, shape: str | None, hulls: int, complexity: str | None) -> Any:
    if shape:
        _subsystem().remove_collisions(mesh)
    if shape == "convex":
        _subsystem().set_convex_decomposition_collisions(mesh, hulls, _HULL_VERTICES, _HULL_PRECISION)
    elif shape and shape != "none":
        _subsystem().add_simple_collisions(mesh, getattr(unreal.ScriptCollisionShapeType, shape.upper()))
    body: Any = mesh.get_editor_property("body_setup")
    if complexity and body:
        flag = getattr(unreal.CollisionTraceFlag, f"CTF_USE_{complexity.upper()}")
        body.set_editor_property("collision_trace_flag", flag)
    made = collision_of(mesh)
    has_shapes = made["primitives"] + made["convex_hulls"] > 0
    if (shape and has_shapes == (shape == "none")) or complexity not in (None, made["complexity"]):
        raise engine_error(f"The editor did not give {mesh.get_name()} that collision.")
    return made

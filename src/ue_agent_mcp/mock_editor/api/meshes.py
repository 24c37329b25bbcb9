"""Static and skeletal meshes. The mock keeps their counts and bounds, not their vertices."""

from __future__ import annotations

import math
from typing import Any

from ..engine import bounds
from ..engine.maths import ONE
from ..engine.objects import UObject
from .bases import EnumBase, StructBase
from .components import MeshComponent
from .core import Object
from .declare import Property, component, internal, method, running
from .structs import writable
from .textures import IMPORT_DATA, StreamableRenderAsset

_BOX_LOD = (12, 24, 1.0)  # triangles, vertices, screen size


class StaticMaterial(StructBase):
    material_interface = writable("MaterialInterface")
    material_slot_name = writable("Name")


class SkeletalMaterial(StructBase):
    material_interface = writable("MaterialInterface")
    material_slot_name = writable("Name")


class MeshNaniteSettings(StructBase, positional=False):
    enabled = writable("bool")
    keep_percent_triangles = writable("float", 1.0)
    fallback_percent_triangles = writable("float", 1.0)


class CollisionTraceFlag(EnumBase, module="PhysicsCore"):
    CTF_USE_DEFAULT = 0
    CTF_USE_SIMPLE_AND_COMPLEX = 1
    CTF_USE_SIMPLE_AS_COMPLEX = 2
    CTF_USE_COMPLEX_AS_SIMPLE = 3


class BodySetupCore(Object, module="PhysicsCore"):
    collision_trace_flag = Property("CollisionTraceFlag", attribute="none")


class BodySetup(BodySetupCore):
    shapes = internal("Array[Name]")


class StaticMeshSocket(Object):
    _saved_only_once_added = True
    socket_name = Property("Name")
    relative_location = writable("Vector")
    relative_rotation = writable("Rotator")
    relative_scale = writable("Vector", ONE)
    tag = writable("str")
    preview_static_mesh = Property("StaticMesh", attribute="none")


class StaticMesh(StreamableRenderAsset, components={**IMPORT_DATA, "BodySetup": ("BodySetup", "body_setup")}):
    static_materials = writable("Array[StaticMaterial]")
    light_map_resolution = Property("int32", 64, attribute="none")
    allow_cpu_access = Property("bool", attribute="none")
    lod_group = Property("Name", attribute="none")
    nanite_settings = Property("MeshNaniteSettings", attribute="none")
    body_setup = component("BodySetup", read_only=False, attribute="none")
    asset_import_data = component("AssetImportData", read_only=False, attribute="none")
    box_min = internal("Vector", (-50.0, -50.0, -50.0))
    box_max = internal("Vector", (50.0, 50.0, 50.0))
    lods = internal("Array[Array[double]]", (_BOX_LOD,))
    sockets = internal("Array[StaticMeshSocket]")

    @method(returns="Box")
    def get_bounding_box(self) -> object:
        return (*bounds.mesh_box(self._object), True)

    @method(returns="BoxSphereBounds")
    def get_bounds(self) -> object:
        return _sphere_bounds(self._object)

    @method("int32", "MaterialInterface")
    def get_material(self, material_index: int) -> object:
        slots = self._object["static_materials"]
        return slots[material_index][0] if 0 <= material_index < len(slots) else None

    @method("int32, MaterialInterface")
    def set_material(self, material_index: int, new_material: UObject | None) -> None:
        slots = list(self._object["static_materials"])
        if 0 <= material_index < len(slots):
            slots[material_index] = (new_material, slots[material_index][1])
            with running().undo.step("StaticMesh: Material changed"):
                running().undo.modify(self._object)
                self._object["static_materials"] = tuple(slots)

    @method("int32", "int32")
    def get_num_triangles(self, lod_index: int) -> object:
        return dict(enumerate(self._object["lods"])).get(lod_index, (0, 0))[0]

    @method("int32", "int32")
    def get_num_vertices(self, lod_index: int) -> object:
        return dict(enumerate(self._object["lods"])).get(lod_index, (0, 0))[1]

    @method("Name", "StaticMeshSocket")
    def find_socket(self, socket_name: str) -> object:
        return next((s for s in self._object["sockets"] if s["socket_name"].lower() == socket_name.lower()), None)

    @method("str", "Array[StaticMeshSocket]")
    def get_sockets_by_tag(self, socket_tag: str) -> object:
        return [socket for socket in self._object["sockets"] if socket["tag"].lower() == socket_tag.lower()]

    @method("StaticMeshSocket")
    def add_socket(self, socket: UObject) -> None:
        """Records nothing, dirties nothing, and takes a name twice."""
        self._keep_sockets(list(dict.fromkeys([*self._object["sockets"], socket])))

    @method("StaticMeshSocket")
    def remove_socket(self, socket: UObject) -> None:
        self._keep_sockets([kept for kept in self._object["sockets"] if kept is not socket])

    def _keep_sockets(self, sockets: list[UObject]) -> None:
        """Sorted and numbered, so that meshes with equal sockets have equal dumps."""
        mesh = self._object
        for socket in (*mesh["sockets"], *sockets):
            socket.leave_outer()
        sockets.sort(key=lambda socket: socket["socket_name"])
        for number, socket in enumerate(sockets):
            socket.name, socket.outer, socket.transient = f"Socket_{number}", mesh, False
            mesh.inners[socket.name.lower()] = socket
        mesh["sockets"] = tuple(sockets)


def _sphere_bounds(mesh: UObject) -> object:
    box = bounds.mesh_box(mesh)
    return box.centre, box.extent, math.hypot(*box.extent)


class Skeleton(Object): ...


class SkinnedAsset(StreamableRenderAsset, abstract=True): ...


class SkeletalMesh(SkinnedAsset, components=IMPORT_DATA):
    materials = writable("Array[SkeletalMaterial]")
    skeleton = Property("Skeleton", read_only=True)
    asset_import_data = component("AssetImportData", read_only=False, attribute="none")
    box_min = internal("Vector")
    box_max = internal("Vector")
    lods = internal("Array[Array[double]]", (_BOX_LOD,))
    bones = internal("Map[Name, Name]")

    @method(returns="BoxSphereBounds")
    def get_bounds(self) -> object:
        return _sphere_bounds(self._object)


class SkinnedMeshComponent(MeshComponent, abstract=True):
    skinned_mesh = internal("SkeletalMesh")

    @property
    def _bones(self) -> dict[str, Any]:
        mesh = self._object["skinned_mesh"]
        return dict(mesh["bones"]) if mesh else {}

    def _socket_names(self) -> list[str]:
        """Every bone counts as a socket."""
        return list(self._bones)

    @method(returns="int32")
    def get_num_bones(self) -> int:
        return len(self._bones)

    @method("int32", "Name")
    def get_bone_name(self, bone_index: int) -> str:
        return dict(enumerate(self._bones)).get(bone_index, "None")

    @method("Name", "Name")
    def get_parent_bone(self, bone_name: str) -> object:
        return self._bones.get(bone_name, "None")


class SkeletalMeshComponent(SkinnedMeshComponent):
    @method("SkeletalMesh")
    def set_skeletal_mesh_asset(self, new_mesh: UObject | None) -> None:
        self._object["skinned_mesh"] = new_mesh

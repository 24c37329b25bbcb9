"""The mesh editors' subsystems. As the asset subsystem, they fail during Play."""

from __future__ import annotations

import math
from typing import Any

from ..engine import importing
from ..engine.objects import UObject
from ..engine.source_files import read_scene
from .assets import scripted
from .bases import EnumBase, StructBase
from .core import EditorSubsystem
from .declare import running, static
from .structs import writable

_MOST_LODS = 8
_PRIMITIVES = ("BOX", "SPHERE", "CAPSULE")


class ScriptCollisionShapeType(EnumBase, module="StaticMeshEditor"):
    BOX = 0
    SPHERE = 1
    CAPSULE = 2
    NDOP10_X = 3
    NDOP10_Y = 4
    NDOP10_Z = 5
    NDOP18 = 6
    NDOP26 = 7


class StaticMeshReductionSettings(StructBase, module="StaticMeshEditor"):
    percent_triangles = writable("float", 0.5)
    screen_size = writable("float", 0.5)


class StaticMeshReductionOptions(StructBase, module="StaticMeshEditor"):
    auto_compute_lod_screen_size = writable("bool", True)
    reduction_settings = writable("Array[StaticMeshReductionSettings]")


class StaticMeshEditorSubsystem(EditorSubsystem, module="StaticMeshEditor"):
    @scripted("StaticMesh", "int32")
    def get_lod_count(self, static_mesh: UObject) -> int:
        return len(static_mesh["lods"])

    @scripted("StaticMesh", "Array[float]")
    def get_lod_screen_sizes(self, static_mesh: UObject) -> list[float]:
        return [screen_size for _, _, screen_size in static_mesh["lods"]]

    @scripted("StaticMesh, StaticMeshReductionOptions", "int32")
    def set_lods(self, static_mesh: UObject, reduction_options: tuple[bool, Any]) -> int:
        """The first entry reduces LOD 0 itself. Imported LODs are dropped."""
        automatic, settings = reduction_options
        if not settings:
            return -1
        running().undo.modify(static_mesh)
        triangles, vertices, _ = static_mesh["lods"][0]
        static_mesh["lods"] = tuple(
            (math.ceil(triangles * share), math.ceil(vertices * share), 0.5**index if automatic else screen_size)
            for index, (share, screen_size) in enumerate(settings[:_MOST_LODS])
        )
        return len(static_mesh["lods"])

    @scripted("StaticMesh, int32, str", "int32")
    def import_lod(self, base_static_mesh: UObject, lod_index: int, source_filename: str) -> int:
        """Takes the geometry alone, of all the file's meshes together."""
        engine, lods = running(), base_static_mesh["lods"]
        file = engine.full_path(source_filename)
        try:
            meshes = read_scene(file).meshes
        except (OSError, ValueError) as error:
            importing.log_failure(engine, file, error)
            return -1
        if lod_index > len(lods):
            return -1
        engine.undo.modify(base_static_mesh)
        if lod_index == 0:
            importing.load_geometry(base_static_mesh, meshes)
        else:
            lod = sum(mesh.triangles for mesh in meshes), sum(len(mesh.points) for mesh in meshes), 0.5**lod_index
            base_static_mesh["lods"] = (*lods[:lod_index], lod, *lods[lod_index + 1 :])
        return lod_index

    @scripted("StaticMesh", "int32")
    def get_simple_collision_count(self, static_mesh: UObject) -> int:
        """Convex hulls do not count."""
        return sum(shape in _PRIMITIVES for shape in static_mesh["body_setup"]["shapes"])

    @scripted("StaticMesh", "int32")
    def get_convex_collision_count(self, static_mesh: UObject) -> int:
        return sum(shape not in _PRIMITIVES for shape in static_mesh["body_setup"]["shapes"])

    @scripted("StaticMesh", "CollisionTraceFlag")
    def get_collision_complexity(self, static_mesh: UObject) -> object:
        return static_mesh["body_setup"]["collision_trace_flag"]

    @scripted("StaticMesh, ScriptCollisionShapeType", "int32")
    def add_simple_collisions(self, static_mesh: UObject, shape_type: str) -> int:
        shapes = static_mesh["body_setup"]["shapes"]
        _set_shapes(static_mesh, *shapes, shape_type)
        return int(shapes.count(shape_type))

    @scripted("StaticMesh, int32, int32, int32", "bool")
    def set_convex_decomposition_collisions(
        self, static_mesh: UObject, hull_count: int, max_hull_verts: int, hull_precision: int
    ) -> bool:
        """`hull_count` is only a limit, and a box needs one."""
        _set_shapes(static_mesh, "HULL")
        return True

    @scripted("StaticMesh", "bool")
    def remove_collisions(self, static_mesh: UObject) -> bool:
        _set_shapes(static_mesh)
        return True


def _set_shapes(mesh: UObject, *shapes: str) -> None:
    mesh["body_setup"]["shapes"] = shapes
    mesh.package.mark_dirty()


class SkeletalMeshEditorSubsystem(EditorSubsystem, module="SkeletalMeshEditor"):
    @static("SkeletalMesh", "int32")
    def get_lod_count(cls, skeletal_mesh: UObject) -> int:
        return len(skeletal_mesh["lods"])

    @scripted("SkeletalMesh, int32", "int32")
    def get_num_verts(self, skeletal_mesh: UObject, lod_index: int) -> object:
        return dict(enumerate(skeletal_mesh["lods"])).get(lod_index, (0, 0))[1]

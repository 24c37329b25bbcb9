"""The starter project, written straight to files. Two of them have equal content, actor GUIDs included."""

import hashlib
import json
from typing import Any

from .engine.files import Disk, asset_path, external_package, short_name, write_package
from .engine.objects import TYPES
from .engine.records import Record
from .project import MARKER, Project
from .starter_blueprints import blueprints
from .starter_effects import EFFECTS
from .starter_ruins import ruins

START_LEVEL = "/Game/Maps/Demo"
_OPEN_WORLD = "/Game/Maps/Open"
_CUBE = "/Engine/BasicShapes/Cube"
_CRATE = "/Game/Props/SM_Crate"
_FILLERS_IN_A_ROW = 200


def _ref(package: str, inside: str = "") -> dict[str, str]:
    return {"$ref": asset_path(package) + (f":PersistentLevel.{inside}" if inside else "")}


def _xyz(values: tuple[float, float, float]) -> dict[str, float]:
    return dict(zip("xyz", map(float, values), strict=True))


def _mesh(material: str) -> Record:
    slot = {"material_interface": _ref(material), "material_slot_name": "Surface"}
    return {"class": "StaticMesh", "static_materials": [slot]}


def _actor(
    type_name: str, location: tuple[float, float, float], scale: tuple[float, float, float] = (1, 1, 1), **root: Any
) -> Record:
    inners = {
        name: {
            "class": component[0],
            "relative_location": _xyz(location if "root_component" in component else (0, 0, 0)),
            "relative_rotation": {"roll": 0.0, "pitch": 0.0, "yaw": 0.0},
            "relative_scale3d": _xyz(scale if "root_component" in component else (1, 1, 1)),
            **(root if "root_component" in component else {}),
        }
        for name, component in TYPES[type_name].components.items()
    }
    return {"class": type_name, "inners": inners}


def _prop(mesh: str, location: tuple[float, float, float], scale: tuple[float, float, float] = (1, 1, 1)) -> Record:
    return _actor("StaticMeshActor", location, scale, static_mesh=_ref(mesh))


def _placed(level: str, labelled: dict[str, Record]) -> dict[str, Record]:
    """By object name, which is not the label."""
    return {
        f"{actor['class']}_{number}": {
            "class": actor["class"],
            "label": label,
            "actor_guid": hashlib.sha256(f"{level}:{label}".encode()).hexdigest()[:32].upper(),
            **actor,
        }
        for number, (label, actor) in enumerate(labelled.items())
    }


def _world(actors: dict[str, Record], **settings: Any) -> Record:
    level = {"class": "Level", "inners": {"WorldSettings": {"class": "WorldSettings", **settings}, **actors}}
    return {"class": "World", "inners": {"PersistentLevel": level}}


def _engine_content() -> dict[str, Record]:
    material = "/Engine/BasicShapes/BasicShapeMaterial"
    shapes = {f"/Engine/BasicShapes/{shape}": _mesh(material) for shape in ("Cube", "Sphere", "Cylinder", "Plane")}
    shapes["/Engine/EngineResources/DefaultTexture"] = {"class": "Texture2D"}
    shapes["/Engine/BasicShapes/Plane"] |= {"box_min": _xyz((-50, -50, 0)), "box_max": _xyz((50, 50, 0))}
    parameters = {"vector_parameters": {"Color": {"r": 0.9, "g": 0.9, "b": 0.9, "a": 1.0}}}
    return {material: {"class": "Material", **parameters}, **shapes}


def _game_content(fillers: int) -> dict[str, Record]:
    demo = {
        "Floor": _prop(_CUBE, (0, 0, -50), (20, 20, 1)),
        "Crate": _prop(_CRATE, (200, 0, 50)),
        "Lamp": _actor("PointLight", (0, 0, 300)),
        "Sun": _actor("DirectionalLight", (0, 0, 1000)),
        "PlayerStart": _actor("PlayerStart", (-400, 0, 92)),
        "NavBounds": _actor("NavMeshBoundsVolume", (0, 0, 0), (10, 10, 2)),
    }
    for number in range(fillers):
        row, column = divmod(number, _FILLERS_IN_A_ROW)
        demo[f"Filler_{number}"] = _prop(_CUBE, (2000 + 200 * column, 200 * row, 50))
    other = {"OtherFloor": _prop(_CUBE, (0, 0, -50), (10, 10, 1)), "OtherLamp": _actor("PointLight", (0, 0, 400))}
    return {
        START_LEVEL: _world(_placed(START_LEVEL, demo)),
        "/Game/Maps/Other": _world(_placed("/Game/Maps/Other", other)),
        _OPEN_WORLD: _world(
            {},
            world_partition=_ref(_OPEN_WORLD, "WorldSettings.WorldPartition_0"),
            inners={"WorldPartition_0": {"class": "WorldPartition"}},
        ),
        **EFFECTS,
        "/Game/Props/M_Crate": {
            "class": "Material",
            "scalar_parameters": {"Roughness": 0.5},
            "vector_parameters": {"Tint": {"r": 1.0, "g": 1.0, "b": 1.0, "a": 1.0}},
        },
        "/Game/Props/MI_Crate": {"class": "MaterialInstanceConstant", "parent": _ref("/Game/Props/M_Crate")},
        "/Game/Props/M_Unused": {"class": "Material"},
        _CRATE: _mesh("/Game/Props/MI_Crate"),
        **ruins(),
        "/Game/Surfaces/T_Noise": {"class": "Texture2D"},
        "/Game/Surfaces/T_Grid": {"class": "Texture2D"},
        "/Game/Surfaces/M_Wall": {
            "class": "Material",
            "scalar_parameters": {"Tiling": 1.0},
            "texture_parameters": {"Albedo": _ref("/Game/Surfaces/T_Noise")},
            "static_switch_parameters": {"UseDetail": False},
        },
        "/Game/Surfaces/MI_Wall": {"class": "MaterialInstanceConstant", "parent": _ref("/Game/Surfaces/M_Wall")},
        "/Game/Data/S_Item": {
            "class": "UserDefinedStruct",
            "columns": {"Title": "str", "Damage": "float", "Count": "int32", "Rare": "bool"},
        },
        "/Game/Data/DT_Items": {
            "class": "DataTable",
            "row_struct": _ref("/Game/Data/S_Item"),
            "row_order": ["Sword", "Amulet"],
            "rows": {
                "Sword": {"Title": "Short sword", "Damage": 12.5, "Count": 1, "Rare": False},
                "Amulet": {"Title": "Old amulet", "Damage": 0.0, "Count": 2, "Rare": True},
            },
        },
    }


def _open_world_actors() -> dict[str, Record]:
    """The far ones lie outside the region that is loaded."""
    return {
        "Ground": _prop(_CUBE, (0, 0, -50), (50, 50, 1)),
        "NearRock": _prop(_CUBE, (500, 0, 50)),
        "NearLamp": _actor("PointLight", (0, 0, 300)),
        "FarRock": _prop(_CUBE, (50_000, 0, 50)),
        "FarLamp": _actor("PointLight", (50_000, 0, 300)),
    }


def _write(disk: Disk, name: str, record: Record, object_name: str = "", level: str | None = None) -> None:
    file = disk.file_for(name, is_map=record["class"] == "World")
    assert file is not None
    write_package(file, name, object_name or short_name(name), record, level)


def prepare(project: Project, engine: str, fillers: int) -> None:
    """Make the project if it is new. An existing one stays as it was last saved."""
    disk = Disk(project.mounts)
    if not project.file.exists():
        for name, record in (_game_content(fillers) | blueprints()).items():
            _write(disk, name, record)
        for name, actor in _placed(_OPEN_WORLD, _open_world_actors()).items():
            _write(disk, external_package(_OPEN_WORLD, actor["actor_guid"]), actor, name, _OPEN_WORLD)
        (project.folder / "Config").mkdir()
        descriptor = {"FileVersion": 3, "EngineAssociation": engine, MARKER: 1}
        project.file.write_text(json.dumps(descriptor, indent="\t") + "\n", encoding="utf-8")
    if not project.mounts["Engine"].exists():
        for name, record in _engine_content().items():
            _write(disk, name, record)

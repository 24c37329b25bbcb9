"""Meshes for the starter project whose pivots are not at their centres."""

from .engine.records import Record

_MATERIAL = {"$ref": "/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"}


def _mesh(low: tuple[float, ...], high: tuple[float, ...], *slots: str) -> Record:
    return {
        "class": "StaticMesh",
        "static_materials": [{"material_interface": _MATERIAL, "material_slot_name": slot} for slot in slots],
        "box_min": dict(zip("xyz", low, strict=True)),
        "box_max": dict(zip("xyz", high, strict=True)),
    }


def ruins() -> dict[str, Record]:
    return {
        "/Game/Ruins/SM_Column": _mesh((-30.0, -30.0, 0.0), (30.0, 30.0, 400.0), "Shaft", "Trim"),
        "/Game/Ruins/SM_Boulder": _mesh((-90.0, -60.0, -20.0), (70.0, 60.0, 110.0), "Stone"),
    }

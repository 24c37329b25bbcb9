"""The starter project's Blueprints: a door, and one that does not compile."""

from .engine.records import Record


def _blueprint(nodes: dict[str, Record], **inners: Record) -> Record:
    graph = {"class": "EdGraph", **({"inners": nodes} if nodes else {})}
    parent = {"$ref": "/Script/Engine.Actor"}
    return {"class": "Blueprint", "parent_class": parent, "inners": {"EventGraph": graph, **inners}}


def blueprints() -> dict[str, Record]:
    panel = {
        "class": "StaticMeshComponent",
        "relative_location": {"x": 0.0, "y": 0.0, "z": 0.0},
        "relative_rotation": {"roll": 0.0, "pitch": 0.0, "yaw": 0.0},
        "relative_scale3d": {"x": 0.1, "y": 1.0, "z": 2.0},
        "static_mesh": {"$ref": "/Engine/BasicShapes/Cube.Cube"},
    }
    door = _blueprint({}, Panel_GEN_VARIABLE=panel) | {
        "variables": {"OpenAngle": {"type": "double", "instance_editable": True}},
        "component_parents": {"Panel": "DefaultSceneRoot"},
        "defaults": {"OpenAngle": 90.0},
    }
    broken = _blueprint({"K2Node_CallFunction_0": {"class": "K2Node_CallFunction", "member": "Explode"}})
    return {"/Game/Blueprints/BP_Door": door, "/Game/Blueprints/BP_Broken": broken}

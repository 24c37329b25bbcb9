"""The starter project's effects."""

from .engine.records import Record

EFFECTS: dict[str, Record] = {
    "/Game/Effects/NS_Sparks": {
        "class": "NiagaraSystem",
        "user_parameters": {
            "SpawnRate": ["NiagaraFloat", 100.0],
            "Color": ["LinearColor", [1.0, 1.0, 1.0, 1.0]],
            "Wind": ["Vector3f", [0.0, 0.0, 10.0]],
            "Shape": ["NiagaraDataInterfaceStaticMesh", None],
        },
    }
}

"""What the registry tells of an asset without loading it: its tags, and which of its references are soft."""

from .core import Engine
from .files import package_of, read_package
from .objects import TYPES
from .records import Record, encode, paths_in, record_of

_SOFT_PROPERTIES = {"explicit_assets"}


def _saved_record(engine: Engine, package: str) -> Record:
    file = engine.disk.existing(package)
    stored = file and read_package(file, package)
    return stored[1] if stored else {"class": "Object"}


def tags_of(engine: Engine, package: str) -> dict[str, str]:
    """A loaded asset gives them as they are in memory."""
    loaded = engine.memory.find_package(package)
    record = record_of(loaded.content) if loaded and loaded.content else _saved_record(engine, package)
    values = {name: encode(field.kind, field.default) for name, field in TYPES[record["class"]].fields.items()} | record
    tags = {}
    if record["class"] == "StaticMesh":
        tags = {
            "Triangles": values["lods"][0][0],
            "Vertices": values["lods"][0][1],
            "LODs": len(values["lods"]),
            "Materials": len(values["static_materials"]),
            "NaniteEnabled": values["nanite_settings"]["enabled"],
        }
    elif record["class"] == "Texture2D":
        tags = {"Dimensions": "{}x{}".format(*values["size"]), "SRGB": values["srgb"]}
    elif "Blueprint" in TYPES[record["class"]].lineage and values["parent_class"]:
        tags = {"ParentClass": f"/Script/CoreUObject.Class'{values['parent_class']['$ref']}'"}
    return {name: str(value) for name, value in tags.items()}


def is_wanted(engine: Engine, user: str, used: str, *, soft: bool, hard: bool) -> bool:
    """A package that has both kinds of reference to another has a hard dependency on it."""
    if soft == hard:
        return soft
    softly = {name: value for name, value in _saved_record(engine, user).items() if name in _SOFT_PROPERTIES}
    rest = {name: value for name, value in _saved_record(engine, user).items() if name not in softly}
    named = [used in map(package_of, paths_in(values)) for values in (softly, rest)]
    return soft == (named == [True, False])

"""Material parameter collections: values that any material can read."""

from typing import Annotated, Any

import unreal

from ...changes import AddAsset, planning
from ...engine import assets, conversion, parameter_lists, plain, slots
from ...engine.operations import operation
from ...errors import Refusal, near_matches
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from .. import cautions
from ..arguments import Name, Values
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

_MOST_OF_A_TYPE = 1024  # the engine drops the rest
_WEATHER = {"asset_path": "/Game/Props/MPC_Weather"}


@operation
def make_parameter_collection(path: str) -> unreal.Object:
    return assets.create(path, unreal.MaterialParameterCollection, unreal.MaterialParameterCollectionFactoryNew())


@command(Effect.EDIT, Example(_WEATHER), needs=[NO_PLAY, ASSETS_SCANNED], in_batch=True, makes_asset=True)
def create_parameter_collection(context: Context, asset_path: Name) -> Plan:
    """Creates an empty material parameter collection (MPC), for global values such as wetness or wind. A
    CollectionParameter node reads it."""
    path = assets.new_path(asset_path)
    return Plan([AddAsset.planned(path, make_parameter_collection)], lambda _: {"asset_path": path})


def _is_scalar(given: Any) -> bool:
    """Six digits are more likely a colour in hex."""
    try:
        float(given)
    except (TypeError, ValueError):
        return False
    return not (isinstance(given, str) and len(given.strip()) in (6, 8) and given.strip().isalnum())


@command(
    Effect.EDIT,
    Example(
        {**_WEATHER, "values": {"Wetness": 0.5, "SkyTint": "#88AAFF"}},
        setup=[("create_parameter_collection", _WEATHER)],
    ),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def set_collection_parameters(
    context: Context, asset_path: Name, values: Annotated[Values, Arg("A number, a colour, or null to remove one.")]
) -> Plan:
    """Adds, changes or removes the scalar and colour parameters of a material parameter collection."""
    collection = assets.resolve(asset_path, unreal.MaterialParameterCollection)
    # Each entry carries its hidden id along, by which materials know it.
    lists = {name: slots.read(collection, f":{name}") for name, _ in parameter_lists.COLLECTION_LISTS.values()}
    for title, given in values.items():
        name = str(conversion.to_engine(title.strip(), "Name", "A parameter's name"))
        entries = [(own, entry) for own, held in lists.items() for entry in held]
        found = [pair for pair in entries if pair[1]["parameter_name"].casefold() == name.casefold()]
        if name.casefold() == "none" or (given is None and not found):
            allowed = near_matches(name, (entry["parameter_name"] for _, entry in entries))
            raise Refusal("not_found", f"There is no parameter {title[:80]!r}.", "Check its name.", allowed=allowed)
        new_list = "scalar_parameters" if _is_scalar(given) else "vector_parameters"
        own, entry = found[0] if found else (new_list, {"parameter_name": name})
        if given is None:
            lists[own].remove(entry)
            continue
        type_name = dict(parameter_lists.COLLECTION_LISTS.values())[own]
        current = conversion.to_engine(entry["default_value"], type_name, name) if found else None
        entry["default_value"] = plain.to_plain(conversion.to_engine(given, type_name, name, current), type_name)
        lists[own] += [] if found else [entry]
        context.warnings += cautions.about_parameters({name: entry["default_value"]})
    if max(map(len, lists.values())) > _MOST_OF_A_TYPE:
        raise Refusal("limit_exceeded", f"A collection holds {_MOST_OF_A_TYPE} of each type.", "Make a second one.")
    changed = {name: held for name, held in lists.items() if not plain.same(held, slots.read(collection, f":{name}"))}
    path = assets.path_of(collection)
    return Plan(planning.set_values(collection, changed), lambda _: {"asset_path": path})

"""Finding the class that an agent names."""

import re

import unreal

from ..errors import Refusal, near_matches
from . import assets, reflection, spelling


def native(name: str) -> type[unreal.Object] | None:
    """The class for `PointLight`, `Point Light`, `APointLight`, `unreal.PointLight` or its /Script path."""
    path = spelling.object_path(name)
    if "/" in path and not path.lower().startswith("/script/"):
        return None
    short = path.rpartition(".")[2]
    known = reflection.native_classes()
    return known.get(spelling.fold(short)) or known.get(spelling.fold(re.sub(r"^[AU](?=[A-Z])", "", short)))


def resolve(name: str, base: type[unreal.Object]) -> unreal.Class:
    """A native or Blueprint class that derives from `base`."""
    path = spelling.object_path(name)
    found: unreal.Class | None = None
    if python_class := native(name):
        found = python_class.static_class()
    elif path.startswith("/Script/") and len(path) <= spelling.MAX_NAME:
        found = unreal.load_class(None, path)
    elif entry := assets.look_up(path if "/" in path else path.removesuffix("_C")):
        if not entry.asset_class.endswith("Blueprint"):
            raise Refusal(
                "validation", f"{entry.path} exists, but is a {entry.asset_class}.", "Name a class or a Blueprint."
            )
        found = unreal.load_class(None, f"{assets.object_path(entry.path)}_C")
    if found is None:
        raise unknown(name, base)
    if not unreal.MathLibrary.class_is_child_of(found, base.static_class()):
        raise Refusal("validation", f"{found.get_name()} is not a kind of {base.__name__}.", "Name one that is.")
    return found


def sample_of(kind: unreal.Class) -> unreal.Object:
    """Making one is the only way to learn that a class is abstract, which the editor's own calls do not check."""
    try:
        sample: unreal.Object = unreal.new_object(kind)
    except Exception as error:
        if not reflection.is_unreadable(error):
            raise
        hint = "Name a class that is not abstract, such as PointLightComponent rather than LightComponent."
        raise Refusal("validation", f"The editor cannot make a {kind.get_name()}.", hint) from None
    return sample


def unknown(name: str, base: type[unreal.Object]) -> Refusal:
    candidates = (found.__name__ for found in reflection.native_classes().values() if issubclass(found, base))
    return Refusal(
        "not_found",
        f"No {base.__name__} class or asset is named {name[:200]!r}.",
        "Give a class name, or an asset's path as list_assets shows it.",
        allowed=near_matches(name.rpartition(".")[2], candidates),
    )

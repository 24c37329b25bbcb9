"""Meshes and the settings of textures."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar

import unreal

from ..changes import Change, EditPackage, planning
from ..engine import assets as project_assets
from ..engine import conversion, meshes, plain
from ..errors import Refusal
from ..guards.preconditions import NO_PLAY, PACKAGE_SNAPSHOT
from .arguments import AssetNames, Cursor, Limit, Name, Rotation, Scale, Values, Xyz, page
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

_Asset = TypeVar("_Asset", bound=unreal.Object)
_Meshes = Annotated[list[str], Arg("Static meshes.", minItems=1, maxItems=100)]

_CRATE = "/Game/Props/SM_Crate"
_NEW_SOCKET = {
    "location": dict.fromkeys("xyz", 0.0),
    "rotation": dict.fromkeys(("pitch", "yaw", "roll"), 0.0),
    "scale": dict.fromkeys("xyz", 1.0),
    "preview_mesh": None,
}
# The editor clears sRGB under a linear compression, so the flag is written while the compression allows it.
_USAGES: dict[str, dict[str, Any]] = {
    "color": {"compression_settings": "TC_DEFAULT", "srgb": True},
    "ui": {"compression_settings": "TC_EDITOR_ICON", "srgb": True},
    "normal": {"srgb": False, "compression_settings": "TC_NORMALMAP"},
    "mask": {"srgb": False, "compression_settings": "TC_MASKS"},
    "grayscale": {"srgb": False, "compression_settings": "TC_GRAYSCALE"},
    "hdr": {"srgb": False, "compression_settings": "TC_HDR"},
}


def _all(names: Sequence[str], kind: type[_Asset]) -> list[_Asset]:
    return [project_assets.resolve(path, kind) for path in dict.fromkeys(project_assets.require(n).path for n in names)]


def _any_mesh(name: str) -> meshes.Mesh:
    if project_assets.require(name).asset_class == "SkeletalMesh":
        return project_assets.resolve(name, unreal.SkeletalMesh)
    return project_assets.resolve(name, unreal.StaticMesh)


@command(Effect.READ, Example({"asset_path": _CRATE}), needs=[NO_PLAY])
def get_mesh_info(
    context: Context, asset_path: Name, limit: Annotated[Limit, Arg("Of bones.")] = 200, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Lists a static or skeletal mesh's size, material slots, LODs with triangle counts, collision, Nanite, sockets and
    bones."""
    mesh = _any_mesh(asset_path)
    data = {"asset_path": project_assets.path_of(mesh), "slots": meshes.material_slots(mesh)}
    if isinstance(mesh, unreal.StaticMesh):
        sockets = {name: meshes.socket_value(mesh.find_socket(unreal.Name(name))) for name in meshes.socket_names(mesh)}
        nanite: Any = mesh.get_editor_property("nanite_settings")
        return {**data, **meshes.geometry_of(mesh), "nanite": nanite.enabled, "sockets": sockets}
    parents, socket_names = meshes.bones_and_sockets(mesh)
    return {
        **data,
        "bounds": meshes.size_of(mesh),
        "lods": meshes.lods_of(mesh),
        "skeleton": plain.to_plain(mesh.skeleton, "Skeleton"),
        "socket_names": socket_names,
        **page("bones", list(parents), lambda bone: {"name": bone, "parent": parents[bone]}, limit, cursor),
    }


@command(
    Effect.EDIT,
    Example({"asset_path": _CRATE, "materials": {"0": "/Game/Props/M_Crate"}}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def set_mesh_materials(
    context: Context, asset_path: Name, materials: Annotated[Values, Arg("Material paths by slot name or index.")]
) -> Plan:
    """Assigns default materials to the slots of a static or skeletal mesh asset, for every actor that shows it."""
    mesh = _any_mesh(asset_path)
    slots, values = meshes.material_slots(mesh), {}
    for key, material in materials.items():
        found = [slot for slot in slots if slot["name"].casefold() == key.strip().casefold()]
        found = found or [slot for slot in slots if str(slot["index"]) == key.strip()]
        if len(found) != 1:
            raise Refusal(
                "ambiguous" if found else "not_found",
                f"{mesh.get_name()} has {len(found) or 'no'} material slots named {key[:80]!r}.",
                "Give a slot's name or index, as get_mesh_info shows them.",
                allowed=[slot["name"] for slot in slots],
            )
        values[f"{meshes.slots_property(mesh)}[{found[0]['index']}].material_interface"] = material
    return Plan(planning.set_values(mesh, values))


@command(Effect.EDIT, Example({"assets": [_CRATE]}), needs=[NO_PLAY], destructive=True, in_batch=True)
def set_nanite(context: Context, assets: _Meshes, enabled: bool = True) -> Plan:
    """Turns Nanite on or off for static meshes. set_properties reaches the rest of nanite_settings."""
    values = {"nanite_settings.enabled": enabled}
    return Plan([change for mesh in _all(assets, unreal.StaticMesh) for change in planning.set_values(mesh, values)])


def _results(key: str) -> Callable[[Sequence[Change]], dict[str, Any]]:
    return lambda changes: {key: {c.thing: c.result for c in changes if isinstance(c, EditPackage)}}


@command(
    Effect.EDIT,
    Example({"assets": [_CRATE], "percents": [50, 25]}),
    needs=[NO_PLAY, PACKAGE_SNAPSHOT],
    destructive=True,
)
def set_mesh_lods(
    context: Context,
    assets: _Meshes,
    percents: Annotated[list[float], Arg("Of the triangles, for LOD 1 onwards. Empty removes the LODs.", maxItems=7)],
    screen_sizes: Annotated[list[float] | None, Arg("One for each, below 1. Omit for automatic.")] = None,
) -> Plan:
    """Adds LODs, levels of detail, to static meshes by reducing triangles. They replace all LODs after the first,
    imported ones too, and LOD 0 is left unreduced."""
    _require_falling("percents", percents, 100)
    if percents and percents[0] <= 1:
        raise Refusal("validation", f"{percents[0]} could be a share or a percentage.", "Give 50 for a half.")
    if screen_sizes is not None:
        _require_falling("screen_sizes", screen_sizes, 1)
        if len(screen_sizes) != len(percents):
            raise Refusal("validation", "`screen_sizes` and `percents` differ in length.", "Give one for each LOD.")
    summary = f"Make {len(percents)} reduced LODs" if percents else "Remove the LODs"
    edits = [
        EditPackage.planned(mesh, meshes.generate_lods, summary, percents=percents, screen_sizes=screen_sizes)
        for mesh in _all(assets, unreal.StaticMesh)
    ]
    return Plan(edits, _results("lods"))


def _require_falling(name: str, values: Sequence[float], top: int) -> None:
    if not all(earlier > later for earlier, later in pairwise([top, *values, 0])):
        hint = "Start with LOD 1, and make each smaller than the one before."
        raise Refusal("validation", f"`{name}` must fall from below {top} to above 0.", hint)


@command(
    Effect.EDIT,
    Example({"assets": [_CRATE], "shape": "convex"}),
    needs=[NO_PLAY, PACKAGE_SNAPSHOT],
    destructive=True,
)
def set_mesh_collision(
    context: Context,
    assets: _Meshes,
    shape: Literal["none", "box", "sphere", "capsule", "convex", "ndop18", "ndop26"] | None = None,
    hulls: Annotated[int, Arg("The most hulls, for convex.", minimum=1, maximum=64)] = 4,
    complexity: Literal["default", "simple_and_complex", "simple_as_complex", "complex_as_simple"] | None = None,
) -> Plan:
    """Replaces the simple collision of static meshes with a generated shape or convex hulls, removes it, or sets the
    collision complexity, as for per-poly collision."""
    if not (shape or complexity):
        raise Refusal("invalid_arguments", "Nothing is to change.", "Give `shape` or `complexity`.")
    summary = f"Set the collision to {', '.join(filter(None, [shape, complexity]))}"
    edits = [
        EditPackage.planned(mesh, meshes.generate_collision, summary, shape=shape, hulls=hulls, complexity=complexity)
        for mesh in _all(assets, unreal.StaticMesh)
    ]
    return Plan(edits, _results("collision"))


@command(
    Effect.EDIT,
    Example({"asset_path": _CRATE, "socket": "Lid", "location": {"z": 50}}),
    needs=[NO_PLAY],
    destructive=True,
)
def set_mesh_socket(
    context: Context,
    asset_path: Name,
    socket: Name,
    location: Annotated[Xyz | None, Arg("From the mesh's pivot, cm.", kind="vector", minProperties=1)] = None,
    rotation: Rotation | None = None,
    scale: Scale | None = None,
    remove: bool = False,
) -> Plan:
    """Adds, moves or removes a socket, an attachment point, on a static mesh."""
    mesh = project_assets.resolve(asset_path, unreal.StaticMesh)
    name = conversion.to_engine(socket.strip(), "Name", "socket")
    if str(name).casefold() in ("", "none"):
        raise Refusal("validation", f"{socket!r} cannot be a socket's name.", "Choose another.")
    existing = mesh.find_socket(name)
    if existing and existing.tag:
        hint = "Ask the person to change it in the Socket Manager."
        raise Refusal("unsupported", f"{socket} has a tag, and a change to such a socket cannot be followed.", hint)
    if remove and not existing:
        message, hint = f"{mesh.get_name()} has no socket {socket!r}.", "get_mesh_info lists the sockets."
        raise Refusal("not_found", message, hint, allowed=meshes.socket_names(mesh))
    value: dict[str, Any] = meshes.socket_value(existing) if existing else dict(_NEW_SOCKET)
    for part, axes in {"location": location, "rotation": rotation, "scale": scale}.items():
        value[part] = {**value[part], **(axes or {})}
    key = str(existing.socket_name if existing else name)
    return Plan(planning.set_parts(mesh, meshes.SOCKETS, {key: None if remove else value}))


@command(
    Effect.EDIT,
    Example({"assets": ["/Game/Surfaces/T_Noise"], "usage": "mask", "max_size": 1024}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def set_texture_settings(
    context: Context,
    assets: AssetNames,
    usage: Literal["color", "normal", "mask", "grayscale", "hdr", "ui"] | None = None,
    max_size: Annotated[int | None, Arg("In pixels. 0 is no limit.", minimum=0, maximum=16384)] = None,
    flip_green: Annotated[bool | None, Arg("For an OpenGL normal map.")] = None,
) -> Plan:
    """Sets sRGB and compression to suit a texture's usage (normal maps; `mask` for roughness, metallic and packed ORM
    maps), or limits its resolution. set_properties reaches the other settings."""
    others = {"max_texture_size": max_size, "flip_green_channel": flip_green}
    values = _USAGES.get(usage or "", {}) | {name: value for name, value in others.items() if value is not None}
    if not values:
        raise Refusal("invalid_arguments", "Nothing is to change.", "Give `usage`, `max_size` or `flip_green`.")
    return Plan([change for texture in _all(assets, unreal.Texture) for change in planning.set_values(texture, values)])

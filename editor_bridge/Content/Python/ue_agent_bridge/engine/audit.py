"""Common mistakes in the open level. It reads what is loaded and the asset registry, and changes nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import unreal

from . import actors, assets, parameters, plain, slots

_DEFAULT_MATERIALS = {f"/Engine/EngineMaterials/{name}" for name in ("WorldGridMaterial", "DefaultMaterial")}


@dataclass(frozen=True)
class Finding:
    check: str
    severity: str
    message: str
    actors: Sequence[unreal.Actor]


def _meshes(actor: unreal.Actor) -> list[unreal.StaticMeshComponent]:
    parts = actors.components_of(actor).values()
    return [part for part in parts if isinstance(part, unreal.StaticMeshComponent) and not part.is_editor_only]


def _materials(component: unreal.StaticMeshComponent) -> list[unreal.MaterialInterface | None]:
    return [component.get_material(slot) for slot in range(component.get_num_materials())]


def empty_meshes(everyone: Sequence[unreal.Actor]) -> Iterator[Finding]:
    for actor in everyone:
        if empty := [part.get_name() for part in _meshes(actor) if part.static_mesh is None]:
            yield Finding("empty_mesh", "warning", f"No mesh is assigned to {', '.join(empty)}.", [actor])


def default_materials(everyone: Sequence[unreal.Actor]) -> Iterator[Finding]:
    users: dict[tuple[str, int], list[unreal.Actor]] = defaultdict(list)
    for actor in everyone:
        for part in _meshes(actor):
            for slot, material in enumerate(_materials(part)):
                if material is None or assets.path_of(material) in _DEFAULT_MATERIALS:
                    users[assets.path_of(part.static_mesh), slot].append(actor)
    for (mesh, slot), found in sorted(users.items()):
        yield Finding("default_material", "warning", f"Slot {slot} of {mesh} shows the default material.", found)


def stacked_duplicates(everyone: Sequence[unreal.Actor]) -> Iterator[Finding]:
    """Meshes and lights only: managers and volumes often share the origin, and instanced meshes lie elsewhere."""
    stacks: dict[tuple[Any, ...], list[unreal.Actor]] = defaultdict(list)
    for actor in everyone:
        parts = [part for part in _meshes(actor) if part.static_mesh and not hasattr(part, "get_instance_count")]
        if parts or isinstance(actor, unreal.Light):
            location, rotation, scale = slots.world_transform(actor).values()
            pose = [round(n, 1) for n in location.values()]
            pose += [round(n, 3) for n in (*plain.orientation(rotation), *scale.values())]
            shown = sorted(assets.path_of(part.static_mesh) for part in parts)
            stacks[actor.get_class().get_path_name(), *shown, *pose].append(actor)
    for stack in stacks.values():
        if len(stack) > 1:
            yield Finding("stacked_duplicate", "warning", f"{len(stack)} like actors have one transform.", stack)


def oversized_textures(everyone: Sequence[unreal.Actor], most_pixels: int) -> Iterator[Finding]:
    users: dict[str, list[unreal.Actor]] = defaultdict(list)
    textures_of = cache(_textures_of)
    for actor in everyone:
        materials = {assets.path_of(used) for part in _meshes(actor) for used in _materials(part) if used}
        for texture in {texture for material in materials for texture in textures_of(material)}:
            users[texture].append(actor)
    for texture, found in sorted(users.items()):
        if (side := _longer_side(texture)) > most_pixels:
            yield Finding("oversized_texture", "warning", f"{texture} is {side} pixels on its longer side.", found)


def _textures_of(material: str) -> set[str]:
    """Through its parents and functions as they were saved, and its own overrides as they are."""
    instance, waiting = assets.load(material), [material]
    if isinstance(instance, unreal.MaterialInstanceConstant):
        parent: Any = instance.get_editor_property("parent")
        waiting += plain.references_in(parameters.KINDS["texture"].overridden(instance))
        waiting += [assets.path_of(parent)] if parent else []
    seen, textures = set(), set()
    while waiting:
        path = waiting.pop()
        if path not in seen and (entry := assets.entry_at(path)):
            seen.add(path)
            if entry.asset_class == "Texture2D":
                textures.add(path)
            elif entry.asset_class.startswith("Material"):
                waiting += assets.saved_dependencies(path)
    return textures


def _longer_side(path: str) -> int:
    """By the registry's tag: a texture that is still compiling gives the size of its placeholder."""
    listed = assets.registry().get_assets_by_package_name(unreal.Name(path)) or ()
    tags = " ".join(data.get_tag_value(unreal.Name("Dimensions")) or "" for data in listed)
    side = max(map(int, re.findall(r"\d+", tags)), default=0)
    texture = assets.load(path)
    cap: Any = texture.get_editor_property("max_texture_size") if texture else 0
    return min(side, cap or side)

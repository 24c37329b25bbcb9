"""Making a new actor from a class or an asset.

The editor's own way looks under the viewport's cursor, which crashes with -nullrhi. There the actor is spawned as a
game would do it, without the factory that gives it a mesh or a shape.
"""

import itertools
from typing import Any

import unreal

from ..errors import Refusal, engine_error
from . import actors, assets, classes, editor


def check(source: str) -> None:
    """Refuses what a headless editor cannot make."""
    if editor.is_headless():
        _class_and_mesh(source)


def spawn(source: str, label: str | None) -> unreal.Actor:
    """`source` is a class path, or the path of an asset to place. With no `label` the actor gets a free one."""
    actor = _spawn_directly(source, label) if editor.is_headless() else _place(source)
    if actor is None:
        raise Refusal(
            "validation",
            f"The editor cannot place {source} in a level.",
            "Name a placeable asset, or a class that is not abstract, such as PointLight rather than Light.",
        )
    return actor


def duplicate(original: unreal.Actor) -> unreal.Actor:
    """The copy lands in the current sublevel."""
    copy = editor.subsystem(unreal.EditorActorSubsystem).duplicate_actor(original, editor.world())
    if copy is None:
        raise engine_error(f"The editor did not duplicate {original.get_actor_label()}.")
    return copy


def _place(source: str) -> unreal.Actor | None:
    spawner = editor.subsystem(unreal.EditorActorSubsystem)
    if "." in source:
        return spawner.spawn_actor_from_class(classes.resolve(source, unreal.Actor), unreal.Vector(), unreal.Rotator())
    return spawner.spawn_actor_from_object(assets.resolve(source, unreal.Object), unreal.Vector(), unreal.Rotator())


def _spawn_directly(source: str, label: str | None) -> unreal.Actor | None:
    kind, mesh = _class_and_mesh(source)
    label = label or _free_label((mesh or kind).get_name().removesuffix("_C"))
    # These two are hidden from Python's own API, as they are from Blueprint menus.
    statics: Any = unreal.GameplayStatics.get_default_object()
    always = unreal.SpawnActorCollisionHandlingMethod.ALWAYS_SPAWN
    actor: unreal.Actor | None = statics.call_method(
        "BeginDeferredActorSpawnFromClass", (editor.world(), kind, unreal.Transform(), always)
    )
    if actor is not None:
        statics.call_method("FinishSpawningActor", (actor, unreal.Transform()))
        actor.set_actor_label(label)
        if mesh is not None:
            unreal.StaticMeshActor.cast(actor).static_mesh_component.set_editor_property("static_mesh", mesh)
    return actor


def _class_and_mesh(source: str) -> tuple[unreal.Class, unreal.StaticMesh | None]:
    if "." in source:
        kind = classes.resolve(source, unreal.Actor)
        if not unreal.MathLibrary.class_is_child_of(kind, unreal.Brush.static_class()):
            return kind, None
    elif isinstance(asset := assets.resolve(source, unreal.Object), unreal.StaticMesh):
        return unreal.StaticMeshActor.static_class(), asset
    raise Refusal(
        "requires_live_editor",
        f"A headless editor cannot place {source}: it makes static meshes, and classes other than volumes.",
        "Spawn the actor's class and set its properties, or launch the editor without headless.",
    )


def _free_label(stem: str) -> str:
    directory = actors.Directory()
    labels = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    return next(label for label in labels if not directory.has_label(label))

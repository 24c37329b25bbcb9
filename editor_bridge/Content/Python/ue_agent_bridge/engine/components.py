"""Components that were added to one actor in the level, as parts.

`@component:<name>` holds the `class`, the `parent` unless it is the root, and the `values` that are no defaults.
Each value also has a slot of its own; history/component_chains.py judges the two together.
"""

from collections.abc import Mapping
from typing import Any

import unreal

from ..errors import Refusal, engine_error
from . import actors, classes, parts, plain, slots, splines

_POINTS = "points"


def subsystem() -> unreal.SubobjectDataSubsystem:
    found = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    if found is None:
        raise engine_error("The editor has no SubobjectDataSubsystem.")
    return found


def _handles(actor: unreal.Actor) -> dict[str, unreal.SubobjectDataHandle]:
    """By the component's name. The actor's own is under the empty name."""
    library = unreal.SubobjectDataBlueprintFunctionLibrary
    own, *others = subsystem().k2_gather_subobject_data_for_instance(actor)
    found = ((library.get_associated_object(library.get_data(handle)), handle) for handle in others)
    return {"": own} | {part.get_name(): handle for part, handle in found if part and part.get_outer() == actor}


def added_to(actor: unreal.Actor) -> dict[str, unreal.ActorComponent]:
    """Those that belong to neither its class nor its Blueprint, but for the root, which holds the actor's place."""
    library, handles = unreal.SubobjectDataBlueprintFunctionLibrary, _handles(actor)
    return {
        name: part
        for name, part in actors.components_of(actor).items()
        if name in handles and part != actor.root_component and library.can_delete(library.get_data(handles[name]))
    }


def parent_name(part: unreal.Object) -> str:
    parent = part.get_attach_parent() if isinstance(part, unreal.SceneComponent) else None
    return parent.get_name() if parent is not None and parent.get_outer() == part.get_outer() else ""


def _parent_below_root(actor: unreal.Actor, part: unreal.Object) -> str:
    name = parent_name(part)
    return "" if not name or name == actor.root_component.get_name() else name


def dependants(actor: unreal.Actor, name: str) -> list[str]:
    """The names of the components, and the labels of the actors, that are attached to a component."""
    own = actors.components_of(actor)
    children = (c for c in actors.attached_to(actor) if c.root_component.get_attach_parent() == own.get(name))
    return [other for other, part in own.items() if parent_name(part) == name] + [c.get_actor_label() for c in children]


def values_of(part: unreal.Object) -> dict[str, Any]:
    values = {slot.removeprefix(":"): value for slot, value in slots.describe(part).items()}
    return values | ({_POINTS: splines.points_of(part)} if isinstance(part, unreal.SplineComponent) else {})


def defaults_of(class_path: str) -> dict[str, Any]:
    return values_of(unreal.get_default_object(classes.resolve(class_path, unreal.ActorComponent)))


def described(class_path: str, parent: str, values: Mapping[str, Any]) -> dict[str, Any]:
    defaults = defaults_of(class_path)
    differing = {name: value for name, value in values.items() if not plain.same(value, defaults.get(name))}
    return {"class": class_path, "parent": parent, "values": differing}


def owner_of(slot: str) -> tuple[str, str]:
    """The component that a slot belongs to, and which of its `values` it is: none for the component's own slot."""
    owner, _, name = slot.partition(":")
    if kind := parts.kind_of(slot):
        return (name, "") if kind is ADDED else (name, _POINTS) if kind is splines.POINTS else ("", "")
    return ("", "") if owner.startswith("@") else (owner, name)


def whole_slot(slot: str) -> str:
    """The slot of the component that a slot belongs to."""
    return ADDED.slot(owner_of(slot)[0])


def _read(actor: unreal.Actor) -> dict[str, Any]:
    return {
        name: described(part.get_class().get_path_name(), _parent_below_root(actor, part), values_of(part))
        for name, part in added_to(actor).items()
    }


def _write(actor: unreal.Actor, values: Mapping[str, Any]) -> None:
    for name, wanted in values.items():
        part = actors.components_of(actor).get(name)
        fitting = wanted and (wanted["class"], wanted["parent"])
        if part is not None and (part.get_class().get_path_name(), _parent_below_root(actor, part)) != fitting:
            _remove(actor, part)
            part = None
        if wanted:
            if part is None:
                _add(actor, name, wanted["class"], wanted["parent"])
            _set_values(actor, name, defaults_of(wanted["class"]) | wanted["values"])


def _remove(actor: unreal.Actor, part: unreal.ActorComponent) -> None:
    handles, name = _handles(actor), part.get_name()
    # A deleted component lingers for undo, and the engine would silently refuse its name to another.
    part.rename()
    if not subsystem().k2_delete_subobject_from_instance(handles[""], handles[name]):
        raise engine_error(f"The editor did not remove {name} of {actor.get_actor_label()}.")


def _add(actor: unreal.Actor, name: str, class_path: str, parent: str) -> None:
    # One that the person deleted still has its name.
    if (namesake := unreal.find_object(actor, name)) is not None and not unreal.SystemLibrary.is_valid(namesake):
        namesake.rename()
    handles = _handles(actor)
    params = unreal.AddNewSubobjectParams(
        parent_handle=handles.get(parent, handles[""]), new_class=classes.resolve(class_path, unreal.ActorComponent)
    )
    handle, reason = subsystem().add_new_subobject(params)
    if str(reason):
        raise Refusal("validation", f"The editor cannot add a {class_path}: {reason}.", "Choose another class.")
    subsystem().rename_subobject(handle, unreal.Text(name))
    if name not in added_to(actor):
        raise Refusal("validation", f"The editor did not make a component named {name}.", "Try another name or class.")


def _set_values(actor: unreal.Actor, name: str, wanted: Mapping[str, Any]) -> None:
    # Twice, since one value may reset another: a new mesh trims the material overrides.
    for _ in range(2):
        held = values_of(actors.components_of(actor)[name])
        for key in (key for key, value in wanted.items() if key in held and not plain.same(held[key], value)):
            slots.write(actor, splines.POINTS.slot(name) if key == _POINTS else f"{name}:{key}", wanted[key])


# It applies to nothing, since a description of the actor has the component's values already.
ADDED = parts.declare(parts.PartKind("component", lambda thing: False, _read, _write, undoable=True, refers=True))

"""Adding, naming and deleting the components of an actor or a Blueprint, as the editor's panels do."""

from __future__ import annotations

import itertools
import json
from typing import Any

from ..engine import blueprints, generated, scene
from ..engine.objects import UObject, UType, construct
from . import blueprints as _blueprints  # noqa: F401 - declares the type of `blueprint_context`
from .bases import StructBase
from .core import BlueprintFunctionLibrary, EngineSubsystem
from .declare import internal, method, running, static
from .structs import writable

Handle = tuple[UObject | None]
_SUFFIX = generated.TEMPLATE_SUFFIX


class SubobjectDataHandle(StructBase, module="SubobjectDataInterface"):
    subobject = internal("Object")


class SubobjectData(StructBase, module="SubobjectDataInterface"):
    subobject = internal("Object")


class AddNewSubobjectParams(StructBase, module="SubobjectDataInterface"):
    parent_handle = writable("SubobjectDataHandle")
    new_class = writable("type(Class)")
    blueprint_context = writable("Blueprint")


def _is_added(subobject: UObject | None) -> bool:
    return subobject is not None and not subobject.garbage and bool(subobject.values.get("added_to_instance"))


def _attach(component: UObject, actor: UObject, chosen: UObject) -> None:
    root = actor["root_component"]
    if root is None:
        actor["root_component"] = component
        return
    parent = chosen if chosen.is_a("SceneComponent") else root
    if parent is not root:
        component["attach_parent"] = parent
    if parent["mobility"] == "MOVABLE" or component["mobility"] == "STATIC":
        component["mobility"] = parent["mobility"]


def _variable_name(subobject: UObject) -> str:
    return subobject.name.removesuffix(_SUFFIX)


def _is_template(subobject: UObject | None) -> bool:
    return subobject is not None and subobject.name.endswith(_SUFFIX)


def _add_template(blueprint: UObject, kind: UType, parent: UObject) -> UObject:
    name = blueprints.free_name(blueprint, kind.name.removesuffix("Component"))
    above = _variable_name(parent) if parent.is_a("SceneComponent") and "SceneComponent" in kind.lineage else ""
    blueprint["component_parents"] = json.dumps(json.loads(blueprint["component_parents"]) | {name: above})
    blueprint.package.mark_dirty()
    return construct(kind, name + _SUFFIX, blueprint)


def _replace_template(template: UObject, new_name: str | None) -> None:
    """With no new name it is removed, and its children move up."""
    assert template.outer is not None
    old, parents = _variable_name(template), json.loads(template.outer["component_parents"])
    heir = new_name or parents[old]
    renamed = {new_name if name == old else name: heir if above == old else above for name, above in parents.items()}
    template.outer["component_parents"] = json.dumps({name: above for name, above in renamed.items() if name})
    template.package.mark_dirty()
    if new_name:
        template.rename(new_name + _SUFFIX)
    else:
        template.leave_outer()


def _subobjects_of(blueprint: UObject) -> dict[str, UObject]:
    made = generated.class_of(blueprint)
    inherited = made.parent.templates if isinstance(made.parent, generated.GeneratedClass) else {}
    native = {part.name: part for part in made.defaults.inners.values() if not part.transient}
    added = {name: template for name, (template, _) in (inherited | generated.templates_of(blueprint)).items()}
    return {"": made.defaults, **native, **added}


class SubobjectDataSubsystem(EngineSubsystem, module="SubobjectDataInterface"):
    @method("Blueprint", "Array[SubobjectDataHandle]")
    def k2_gather_subobject_data_for_blueprint(self, context: UObject) -> list[Handle]:
        """The default object comes first. An inherited component is given by its parent Blueprint's template."""
        return [(subobject,) for subobject in _subobjects_of(context).values()]

    @method("SubobjectDataHandle, SubobjectDataHandle, Blueprint", "int32")
    def delete_subobject(
        self, context_handle: Handle, subobject_to_delete: Handle, bp_context: UObject | None = None
    ) -> int:
        (template,) = subobject_to_delete
        if template is None or not _is_template(template) or template.outer is not bp_context:
            return 0
        _replace_template(template, None)
        return 1

    @method("Actor", "Array[SubobjectDataHandle]")
    def k2_gather_subobject_data_for_instance(self, context: UObject | None) -> list[Handle]:
        """The actor comes first."""
        parts = context.inners.values() if context else ()
        listed = [part for part in parts if part.is_a("ActorComponent") and not (part.garbage or part.transient)]
        return [(subobject,) for subobject in (context, *listed) if subobject]

    @method("AddNewSubobjectParams", "SubobjectDataHandle, Text")
    def add_new_subobject(self, params: tuple[Any, ...]) -> tuple[Handle, str]:
        (parent,), kind, engine = params[0], params[1], running()
        if parent is None or not isinstance(kind, UType):
            return (None,), ""
        if "ActorComponent" not in kind.lineage:
            return (None,), f"Cannot add a subobject of class '{kind.name}'"
        if kind.abstract:
            engine.loop.crash(f"Class which was marked abstract was trying to be loaded: {kind.name}")
        if params[2] is not None:
            return (_add_template(params[2], kind, parent),), ""
        actor = parent if parent.is_a("Actor") else parent.outer
        engine.undo.modify(actor)
        stem = kind.name.removesuffix("Component")
        names = (f"{stem}{number or ''}" for number in itertools.count())
        component = construct(kind, next(name for name in names if name.lower() not in actor.inners), actor)
        engine.undo.record_birth(component)
        component["added_to_instance"] = True
        if component.is_a("SceneComponent"):
            _attach(component, actor, parent)
        return (component,), ""

    @method("SubobjectDataHandle, Text", "bool")
    def rename_subobject(self, handle: Handle, new_name: str) -> bool:
        """It does nothing, and still answers True, while a deleted component has the name."""
        (component,) = handle
        if component is None or component.outer is None:
            return False
        if _is_template(component):
            if new_name != _variable_name(component):
                _replace_template(component, blueprints.free_name(component.outer, new_name))
            return True
        namesake = component.outer.inners.get(new_name.lower())
        if namesake is None:
            running().undo.rename(component, new_name)
        return namesake is None or namesake is component or namesake.garbage

    @method("SubobjectDataHandle, SubobjectDataHandle", "int32")
    def k2_delete_subobject_from_instance(self, context_handle: Handle, subobject_to_delete: Handle) -> int:
        """What was attached to the component moves up to its parent."""
        (context,), (component,), undo = context_handle, subobject_to_delete, running().undo
        if context is None or component is None or not _is_added(component):
            return 0
        undo.modify(context)
        undo.modify(component)
        for child in scene.children_of(component):
            undo.modify(child)
            scene.reparent(child, scene.parent_of(component), "None", scene.KEEP_WORLD)
        component.garbage = True
        return 1


class SubobjectDataBlueprintFunctionLibrary(BlueprintFunctionLibrary, module="SubobjectDataInterface"):
    @static("SubobjectDataHandle", "SubobjectData")
    def get_data(cls, data_handle: Handle) -> Handle:
        return data_handle

    @static("SubobjectData", "Object")
    def get_associated_object(cls, data: Handle) -> UObject | None:
        return data[0] if data[0] and not data[0].garbage else None

    @static("SubobjectData", "bool")
    def can_delete(cls, data: Handle) -> bool:
        return _is_added(data[0]) or _is_template(data[0])

    @static("SubobjectData", "Name")
    def get_variable_name(cls, data: Handle) -> str:
        return _variable_name(data[0]) if data[0] else "None"

    @static("SubobjectData", "SubobjectDataHandle")
    def get_parent_handle(cls, data: Handle) -> Handle:
        (subobject,) = data
        if subobject is None or subobject.outer is None or not subobject.is_a("ActorComponent"):
            return (None,)
        if _is_template(subobject):
            above = generated.templates_of(subobject.outer)[_variable_name(subobject)][1]
            return (_subobjects_of(subobject.outer).get(above),)
        return ((scene.parent_of(subobject) if subobject.is_a("SceneComponent") else None) or subobject.outer,)

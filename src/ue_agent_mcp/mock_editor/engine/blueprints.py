"""Compiling, reloading and deleting Blueprints, and what each does to the objects made from them."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from . import graphs
from .generated import GeneratedClass, class_of
from .objects import TYPES, UObject, UType

if TYPE_CHECKING:
    from .core import Engine


def create(engine: Engine, name: str, parent: UType) -> UObject | None:
    blueprint = engine.assets.create(name, TYPES["WidgetBlueprint" if "UserWidget" in parent.lineage else "Blueprint"])
    if blueprint is not None:
        blueprint["parent_class"] = parent
        class_of(blueprint)
        graphs.add_graph(blueprint, graphs.EVENT_GRAPH)
    return blueprint


def has_name(blueprint: UObject, name: str) -> bool:
    generated = class_of(blueprint)
    own = [*json.loads(blueprint["variables"]), *json.loads(blueprint["component_parents"]), *blueprint.inners]
    taken = [*own, *generated.templates, *generated.components]
    return name.lower() in map(str.lower, taken) or generated.parent.find_field(name) is not None


def free_name(blueprint: UObject, name: str) -> str:
    """The engine numbers a name that is taken, and tells nobody."""
    return next(n for n in (name, *(f"{name}_{number}" for number in range(1000))) if not has_name(blueprint, n))


def instances(engine: Engine, generated: UType) -> list[UObject]:
    """Of the class itself, without its default object."""
    return [found for found in engine.memory.objects() if found.type is generated and found.outer is not generated]


def _children(engine: Engine, generated: UType) -> list[GeneratedClass]:
    return [c for c in engine.memory.objects() if isinstance(c, GeneratedClass) and c.parent is generated]


def reinstance(engine: Engine, new: GeneratedClass, old: UType | None = None) -> None:
    """Each instance is replaced by one with the same name and GUID, so Python's hold on it is worthless afterwards."""
    new.generate()
    engine.memory.purge_wrappers(new.defaults)
    for instance in instances(engine, old or new):
        engine.memory.purge_wrappers(instance)
        new.conform(instance)
    for child in _children(engine, old or new):
        child.blueprint["parent_class"] = new
        reinstance(engine, child)


def compile_blueprint(engine: Engine, blueprint: UObject) -> bool:
    """Only the log has the messages. Every package keeps its dirty flag."""
    reinstance(engine, class_of(blueprint))
    problems = graphs.problems(blueprint)
    file = engine.disk.existing(blueprint.package.name)
    for problem in problems:
        engine.log.error("LogBlueprint", f"[AssetLog] {file or blueprint.path}: [Compiler] {problem}")
    engine.memory.collect()
    return not problems


def after_reload(engine: Engine, old: UObject, new: UObject) -> None:
    was, now = class_of(old), class_of(new)
    reinstance(engine, now, was)
    engine.memory.replace_references(lambda held: now if held is was else held)


def before_delete(engine: Engine, blueprint: UObject) -> None:
    """Its placed actors are destroyed, and its children go to its parent."""
    generated = class_of(blueprint)
    placed = [found for found in instances(engine, generated) if found.is_a("Actor")]
    engine.actors.destroy([actor for actor in placed if not actor.garbage])
    if any(held in placed for held in engine.undo.held_objects()):
        engine.undo.reset()
    for child in _children(engine, generated):
        child.blueprint["parent_class"] = generated.parent
        child.package.mark_dirty()
        reinstance(engine, child)


def spread(engine: Engine, template: UObject) -> None:
    """An instance's own value is known only by differing, so one that a new default matches follows it from then on."""
    for heir in engine.memory.objects():
        ancestor = heir.archetype
        while ancestor is not None and ancestor is not template:
            ancestor = ancestor.archetype
        if ancestor is not None and heir.archetype is not None:
            heir.values = {name: value for name, value in heir.values.items() if value != heir.archetype[name]}

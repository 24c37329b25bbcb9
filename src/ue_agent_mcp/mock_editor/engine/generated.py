"""The class that a Blueprint generates, and the objects that inherit their values from its templates."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import ClassVar

from .objects import TYPES, Field, UObject, UType, construct

TEMPLATE_SUFFIX = "_GEN_VARIABLE"


class _Defaults(UObject):
    __slots__ = ()

    @property
    def path(self) -> str:
        return f"{self.package.name}.Default__{self.type.name}"


class GeneratedClass(UType):
    """It is kept inside its Blueprint, to come and go with it. Its path is that of a neighbour, as in the engine."""

    load: ClassVar[Callable[[str], UObject | None]]  # the running engine's, since a record names its class by path

    def __init__(self, blueprint: UObject) -> None:
        UType.__init__(self)
        UObject.__init__(self, TYPES["BlueprintGeneratedClass"], f"{blueprint.name}_C", blueprint)
        self.blueprint = blueprint
        self.defaults: UObject = _Defaults(self, "Defaults", self)
        self.generate()

    @property
    def path(self) -> str:
        return f"{self.package.name}.{self.name}"

    @property
    def native(self) -> UType:
        return self.parent.native

    def generate(self) -> None:
        """Until this runs, the class has none of the Blueprint's new variables and components."""
        self.rename(f"{self.blueprint.name}_C")
        self.parent: UType = self.blueprint["parent_class"] or TYPES["Actor"]
        self.lineage, self.python = self.parent.lineage | {self.name}, self.parent.python
        self.fields, self.components = dict(self.parent.fields), self.parent.components
        for name, variable in json.loads(self.blueprint["variables"]).items():
            self.fields[name] = Field(name, variable["type"], name, on_instances=variable["instance_editable"])
        inherited = self.parent if isinstance(self.parent, GeneratedClass) else None
        self.templates: dict[str, tuple[UObject, str]] = dict(inherited.templates) if inherited else {}
        self.templates |= templates_of(self.blueprint)
        _inherit(self.defaults, inherited and inherited.defaults)

    def conform(self, instance: UObject) -> None:
        """Gives an instance the class's layout. What it had of a variable or component that is gone is lost."""
        instance.type = self
        made = {name: part for name, part in instance.inners.items() if part.archetype and part.archetype.outer}
        _inherit(instance, self.defaults)
        wanted = {name.lower() for name in (*self.templates, *self.components)}
        for part in (part for name, part in made.items() if name not in wanted):
            part.garbage = True
            part.leave_outer()
        for name, (template, parent) in self.templates.items():
            part = instance.inners.get(name.lower()) or construct(template.type, name, instance)
            part.archetype = template
            if part.is_a("SceneComponent"):
                above = instance.inners.get(parent.lower())
                part["attach_parent"] = None if above is instance["root_component"] else above


def _inherit(target: UObject, archetype: UObject | None) -> None:
    utype, target.archetype = target.type, archetype
    target.values = {name: value for name, value in target.values.items() if name in utype.fields}
    for name, (type_name, *slots) in utype.components.items():
        part = target.inners.get(name.lower()) or UObject(TYPES[type_name], name, target)
        part.archetype = archetype and archetype.inners[name.lower()]
        target.values.update(dict.fromkeys(slots, part))


def templates_of(blueprint: UObject) -> dict[str, tuple[UObject, str]]:
    """The components that it adds itself, each with the name of its parent."""
    parents = json.loads(blueprint["component_parents"])
    return {name: (blueprint.inners[f"{name}{TEMPLATE_SUFFIX}".lower()], parent) for name, parent in parents.items()}


def class_of(blueprint: UObject) -> GeneratedClass:
    return next((c for c in blueprint.inners.values() if isinstance(c, GeneratedClass)), None) or GeneratedClass(
        blueprint
    )


def find(package: UObject, name: str) -> UObject | None:
    """A class or its default object, by the lower-case name that it has in the package."""
    blueprint = package.inners.get(name.removeprefix("default__").removesuffix("_c"))
    if blueprint is not None and blueprint.is_a("ObjectRedirector"):
        blueprint = blueprint["destination"]
    if blueprint is None or not blueprint.is_a("Blueprint"):
        return None
    return class_of(blueprint).defaults if name.startswith("default__") else class_of(blueprint)

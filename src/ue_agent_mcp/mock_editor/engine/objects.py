"""Objects, packages and the types that describe them.

Property values are immutable, so a shallow copy of `UObject.values` is a complete undo record. A struct is a tuple of
its fields, an array or set a tuple of items, a map a tuple of pairs, an enum its member's name, a reference a UObject.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple


class UObject:
    __slots__ = (
        "archetype", "attached", "collected", "external", "garbage", "inners", "metadata", "name", "outer",
        "transient", "type", "values",
    )  # fmt: skip

    def __init__(self, utype: UType, name: str, outer: UObject | None) -> None:
        self.type = utype
        self.name = name
        self.outer = outer
        self.values: dict[str, Any] = {}  # only those that differ from the default
        self.inners: dict[str, UObject] = {}  # by lower-case name: the engine's names ignore case
        self.metadata: dict[str, str] | None = None  # beside the values, since undo does not cover it
        self.attached: dict[UObject, None] | None = None  # every component that was ever attached to this one
        self.external: Package | None = None  # the package of a World Partition actor
        self.archetype: UObject | None = None  # the template in a Blueprint that gives it its defaults
        self.garbage = False
        self.collected = False  # garbage that a collection or a save has seen: references to it read None
        self.transient = False
        if outer is not None:
            outer.inners[name.lower()] = self

    def __getitem__(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.inherited(name)

    def inherited(self, name: str) -> Any:
        if self.archetype is not None and name in self.archetype.type.fields:
            return self.archetype[name]
        return self.type.fields[name].default

    def __setitem__(self, name: str, value: Any) -> None:
        if value == self.inherited(name):
            self.values.pop(name, None)
            return
        self.values[name] = value
        if name == "attach_parent":
            value.attached = value.attached or {}
            value.attached[self] = None

    def is_a(self, type_name: str) -> bool:
        return type_name in self.type.lineage

    @property
    def path(self) -> str:
        if self.outer is None:
            return self.name
        below_asset = self.outer.outer is not None and self.outer.outer.outer is None
        return f"{self.outer.path}{':' if below_asset else '.'}{self.name}"

    @property
    def package(self) -> Package:
        """The package whose file holds this object."""
        if self.external is not None:
            return self.external
        if self.outer is not None:
            return self.outer.package
        assert isinstance(self, Package)
        return self

    def outers(self) -> Iterator[UObject]:
        outer = self.outer
        while outer is not None:
            yield outer
            outer = outer.outer

    def enclosing(self, type_name: str) -> UObject | None:
        return next((outer for outer in self.outers() if outer.is_a(type_name)), None)

    def within(self, other: UObject) -> bool:
        return self is other or other in self.outers()

    def tree(self) -> Iterator[UObject]:
        yield self
        for inner in self.inners.values():
            yield from inner.tree()

    def rename(self, name: str) -> None:
        self.leave_outer()
        self.name = name
        if self.outer is not None:
            self.outer.inners[name.lower()] = self

    def leave_outer(self) -> None:
        if self.outer is not None and self.outer.inners.get(self.name.lower()) is self:
            del self.outer.inners[self.name.lower()]


class Package(UObject):
    __slots__ = ("content", "dirty", "playing", "saves")

    def __init__(self, name: str) -> None:
        super().__init__(PACKAGE, name, None)
        self.content: UObject | None = None  # its asset or external actor, while that is in memory
        self.dirty = False
        self.playing = False
        self.saves = 0

    @property
    def is_map(self) -> bool:
        return self.content is not None and self.content.is_a("World")

    @property
    def holds_actor(self) -> bool:
        return "/__ExternalActors__/" in self.name

    def mark_dirty(self) -> None:
        if not (self.playing or self.transient):
            self.dirty = True


FIXED_ARRAY = "FixedArray"


class Kind(NamedTuple):
    """The type of a value. `form` is a primitive's name, or enum, struct, object, class, delegate, Array, Set, Map."""

    form: str
    name: str
    of: tuple[Kind, ...] = ()

    @property
    def type(self) -> UType:
        return TYPES[self.name]


@dataclass
class Field:
    name: str
    spelling: str  # the type, as Epic's stub spells it
    engine_name: str
    initial: Any = None
    visible: bool = True  # to get_editor_property
    writable: bool = True
    clamp: tuple[float, float] | None = None
    saved: bool = True
    length: int = 0  # of a C array, which the stub spells as one of its elements
    on_instances: bool = True  # whether it can be set on anything but a template

    @cached_property
    def kind(self) -> Kind:
        element = kind_of(self.spelling)
        return Kind("Array", FIXED_ARRAY, (element,)) if self.length else element

    @cached_property
    def default(self) -> Any:
        value = zero(kind_of(self.spelling)) if self.initial is None else self.initial
        return (value,) * self.length if self.length else value


class UType(UObject):
    """A class, struct, enum or delegate signature. Like the engine's, it is itself an object, in a script package."""

    def __init__(self) -> None:
        self.form = "object"
        self.lineage: frozenset[str] = frozenset()
        self.fields: dict[str, Field] = {}
        self.members: dict[str, int] = {}
        self.components: dict[str, tuple[str, ...]] = {}  # name: its class, then the properties that point to it
        self.abstract = False
        self.placeable = True
        self.python: Any = None  # its wrapper class, or that of its nearest base which has one

    def register(self, name: str, module: str, form: str, base: UType | None) -> None:
        script = f"/Script/{module}"
        if script.lower() not in SCRIPT_PACKAGES:
            SCRIPT_PACKAGES[script.lower()] = Package(script)
            SCRIPT_PACKAGES[script.lower()].transient = True
        super().__init__(_METATYPES[form], name, SCRIPT_PACKAGES[script.lower()])
        self.form = form
        self.lineage = (base.lineage if base else frozenset()) | {name}
        if base is not None:
            self.fields, self.components, self.python = dict(base.fields), dict(base.components), base.python
        TYPES[name] = self

    @property
    def native(self) -> UType:
        """Itself, unless a Blueprint has generated it."""
        return self

    def conform(self, instance: UObject) -> None:
        """A generated class adds its components to a new instance."""

    def find_field(self, name: str) -> Field | None:
        """By Python name, else by engine name in any letter case."""
        by_engine_name = (field for field in self.fields.values() if field.engine_name.lower() == name.lower())
        return self.fields.get(name) or next(by_engine_name, None)


# Objects need these types before the API has declared them, so they start blank.
TYPES: dict[str, UType] = {name: UType() for name in ("Package", "Class", "ScriptStruct", "Enum")}
PACKAGE = TYPES["Package"]
_METATYPES = {"object": TYPES["Class"], "struct": TYPES["ScriptStruct"], "enum": TYPES["Enum"]}
_METATYPES["delegate"] = TYPES["Class"]
SCRIPT_PACKAGES: dict[str, Package] = {}

_ZEROS = {"bool": False, "float": 0.0, "double": 0.0, "str": "", "Text": "", "Name": "None", "json": "{}"}
INTEGER_BITS = {"uint8": 8, "int32": 32, "int64": 64}


@cache
def kind_of(spelling: str) -> Kind:
    if spelling in _ZEROS or spelling in INTEGER_BITS:
        return Kind(spelling, spelling)
    if spelling.startswith("type("):
        return Kind("class", "Class")
    container, bracket, rest = spelling.partition("[")
    if bracket:
        return Kind(container, spelling, tuple(kind_of(item) for item in rest[:-1].split(", ")))
    return Kind("class" if spelling == "Class" else TYPES[spelling].form, spelling)


def zero(kind: Kind) -> Any:
    if kind.form in _ZEROS:
        return _ZEROS[kind.form]
    if kind.form in INTEGER_BITS:
        return 0
    if kind.form == "enum":
        return next(iter(kind.type.members))
    if kind.form == "struct":
        return tuple(field.default for field in kind.type.fields.values())
    return () if kind.form in ("Array", "Set", "Map") else None


def construct(utype: UType, name: str, outer: UObject | None) -> UObject:
    """A new object with its default subobjects."""
    made = UObject(utype, name, outer)
    for component_name, (type_name, *slots) in utype.components.items():
        component = construct(TYPES[type_name], component_name, made)
        for slot in slots:
            made.values[slot] = component
    utype.conform(made)
    return made


def references_in(value: Any) -> Iterator[UObject]:
    if isinstance(value, UObject):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from references_in(item)


def replace_references(value: Any, replace: Callable[[UObject], UObject | None]) -> Any:
    if isinstance(value, UObject):
        return replace(value)
    return tuple(replace_references(item, replace) for item in value) if isinstance(value, tuple) else value

"""The bases of every object, struct, enum and delegate wrapper."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Self

from ..engine.objects import TYPES, Field, Kind, UObject, UType, construct, kind_of, zero
from ..engine.text import export_text, import_text
from .containers import Name, _Placed
from .convert import Place, assign, from_python, own_place, to_python, visible_field, wrap
from .declare import Wrapper, _WrapperBase, enter, reflect, running


class _Enumeration(Wrapper):
    def __iter__(cls) -> Iterator[Any]:
        return iter([member for member in vars(cls).values() if isinstance(member, cls)])

    def __len__(cls) -> int:
        return sum(1 for _ in cls)


class EnumBase(_WrapperBase, metaclass=_Enumeration):
    """Members are declared as `NAME = number`."""

    __slots__ = ("name", "value")
    name: str
    value: int

    def __init_subclass__(cls, module: str = "Engine") -> None:
        super().__init_subclass__()
        members = {name: value for name, value in vars(cls).items() if name.isupper()}
        reflect(cls, "enum", module).members = members
        for name, value in members.items():
            member = object.__new__(cls)
            member.name, member.value = name, value
            setattr(cls, name, member)

    @classmethod
    def cast(cls, object: object) -> Any:
        for member in cls:
            if object is member or object == member.value:
                return member
        raise TypeError(f"Cannot cast type '{type(object).__name__}' to '{cls.__name__}'")

    @classmethod
    def static_enum(cls) -> Any:
        return wrap(cls._type)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value}>"


class PropertyAccessChangeNotifyMode(EnumBase, module="CoreUObject"):
    DEFAULT = 0
    NEVER = 1
    ALWAYS = 2


class _HasProperties:
    __slots__ = ()

    def _call_name(self, function: str) -> str:
        raise NotImplementedError

    def _locate(self, name: str, call: str, writing: bool = False) -> tuple[Field, Place]:
        raise NotImplementedError

    def _read(self, name: str, call: str) -> Any:
        field, place = self._locate(name, call)
        if field.kind.form == "delegate":
            return field.kind.type.python._bound_to(self, field.name)
        return to_python(field.kind, place.get(), place)

    def _write(self, name: str, value: object, notify: str, call: str) -> None:
        field, place = self._locate(name, call, writing=True)
        assign(place, field, value, notify)

    def get_editor_property(self, name: str) -> Any:
        return self._read(str(name), self._call_name("get_editor_property"))

    def set_editor_property(
        self, name: str, value: object, notify_mode: object = PropertyAccessChangeNotifyMode.DEFAULT
    ) -> None:
        notify = from_python(kind_of("PropertyAccessChangeNotifyMode"), notify_mode)
        self._write(str(name), value, notify, self._call_name("set_editor_property"))

    def set_editor_properties(self, properties: Mapping[str, object]) -> None:
        """A bad value midway leaves the earlier ones set."""
        for name, value in properties.items():
            self._write(str(name), value, "ALWAYS", self._call_name("set_editor_properties"))


class StructBase(_HasProperties, _Placed, _WrapperBase):
    """Declare the properties in the order of the constructor's parameters."""

    def __init_subclass__(cls, module: str = "Engine", positional: bool = True) -> None:
        super().__init_subclass__()
        utype = reflect(cls, "struct", module)
        cls._parameters = [name for name, field in utype.fields.items() if field.visible]
        cls._positional = positional

    _parameters: ClassVar[list[str]]
    _positional: ClassVar[bool]  # False where the mock has too few of the fields for their positions to be right

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._kind = kind_of(self._type.name)
        self._place = own_place(zero(self._kind))
        given = dict(zip(self._parameters if self._positional else (), args, strict=False), **kwargs)
        if len(given) != len(args) + len(kwargs) or not given.keys() <= set(self._parameters):
            raise TypeError(f"{self._type.name}() takes ({', '.join(self._parameters)})")
        for name, value in given.items():
            assign(self._field_place(name), self._type.fields[name], value, "NEVER")

    @property
    def _value(self) -> Any:
        return self._place.get()

    def _is_garbage(self) -> bool:
        return False

    def _call_name(self, function: str) -> str:
        return f"StructBase.{function}"

    def _field_place(self, name: str) -> Place:
        whole, index = self._place, list(self._type.fields).index(name)
        return Place(
            lambda: whole.get()[index],
            lambda value: whole.set((*whole.get()[:index], value, *whole.get()[index + 1 :])),
            whole.owner,
        )

    def _locate(self, name: str, call: str, writing: bool = False) -> tuple[Field, Place]:
        if writing and self._place.owner is not None:  # otherwise it is plain data, and no engine call
            enter(call)
        field = visible_field(self, self._type.find_field(name), name, writing)
        return field, self._field_place(field.name)

    @classmethod
    def cast(cls, object: object) -> Any:
        return to_python(kind_of(cls.__name__), from_python(kind_of(cls.__name__), object))

    @classmethod
    def static_struct(cls) -> Any:
        return wrap(cls._type)

    def assign(self, other: object) -> None:
        self._place.set(from_python(self._kind, other))

    def to_tuple(self) -> tuple[object, ...]:
        return tuple(self.copy().get_editor_property(name) for name in self._parameters)

    def export_text(self) -> str:
        return export_text(self._kind, self._value)

    def import_text(self, content: str) -> bool:
        try:
            self._place.set(import_text(self._kind, content, self._value, running().packages.load_reference))
        except ValueError:
            return False
        return True

    def __repr__(self) -> str:
        return f"<Struct '{self._type.name}' {self.export_text()}>"


_DECLARATIONS: dict[str, type] = {}  # also of the classes that Python does not see


class _ObjectBase(_HasProperties, _WrapperBase):
    __slots__ = ("__weakref__", "_target")
    _target: UObject | None

    def __init_subclass__(
        cls,
        module: str = "Engine",
        abstract: bool = False,
        placeable: bool = True,
        exposed: bool = True,
        defaults: Mapping[str, Any] = {},
        components: Mapping[str, tuple[str, ...]] = {},
    ) -> None:
        """`components` maps each default subobject's name to its class and the properties that point to it."""
        super().__init_subclass__(exposed)
        utype = reflect(cls, "object", module, exposed, defaults)
        _DECLARATIONS[utype.name] = cls
        utype.abstract, utype.placeable = abstract, placeable
        utype.components = dict(components) or utype.components

    def __init__(self, outer: _ObjectBase | None = None, name: Name | str = "None") -> None:
        enter(f"{type(self).__name__}.__init__")
        self._target = new_instance(self._type, outer._object if outer else None, str(name))
        running().memory.wrappers[self._target] = self

    @property
    def _object(self) -> UObject:
        if self._target is None:
            raise Exception(f"{type(self).__name__}: Internal Error - ObjectInstance is null!")
        return self._target

    def _enter(self, function: str) -> UObject:
        enter(self._call_name(function))
        return self._object

    def _is_garbage(self) -> bool:
        return self._object.garbage

    def _call_name(self, function: str) -> str:
        return f"Object.{function}"

    def _locate(self, name: str, call: str, writing: bool = False) -> tuple[Field, Place]:
        enter(call)
        field = visible_field(self, self._object.type.find_field(name), name, writing)
        if writing and not field.on_instances and self._object.enclosing("Blueprint") is None:
            raise Exception(f"{type(self).__name__}: Property '{field.name}' cannot be edited on instances")
        key = field.name
        return field, Place(lambda: self._object[key], lambda value: self._object.__setitem__(key, value), self)

    @classmethod
    def cast(cls, object: object) -> Self:
        if not isinstance(object, cls):
            raise TypeError(f"Cannot cast type '{type(object).__name__}' to '{cls.__name__}'")
        return object

    @classmethod
    def static_class(cls) -> Any:
        return wrap(cls._type)

    @classmethod
    def get_default_object(cls) -> Any:
        return wrap(enter("Object.get_default_object").memory.default_object(cls._type))

    def get_class(self) -> Any:
        return wrap(self._enter("get_class").type)

    def get_outer(self) -> Any:
        return wrap(self._enter("get_outer").outer)

    def get_typed_outer(self, type: object) -> Any:
        return wrap(self._enter("get_typed_outer").enclosing(class_of(type).name))

    def get_outermost(self) -> Any:
        """As `get_package`: for a World Partition actor it is not the level's."""
        return wrap(self._enter("get_outermost").package)

    def get_package(self) -> Any:
        return wrap(self._enter("get_package").package)

    def is_package_external(self) -> bool:
        return self._enter("is_package_external").external is not None

    def get_name(self) -> str:
        return self._enter("get_name").name

    def get_fname(self) -> Name:
        return Name(self._enter("get_fname").name)

    def get_path_name(self) -> str:
        return self._enter("get_path_name").path

    def get_full_name(self) -> str:
        target = self._enter("get_full_name")
        return f"{target.type.name} {target.path}"

    def get_world(self) -> Any:
        target = self._enter("get_world")
        return wrap(target if target.is_a("World") else target.enclosing("World"))

    def call_method(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """Takes the arguments as one tuple. A function that only this can reach is declared as `_EngineName`."""
        function = (
            getattr(_DECLARATIONS[self._object.type.native.name], f"_{name}", None) if name[:1].isupper() else None
        )
        if function is None:
            raise Exception(f"{type(self).__name__}: Failed to find function '{name}' on '{self._object.name}'")
        return function(self, *(args[0] if args else kwargs.get("args", ())))

    def rename(self, name: Name | str = "None", outer: _ObjectBase | None = None) -> bool:
        """With no name it makes one up. The mock moves nothing to another outer."""
        target = self._enter("rename")
        if outer is not None or target.outer is None or str(name).lower() in target.outer.inners:
            return False
        free = running().memory.free_name(target.type.name, target.outer) if str(name) == "None" else str(name)
        running().undo.rename(target, free)
        return True

    def modify(self, always_mark_dirty: bool = True, /) -> bool:
        return running().undo.modify(self._enter("modify"), always_mark_dirty)

    def __repr__(self) -> str:
        path = self._target.path if self._target else "null"
        return f"<Object '{path}' (0x{id(self._target):016X}) Class '{type(self).__name__}'>"


def class_of(value: object) -> UType:
    """The engine class that a `Class` object or a bare Python class stands for."""
    utype = from_python(kind_of("Class"), value)
    if not isinstance(utype, UType):
        raise TypeError(f"Cannot nativize '{type(value).__name__}' as 'Class'")
    return utype


def new_instance(utype: UType, outer: UObject | None, name: str) -> UObject:
    engine = running()
    if utype.abstract:
        raise Exception(f"{utype.name}: Class '{utype.name}' is abstract")
    if utype.lineage & {"BlueprintFunctionLibrary", "Subsystem"}:
        engine.log.warning("LogPython", f"DeprecationWarning: {utype.name}: do not create an instance of this class.")
    outer = outer or engine.memory.transient
    made = construct(utype, engine.memory.free_name(utype.name, outer) if name in ("", "None") else name, outer)
    made.transient = getattr(utype.python, "_saved_only_once_added", False)
    return made


class MulticastDelegateBase(_WrapperBase):
    __slots__ = ("_key", "_owner")
    _arguments: ClassVar[list[str]]
    _key: tuple[UObject, str]
    _owner: _ObjectBase  # held, because a binding lasts only while Python holds the owner

    def __init_subclass__(cls, module: str = "Engine", arguments: str = "", property_type: str = "") -> None:
        super().__init_subclass__()
        TYPES[property_type or cls.__name__] = reflect(cls, "delegate", module)
        cls._arguments = arguments.split(", ")

    @classmethod
    def _bound_to(cls, owner: _ObjectBase, name: str) -> Self:
        delegate = object.__new__(cls)
        delegate._owner, delegate._key = owner, (owner._object, name)
        return delegate

    def _bindings(self, function: str) -> list[tuple[object, Callable[..., object]]]:
        return enter(f"MulticastDelegateBase.{function}").memory.bindings.setdefault(self._key, [])

    def add_callable(self, callable: Callable[..., object]) -> None:
        bindings = self._bindings("add_callable")
        kinds: list[Kind] = [kind_of(spelling) for spelling in self._arguments]
        count = len(inspect.getfullargspec(callable).args) - inspect.ismethod(callable)  # *args does not count
        if count != len(kinds):
            raise TypeError(f"Callable has the incorrect number of arguments (expected {len(kinds)}, got {count})")
        bindings.append((callable, lambda *values: callable(*map(to_python, kinds, values))))

    def add_callable_unique(self, callable: Callable[..., object]) -> None:
        if not self.contains_callable(callable):
            self.add_callable(callable)

    def remove_callable(self, callable: Callable[..., object]) -> None:
        bindings = self._bindings("remove_callable")
        bindings[:] = [binding for binding in bindings if binding[0] != callable]

    def contains_callable(self, callable: Callable[..., object]) -> bool:
        return any(bound == callable for bound, _ in self._bindings("contains_callable"))

    def is_bound(self) -> bool:
        return bool(self._bindings("is_bound"))

    def clear(self) -> None:
        self._bindings("clear").clear()

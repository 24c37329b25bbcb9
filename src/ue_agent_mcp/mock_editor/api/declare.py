"""How the simulated `unreal` module is declared: wrapper classes, their properties, and their functions.

    class SpotLightComponent(PointLightComponent):
        outer_cone_angle = Property("float", 44.0, clamp=(1.0, 80.0))

        @method("float")
        def set_outer_cone_angle(self, new_outer_cone_angle: float) -> None:
            self._object["outer_cone_angle"] = new_outer_cone_angle

Types are spelled as in Epic's stub. A function's body sees and returns engine values (see `engine/objects.py`).
"""

from __future__ import annotations

import functools
import inspect
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from ..engine.objects import TYPES, Field, UType, kind_of, zero
from .beyond_stub import BEYOND_STUB

if TYPE_CHECKING:
    from ..engine.core import Engine

EXPORTS: dict[str, Any] = {}  # the members of the `unreal` module


class Current:
    """The engine behind the wrappers. The classes are made once a process, and serve one editor after another."""

    engine: ClassVar[Engine | None] = None


def running() -> Engine:
    if Current.engine is None:
        raise RuntimeError("The editor has shut down.")
    return Current.engine


def enter(name: str, any_thread: bool = False) -> Engine:
    """Every engine call begins here. The engine checks the thread only in some, and corrupts memory in the rest."""
    engine = running()
    if not any_thread and threading.get_ident() != engine.game_thread:
        owner = name.partition(".")[0]
        raise RuntimeError(f"{owner}: Attempted to access Unreal API from outside the main game thread.")
    if engine.call_hook is not None and not engine.loop.by_person:
        engine.call_hook(name)
    return engine


class Property:
    """An editor property. `attribute` says whether it is also a Python attribute, which few are for writing."""

    def __init__(
        self,
        spelling: str,
        default: Any = None,
        *,
        attribute: Literal["read", "write", "none"] = "read",
        read_only: bool = False,
        clamp: tuple[float, float] | None = None,
        engine_name: str = "",
        saved: bool = True,
        length: int = 0,
    ) -> None:
        self.attribute = attribute
        self.field = Field(
            "", spelling, engine_name, default, writable=not read_only, clamp=clamp, saved=saved, length=length
        )

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner.__name__
        self.field.name = name
        camel = name.title().replace("_", "")
        self.field.engine_name = self.field.engine_name or ("b" + camel if self.field.spelling == "bool" else camel)

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance._read(self.field.name, f"{self.owner}.{self.field.name}")

    def __set__(self, instance: Any, value: object) -> None:
        if self.attribute != "write":
            raise Exception(f"{self.owner}: Property '{self.field.engine_name}' is read-only and cannot be set")
        instance._write(self.field.name, value, "NEVER", f"{self.owner}.{self.field.name}")


def internal(spelling: str, default: Any = None, *, engine_name: str = "") -> Property:
    """State that the engine keeps but Python reaches only through functions."""
    declared = Property(spelling, default, attribute="none", engine_name=engine_name)
    declared.field.visible = False
    return declared


def component(spelling: str, *, read_only: bool = True, attribute: Literal["read", "none"] = "read") -> Property:
    """A property that points to one of the actor's default subobjects."""
    return Property(spelling, read_only=read_only, attribute=attribute, saved=False)


class Wrapper(type):
    """Seals instances, as the engine's are: assigning to a misspelt attribute raises."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> Wrapper:
        return super().__new__(cls, name, bases, {"__slots__": (), **namespace}, **options)


class _WrapperBase(metaclass=Wrapper):
    _type: ClassVar[UType]

    def __init_subclass__(cls, exposed: bool = True) -> None:
        if exposed:
            EXPORTS[cls.__name__] = cls


EXPORTS["_WrapperBase"] = _WrapperBase


def reflect(
    cls: type[_WrapperBase], form: str, module: str, exposed: bool = True, defaults: Mapping[str, Any] = {}
) -> UType:
    """Register the engine type that a wrapper class declares, and write the docstring that lists its properties."""
    utype = TYPES.get(cls.__name__) or UType()
    utype.register(cls.__name__, module, form, getattr(cls, "_type", None))
    for name, member in list(vars(cls).items()):
        if isinstance(member, Property):
            utype.fields[name] = member.field
            if member.attribute == "none":
                delattr(cls, name)
    for name, default in defaults.items():
        utype.fields[name] = replace(utype.fields[name], initial=default)
    if exposed:
        utype.python = cls
    cls._type = utype
    listed = [
        f"- ``{name}`` ({field.spelling}):  [Read-{'Write' if field.writable else 'Only'}] {name.replace('_', ' ')}"
        for name, field in sorted(utype.fields.items())
        if field.visible
    ]
    heading = ["**Editor Properties:** (see get_editor_property/set_editor_property)", ""] if listed else []
    cls.__doc__ = "\n".join([cls.__name__, "", "**C++ Source:**", "", f"- **Module**: {module}", "", *heading, *listed])
    return utype


def export(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of the module itself. These are not reflected, so they work at a breakpoint."""
    EXPORTS[function.__name__] = function
    return function


def method(takes: str = "", returns: str = "", owner: str = "") -> Callable[[Callable[..., Any]], Any]:
    """A reflected function. `takes` and `returns` list types; `Optional[...]` is a result that may be None."""
    from .convert import from_python, to_python

    parameters = takes.split(", ") if takes else []
    optional = returns.startswith("Optional[")
    results = re.split(r", (?![^\[]*\])", returns[9:-1] if optional else returns) if returns else []

    def decorate(body: Callable[..., Any]) -> Any:
        plain = inspect.unwrap(body)
        where, name = owner or plain.__qualname__.split(".")[-2], plain.__name__
        names = plain.__code__.co_varnames[1 : plain.__code__.co_argcount]
        spellings = dict(zip(names, parameters, strict=True))
        required = names[: len(names) - len(plain.__defaults__ or ())]

        since = BEYOND_STUB[f"{where}.{name}"].since if f"{where}.{name}" in BEYOND_STUB else ""

        @functools.wraps(body)
        def call(receiver: Any, *arguments: object, **keywords: object) -> Any:
            engine = enter(f"{where}.{name}")
            if engine.version < since:
                raise AttributeError(f"type object '{where}' has no attribute '{name}'")
            given = dict(zip(names, arguments, strict=False), **keywords)
            if len(given) != len(arguments) + len(keywords) or not set(required) <= given.keys() <= spellings.keys():
                raise TypeError(f"{name}() takes ({', '.join(names)}), of which {len(required)} are required")
            for parameter, value in given.items():
                try:
                    given[parameter] = from_python(kind_of(spellings[parameter]), value)
                except TypeError as error:
                    problem = f"Failed to convert parameter '{parameter}' when calling function '{where}.{name}'"
                    raise TypeError(f"{where}: {problem}\n  TypeError: {error}") from None
            if engine.loop.halted or (not isinstance(receiver, type) and receiver._is_garbage()):
                values = None if optional else [zero(kind_of(result)) for result in results]
            else:
                value = body(receiver, **given)
                values = None if optional and value is None else value if len(results) > 1 else [value]
            if values is None or not results:
                return None
            wrapped = tuple(to_python(kind_of(result), value) for result, value in zip(results, values, strict=True))
            return wrapped if len(results) > 1 else wrapped[0]

        vars(call)["_signature"] = (parameters, returns)
        return call

    return decorate


def static(takes: str = "", returns: str = "") -> Callable[[Callable[..., Any]], Any]:
    """A reflected function that is called on the class."""
    return lambda body: classmethod(method(takes, returns)(body))

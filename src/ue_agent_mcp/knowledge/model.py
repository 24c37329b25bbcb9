"""What the index holds."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

MODULE = "unreal"
"""The owner of the module's own functions."""

_DEPRECATION = re.compile(r"^ *deprecated:(.*)", re.MULTILINE)
_SECTION = re.compile(r"\n(?:Args:|Returns:|\*\*| *deprecated:)")


class Kind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    CLASS_METHOD = "class_method"
    PROPERTY = "property"
    EDITOR_PROPERTY = "editor_property"
    """For `get_editor_property`. It is an attribute only if there is a `PROPERTY` of the same name too."""
    CONSTANT = "constant"


class Parameter(NamedTuple):
    name: str
    """With its stars, for `*args` and `**kwargs`."""
    type: str = ""
    default: str | None = None
    """As the engine prints it, which is not always valid Python. None if the argument is required."""

    def __str__(self) -> str:
        return self.name + (f": {self.type}" if self.type else "") + (f" = {self.default}" if self.default else "")


class Documented:
    doc: str

    @property
    def deprecation(self) -> str | None:
        """The engine's note, which often names the replacement."""
        note = _DEPRECATION.search(self.doc) if "deprecated:" in self.doc else None
        return note and (note[1].strip() or "It is deprecated.")

    @property
    def description(self) -> str:
        """The doc before its sections, on one line."""
        return " ".join(_SECTION.split(f"\n{self.doc}", maxsplit=1)[0].split())

    @property
    def summary(self) -> str:
        text = self.description or self.deprecation or ""
        return text if len(text) <= 240 else text[:240].rpartition(" ")[0] + " ..."


@dataclass(frozen=True)
class ApiClass(Documented):
    name: str
    base: str | None
    doc: str
    module: str = ""
    """The C++ module. Empty for the types that the Python plugin itself defines, such as `Array`."""
    plugin: str = ""


@dataclass(frozen=True)
class Member(Documented):
    owner: str
    """The class that declares it, or `MODULE`."""
    name: str
    kind: Kind
    type: str = ""
    """A callable's return type, or a value's type. Empty if unknown."""
    doc: str = ""
    parameters: tuple[Parameter, ...] | None = None
    """Without `self` or `cls`. None for a value, and for a callable whose signature is unknown."""
    writable: bool = False

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}"

    @property
    def is_callable(self) -> bool:
        return self.kind in (Kind.FUNCTION, Kind.METHOD, Kind.CLASS_METHOD)

    @property
    def signature(self) -> str:
        if not self.is_callable:
            return f"{self.name}: {self.type}" if self.type else self.name
        parameters = "..." if self.parameters is None else ", ".join(map(str, self.parameters))
        return f"{self.name}({parameters})" + (f" -> {self.type}" if self.type else "")


class Declaration(NamedTuple):
    """What a source says of one class, or with no class, of the module. Inherited editor properties are included."""

    api_class: ApiClass | None
    members: list[Member]

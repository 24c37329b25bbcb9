"""The simulated `unreal` module. Importing a module of this package declares its classes and functions."""

from types import ModuleType

from . import (
    actors,
    assets,
    components,
    core,
    gameplay,
    levels,
    materials,
    registry,
    source_control,
    structs,
    system,
    tables,
)
from .beyond_stub import BEYOND_STUB
from .declare import EXPORTS

DOMAINS = (
    core,
    structs,
    components,
    actors,
    gameplay,
    levels,
    materials,
    tables,
    registry,
    assets,
    system,
    source_control,
)


def build_module(version: str) -> ModuleType:
    module = ModuleType("unreal")
    for name, member in EXPORTS.items():
        if name not in BEYOND_STUB or BEYOND_STUB[name].since <= version:
            setattr(module, name, member)
    return module

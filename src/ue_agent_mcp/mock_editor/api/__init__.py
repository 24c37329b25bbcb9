"""The simulated `unreal` module. Importing a module of this package declares its classes and functions."""

import importlib
import pkgutil
from types import ModuleType

from .beyond_stub import BEYOND_STUB
from .declare import EXPORTS

for _domain in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_domain.name}")


def build_module(version: str) -> ModuleType:
    module = ModuleType("unreal")
    for name, member in EXPORTS.items():
        if name not in BEYOND_STUB or BEYOND_STUB[name].since <= version:
            setattr(module, name, member)
    return module

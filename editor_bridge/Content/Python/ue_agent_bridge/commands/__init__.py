"""The catalog. Importing a domain's module declares its commands."""

import importlib
import pkgutil

from .declare import CATALOG, Command, Effect, catalog_document, find_command

__all__ = ["CATALOG", "Command", "Effect", "catalog_document", "find_command"]

for _domain in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_domain.name}")

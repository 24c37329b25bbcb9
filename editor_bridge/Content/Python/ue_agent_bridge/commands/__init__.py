"""The catalog. Importing a domain's module declares its commands."""

import importlib
import pkgutil

from .declare import CATALOG, Command, Effect, catalog_document, find_command

__all__ = ["CATALOG", "Command", "Effect", "catalog_document", "find_command"]

for _domain in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_domain.name)

"""Naming conventions for assets."""

import re
from collections.abc import Mapping
from typing import Any

import unreal

from ..errors import Refusal
from . import classes, reflection


def legal(name: str) -> str:
    return re.sub(r"[^\w+\-]", "_", name)


class NamingRule:
    def __init__(self, prefixes: Mapping[str, Any], replacements: Mapping[str, Any]) -> None:
        for key, text in (*prefixes.items(), *replacements.items()):
            if not key or not isinstance(text, str) or text != legal(text):
                raise Refusal(
                    "validation",
                    f"The rule {key[:80]!r}: {str(text)[:80]!r} cannot be used.",
                    "Give a key that is not empty, and text of letters, digits, '_', '-' and '+'.",
                )
        self._replacements = replacements
        self._prefixes: dict[type, str] = {}
        for name, prefix in prefixes.items():
            kind = classes.native(name)
            if kind is None:
                raise classes.unknown(name, unreal.Object)
            self._prefixes[kind] = prefix

    def name_for(self, name: str, asset_class: str) -> str:
        """The nearest base class decides the prefix."""
        for old, new in self._replacements.items():
            name = name.replace(old, new)
        kind = reflection.python_type(asset_class, unreal.Object) or unreal.Object
        prefix = next((self._prefixes[base] for base in kind.__mro__ if base in self._prefixes), "")
        return name if name.casefold().startswith(prefix.casefold()) else prefix + name

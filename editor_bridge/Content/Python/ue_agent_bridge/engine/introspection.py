"""The `unreal` module's names and docstrings. It reads Python's type objects, and calls nothing in the engine."""

import inspect
from collections.abc import Iterator
from typing import Any

import unreal


def records() -> Iterator[dict[str, Any]]:
    """One for the module's functions, and then one for each class, after those of its bases."""
    names = dict(vars(unreal))
    functions = [
        [name, "function", _doc(value)]
        for name, value in names.items()
        if callable(value) and not isinstance(value, type) and not name.startswith("_")
    ]
    yield {"name": "unreal", "members": functions}
    seen: set[type] = {object}
    for name, value in names.items():
        if not isinstance(value, type):
            continue
        for ancestor in reversed(value.__mro__):
            if ancestor not in seen:
                seen.add(ancestor)
                yield _class_record(ancestor)
        if name != value.__name__:
            yield {"name": name, "base": value.__name__, "doc": "", "members": []}


def _class_record(cls: type) -> dict[str, Any]:
    members = [
        [name, _kind(name, value), "" if isinstance(value, cls) else _doc(value)]
        for name, value in vars(cls).items()
        if name == "__init__" or not name.startswith("_")
    ]
    base = cls.__bases__[0]
    return {
        "name": cls.__name__,
        "base": None if base is object else base.__name__,
        "doc": _doc(cls),
        "members": members,
    }


def _kind(name: str, value: object) -> str:
    # The engine has descriptor types of its own, such as classmethodwithclosure_descriptor, and exposes none of them.
    type_name = type(value).__name__
    if "classmethod" in type_name or "staticmethod" in type_name:
        return "class_method"
    if "method" in type_name or inspect.isfunction(value) or name == "__init__":
        return "method"
    return "constant" if name.isupper() else "property"


def _doc(value: object) -> str:
    doc = getattr(value, "__doc__", None)
    return doc.replace("\r\n", "\n") if isinstance(doc, str) else ""

"""A command's JSON schema, from its function's type hints."""

import inspect
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args, get_origin

Schema = dict[str, Any]

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Arg:
    """In `Annotated[...]`: a description, JSON schema keywords, and the `kind` of spelling that the server accepts."""

    def __init__(self, description: str = "", *, kind: str = "", **keywords: Any) -> None:
        self.schema: Schema = {"description": description, "x-kind": kind}
        self.schema = {name: value for name, value in self.schema.items() if value} | keywords


def schema_of(hint: Any) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return {}
    if origin is typing.NotRequired:
        return schema_of(arguments[0])
    if origin is Annotated:
        schema = schema_of(arguments[0])
        for note in arguments[1:]:
            schema |= note.schema
        return schema
    if origin in (typing.Union, types.UnionType):
        (only,) = (argument for argument in arguments if argument is not type(None))
        return schema_of(only)
    if origin is typing.Required:
        return schema_of(arguments[0])
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin is list:
        return {"type": "array", "items": schema_of(arguments[0])}
    if origin is dict:
        return {"type": "object"}
    if typing.is_typeddict(hint):
        hints = typing.get_type_hints(hint, include_extras=True)
        return _record({name: schema_of(field) for name, field in hints.items()}, sorted(hint.__required_keys__))
    return {"type": _SCALARS[hint]}


def _record(properties: dict[str, Schema], required: list[str]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        **({"required": required} if required else {}),
        "additionalProperties": False,
    }


def arguments_schema(function: Callable[..., Any], extra: dict[str, Schema]) -> Schema:
    """The first parameter is the context. A trailing underscore, as in `class_`, is left out of the name."""
    hints = typing.get_type_hints(function, include_extras=True)
    properties, required = {}, []
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        name = parameter.name.removesuffix("_")
        properties[name] = schema_of(hints[parameter.name])
        if parameter.default is parameter.empty:
            required.append(name)
        elif parameter.default not in (None, False):
            properties[name]["default"] = parameter.default
    return _record(properties | extra, required)

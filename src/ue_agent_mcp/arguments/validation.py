"""Validates one command's arguments with a pydantic type built from its schema."""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict  # pydantic refuses the standard library's before Python 3.12

from ue_agent_mcp.arguments.mistakes import explain
from ue_agent_mcp.arguments.size import require_finite
from ue_agent_mcp.arguments.spellings import respell
from ue_agent_mcp.catalog import Command
from ue_agent_mcp.envelope import Json

_SCALARS = {"string": str, "integer": int, "boolean": bool, "number": Annotated[float, Field(allow_inf_nan=False)]}
_FREE_FORM = Annotated[Any, AfterValidator(require_finite)]
_CONSTRAINTS = {
    "minimum": "ge",
    "maximum": "le",
    "minItems": "min_length",
    "maxItems": "max_length",
    "minLength": "min_length",
    "maxLength": "max_length",
}


def validate(command: Command, arguments: Any) -> Json:
    """The arguments in canonical form, with no defaults added. Raises `Refusal`."""
    try:
        return _adapter(command).validate_python(arguments, strict=True)
    except ValidationError as error:
        raise explain(command, error) from None


@lru_cache(maxsize=512)
def _adapter(command: Command) -> TypeAdapter[Json]:
    return TypeAdapter(_annotation(command.input_schema))


def _annotation(schema: Json) -> Any:
    bounds = {name: schema[keyword] for keyword, name in _CONSTRAINTS.items() if keyword in schema}
    checked: Any = Annotated[_base_type(schema), Field(**bounds), BeforeValidator(partial(respell, schema))]
    if "minProperties" in schema:
        checked = Annotated[checked, AfterValidator(partial(_require_keys, schema["minProperties"]))]
    return checked


def _base_type(schema: Json) -> Any:
    kind = schema.get("type", "")
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if kind == "array":
        # Failing fast keeps a long list of mistakes cheap to refuse.
        return Annotated[list[_annotation(schema.get("items", {}))], Field(fail_fast=True)]  # type: ignore[misc]
    if kind == "object":
        return _object_type(schema)
    return _SCALARS.get(kind, _FREE_FORM)


def _object_type(schema: Json) -> Any:
    others = schema.get("additionalProperties")
    if "properties" not in schema:
        if schema.get("x-kind") == "params":
            return dict[str, Any]  # validated against the nested command's own schema
        return dict[str, _annotation(others if isinstance(others, dict) else {})]  # type: ignore[misc]
    members = {
        name: _annotation(member) if name in schema.get("required", ()) else NotRequired[_annotation(member)]
        for name, member in schema["properties"].items()
    }
    configure = with_config(ConfigDict(extra="allow" if others else "forbid"))
    return configure(TypedDict("Arguments", members))  # type: ignore[operator]


def _require_keys(count: int, value: Json) -> Json:
    if len(value) < count:
        raise ValueError("it is empty" if not value else f"it needs at least {count} keys")
    return value

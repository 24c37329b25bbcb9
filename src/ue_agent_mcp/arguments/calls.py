"""Resolves a call and the calls nested in it, such as a job's command or a batch's items."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ue_agent_mcp.arguments.size import check_size, too_big
from ue_agent_mcp.arguments.validation import validate
from ue_agent_mcp.catalog import Catalog, Command
from ue_agent_mcp.envelope import Json, Refusal

_MAX_NESTED_CALLS = 6
_HANDED_ON = ("dry_run", "expected_revision")


@dataclass(frozen=True)
class Call:
    """A valid call. `run_query` and `run_command` never appear in one: they are replaced by what they carry."""

    command: Command
    params: Json
    nested: tuple["Call", ...] = ()

    def first_write(self) -> Command | None:
        """A command in this call that is not a read. One that only carries others is judged by those."""
        if self.nested:
            return next(filter(None, (call.first_write() for call in self.nested)), None)
        return self.command if self.command.mutating else None


def prepare(catalog: Catalog, name: str, arguments: Any) -> Call:
    """Raises `Refusal` for an unknown command or bad arguments, at any depth."""
    command = catalog.require(name)
    check_size(arguments)
    return _prepare(catalog, command, arguments, depth=0)


def _prepare(catalog: Catalog, command: Command, arguments: Any, depth: int) -> Call:
    if depth > _MAX_NESTED_CALLS:
        raise too_big(f"nest commands more than {_MAX_NESTED_CALLS} deep")
    params = validate(command, {} if arguments is None else arguments)
    if command.name in ("run_query", "run_command"):
        return _unwrap(catalog, command, params, depth)
    nested = []
    for path, schema, holder in _command_holders(command.input_schema, params, command.name):
        try:
            nested += _resolve_holder(catalog, schema, holder, depth)
        except Refusal as refusal:
            refusal.message = f"In {path}: {refusal.message}"
            raise
    return Call(command, params, tuple(nested))


def _unwrap(catalog: Catalog, wrapper: Command, params: Json, depth: int) -> Call:
    command = catalog.require(params["command"])
    if wrapper.name == "run_query" and command.mutating:
        raise _not_a_query(command)
    call = _prepare(catalog, command, params.get("params"), depth + 1)
    if wrapper.name == "run_query" and (write := call.first_write()):
        raise _not_a_query(write)
    if call.command.mutating:
        for key in _HANDED_ON:
            if key in params and call.params.setdefault(key, params[key]) != params[key]:
                raise Refusal(
                    "invalid_arguments", f"run_command and its params disagree about {key}.", f"Give {key} once."
                )
    return call


def _not_a_query(command: Command) -> Refusal:
    return Refusal(
        "forbidden", f"run_query runs only reads, and {command.name} is not one.", "Run it with run_command instead."
    )


def _command_holders(schema: Json, value: Any, path: str) -> Iterator[tuple[str, Json, Json]]:
    """Each object in `value` that has a member which names a command, with its path and schema."""
    if isinstance(value, list) and "properties" in schema.get("items", {}):
        for index, item in enumerate(value):
            yield from _command_holders(schema["items"], item, f"{path}[{index}]")
    elif isinstance(value, dict) and "properties" in schema:
        if _member_of_kind(schema, "command") in value:
            yield path, schema, value
        for name, member in schema["properties"].items():
            yield from _command_holders(member, value.get(name), f"{path}.{name}")


def _resolve_holder(catalog: Catalog, schema: Json, holder: Json, depth: int) -> list[Call]:
    """Rewrites the holder's command and params in canonical form, and returns the call that they make, if any."""
    name_key, params_key = _member_of_kind(schema, "command"), _member_of_kind(schema, "params")
    if not params_key:
        # The command is only asked about, as in safety_check, where "no such command" is a valid answer.
        if known := catalog.get(holder[name_key]):
            holder[name_key] = known.name
        return []
    call = _prepare(catalog, catalog.require(holder[name_key]), holder.get(params_key), depth + 1)
    if call.command.runs_in_server:
        raise Refusal(
            "invalid_arguments",
            f"{call.command.name} is answered at once by the server, so it cannot be part of a job or a batch.",
            f"Call {call.command.name} directly.",
        )
    holder[name_key] = call.command.name
    if call.params or params_key in holder:
        holder[params_key] = call.params
    return [call]


def _member_of_kind(schema: Json, kind: str) -> str:
    return next((name for name, member in schema["properties"].items() if member.get("x-kind") == kind), "")

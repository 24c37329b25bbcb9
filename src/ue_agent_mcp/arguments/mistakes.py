"""Puts pydantic's findings in words that say what to send instead."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ue_agent_mcp.catalog import Command
from ue_agent_mcp.envelope import Json, Refusal, near_matches, quote
from ue_agent_mcp.schema_text import constraints, type_name

_MOST_SHOWN = 5


@dataclass
class _Mistake:
    message: str
    hint: str
    allowed: list[Any] = field(default_factory=list)


def explain(command: Command, error: ValidationError) -> Refusal:
    # A misspelt key also shows as a missing one. The spelling is the cause, so it leads.
    findings = sorted(error.errors(include_url=False), key=lambda finding: finding["type"] != "extra_forbidden")
    mistakes = [_mistake(command.input_schema, finding) for finding in findings[:_MOST_SHOWN]]
    more = f"; and {len(findings) - _MOST_SHOWN} more" if len(findings) > _MOST_SHOWN else ""
    return Refusal(
        "invalid_arguments",
        f"{command.name}: {'; '.join(mistake.message for mistake in mistakes)}{more}.",
        f"{mistakes[0].hint} describe_command shows the arguments of {command.name}.",
        allowed=mistakes[0].allowed,
    )


def _mistake(root: Json, finding: ErrorDetails) -> _Mistake:
    location = finding["loc"]
    path = _path(location)
    if finding["type"] == "extra_forbidden":
        known = list(_schema_at(root, location[:-1])["properties"])
        near = near_matches(str(location[-1]), known)
        hint = f"Did you mean {near[0]}?" if near else "Leave it out."
        return _Mistake(f"{path} is not a known argument", hint, near + [name for name in known if name not in near])
    schema = _schema_at(root, location)
    wanted = " ".join([f"Send {path} as: {type_name(schema)}.", *constraints(schema)])
    allowed = list(schema.get("enum") or schema.get("properties") or ())
    if finding["type"] == "missing":
        return _Mistake(f"{path} is required", wanted, allowed)
    if finding["type"] == "value_error":
        return _Mistake(f"{path}: {finding['ctx']['error']}", wanted, allowed)
    expected = finding["msg"].removeprefix("Input ").replace("dictionary", "object").replace(" after validation", "")
    return _Mistake(f"{path} is {quote(finding['input'])}: {expected}", wanted, allowed)


def _schema_at(schema: Json, location: tuple[int | str, ...]) -> Json:
    for step in location:
        member = schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
        others = schema.get("additionalProperties")
        schema = member or (others if isinstance(others, dict) else {})
    return schema


def _path(location: tuple[int | str, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in location)
    return "".join(steps).removeprefix(".") or "the input"

"""The decorator as a studio has it: it checks what the tests check for a built-in command."""

import functools
import inspect
import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from ..changes import Change, RemoveActor, SetValue
from ..commands import declare
from ..commands.context import Context
from ..commands.declare import CATALOG, EDIT_OPTIONS, PERSONAL, Effect, Example, Plan
from ..commands.schema import arguments_schema
from ..errors import Refusal
from ..guards.preconditions import ACTOR_PASTE, NO_PLAY, require

_Function = TypeVar("_Function", bound=Callable[..., Any])

_RESERVED_ARGUMENTS = {*EDIT_OPTIONS, "confirm_token", "wait_seconds"}


def command(effect: Effect, example: Example | None = None) -> Callable[[_Function], _Function]:
    """Declares a function of a context and typed arguments as a command.

    An `Effect.READ` returns a dict. An `Effect.EDIT` returns a list of changes, and does not touch the engine itself.
    """
    if effect not in (Effect.READ, Effect.EDIT):
        raise TypeError("write @command(Effect.READ) or @command(Effect.EDIT)")
    edits = effect == Effect.EDIT

    def declare_checked(function: _Function) -> _Function:
        _check_name(function.__name__)
        _check_signature(function)

        @functools.wraps(function)
        def run(context: Context, /, **arguments: Any) -> Any:
            try:
                result = function(context, **arguments)
            except (SystemExit, KeyboardInterrupt) as error:
                raise _mistake(function, f"raised {type(error).__name__}") from error
            return _plan(context, function, result) if edits else _data(function, result)

        needs = [NO_PLAY] if edits else []
        declare.command(Effect(effect), example or Example(), needs=needs, destructive=edits, in_batch=True)(run)
        try:
            json.dumps(CATALOG[function.__name__].record(), allow_nan=False)
        except Exception as error:
            del CATALOG[function.__name__]
            raise TypeError(f"the example, defaults and Args of {function.__name__} must be JSON: {error}") from None
        return function

    return declare_checked


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise ValueError(f"{name} is not a snake_case name of up to 64 characters")
    if taken := CATALOG.get(name) or PERSONAL.get(name):
        owner = "a built-in command" if taken.is_built_in else f"a command of {taken.function.__module__}"
        raise ValueError(f"{name} is already {owner}; choose another name")


def _check_signature(function: Callable[..., Any]) -> None:
    name, parameters = function.__name__, list(inspect.signature(function).parameters.values())
    if not (function.__doc__ or "").strip():
        raise TypeError(f"{name} needs a docstring, which is what an agent reads")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{name} must be a plain function, with no yield or async")
    if not parameters or parameters[0].name != "context":
        raise TypeError(f"the first parameter of {name} must be `context`")
    for parameter in parameters[1:]:
        if parameter.name in _RESERVED_ARGUMENTS:
            raise TypeError(f"{name} cannot take {parameter.name}, which the bridge handles itself")
        is_named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        if not is_named or parameter.annotation is parameter.empty:
            raise TypeError(f"`{parameter}` of {name} must be a named parameter with a type hint")
    try:
        arguments_schema(function, {})
    except (KeyError, ValueError, AttributeError, IndexError) as error:
        allowed = "str, int, float, bool, Literal, list[...], dict[str, ...] or a TypedDict"
        raise TypeError(f"each type hint of {name} must be {allowed} ({error!r})") from None


def _plan(context: Context, function: Callable[..., Any], changes: Any) -> Plan:
    if not (isinstance(changes, list) and all(isinstance(change, Change) for change in changes)):
        raise _mistake(function, "must return one flat list of changes from the plan_ functions")
    # Each was planned from the editor as it is now, so a second change of one value would drop the first.
    planned: set[object] = set()
    for change in changes:
        if isinstance(change, SetValue):
            if change.key in planned:
                raise _mistake(function, f"plans {change.name} of {change.label} twice")
            planned.add(change.key)
    if any(isinstance(change, RemoveActor) for change in changes):
        require([ACTOR_PASTE], context.history.watcher.facts)
    return Plan(changes)


def _data(function: Callable[..., Any], data: Any) -> dict[str, Any]:
    """A copy, which holds no engine object."""
    if not isinstance(data, dict):
        raise _mistake(function, f"must return a dict, not {type(data).__name__}")
    try:
        return dict(json.loads(json.dumps(data, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise _mistake(function, f"returned what is not JSON ({error})") from None


def _mistake(function: Callable[..., Any], what: str) -> Refusal:
    return Refusal(
        "engine_error",
        f"The studio's command {function.__name__} {what}.",
        f"Tell the person, who can correct {function.__module__} and restart the editor.",
    )

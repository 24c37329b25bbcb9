"""Named functions that a change calls with plain arguments, so that the journal can store the call and repeat it."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..errors import Refusal

_Function = TypeVar("_Function", bound=Callable[..., Any])

_KNOWN: dict[str, Callable[..., Any]] = {}


def operation(function: _Function) -> _Function:
    """Journals hold its name and its arguments' names, so neither may ever change."""
    assert function.__name__ not in _KNOWN
    _KNOWN[function.__name__] = function
    return function


def named(name: str) -> Callable[..., Any]:
    if name not in _KNOWN:
        raise Refusal("unsupported", f"This editor's bridge has no operation {name}.", "Do that step again by hand.")
    return _KNOWN[name]

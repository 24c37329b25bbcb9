"""Fail if the mock's `unreal` module offers anything that Epic's 5.6 stub lacks and `beyond_stub.py` does not cite."""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any

import epic_stub
from epic_stub import Function, Stub, editor_properties

from ue_agent_mcp.mock_editor.api import build_module
from ue_agent_mcp.mock_editor.api.beyond_stub import BEYOND_STUB
from ue_agent_mcp.mock_editor.api.declare import Property
from ue_agent_mcp.mock_editor.editor import ENGINES

# A signature in the stub has only Python's names for numbers.
_ANNOTATIONS = {"double": "float", "int32": "int", "int64": "int", "uint8": "int"}


def check(module: ModuleType, stub: Stub, cited: Collection[str]) -> list[str]:
    findings: list[tuple[str, str]] = []
    for name, member in vars(module).items():
        if name.startswith("__"):
            continue
        if name in stub.classes and isinstance(member, type):
            findings += _check_class(name, member, stub)
        elif name in stub.functions and callable(member):
            findings += ((name, problem) for problem in _check_function(member, stub.functions[name]))
        else:
            findings.append((name, "is not in the stub"))
    return sorted({f"{name} {problem}" for name, problem in findings if name not in cited})


def _check_class(name: str, mock: type, stub: Stub) -> Iterator[tuple[str, str]]:
    lineage = stub.lineage(name)
    bases = [base.__name__ for base in mock.__mro__[1:-1] if base.__name__ in stub.classes or base.__name__[0] != "_"]
    if bases != [base.name for base in lineage[1:]]:
        yield name, f"has the bases {bases}, not {[base.name for base in lineage[1:]]}"

    listed = editor_properties(lineage[0].docstring)
    for field, declared in editor_properties(mock.__doc__ or "").items():
        if declared != listed.get(field):
            yield f"{name}.{field}", f"is an editor property {declared}; the stub has {listed.get(field)}"
    modules = [re.findall(r"\*\*Module\*\*: (\w+)", text) for text in (mock.__doc__ or "", lineage[0].docstring)]
    if modules[0] and modules[0] != modules[1]:
        yield name, f"is in the module {modules[0]}, not {modules[1]}"
    if hasattr(mock, "_arguments"):
        expected = re.findall(r"^ {8}\w+ \((.*)\):", lineage[0].docstring, re.MULTILINE)
        if mock._arguments != expected:
            yield name, f"passes {mock._arguments} to its callables, not {expected}"
    if getattr(mock, "_positional", False) and "__init__" not in vars(mock):
        fields = vars(mock)["_parameters"]
        initialisers = [function for function in lineage[0].functions if function.name == "__init__"]
        if fields != [parameter.name for parameter in initialisers[0].parameters[1 : len(fields) + 1]]:
            yield f"{name}.__init__", f"takes {fields}, which are not the stub's first parameters"

    # What the class inherits from a base in the stub is checked there.
    inherited = {member for base in mock.__bases__ if base.__name__ in stub.classes for member in dir(base)}
    for member in {*dir(mock)} - inherited | {*vars(mock)}:
        if not member.startswith("_") or (member == "__init__" and member in vars(mock)):
            yield from ((f"{name}.{member}", problem) for problem in _check_member(mock, member, lineage))


def _check_member(mock: type, name: str, lineage: list[epic_stub.StubClass]) -> Iterator[str]:
    member = inspect.getattr_static(mock, name)
    functions = [function for known in lineage for function in known.functions if function.name == name]
    constants = [known.constants[name] for known in lineage if name in known.constants]
    if constants:
        if constants[0][1] != getattr(member, "value", None):
            yield f"does not have the stub's value, {constants[0][1]}"
    elif not functions:
        yield "is not in the stub"
    elif ("@property" in functions[0].decorators) != isinstance(member, Property):
        yield "is an attribute in one of the mock and the stub, and not in the other"
    elif isinstance(member, Property):
        if member.attribute == "write" and not any(f"@{name}.setter" in f.decorators for f in functions):
            yield "can be assigned, but is read-only in the stub"
    elif ("@classmethod" in functions[0].decorators) != isinstance(member, classmethod):
        yield "is a class method in one of the mock and the stub, and not in the other"
    else:
        yield from _check_function(getattr(member, "__func__", member), functions[0])


def _check_function(mock: Callable[..., Any], real: Function) -> Iterator[str]:
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    parameters = inspect.signature(mock).parameters.values()
    ours = [stars.get(p.kind, "") + p.name + "=" * (p.default is not p.empty) for p in parameters]
    theirs = [parameter.name + "=" * parameter.optional for parameter in real.parameters]
    if theirs[:1] in (["self"], ["cls"]):
        ours, theirs = ours[1:], theirs[1:]
    if ours != theirs:
        yield f"takes ({', '.join(ours)}), not ({', '.join(theirs)})"
    elif hasattr(mock, "_signature"):
        takes, returns = mock._signature
        is_optional = returns.startswith("Optional[")
        returns = returns[9:-1] if is_optional else returns
        returns = f"Tuple[{returns}]" if re.search(r", (?![^\[]*\])", returns) else returns or "None"
        returns = f"Optional[{returns}]" if is_optional else returns
        ours = [_ANNOTATIONS.get(spelling, spelling) for spelling in (*takes, returns)]
        theirs = [*(parameter.annotation for parameter in real.parameters[1:]), real.returns]
        if ours != theirs:
            yield f"has the types {ours}, not {theirs}"


def main() -> int:
    stub, newest = epic_stub.load(), build_module(ENGINES[-1])
    problems = check(newest, stub, BEYOND_STUB)
    needed = {problem.partition(" ")[0] for problem in check(newest, stub, ())}
    unused = [name for name in BEYOND_STUB if name not in needed and not name.endswith("__")]
    problems += [f"{name} is cited in beyond_stub.py for nothing" for name in unused]
    print("\n".join(problems) or f"The mock matches the stub, but for {len(BEYOND_STUB)} cited additions.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())

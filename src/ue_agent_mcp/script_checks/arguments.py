"""Calls whose arguments do not fit the engine's signature."""

import ast
from collections.abc import Iterator

from ue_agent_mcp.knowledge.model import Kind, Member, Parameter
from ue_agent_mcp.script_checks.api import Api
from ue_agent_mcp.script_checks.findings import Finding, shown
from ue_agent_mcp.script_checks.inference import (
    NUMBER,
    TEXT,
    Class,
    Inference,
    Instance,
    Items,
    Plain,
    Routine,
    Type,
    argument,
    text_argument,
)

_TEXT_TYPES = ("str", "Name", "Text")
# Other structs may be made from text, or from one another.
_GEOMETRY = ("Vector", "Rotator", "Transform", "Quat", "Color", "LinearColor")


class ArgumentCheck:
    def __init__(self, inference: Inference, api: Api) -> None:
        self._inference, self._api = inference, api

    def findings(self) -> Iterator[Finding]:
        for node in self._inference.scopes.nodes:
            if isinstance(node, ast.Call) and (problem := self._problem(node)):
                yield Finding(node.lineno, "argument", problem)

    def _problem(self, call: ast.Call) -> str | None:
        if any(isinstance(given, ast.Starred) for given in call.args) or any(not k.arg for k in call.keywords):
            return None
        match self._inference.of(call.func):
            case Class(name) if self._api.is_generated(name) and self._api.is_a(name, "StructBase"):
                constructor = self._api.member(name, "__init__")
                return self._misfit(name, constructor, call.args, call) if constructor else None
            case Routine(member, Class(name)) if member.kind == Kind.METHOD:
                return self._without_instance(name, member, call)
            case Routine(member, owner):
                name = f"{owner.name}.{member.name}"
                return self._misfit(name, member, call.args, call) or self._value(owner, member, call)
            case Plain() if isinstance(call.func, ast.Attribute):
                return f"{shown(call.func.attr)} is a value, and cannot be called."
        return None

    def _without_instance(self, owner: str, member: Member, call: ast.Call) -> str | None:
        first = self._inference.of(call.args[0]) if call.args else None
        getter = self._api.index.subsystem_getter(owner)
        may_be_own = first is None or (
            isinstance(first, Instance) and not self._are_unrelated(first.name, member.owner)
        )
        if call.args and may_be_own and not (getter and self._misfit("", member, call.args[1:], call)):
            return self._misfit(member.full_name, member, call.args[1:], call)
        return f"{member.full_name} needs an instance, not the class." + (f" Call it on {getter}." if getter else "")

    def _misfit(self, name: str, member: Member, positional: list[ast.expr], call: ast.Call) -> str | None:
        parameters = member.parameters
        if parameters is None or any(parameter.name.startswith("*") for parameter in parameters):
            return None
        is_exact = self._api.is_generated(member.owner)
        if call.keywords and not is_exact:
            return None
        usage = f" It takes ({', '.join(p.name + '=...' * (p.default is not None) for p in parameters)[:400]})."
        if len(positional) > len(parameters):
            return f"{name} is given {len(positional)} arguments.{usage}"
        by_name = {parameter.name: parameter for parameter in parameters}
        given = dict(zip(by_name, positional, strict=False))
        for keyword in call.keywords:
            if keyword.arg not in by_name:
                return f"{name} has no argument {shown(keyword.arg or '')}.{usage}"
            if keyword.arg in given:
                return f"{name} is given {keyword.arg} twice.{usage}"
            given[keyword.arg] = keyword.value
        if missing := [p.name for p in parameters if p.default is None and p.name not in given]:
            return f"{name} lacks {', '.join(missing)}.{usage}"
        wrong = (self._wrong_type(name, by_name[key], value) for key, value in given.items() if is_exact)
        return next(filter(None, wrong), None)

    def _value(self, owner: Type, member: Member, call: ast.Call) -> str | None:
        name, value = text_argument(call, 0, "name"), argument(call, 1, "value")
        if not (member.name == "set_editor_property" and isinstance(owner, Instance) and name and value):
            return None
        found = self._api.editor_property(owner.name, name)
        if found is None or self._api.in_subclasses(owner.name, found.name, True):
            return None
        return self._wrong_type(owner.name, Parameter(found.name, found.type), value)

    def _wrong_type(self, name: str, parameter: Parameter, value: ast.expr) -> str | None:
        wanted = TEXT if parameter.type in _TEXT_TYPES else self._inference.declared(parameter.type)
        given = self._inference.of(value)
        if not (isinstance(given, Plain | Instance) and self._cannot_convert(given, wanted)):
            return None
        return (
            f"{name} takes {parameter.type} for {parameter.name}, not {'a number' if given == NUMBER else given.name}."
        )

    def _cannot_convert(self, given: Plain | Instance, wanted: Type | None) -> bool:
        def is_object(found: Type) -> bool:
            return isinstance(found, Instance) and self._api.is_a(found.name, "Object")

        def is_geometry(found: Type) -> bool:
            return isinstance(found, Instance) and found.name in _GEOMETRY

        match wanted:
            case Plain():
                return given != wanted if isinstance(given, Plain) else is_object(given) or is_geometry(given)
            case Items():
                return given == NUMBER or is_object(given)
            case Instance(name) if self._api.is_a(name, "EnumBase"):
                return given == TEXT
            case Instance(name) if is_object(wanted):
                return isinstance(given, Plain) or (is_object(given) and self._are_unrelated(given.name, name))
            case Instance(name) if is_geometry(wanted):
                return isinstance(given, Plain) or (is_geometry(given) and self._are_unrelated(given.name, name))
        return False

    def _are_unrelated(self, one: str, other: str) -> bool:
        is_a = self._api.is_a
        return not (is_a(one, other) or is_a(other, one) or is_a(one, "Interface") or is_a(other, "Interface"))

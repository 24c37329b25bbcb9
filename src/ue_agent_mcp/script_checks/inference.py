"""What an expression is, where that is certain. None means that it is not, and then nothing is reported."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

from ue_agent_mcp.knowledge.model import MODULE, Member
from ue_agent_mcp.script_checks.api import Api
from ue_agent_mcp.script_checks.scopes import Binding, Scopes


@dataclass(frozen=True)
class Module:
    """`unreal`, or with another name anything that is imported from elsewhere."""

    name: str


@dataclass(frozen=True)
class Class:
    name: str


@dataclass(frozen=True)
class Instance:
    """Of the class or of a subclass."""

    name: str
    is_native: bool = False
    """It is known not to be a Blueprint's, which has properties that the index lacks."""


@dataclass(frozen=True)
class Routine:
    member: Member
    receiver: Module | Class | Instance


@dataclass(frozen=True)
class OwnFunction:
    definition: ast.FunctionDef


@dataclass(frozen=True)
class Items:
    element: "Type | None"


@dataclass(frozen=True)
class Fields:
    types: "tuple[Type | None, ...]"


@dataclass(frozen=True)
class Plain:
    name: Literal["text", "number"]


Type = Module | Class | Instance | Routine | OwnFunction | Items | Fields | Plain

UNREAL = Module(MODULE)
TEXT, NUMBER = Plain("text"), Plain("number")

_PLAIN = {"str": TEXT, "int": NUMBER, "float": NUMBER, "bool": NUMBER}
# These give an object of the class that they are given.
_MAKES = re.compile(r"spawn_|create_|add_|new_|get_(editor|engine)_subsystem")
_FINDS = re.compile(r"(get|find|load)_")


class Inference:
    """A variable has a type only if all its bindings agree, so the order in which they run does not matter."""

    def __init__(self, scopes: Scopes, api: Api | None) -> None:
        self.scopes, self._api = scopes, api
        self._known: dict[ast.AST, Type | None] = {}
        self._variables: dict[int, Type | None] = {}

    def of(self, node: ast.AST | None) -> Type | None:
        if node is None:
            return None
        if node not in self._known:
            self._known[node] = None  # for an expression that depends on itself
            self._known[node] = self._infer(node)
        return self._known[node]

    def attribute(self, owner: Type | None, name: str) -> Type | None:
        api = self._api
        if owner == UNREAL and (api.find_class(name) if api else name[:1].isupper()):
            return Class(name)
        if isinstance(owner, Module) and owner != UNREAL:
            return Module(f"{owner.name}.{name}")
        if not (api and isinstance(owner, Module | Class | Instance)):
            return None
        member = api.member(owner.name, name)
        if member is None or (isinstance(owner, Instance) and api.in_subclasses(owner.name, name)):
            return None
        if member.is_callable:
            return Routine(member, owner)
        return self.declared(member.type) if isinstance(owner, Instance) or name.isupper() else None

    def declared(self, text: str) -> Type | None:
        """From a type as the index spells it."""
        try:
            return self._declared(ast.parse(text, mode="eval").body, in_script=False)
        except SyntaxError:
            return None

    def _declared(self, hint: ast.AST | None, *, in_script: bool) -> Type | None:
        match hint:
            case ast.Subscript(ast.Name("Optional"), inner) | ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
                return self._declared(inner, in_script=in_script)
            case ast.Subscript(ast.Name("Array" | "Set" | "list" | "List" | "Sequence" | "Iterable"), inner):
                return Items(self._declared(inner, in_script=in_script))
            case ast.Subscript(ast.Name("Tuple"), ast.Tuple(parts)) if not in_script:
                return Fields(tuple(self._declared(part, in_script=False) for part in parts))
            case ast.Name(name) if not in_script:
                return _PLAIN.get(name) or self._instance(name)
        named = self.of(hint) if in_script else None
        return self._instance(named.name) if isinstance(named, Class) else None

    def _instance(self, name: str, *, is_native: bool = False) -> Instance | None:
        if self._api is None:
            return Instance(name)
        if not self._api.is_generated(name):
            return None
        return Instance(name, is_native or self._api.is_a(name, "StructBase"))

    def _infer(self, node: ast.AST) -> Type | None:
        match node:
            case ast.Constant(str()) | ast.JoinedStr():
                return TEXT
            case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return NUMBER
            case ast.Name():
                return self._narrowed(node) or self._variable(node)
            case ast.Attribute(owner, name):
                return self.attribute(self.of(owner), name)
            case ast.Call():
                return self._result(node)
            case ast.Subscript(holder, ast.Slice()):
                return found if isinstance(found := self.of(holder), Items) else None
            case ast.Subscript(holder, key):
                found = self.of(holder)
                if isinstance(key, ast.Constant) and isinstance(key.value, int) and isinstance(found, Fields):
                    return _unpacked(found, (key.value,))
                return found.element if isinstance(found, Items) else None
            case ast.ListComp(element) | ast.GeneratorExp(element):
                return Items(self.of(element))
            case ast.NamedExpr(_, value):
                return self.of(value)
        return None

    def _narrowed(self, name: ast.Name) -> Type | None:
        """Under `if isinstance(name, unreal.X)`."""
        child: ast.AST = name
        while (parent := self.scopes.parent.get(child)) and self.scopes.scope_of(name) is not parent:
            if isinstance(parent, ast.If) and child in parent.body and (found := self._tested(parent.test, name)):
                rebinds = (node for node in ast.walk(parent) if isinstance(node, ast.Name) and node.id == name.id)
                is_rebound = len(self.scopes.bindings(name)) > 1 and any(isinstance(n.ctx, ast.Store) for n in rebinds)
                return None if is_rebound else found
            child = parent
        if isinstance(parent, ast.ListComp | ast.GeneratorExp) and child is parent.elt:
            return next(filter(None, (self._tested(test, name) for test in parent.generators[-1].ifs)), None)
        return None

    def _tested(self, test: ast.AST, name: ast.Name) -> Instance | None:
        match test:
            case ast.BoolOp(ast.And(), conditions):
                return next(filter(None, (self._tested(condition, name) for condition in conditions)), None)
            case ast.Call(ast.Name("isinstance"), [ast.Name(name.id), wanted]):
                return self._instance(found.name) if isinstance(found := self.of(wanted), Class) else None
        return None

    def _variable(self, name: ast.Name) -> Type | None:
        bindings = self.scopes.bindings(name)
        if not bindings:
            if name.id == MODULE:  # run_python supplies it
                return UNREAL
            return self.attribute(UNREAL, name.id) if self.scopes.star_imports == {MODULE} else None
        if id(bindings) not in self._variables:
            self._variables[id(bindings)] = None
            self._variables[id(bindings)] = _agreed([self._bound(b) for b in bindings if not _is_none(b.source)])
        return self._variables[id(bindings)]

    def _bound(self, binding: Binding) -> Type | None:
        match binding.how:
            case "value":
                return _unpacked(self.of(binding.source), binding.path)
            case "element":
                found = self.of(binding.source)
                return _unpacked(found.element, binding.path) if isinstance(found, Items) else None
            case "parameter":
                return self._declared(binding.source, in_script=True)
            case "import":
                module, dot, name = binding.imported.rpartition(".")
                return self.attribute(UNREAL, name) if dot and module == MODULE else Module(binding.imported)
            case "function" if isinstance(binding.source, ast.FunctionDef):
                return OwnFunction(binding.source)
        return None

    def _result(self, call: ast.Call) -> Type | None:
        match self.of(call.func):
            case Class(name):
                return self._instance(name, is_native=True)
            case Routine() as routine:
                return self._returned(routine, call)
            case OwnFunction(definition):
                inside = self.scopes.exits(definition)
                if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in inside):
                    return None
                values = [node.value for node in inside if isinstance(node, ast.Return) and node.value]
                return _agreed([self.of(value) for value in values if not _is_none(value)])
        match call:
            case ast.Call(ast.Name(name) as function, [first, *others]) if not self.scopes.bindings(function):
                if isinstance(items := self.of(first), Items):
                    if name in ("list", "sorted", "reversed", "tuple"):
                        return items
                    if name == "enumerate":
                        return Items(Fields((NUMBER, items.element)))
                    if name == "next" and all(map(_is_none, others)):
                        return items.element
        return None

    def _returned(self, routine: Routine, call: ast.Call) -> Type | None:
        assert self._api
        member, receiver = routine.member, routine.receiver
        if isinstance(receiver, Class) and member.name in ("cast", "get_default_object"):
            return self._instance(receiver.name)
        if member.name == "get_editor_property" and (name := text_argument(call, 0, "name")):
            found = self._api.editor_property(receiver.name, name)
            is_redeclared = found and self._api.in_subclasses(receiver.name, found.name, True)
            return self.declared(found.type) if found and not is_redeclared else None
        declared = self.declared(member.type)
        given = [self.of(argument) for argument in [*call.args, *(keyword.value for keyword in call.keywords)]]
        classes = [found.name for found in given if isinstance(found, Class)]
        if len(classes) == 1 and (_MAKES.match(member.name) or _FINDS.match(member.name)):
            element = declared.element if isinstance(declared, Items) else declared
            is_wider = isinstance(element, Instance) and self._api.is_a(classes[0], element.name)
            if is_wider or (receiver == UNREAL and element is None and "type" not in member.type):
                made = self._instance(classes[0], is_native=bool(_MAKES.match(member.name)))
                return Items(made) if isinstance(declared, Items) else made
        if receiver == UNREAL and member.name in ("load_asset", "find_asset", "load_object", "find_object"):
            return self._instance("Object")
        return declared


def argument(call: ast.Call, position: int, keyword: str) -> ast.expr | None:
    named = (given.value for given in call.keywords if given.arg == keyword)
    return call.args[position] if position < len(call.args) else next(named, None)


def text_argument(call: ast.Call, position: int, keyword: str) -> str | None:
    given = argument(call, position, keyword)
    return given.value if isinstance(given, ast.Constant) and isinstance(given.value, str) else None


def _is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _agreed(types: list[Type | None]) -> Type | None:
    return types[0] if types and all(other == types[0] for other in types) else None


def _unpacked(found: Type | None, path: tuple[int, ...]) -> Type | None:
    for position in path:
        found = found.types[position] if isinstance(found, Fields) and position < len(found.types) else None
    return found

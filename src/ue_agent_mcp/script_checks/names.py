"""Names that do not exist, that cannot be set, or that are deprecated."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ue_agent_mcp.knowledge.model import MODULE, ApiClass, Kind, Member
from ue_agent_mcp.script_checks.api import Api, folded
from ue_agent_mcp.script_checks.findings import MOST_FINDINGS, Finding, shown
from ue_agent_mcp.script_checks.inference import UNREAL, Class, Inference, Instance, Module, Type, text_argument
from ue_agent_mcp.script_checks.scopes import Scopes

_ALWAYS_DEFINED = {*dir(builtins), MODULE, "WindowsError", "exit", "quit", "help"}
_PROPERTY_CALLS = ("get_editor_property", "set_editor_property")
# A Blueprint's variable cannot be told from a slip, unless it is this close to a property.
_SURELY_A_SLIP = 0.88


def undefined_variables(scopes: Scopes) -> Iterator[Finding]:
    for node in scopes.nodes if not scopes.star_imports else ():
        match node:
            case ast.Name(name, ast.Load()) if not (scopes.bindings(node) or name in _ALWAYS_DEFINED or "__" in name):
                yield Finding(node.lineno, "name", f"{shown(name)} is not defined in this script.")


class NameCheck:
    def __init__(self, inference: Inference, api: Api) -> None:
        self._inference, self._scopes, self._api = inference, inference.scopes, api
        self._suggestions_left = MOST_FINDINGS  # each is slow, and no more are shown
        self._probed = set(_probed_names(self._scopes))

    def findings(self) -> Iterator[Finding]:
        for node in self._scopes.nodes:
            match node:
                case ast.ImportFrom("unreal", aliases, 0):
                    for alias in aliases:
                        if alias.name != "*":
                            yield from self._attribute(node, alias.lineno, UNREAL, alias.name)
                case ast.Attribute(owner, name):
                    yield from self._attribute(node, node.end_lineno or node.lineno, self._inference.of(owner), name)
                case ast.Call(ast.Attribute(owner, method)) if isinstance(found := self._inference.of(owner), Instance):
                    for line, name in _property_names(node, method):
                        yield from self._editor_property(node, line, found, name, method.startswith("set"))

    def _attribute(self, node: ast.AST, line: int, owner: Type | None, name: str) -> Iterator[Finding]:
        if not isinstance(owner, Module | Class | Instance) or name.startswith("_") or not self._is_described(owner):
            return
        found = (owner == UNREAL and self._api.find_class(name)) or self._api.member(owner.name, name)
        is_written = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(owner, Instance) and self._api.in_subclasses(owner.name, name):
            return
        if not found:
            is_optional = name in self._probed or self._is_caught(node) or (is_written and owner == UNREAL)
            if not is_optional and not (isinstance(owner, Class) and hasattr(type, name)):
                yield Finding(line, "name", f"{owner.name} has no {shown(name)}.{self._way_out(owner, name)}")
            return
        yield from _deprecation(line, found)
        if is_written and isinstance(found, Member) and found.kind == Kind.PROPERTY and not found.writable:
            settable = self._api.editor_property(owner.name, name)
            way = f" Use set_editor_property({name!r}, ...)." if settable and settable.writable else ""
            yield Finding(line, "name", f"{found.full_name} cannot be assigned to.{way}")

    def _is_described(self, owner: Module | Class | Instance) -> bool:
        if isinstance(owner, Module):
            return owner == UNREAL
        # An enum's entry has a name and a value, which the stub does not show.
        is_entry = isinstance(owner, Instance) and self._api.is_a(owner.name, "EnumBase")
        return self._api.is_generated(owner.name) and not is_entry

    def _way_out(self, owner: Module | Class | Instance, name: str) -> str:
        index = self._api.index
        self._suggestions_left -= 1
        if self._suggestions_left < 0:
            return ""
        if owner == UNREAL:
            near = _near(name, [*index.class_names(), *index.members(MODULE)], 0.8)
            return f"{near} A plugin's classes exist only while it is on." if name[0].isupper() else near
        if name in self._api.editor_properties(owner.name):
            return f" It is an editor property: use get_editor_property({name!r}) or set_editor_property."
        return _near(name, index.members(owner.name))

    def _editor_property(self, call: ast.AST, line: int, owner: Instance, name: str, sets: bool) -> Iterator[Finding]:
        found = self._api.editor_property(owner.name, name)
        if self._api.in_subclasses(owner.name, found.name if found else name, True) or self._is_caught(call):
            return
        if found:
            yield from _deprecation(line, found)
            if sets and not found.writable:
                yield Finding(line, "name", f"The editor property {found.full_name} is read-only.")
        # A C++ name may differ from the Python one by more than its spelling.
        elif name == name.lower():
            known = self._api.editor_properties(owner.name)
            near = _near(name, known) if owner.is_native else _near(name, known, _SURELY_A_SLIP)
            if near or owner.is_native:
                yield Finding(line, "name", f"{owner.name} has no editor property {shown(name)}.{near}")

    def _is_caught(self, node: ast.AST) -> bool:
        """Whether the script expects that the name may be missing."""
        while parent := self._scopes.parent.get(node):
            if isinstance(parent, ast.Try) and node in parent.body:
                caught = " ".join(ast.unparse(handler.type) for handler in parent.handlers if handler.type)
                if "AttributeError" in caught or "ImportError" in caught:
                    return True
            node = parent
        return False


def _probed_names(scopes: Scopes) -> Iterator[str]:
    """What the script tests for, or defines in a class of its own that may be derived from the engine's."""
    for node in scopes.nodes:
        match node:
            case ast.Call(ast.Name("hasattr" | "getattr" | "setattr"), [_, ast.Constant(str(name)), *_]):
                yield name
            case ast.FunctionDef(name) | ast.Name(name, ast.Store()) if isinstance(scopes.scope_of(node), ast.ClassDef):
                yield name
            case ast.ClassDef(name):
                yield name


def _property_names(call: ast.Call, method: str) -> Iterator[tuple[int, str]]:
    if method in _PROPERTY_CALLS and (name := text_argument(call, 0, "name")):
        yield call.lineno, name
    elif method == "set_editor_properties" and call.args and isinstance(call.args[0], ast.Dict):
        keys = (key for key in call.args[0].keys if isinstance(key, ast.Constant))
        yield from ((key.lineno, key.value) for key in keys if isinstance(key.value, str))


def _deprecation(line: int, found: ApiClass | Member) -> Iterator[Finding]:
    if note := found.deprecation:
        name = found.full_name if isinstance(found, Member) else found.name
        yield Finding(line, "deprecated", f"{name} is deprecated: {note[:300]}")


def _near(name: str, choices: Iterable[str], cutoff: float = 0.7) -> str:
    by_folded = {folded(choice): choice for choice in choices}
    near = [by_folded[match] for match in get_close_matches(folded(name)[:100], by_folded, 3, cutoff)]
    return f" Did you mean {' or '.join(near)}?" if near else ""

"""Valid calls that lose work, block the editor or do what their author does not expect. These need no index."""

import ast
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from ue_agent_mcp.knowledge.model import MODULE
from ue_agent_mcp.knowledge.preconditions import Precondition, curated
from ue_agent_mcp.script_checks.findings import Finding, shown
from ue_agent_mcp.script_checks.inference import Class, Inference
from ue_agent_mcp.script_checks.scopes import Scopes

_SURPRISING_ORDER = {"Rotator": ("roll", "pitch", "yaw"), "Color": ("b", "g", "r", "a")}
# Control characters, those that reorder text, and enough blanks to push code out of sight.
_DISGUISE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|[ \t]{150}(?=[^ \t])")
_UNRECORDED = re.compile(
    r"set_actor_(relative_)?(location|rotation|scale3d|transform|location_and_rotation)"
    r"|add_actor_(world|local)_(offset|rotation|transform)"
    r"|set_(world|relative)_(location|rotation|scale3d|transform|location_and_rotation)"
)


def disguised_text(code: str) -> Iterator[Finding]:
    for number, line in enumerate(code.replace("\r\n", "\n").split("\n"), 1):
        if found := _DISGUISE.search(line):
            what = "a long gap" if found[0][0] in " \t" else f"the character U+{ord(found[0]):04X}"
            yield Finding(number, "trap", f"The line has {what}, which can make code look like something else.")


def dangerous_calls(scopes: Scopes) -> Iterator[Finding]:
    """By name alone, called or not, so that no alias or unknown type hides one."""
    named = {_last_name(node) for node in scopes.nodes}
    traps_of = cache(lambda name: _traps_of(name, named))
    for node in scopes.nodes:
        match node:
            case ast.ImportFrom("unreal", aliases):
                yield from (
                    found for alias in aliases for found in _reported(alias.lineno, alias.name, traps_of(alias.name))
                )
                continue
            case ast.Attribute(owner, name) if not _is_foreign(owner, scopes):
                line = node.end_lineno or node.lineno
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), *_]):
                line = node.lineno
            case ast.Name("exec" | "eval" as name) if not scopes.bindings(node):
                yield Finding(node.lineno, "unchecked", f"What {name} runs is not checked.")
                continue
            case _:
                continue
        yield from _reported(line, name, traps_of(name))


def _reported(line: int, name: str, traps: list[Precondition]) -> list[Finding]:
    return [Finding(line, "trap", f"{shown(name)} {known.trap}. {known.remedy}") for known in traps]


def _traps_of(name: str, named: set[str]) -> list[Precondition]:
    def is_meant(call: str) -> bool:
        owner, _, member = call.partition(".")
        # A name such as `cancel` or `show_*` could be anyone's, unless the script names the class too.
        is_telling = "_" in member.strip("*").strip("_")
        return fnmatchcase(name, member) and (is_telling or owner in named)

    return [known for known in curated() if known.trap and any(map(is_meant, known.calls))]


def _is_foreign(owner: ast.AST, scopes: Scopes) -> bool:
    bindings = scopes.bindings(owner) if isinstance(owner, ast.Name) else []
    return bool(bindings) and all(b.how == "import" and b.imported.partition(".")[0] != MODULE for b in bindings)


def misleading_calls(inference: Inference) -> Iterator[Finding]:
    scopes = inference.scopes
    calls = [node for node in scopes.nodes if isinstance(node, ast.Call)]
    methods = [(call, call.func) for call in calls if isinstance(call.func, ast.Attribute)]
    modified = {root.id for _, method in methods if method.attr == "modify" and (root := _root(method))}
    for call, method in methods:
        if _UNRECORDED.fullmatch(method.attr) and _surely_unmodified(_root(method), modified, scopes):
            message = f"{method.attr} is not recorded for Ctrl+Z, and marks nothing unsaved. Call modify() first."
            yield Finding(call.lineno, "undo", message)
    for call in calls:
        made = inference.of(call.func)
        if isinstance(made, Class) and (order := _SURPRISING_ORDER.get(made.name)) and _order_matters(call, order):
            message = f"{made.name} takes ({', '.join(order)}) in that order. Name the arguments."
            yield Finding(call.lineno, "trap", message)


def _root(node: ast.AST) -> ast.Name | None:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node if isinstance(node, ast.Name) else None


def _surely_unmodified(thing: ast.Name | None, modified: set[str], scopes: Scopes) -> bool:
    """A new actor needs no modify(), and a parameter or an alias may have had it under another name."""
    if thing is None or thing.id in modified:
        return False
    for binding in scopes.bindings(thing):
        source = binding.source if binding.how == "value" else None
        if isinstance(source, ast.Call) and re.search("spawn|duplicate", _last_name(source.func)):
            return False
        origin = _root(source) if source else None
        if modified and (binding.how == "parameter" or (origin and origin.id in modified)):
            return False
    return True


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Attribute(attr=name) | ast.Name(id=name) | ast.alias(name=name):
            return name
    return ""


def _order_matters(call: ast.Call, order: tuple[str, ...]) -> bool:
    given = call.args[:3]
    if all(re.search(rf"(^|_){part}($|_)", _last_name(node).lower()) for node, part in zip(given, order, strict=False)):
        return False
    values = [node.value if isinstance(node, ast.Constant) else node for node in given]
    if order[0] == "b":
        return len(values) < 3 or values[0] != values[2]
    return any(value != (values[0] if len(values) == 3 else 0) for value in values)

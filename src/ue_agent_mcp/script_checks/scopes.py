"""Where each of a script's names is bound, by Python's scope rules."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# One object of each stands at many places in a tree.
_SHARED = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


@dataclass(frozen=True)
class Binding:
    how: Literal["value", "element", "parameter", "import", "function", "unknown"]
    source: ast.AST | None = None
    """The expression that is assigned or iterated, the parameter's annotation, or the function."""
    imported: str = ""
    path: tuple[int, ...] = ()
    """Its place in an unpacked tuple."""


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.nodes = [node for node in ast.walk(tree) if not isinstance(node, _SHARED)]
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.star_imports: set[str] = set()
        self._tree = tree
        self._bindings: dict[tuple[ast.AST, str], list[Binding]] = defaultdict(list)
        self._exits: dict[ast.AST, list[ast.AST]] = defaultdict(list)
        self._scope: dict[ast.AST, ast.AST] = {tree: tree}
        for node in self.nodes[1:]:
            self._scope[node] = self._find_scope(node)
        self._declared_outer = {
            (self._scope[node], name): node
            for node in self.nodes
            if isinstance(node, ast.Global | ast.Nonlocal)
            for name in node.names
        }
        for node in self.nodes:
            self._bind_names_of(node)
            if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom):
                self._exits[self._scope[node]].append(node)

    def bindings(self, name: ast.Name) -> list[Binding]:
        """Each that the name may have where it stands. Empty if the script never binds it."""
        scope, own = self._scope[name], self._scope[name]
        while True:
            # A class's names are not seen from the functions in it.
            is_visible = scope is own or not isinstance(scope, ast.ClassDef)
            if is_visible and (found := self._bindings.get((scope, name.id))):
                return found
            if scope is self._tree:
                return []
            scope = self._scope[scope]

    def exits(self, function: ast.AST) -> list[ast.AST]:
        """Its own `return` and `yield`."""
        return self._exits[function]

    def scope_of(self, node: ast.AST) -> ast.AST:
        return self._scope[node]

    def _find_scope(self, node: ast.AST) -> ast.AST:
        parent = self.parent[node]
        if isinstance(parent, ast.comprehension) and node is parent.iter:
            holder = self.parent[parent]
            if isinstance(holder, _COMPREHENSIONS) and holder.generators[0] is parent:
                return self._scope[holder]
        # Of a definition only the body, which is made of statements, is inside it.
        is_inside = (
            isinstance(parent, _COMPREHENSIONS)
            or (isinstance(parent, ast.Lambda) and node is parent.body)
            or (isinstance(parent, (*_FUNCTIONS, ast.ClassDef)) and isinstance(node, ast.stmt))
        )
        return parent if is_inside else self._scope[parent]

    def _bind_names_of(self, node: ast.AST) -> None:
        scope = self._scope[node]
        match node:
            case ast.Name(name, ast.Store()):
                binding = self._assigned(node)
                while isinstance(self.parent[node], ast.NamedExpr) and isinstance(scope, _COMPREHENSIONS):
                    scope = self._scope[scope]
                self._add(scope, name, binding)
            case ast.Import(aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    self._add(
                        scope, alias.asname or top, Binding("import", imported=alias.name if alias.asname else top)
                    )
            case ast.ImportFrom(module, aliases, level):
                source = "." * level + (module or "")
                for alias in aliases:
                    if alias.name == "*":
                        self.star_imports.add(source)
                    self._add(scope, alias.asname or alias.name, Binding("import", imported=f"{source}.{alias.name}"))
            case ast.FunctionDef(name):
                self._add(scope, name, Binding("unknown" if node.decorator_list else "function", node))
            case ast.arg(name, annotation):
                holder = self.parent[node]
                is_starred = isinstance(holder, ast.arguments) and node in (holder.vararg, holder.kwarg)
                self._add(self.parent[holder], name, Binding("parameter", None if is_starred else annotation))
            case (
                ast.AsyncFunctionDef(name=bound)
                | ast.ClassDef(name=bound)
                | ast.ExceptHandler(name=bound)
                | ast.MatchAs(name=bound)
                | ast.MatchStar(name=bound)
                | ast.MatchMapping(rest=bound)
            ) if bound:
                self._add(scope, bound, Binding("unknown"))

    def _assigned(self, target: ast.AST) -> Binding:
        path: tuple[int, ...] = ()
        while isinstance(holder := self.parent[target], ast.Tuple | ast.List):
            if any(isinstance(item, ast.Starred) for item in holder.elts):
                return Binding("unknown")
            path, target = (list[ast.AST](holder.elts).index(target), *path), holder
        if isinstance(holder, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return Binding("value", holder.value, path=path)
        if isinstance(holder, ast.For | ast.comprehension):
            return Binding("element", holder.iter, path=path)
        return Binding("unknown")

    def _add(self, scope: ast.AST, name: str, binding: Binding) -> None:
        declaration = self._declared_outer.get((scope, name))
        if isinstance(declaration, ast.Global):
            scope = self._tree
        elif declaration:
            while scope is not self._tree and not self._bindings.get((scope, name)):
                scope = self._scope[scope]
        self._bindings[scope, name].append(binding)

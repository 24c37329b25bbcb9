"""Check the direction of imports in the bridge and the server."""

import argparse
import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

BRIDGE, SERVER = "ue_agent_bridge", "ue_agent_mcp"
MOCK = f"{SERVER}.mock_editor"
MOCK_LAUNCHER = f"{SERVER}.cli.mock"

TOP, LEAVES = "the entry points", "the top-level leaf modules"
# A layer may import itself and the layers after it.
_PACKAGES = ("extensions", "transport", "runtime", "commands", "history", "guards", "changes", "engine", "storage")
LAYERS = (TOP, *_PACKAGES, LEAVES)


def imports(root: Path) -> Iterator[tuple[str, str, str]]:
    """The place, importing module and imported module of each import under `root`, wherever in the file it stands."""
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        package, module = ".".join(parts[:-1]), ".".join(parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(path.read_bytes(), path)):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Call):
                for imported in dict.fromkeys(imported_by(node, package, root)):
                    yield f"{path}:{node.lineno}", module, imported


def imported_by(node: ast.AST, package: str, root: Path) -> Iterator[str]:
    match node:
        case ast.Import(names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module, names, level):
            source = resolve_name("." * level + (module or ""), package)
            for alias in names:
                member = root.joinpath(*source.split("."), alias.name)
                yield f"{source}.{alias.name}" if member.is_dir() or member.with_suffix(".py").exists() else source
        case ast.Call(function, [ast.Constant(str(name)), *_]):
            if ast.unparse(function).rpartition(".")[2] in ("import_module", "__import__"):
                yield resolve_name(name, package)


def within(module: str, package: str) -> bool:
    return module == package or module.startswith(f"{package}.")


def layer_of(module: str, root: Path) -> str:
    if not module.startswith(f"{BRIDGE}.") or module in (f"{BRIDGE}.lifecycle", f"{BRIDGE}.studio"):
        return TOP
    name = module.split(".")[1]
    return name if (root / BRIDGE / name).is_dir() else LEAVES


def bridge_problems(root: Path) -> Iterator[str]:
    for place, module, imported in imports(root):
        if not within(imported, BRIDGE):
            if imported.partition(".")[0] not in {*sys.stdlib_module_names, "unreal"}:
                yield f"{place}: imports {imported}, but the editor has only the standard library and unreal"
            continue
        own, other = layer_of(module, root), layer_of(imported, root)
        if unknown := {own, other}.difference(LAYERS):
            yield f"{place}: {min(unknown)} is not a known layer; give it a place in scripts/check_imports.py"
        elif LAYERS.index(other) < LAYERS.index(own):
            yield f"{place}: imports {imported}, but {own} must not depend on {other}"


def server_problems(root: Path) -> Iterator[str]:
    for place, module, imported in imports(root):
        if within(module, MOCK):
            continue
        if within(imported, "unreal") or within(imported, BRIDGE):
            yield f"{place}: imports {imported}, which belongs in the editor's process"
        elif within(imported, MOCK) and module != MOCK_LAUNCHER:
            yield f"{place}: imports {imported}; run the mock editor as a process, with MockProcess"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).resolve().parents[1], help="a checkout")
    root = parser.parse_args().root
    bridge, server = root / "editor_bridge" / "Content" / "Python", root / "src"
    problems = [f"{package} is missing" for package in (bridge / BRIDGE, server / SERVER) if not package.is_dir()]
    problems += [*bridge_problems(bridge), *server_problems(server)]
    print("\n".join(problems) or "Every import points the right way.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())

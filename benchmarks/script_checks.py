"""Measures check_script: its findings on the bridge and on public scripts, and the seeded mistakes that it catches."""

import argparse
import ast
import importlib.metadata
import random
import tempfile
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ue_agent_mcp.knowledge.building import build_index
from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import Kind
from ue_agent_mcp.knowledge.stub_reader import read_stub
from ue_agent_mcp.script_checks.checker import check

ROOT = Path(__file__).resolve().parents[1]
LISTING = tomllib.loads(Path(__file__).with_name("script_corpus.toml").read_text(encoding="utf-8"))
SEEDS_OF_EACH_KIND = 100

Seed = tuple[str, ast.AST, str, object]
"""The kind of mistake, and the node, field and value that make it."""


def slip(name: str) -> str:
    middle = len(name) // 2
    return name[:middle] + name[middle + 1 :]


def seeds(tree: ast.Module, index: ApiIndex) -> Iterator[Seed]:
    """Chosen by name alone, so that the places whose types cannot be inferred count as misses."""
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name("unreal"), name) if index.find_class(name):
                yield "misspelt class", node, "attr", slip(name)
            case ast.Call(ast.Attribute(_, name) as method, arguments) if "_" in name.strip("_") and name not in own:
                known = [m for m in index.members_named(name) if m.kind in (Kind.METHOD, Kind.CLASS_METHOD)]
                if not known:
                    continue
                yield "misspelt method", method, "attr", slip(name)
                yield "unknown keyword", node, "keywords", [*node.keywords, ast.keyword("seeded", ast.Constant(1))]
                required = min(sum(p.default is None for p in m.parameters or ()) for m in known)
                if 0 < required <= len(arguments) and not node.keywords:
                    yield "missing argument", node, "args", arguments[: required - 1]
                match arguments:
                    case [ast.Constant(str(text)) as first, *_] if name.endswith("_editor_property"):
                        yield "misspelt editor property", first, "value", slip(text)


def is_caught(tree: ast.Module, seed: Seed, index: ApiIndex) -> bool:
    """Whether it gives a finding that the script did not have. Both are printed from the tree, so lines agree."""
    _, node, field, value = seed
    before, original = set(check(ast.unparse(tree), index)), getattr(node, field)
    setattr(node, field, value)
    after = set(check(ast.unparse(tree), index))
    setattr(node, field, original)
    return any(finding.kind in ("name", "argument") for finding in after - before)


def report_findings(title: str, scripts: dict[str, str], index: ApiIndex, listing: bool) -> None:
    found = [(name, finding) for name, code in scripts.items() for finding in check(code, index)]
    lines = sum(bool(line.strip()) for code in scripts.values() for line in code.splitlines())
    false = sum(f"{name}:{finding.line} {finding.kind}" in LISTING["false_alarms"] for name, finding in found)
    kinds = dict(Counter(finding.kind for _, finding in found).most_common())
    print(f"{title}: {len(scripts)} files, {lines} lines, {len(found)} findings {kinds}, {false} labelled false")
    for name, finding in found if listing else ():
        print(f"  {name}:{finding.line} {finding.kind}: {finding.message}")


def report_seeds(scripts: dict[str, str], index: ApiIndex) -> None:
    by_kind: dict[str, list[tuple[ast.Module, Seed]]] = {}
    for code in scripts.values():
        if all(finding.kind != "syntax" for finding in check(code, None)):
            tree = ast.parse(code)
            for seed in seeds(tree, index):
                by_kind.setdefault(seed[0], []).append((tree, seed))
    for kind, places in sorted(by_kind.items()):
        chosen = random.Random(0).sample(places, min(SEEDS_OF_EACH_KIND, len(places)))
        print(f"{kind}: {sum(is_caught(tree, seed, index) for tree, seed in chosen)} of {len(chosen)} caught")


def read(folder: Path, names: list[str]) -> dict[str, str]:
    return {name: (folder / name).read_text(encoding="utf-8-sig", errors="replace") for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="holds a clone of each listed repository, as owner/name")
    parser.add_argument("--list", action="store_true", help="print each finding")
    parser.add_argument("--seeds", action="store_true", help="seed mistakes in the held-out scripts")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    bridge = [file.relative_to(ROOT).as_posix() for file in sorted((ROOT / "editor_bridge").rglob("*.py"))]
    sets = {"bridge": read(ROOT, bridge)}
    for title in ("tuning", "held_out") if options.corpus else ():
        sets[title] = read(
            options.corpus, [f"{repo}/{path}" for repo, paths in LISTING[title].items() for path in paths]
        )
    with tempfile.TemporaryDirectory() as folder:
        stub = importlib.metadata.distribution("unreal-stub").locate_file("unreal/unreal.py")
        build_index(read_stub(Path(str(stub))), Path(folder, "index.sqlite"))
        with ApiIndex(Path(folder, "index.sqlite")) as index:
            for title, scripts in sets.items():
                report_findings(title, scripts, index, options.list)
            if options.seeds and options.corpus:
                report_seeds(sets["held_out"], index)


if __name__ == "__main__":
    main()

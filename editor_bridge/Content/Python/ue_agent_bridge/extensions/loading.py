"""Imports each file of the project's `Content/Python/ue_agent_commands`, so that a broken one costs only itself."""

import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from ..commands.declare import CATALOG
from ..engine import editor

PACKAGE = "ue_agent_commands"


def load(project_folder: Path) -> list[str]:
    """Gives a sentence for each broken file, and logs it."""
    folder = project_folder / "Content" / "Python" / PACKAGE
    package = sys.modules[PACKAGE] = module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    package.__path__ = [str(folder)]
    problems = []
    for file in sorted(folder.glob("[!_.]*.py")):
        declared = set(CATALOG)
        try:
            _import(file)
        except BaseException as error:  # a file that calls sys.exit() must not close the editor
            # A sound file that this one imported keeps its commands.
            for name in CATALOG.keys() - declared:
                if CATALOG[name].function.__module__ not in sys.modules:
                    del CATALOG[name]
            problems.append(_describe(file, error))
            editor.warn(f"{problems[-1]}\n{''.join(traceback.format_exception(error))}")
    return problems


def unload() -> None:
    for name in [name for name, found in CATALOG.items() if not found.is_built_in]:
        del CATALOG[name]
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]


def _import(file: Path) -> None:
    name = f"{PACKAGE}.{file.stem}"
    if name in sys.modules:
        return
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        sys.modules.pop(name, None)
        raise


def _describe(file: Path, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    where = f" on line {lines[-1]}" if lines else ""
    cause = f"{type(error).__name__}: {error}"[:500].removesuffix(".")
    return f"The studio's {PACKAGE}/{file.name} adds no commands, since it failed{where}: {cause}."

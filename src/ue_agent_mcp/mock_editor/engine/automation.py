"""The console's `Automation` command. It works over later frames, and reports only to the log."""

from __future__ import annotations

import math
import runpy
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from . import maths
from .loop import Ticker

if TYPE_CHECKING:
    from .core import Engine

_COMMAND_LINE, _CONTROLLER = "LogAutomationCommandLine", "LogAutomationController"


def _rotator_survives_a_quaternion() -> None:
    if math.dist(maths.rotator(maths.quaternion((10, 20, 30))), (10, 20, 30)) > 1e-6:
        raise ValueError("The rotator has changed.")


def _tests(engine: Engine) -> dict[str, Callable[[], object]]:
    """One of the engine's, and the project's scripts as the Python Automation Test plugin finds them."""
    scripts = sorted((engine.project.folder / "Content" / "Python").glob("test_*.py"))
    own = {
        f"Editor.Python.{engine.project.file.stem}.{file.stem}": partial(runpy.run_path, str(file)) for file in scripts
    }
    return {**own, "System.Core.Math.Rotator": _rotator_survives_a_quaternion}


def execute(engine: Engine, orders: str) -> None:
    frames = _work(engine, orders)
    engine.loop.tickers[object()] = Ticker(lambda _: next(frames, False), 0.0, 0.0)


def _work(engine: Engine, orders: str) -> Iterator[bool]:
    log, tests, performed = engine.log, _tests(engine), 0
    for verb, _, wanted in (order.strip().partition(" ") for order in orders.split(";")):
        yield True
        if verb.lower() == "quit":
            engine.quitting = True
        elif verb.lower() == "list":
            listing = [f"Found {len(tests)} Automation Tests", *(f"\t'{name}'" for name in tests)]
            log.write(_COMMAND_LINE, "\n".join(listing), "Display")
        elif verb.lower() == "runtests":
            names = [name for name in tests if any(part.lower() in name.lower() for part in wanted.split("+"))]
            if not names:
                log.error(_COMMAND_LINE, f"No automation tests matched '{wanted}'")
                continue
            listing = [f"Found {len(names)} automation tests based on '{wanted}'", *(f"\t{name}" for name in names)]
            log.write(_COMMAND_LINE, "\n".join(listing), "Display")
            for name in names:
                yield True
                _run(engine, name, tests[name])
            performed += len(names)
    log.write(_COMMAND_LINE, f"...Automation Test Queue Empty {performed} tests performed.", "Display")


def _run(engine: Engine, name: str, test: Callable[[], object]) -> None:
    log, named, problem = engine.log, f"Name={{{name.rpartition('.')[2]}}} Path={{{name}}}", ""
    log.write(_CONTROLLER, f"Test Started. {named}", "Display")
    try:
        test()
    except Exception as error:
        problem = f"LogPython: {type(error).__name__}: {error}"
    result, severity = ("Fail", "Error") if problem else ("Success", "Display")
    log.write(_CONTROLLER, f"Test Completed. Result={{{result}}} {named}", severity)
    log.write(_CONTROLLER, f"BeginEvents: {name}")
    if problem:
        log.error(_CONTROLLER, problem)
    log.write(_CONTROLLER, f"EndEvents: {name}")

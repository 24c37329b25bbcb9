"""A mock editor inside the calling process. The thread that starts it is the game thread."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, Self, TextIO, cast

from . import project as projects
from . import starter, team
from .api import build_module
from .api.bases import EnumBase, StructBase, _ObjectBase
from .api.containers import Array, Map, Set
from .api.declare import Current
from .dump import dump
from .engine.core import Engine
from .engine.log import LogStream
from .engine.loop import TICK_INTERVALS, Block, Host
from .switches import choose_switches

ENGINES = ("5.6", "5.7", "5.8")


class EditorCrashed(BaseException):
    """A fatal error in the engine. It is no Exception, since no code in a real editor would get to handle it."""


class EditorBlocked(BaseException):
    """A dialog opened, and nobody is there to close it."""


class InProcessHost:
    """Takes no time. `on_block` is asked after each nested tick whether the block is over."""

    def __init__(self) -> None:
        self.on_block: Callable[[Block], bool] | None = None

    def wait(self, block: Block, seconds: float) -> None:
        if self.on_block is None:
            raise EditorBlocked(f"{block.state}: {block.title}")
        block.over = self.on_block(block)

    def work(self, seconds: float) -> None:
        return

    def crash(self, reason: str) -> NoReturn:
        raise EditorCrashed(reason)


class Editor:
    def __init__(
        self,
        project: Path | str,
        engine: str = "5.6",
        actors: int = 0,
        switches: Mapping[str, bool] = {},
        command_line: str = "",
        plugins: bool = True,
        host: Host | None = None,
    ) -> None:
        """Raises ValueError for a bad argument or a folder that is not the mock's, before anything is written."""
        if engine not in ENGINES:
            raise ValueError(f"The engine must be one of {', '.join(ENGINES)}, not {engine!r}.")
        if actors < 0:
            raise ValueError(f"The number of actors cannot be negative, as {actors} is.")
        chosen = choose_switches(switches)
        self.project = projects.locate(Path(project))
        starter.prepare(self.project, engine, actors)
        self._own_host = InProcessHost()
        self.engine = Engine(self.project, engine, chosen, command_line, host or self._own_host)
        self.unreal: Any = build_module(engine)
        self._python_folders = self.project.python_folders() if plugins else []
        self._displaced: dict[str, ModuleType] = {}

    @property
    def errors(self) -> list[str]:
        """Tracebacks of start-up scripts and callbacks, which the engine logs and otherwise ignores."""
        return self.engine.loop.errors

    def start(self) -> Self:
        """Open the start level and run the first frame, and in it every `init_unreal.py`."""
        if Current.engine is not None:
            raise RuntimeError("Another mock editor is running in this process. Shut it down first.")
        Current.engine = self.engine
        self._displaced = self._take_modules()
        sys.modules["unreal"] = self.unreal
        sys.path[:0] = map(str, self._python_folders)
        self.engine.log.write("LogInit", f"Engine Version: {self.engine.version}.0")
        self.engine.registry.scan_folder()
        self.engine.levels.open(starter.START_LEVEL)
        with self.logging_output():
            self.engine.loop.run_frame(self._run_start_up_scripts)
        return self

    def tick(self) -> None:
        """One real frame."""
        with self.logging_output():
            self.engine.loop.run_frame()

    def block(self, state: str, ticks: int = 1, during: Callable[[], object] | None = None) -> None:
        """Hold the main loop for some turns of that state's nested loop, and call `during` after each."""
        if state not in TICK_INTERVALS:
            raise ValueError(f"The state must be one of {', '.join(TICK_INTERVALS)}, not {state!r}.")
        turns = iter(range(ticks - 1))

        def is_over(block: Block) -> bool:
            if during is not None:
                during()
            return next(turns, None) is None

        with self.handling_blocks(is_over), self.logging_output():
            self.engine.loop.hold(Block(state))

    @contextmanager
    def handling_blocks(self, is_over: Callable[[Block], bool]) -> Iterator[None]:
        """Outside this, a dialog raises EditorBlocked."""
        before, self._own_host.on_block = self._own_host.on_block, is_over
        try:
            yield
        finally:
            self._own_host.on_block = before

    def run_python(self, code: str) -> Any:
        """Run code as the person, in fresh globals that hold `unreal`. Returns its `result` as plain data."""
        scope: dict[str, Any] = {"__name__": "__main__", "unreal": self.unreal}
        with self.logging_output(), self._running_script(), self.engine.loop.having(by_person=True):
            try:
                exec(compile(code, "<string>", "exec"), scope)
                return _plain(scope.get("result"))
            finally:
                self.engine.log.flush()

    def lock_movement(self, label: str, locked: bool = True) -> None:
        """The person's Transform > Lock Actor Movement, which no Python call reaches."""
        found = [actor for actor in self.engine.actors.all() if actor["label"] == label]
        if not found:
            raise ValueError(f"No loaded actor is labelled {label!r}.")
        with self.engine.undo.step("Toggle Lock Actor Movement"):
            for actor in found:
                self.engine.undo.modify(actor)
                actor["lock_location"] = locked

    def dump(self) -> dict[str, Any]:
        return dump(self.engine)

    def click(self, label: str) -> None:
        """Clicks an entry under the Tools menu, which runs its Python as a script."""
        commands = self.engine.menus.commands()
        if label not in commands:
            raise ValueError(f"The Tools menu has no entry {label!r}. It has: {', '.join(commands) or 'none'}.")
        with self.logging_output(), self._running_script():
            self.engine.loop.call(exec, commands[label], {"__name__": "__main__"})

    def source_control(self, **wanted: Any) -> dict[str, Any]:
        """As the console's line of that name."""
        return team.arrange(self.engine, wanted)

    def watch_calls(self, hook: Callable[[str], object] | None) -> None:
        """Have `hook(name)` called before each engine call that is not the person's. It may raise."""
        self.engine.call_hook = hook

    def shutdown(self) -> None:
        """A clean exit. Unsaved work is lost, and another editor can start in this process."""
        if Current.engine is not self.engine:
            return
        self.engine.call_hook = None
        try:
            with self.logging_output():
                for callback in list(self.engine.loop.at_shutdown.values()):
                    self.engine.loop.call(callback)
            self.engine.log.write("LogExit", "Exiting.")
            self.engine.log.flush()
        finally:
            for wrapper in list(self.engine.memory.wrappers.values()):
                wrapper._target = None
            self._take_modules()
            sys.modules.update(self._displaced)
            for folder in map(str, self._python_folders):
                if folder in sys.path:
                    sys.path.remove(folder)
            Current.engine = None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.shutdown()

    @contextmanager
    def logging_output(self) -> Iterator[None]:
        streams: list[io.TextIOBase] = [LogStream(self.engine.log), LogStream(self.engine.log, "Error")]
        with redirect_stdout(cast(TextIO, streams[0])), redirect_stderr(cast(TextIO, streams[1])):
            yield

    @contextmanager
    def _running_script(self) -> Iterator[None]:
        withheld = self.engine.version >= "5.7" or self.engine.switches.scripts_withhold_ticks
        with self.engine.loop.having(withheld=withheld or self.engine.loop.withheld):
            yield

    def _run_start_up_scripts(self) -> None:
        shared: dict[str, Any] = {"__name__": "__main__"}
        for script in (folder / "init_unreal.py" for folder in self._python_folders):
            if script.is_file():
                shared["__file__"] = str(script)
                with self._running_script():
                    self.engine.loop.call(_run_file, script, shared)
                shared.pop("__file__", None)
                self.engine.loop.slate_tick()  # the progress bar around start-up scripts

    def _take_modules(self) -> dict[str, ModuleType]:
        """Remove `unreal` and the plugins' modules, so that each editor imports its own."""
        tops = {"unreal", *(entry.stem for folder in self._python_folders for entry in folder.iterdir())}
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in tops}


def _run_file(script: Path, scope: dict[str, Any]) -> None:
    exec(compile(script.read_bytes(), str(script), "exec"), scope)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, _ObjectBase):
        return value._object.path
    if isinstance(value, EnumBase):
        return value.name
    if isinstance(value, StructBase):
        return {name: _plain(value.get_editor_property(name)) for name in value._parameters}
    if isinstance(value, dict | Map):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | Array | Set):
        return [_plain(item) for item in value]
    return str(value)

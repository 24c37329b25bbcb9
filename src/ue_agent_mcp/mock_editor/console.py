"""The mock's console: one JSON request a line in, one reply a line out. It is also the engine's host in a process."""

from __future__ import annotations

import json
import math
import os
import threading
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable
from typing import Any, BinaryIO, NoReturn

from . import team
from .editor import Editor
from .engine.loop import TICK_INTERVALS, Block
from .engine.objects import TYPES
from .windows import BlockWindows

CRASH_EXIT_CODE = 3
BACKGROUND_FPS = 3
_DUMP_PATIENCE = 2.0  # seconds that a dump waits for a game thread which is stuck in someone's Python
_END_OF_INPUT = {"do": "end of input"}
_KEYS = {
    "python": {"code"},
    "block": {"state", "title"},
    "unblock": {"answer"},
    "menu": {"click"},
    "set": {"fps", "build_seconds", "background"},
    "fault": {"call", "nth", "then"},
    "lock": {"actor", "locked"},
    "dump": set(),
    "source_control": set(team.FIELDS),
}
Request = dict[str, Any]


def check_number(name: str, value: object, zero_allowed: bool = False) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}.")
    if value == 0 and not zero_allowed:
        raise ValueError(f"{name} must be above zero.")
    return value


class Console:
    editor: Editor

    def __init__(self, output: BinaryIO, fps: float) -> None:
        self._output = output
        self._fps = check_number("fps", fps)
        self._background = False
        self._requests: deque[Request] = deque()
        self._arrived = threading.Condition()
        self._answering = 0  # requests that the game thread is in the middle of
        self._owed = 0  # replies to `block` and `unblock`, sent when the loop next comes round
        self._blocks: list[Block] = []
        self._windows = BlockWindows()
        self._faults: dict[tuple[str, int], str] = {}
        self._calls: Counter[str] = Counter()

    def send(self, message: dict[str, Any]) -> None:
        with self._arrived:
            try:
                self._output.write(json.dumps(message).encode() + b"\n")
                self._output.flush()
            except OSError:  # nobody is listening any more
                self.editor.engine.quitting = True

    def read(self, source: BinaryIO) -> None:
        """Runs on its own thread."""
        for line in filter(bytes.strip, source):
            try:
                request = json.loads(line)
            except ValueError:
                request = None
            self._queue(request if isinstance(request, dict) else {})
        self._queue(_END_OF_INPUT)

    def _queue(self, request: Request) -> None:
        with self._arrived:
            self._requests.append(request)
            self._arrived.notify_all()
            if request != {"do": "dump"}:
                return
            taken = self._arrived.wait_for(lambda: not self._requests, _DUMP_PATIENCE)
            if not taken and len(self._requests) == 1 and not (self._answering or self._owed):
                self._answer(self._requests.popleft())

    def run(self) -> None:
        """The main loop."""
        while not self.editor.engine.quitting:
            began = time.monotonic()
            self.editor.tick()
            self._serve(lambda: began + 1 / self._frame_rate(), lambda: False)  # noqa: B023 - used at once
        self._pay()

    def _frame_rate(self) -> float:
        settings = self.editor.engine.memory.default_object(TYPES["EditorPerformanceSettings"])
        throttled = self._background and settings["bThrottleCPUWhenNotForeground"]
        return min(self._fps, BACKGROUND_FPS) if throttled else self._fps

    def wait(self, block: Block, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._windows.follow(block, self.editor.engine.command_line)
        self._blocks.append(block)
        try:
            self._serve(lambda: deadline, lambda: block.over)
        finally:
            self._blocks.pop()
        block.over = block.over or self.editor.engine.quitting
        self._windows.follow(block, self.editor.engine.command_line)

    def work(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._serve(lambda: deadline, lambda: False, postponed=("python", "block"))

    def crash(self, reason: str) -> NoReturn:
        os._exit(CRASH_EXIT_CODE)

    def _serve(self, deadline: Callable[[], float], done: Callable[[], bool], postponed: tuple[str, ...] = ()) -> None:
        """Answer requests until the deadline, and at least one that is waiting, however late the frame is."""
        while not (done() or self.editor.engine.quitting):
            self._pay()
            with self._arrived:
                if not self._arrived.wait_for(
                    lambda: self._requests and self._requests[0].get("do") not in postponed,
                    min(deadline() - time.monotonic(), threading.TIMEOUT_MAX),
                ):
                    return
                request = self._requests.popleft()
                self._answering += 1
                self._arrived.notify_all()
            try:
                self._answer(request)
            finally:
                self._answering -= 1
            if time.monotonic() >= deadline():
                return

    def _pay(self) -> None:
        while self._owed:
            self.send({"ok": True, "result": None})
            self._owed -= 1

    def _answer(self, request: Request) -> None:
        if request is _END_OF_INPUT:
            self.editor.engine.quitting = True
            return
        verb = request.get("do")
        try:
            if not isinstance(verb, str) or verb not in _KEYS:
                raise ValueError(f'Send one JSON object a line, whose "do" is one of: {", ".join(_KEYS)}.')
            if unknown := request.keys() - _KEYS[verb] - {"do"}:
                raise ValueError(f"{verb} takes no {', '.join(sorted(unknown))}.")
            result = getattr(self, f"_do_{verb}")(request)
        except (Exception, SystemExit) as error:
            details = {"traceback": traceback.format_exc()} if verb == "python" else {}
            self.send({"ok": False, "error": f"{type(error).__name__}: {error}", **details})
        else:
            if verb not in ("block", "unblock"):
                self.send({"ok": True, "result": result})

    def _do_python(self, request: Request) -> Any:
        if not isinstance(request.get("code"), str):
            raise ValueError("python needs code, as text.")
        return self.editor.run_python(request["code"])

    def _do_lock(self, request: Request) -> None:
        self.editor.lock_movement(str(request.get("actor")), request.get("locked") is not False)

    def _do_dump(self, request: Request) -> Any:
        return self.editor.dump()

    def _do_source_control(self, request: Request) -> Any:
        return self.editor.source_control(**{name: value for name, value in request.items() if name != "do"})

    def _do_block(self, request: Request) -> None:
        if request.get("state") not in list(TICK_INTERVALS):
            raise ValueError(f"state must be one of: {', '.join(TICK_INTERVALS)}.")
        if self._blocks:
            raise ValueError("The editor is blocked already. Unblock it first.")
        self._owed += 1
        self.editor.engine.loop.hold(Block(request["state"], str(request.get("title") or "")))

    def _do_unblock(self, request: Request) -> None:
        """Ends the innermost block, which may be a dialog that the engine opened. With none it does nothing."""
        if "answer" in request:
            buttons = self._blocks[-1].buttons if self._blocks else ()
            if request["answer"] not in buttons:
                raise ValueError(f"answer must be a button of the open dialog. It has: {', '.join(buttons) or 'none'}.")
            self._blocks[-1].answer = request["answer"]
        if self._blocks:
            self._blocks[-1].over = True
        self._owed += 1

    def _do_menu(self, request: Request) -> Any:
        if "click" in request:
            if self._blocks:
                raise ValueError("The editor is blocked, so no menu opens. Unblock it first.")
            self.editor.click(str(request["click"]))
        shown = [{"title": b.title, "text": b.text, "buttons": b.buttons} for b in self._blocks if b.state == "dialog"]
        return {"entries": list(self.editor.engine.menus.commands()), "dialog": shown[-1] if shown else None}

    def _do_set(self, request: Request) -> None:
        engine = self.editor.engine
        fps = check_number("fps", request.get("fps", self._fps))
        seconds = check_number("build_seconds", request.get("build_seconds", engine.build_seconds), zero_allowed=True)
        background = request.get("background", self._background)
        if not isinstance(background, bool):
            raise ValueError("background must be true or false.")
        self._fps, engine.build_seconds, self._background = fps, seconds, background

    def _do_fault(self, request: Request) -> None:
        call, nth, then = request.get("call"), request.get("nth", 1), request.get("then", "raise")
        if not isinstance(call, str) or type(nth) is not int or nth < 1 or then not in ("raise", "crash"):
            raise ValueError('fault takes call (a name), nth (1 or more) and then ("raise" or "crash").')
        self._faults[call, self._calls[call] + nth] = then
        self.editor.watch_calls(self._count_call)

    def _count_call(self, name: str) -> None:
        self._calls[name] += 1
        then = self._faults.pop((name, self._calls[name]), None)
        if then == "crash":
            self.editor.engine.loop.crash(f"Injected crash in {name}")
        if then == "raise":
            raise RuntimeError(f"Injected fault in {name}")

"""The core classes, and the functions of the module itself."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from typing import Any, Self

from ..engine.files import asset_path
from ..engine.loop import SLOW_TASK_INTERVAL, Ticker
from ..engine.objects import UObject
from ..engine.packages import follow
from .bases import _ObjectBase, class_of, new_instance
from .convert import wrap
from .declare import EXPORTS, enter, export, internal, running


class Object(_ObjectBase, module="CoreUObject", abstract=True): ...


class Field(Object, module="CoreUObject"): ...


class Enum(Field, module="CoreUObject"): ...


class Struct(Field, module="CoreUObject"): ...


class Class(Struct, module="CoreUObject"): ...


class ScriptStruct(Struct, module="CoreUObject"): ...


class Package(Object, module="CoreUObject"): ...


class Interface(Object, module="CoreUObject"): ...


class ObjectRedirector(Object, module="CoreUObject", exposed=False):
    destination = internal("Object")


class BlueprintFunctionLibrary(Object): ...


class Subsystem(Object): ...


class DynamicSubsystem(Subsystem): ...


class EngineSubsystem(DynamicSubsystem): ...


class EditorSubsystem(DynamicSubsystem, module="EditorSubsystem"): ...


def _lookup(outer: Object | None, name: str, type: object, follow_redirectors: bool, load: bool) -> Any:
    if not isinstance(name, str):
        raise TypeError(f"argument 'name' must be str, not {name.__class__.__name__}")
    engine = running()
    path = name.split("'")[1] if name.count("'") == 2 else name
    for part in re.split("[.:]", path):
        EXPORTS["Name"](part)  # fatal if it is too long
    found: UObject | None = engine.memory.find(path, outer._object if outer else None)
    if load and outer is None:
        found = engine.packages.load_object(path if "." in path else asset_path(path), follow_redirectors=False)
    found = follow(found) if follow_redirectors else found
    if found is None or not found.is_a(class_of(type).name):
        if load:
            engine.log.warning("LogUObjectGlobals", f"Failed to find object '{class_of(type).name} {name}'")
        return None
    if found.garbage:
        return _wrap_destroyed(found) if engine.switches.find_object_returns_destroyed else None
    return wrap(found)


def _wrap_destroyed(found: UObject) -> Any:
    """References to it may read None already, while it is still in memory for undo's sake."""
    collected, found.collected = found.collected, False
    wrapper = wrap(found)
    found.collected = collected
    return wrapper


@export
def find_object(outer: Object | None, name: str, type: object = Object, follow_redirectors: bool = True) -> Any:
    enter("find_object")
    return _lookup(outer, name, type, follow_redirectors, load=False)


@export
def load_object(outer: Object | None, name: str, type: object = Object, follow_redirectors: bool = True) -> Any:
    enter("load_object")
    return _lookup(outer, name, type, follow_redirectors, load=True)


@export
def load_class(outer: Object | None, name: str, type: object = Object) -> Any:
    enter("load_class")
    found = _lookup(outer, name, Class, True, load=True)
    return found if found and class_of(type).name in class_of(found).lineage else None


@export
def find_asset(name: str, type: object = Object, follow_redirectors: bool = True) -> Any:
    enter("find_asset")
    return _lookup(None, name if "." in name else asset_path(name), type, follow_redirectors, load=False)


@export
def load_asset(name: str, type: object = Object, follow_redirectors: bool = True) -> Any:
    enter("load_asset")
    return _lookup(None, name, type, follow_redirectors, load=True)


@export
def find_package(name: str) -> Any:
    return wrap(enter("find_package").memory.find_package(name))


@export
def load_package(name: str) -> Any:
    return wrap(enter("load_package").packages.load(name))


@export
def new_object(type: object, outer: Object | None = None, name: str = "", base_type: object = None) -> Any:
    enter("new_object")
    if base_type is not None and class_of(base_type).name not in class_of(type).lineage:
        raise TypeError(f"'{class_of(type).name}' is not a '{class_of(base_type).name}'")
    return wrap(new_instance(class_of(type), outer._object if outer else None, str(name)))


@export
def get_default_object(type: object) -> Any:
    return wrap(enter("get_default_object").memory.default_object(class_of(type)))


@export
def get_type_from_class(class_: object) -> Any:
    enter("get_type_from_class")
    return class_of(class_).python


@export
def get_editor_subsystem(subsystem: object) -> Any:
    engine, utype = enter("get_editor_subsystem"), class_of(subsystem)
    if "EditorSubsystem" not in utype.lineage:
        raise TypeError(f"Cannot nativize '{utype.name}' as 'Class' (allowed Class type: 'EditorSubsystem')")
    return None if engine.loop.halted else wrap(engine.memory.singleton(utype.name))  # it makes a reflected call


@export
def get_engine_subsystem(subsystem: object) -> Any:
    engine, utype = enter("get_engine_subsystem"), class_of(subsystem)
    if "EngineSubsystem" not in utype.lineage:
        raise TypeError(f"Cannot nativize '{utype.name}' as 'Class' (allowed Class type: 'EngineSubsystem')")
    return None if engine.loop.halted else wrap(engine.memory.singleton(utype.name))


@export
def purge_object_references(obj: Object, include_inners: bool = True) -> None:
    enter("purge_object_references").memory.purge_wrappers(obj._object, include_inners)


@export
def collect_garbage() -> None:
    enter("collect_garbage").memory.collect()


@export
def is_editor() -> bool:
    return True


@export
def log(arg: object) -> None:
    enter("log", any_thread=True).log.write("LogPython", str(arg))


@export
def log_warning(arg: object) -> None:
    enter("log_warning", any_thread=True).log.warning("LogPython", str(arg))


@export
def log_error(arg: object) -> None:
    enter("log_error", any_thread=True).log.error("LogPython", str(arg))


@export
def log_flush() -> None:
    enter("log_flush", any_thread=True).log.flush()


def _register(table: dict[object, Any], callback: object, entry: object = None) -> object:
    if not callable(callback):
        raise TypeError("The given argument is not callable")
    handle = object()
    table[handle] = entry or callback
    return handle


@export
def register_slate_post_tick_callback(callable: Callable[[float], object]) -> object:
    return _register(enter("register_slate_post_tick_callback").loop.post_tick, callable)


@export
def unregister_slate_post_tick_callback(handle: object) -> None:
    enter("unregister_slate_post_tick_callback").loop.post_tick.pop(handle, None)


@export
def register_python_shutdown_callback(callable: Callable[[], object]) -> object:
    return _register(enter("register_python_shutdown_callback").loop.at_shutdown, callable)


@export
def unregister_python_shutdown_callback(handle: object) -> None:
    enter("unregister_python_shutdown_callback").loop.at_shutdown.pop(handle, None)


@export
def register_ticker_callback(callable: Callable[[float], object], delay: float = 0.0) -> object:
    ticker = Ticker(callable, delay, time.monotonic() + delay)
    return _register(enter("register_ticker_callback").loop.tickers, callable, ticker)


@export
def unregister_ticker_callback(handle: object) -> None:
    enter("unregister_ticker_callback").loop.tickers.pop(handle, None)


@export
class ObjectIterator:
    """Every loaded object of a class."""

    def __init__(self, type: object = Object) -> None:
        self._kind = class_of(type).name

    def __iter__(self) -> Iterator[Any]:
        everything = enter("ObjectIterator.__iter__").memory.objects()
        return map(wrap, [found for found in everything if found.is_a(self._kind) and not found.garbage])


@export
class ScopedEditorTransaction:
    """Leaving the block commits the step, exception or not."""

    def __init__(self, desc: object) -> None:
        self._title = str(desc)
        self._open = False

    def __enter__(self) -> Self:
        self._open = enter("ScopedEditorTransaction.__enter__").undo.begin(self._title) >= 0
        return self

    def __exit__(self, type: object, value: object, traceback: object) -> None:
        if self._open:
            self._open = False
            enter("ScopedEditorTransaction.__exit__").undo.end()

    def cancel(self) -> None:
        if self._open:
            self._open = False
            enter("ScopedEditorTransaction.cancel").undo.cancel()


@export
class ScopedSlowTask:
    """With its window up, each report of progress ticks Slate, at most five times a second."""

    def __init__(self, work: float, desc: object = "", enabled: bool = True) -> None:
        self._enabled = enabled
        self._next_tick: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, type: object, value: object, traceback: object) -> None:
        self._next_tick = None

    def make_dialog(self, can_cancel: bool = False, allow_in_pie: bool = False) -> None:
        engine = enter("ScopedSlowTask.make_dialog")
        if self._enabled and (allow_in_pie or engine.levels.game_world is None):
            self._next_tick = time.monotonic()
            self._tick()

    def enter_progress_frame(self, work: float = 1.0, desc: object = "") -> None:
        enter("ScopedSlowTask.enter_progress_frame")
        self._tick()

    def should_cancel(self) -> bool:
        return False

    def _tick(self) -> None:
        if self._next_tick is not None and time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + SLOW_TASK_INTERVAL
            running().loop.slate_tick()

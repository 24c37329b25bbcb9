"""Flags that the engine's Core library exports. They are only read, and any thread may read them."""

import os
import sys
from typing import Any

# As the Microsoft compiler decorates a global uint64 and a global bool.
_FRAME = "?GFrameCounter@@3_KA" if sys.platform == "win32" else "GFrameCounter"
_FLAG = "?{}@@3_NA" if sys.platform == "win32" else "{}"


class CoreGlobals:
    """Each flag reads False where the library cannot be reached, or fails the check against the real frame number."""

    def __init__(self, frame_number: int) -> None:
        self._slow_task: Any = None
        self._halted: Any = None
        try:
            # Nobody has confirmed that the editor's Python has ctypes on every system.
            import ctypes

            core = _loaded_core(ctypes)
            if ctypes.c_uint64.in_dll(core, _FRAME).value == frame_number:
                self._slow_task, self._halted = (
                    ctypes.c_bool.in_dll(core, _FLAG.format(name))
                    for name in ("GIsSlowTask", "GIntraFrameDebuggingGameThread")
                )
        except (ImportError, OSError, ValueError):
            pass

    @property
    def in_slow_task(self) -> bool:
        return bool(self._slow_task)

    @property
    def at_breakpoint(self) -> bool:
        return bool(self._halted)


def _loaded_core(ctypes: Any) -> Any:
    """Never loads the library: a second copy would have globals of its own."""
    if sys.platform == "win32":
        name = "UnrealEditor-Core.dll"
        find = ctypes.WinDLL("kernel32").GetModuleHandleW
        find.restype = ctypes.c_void_p
        if not (handle := find(name)):
            raise OSError(f"{name} is not loaded")
        return ctypes.CDLL(name, handle=handle)
    name = "UnrealEditor-Core.dylib" if sys.platform == "darwin" else "libUnrealEditor-Core.so"
    return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)

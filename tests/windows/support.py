"""What the Windows tests share."""

import ctypes
import time
from contextlib import contextmanager

AWKWARD_NAME = "Mein Spiel (ü) 世界"


def state_once(editor, *names):
    """The editor's state, once it is one of these. The test's own time limit ends a wait that is in vain."""
    while (state := editor.ok("get_editor_state"))["state"] not in names:
        time.sleep(0.05)
    return state


@contextmanager
def held_exclusively(path):
    """Holds a file as some backup tools do: nobody else may even read it. Python's own `open` lets others read."""
    generic_read, share_nothing, open_existing = 0x80000000, 0, 3
    kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel32.CreateFileW.restype = ctypes.c_ssize_t
    handle = kernel32.CreateFileW(str(path), generic_read, share_nothing, None, open_existing, 0, None)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        yield
    finally:
        kernel32.CloseHandle(ctypes.c_void_p(handle))

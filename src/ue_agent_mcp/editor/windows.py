"""Lists another process's windows on Windows. No call here sends a message, so a busy window cannot hang it."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Window:
    """A visible top-level window."""

    class_name: str
    title: str
    has_caption: bool
    is_owned: bool
    owner_takes_input: bool


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _GW_OWNER = 4
    _GWL_STYLE = -16
    _WS_CAPTION = 0x00C00000
    _TEXT_CHARACTERS = 256

    _Visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    _user32 = ctypes.WinDLL("user32")
    _user32.EnumWindows.argtypes = (_Visitor, wintypes.LPARAM)
    _user32.GetWindowThreadProcessId.argtypes = (wintypes.HWND, wintypes.LPDWORD)
    _user32.IsWindowVisible.argtypes = _user32.IsWindowEnabled.argtypes = (wintypes.HWND,)
    _user32.GetClassNameW.argtypes = (wintypes.HWND, wintypes.LPWSTR, ctypes.c_int)
    _user32.InternalGetWindowText.argtypes = (wintypes.HWND, wintypes.LPWSTR, ctypes.c_int)
    _user32.GetWindowLongW.argtypes = (wintypes.HWND, ctypes.c_int)
    _user32.GetWindow.argtypes = (wintypes.HWND, wintypes.UINT)
    _user32.GetWindow.restype = wintypes.HWND

    def windows_of(pid: int) -> list[Window]:
        """Frontmost first."""
        handles: list[int] = []

        def visit(handle: int, _: int) -> bool:
            handles.append(handle)
            return True

        _user32.EnumWindows(_Visitor(visit), 0)
        return [_describe(handle) for handle in handles if _pid_of(handle) == pid and _user32.IsWindowVisible(handle)]

    def _pid_of(handle: int) -> int:
        pid = wintypes.DWORD()
        _user32.GetWindowThreadProcessId(handle, ctypes.byref(pid))
        return pid.value

    def _describe(handle: int) -> Window:
        class_name, title = (ctypes.create_unicode_buffer(_TEXT_CHARACTERS) for _ in range(2))
        _user32.GetClassNameW(handle, class_name, _TEXT_CHARACTERS)
        _user32.InternalGetWindowText(handle, title, _TEXT_CHARACTERS)
        owner = _user32.GetWindow(handle, _GW_OWNER)
        return Window(
            class_name.value,
            title.value,
            has_caption=_user32.GetWindowLongW(handle, _GWL_STYLE) & _WS_CAPTION == _WS_CAPTION,
            is_owned=bool(owner),
            owner_takes_input=bool(owner and _user32.IsWindowEnabled(owner)),
        )

else:

    def windows_of(pid: int) -> list[Window]:
        """Other systems' windows are not read, so there a file picker stays `stalled` and a dialog has no title."""
        return []

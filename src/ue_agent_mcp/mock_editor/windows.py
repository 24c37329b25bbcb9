"""On Windows, the real windows that the engine would show for a block, so that the server's probe has them to find."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable

from .engine.loop import Block

_WINDOWLESS_FLAGS = {"-nullrhi", "-renderoffscreen"}
_DEFAULT_TITLES = {"dialog": "Message", "system_dialog": "Open"}


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _SLATE_CLASS = "UnrealWindow"
    _WS_CAPTION_AND_SYSMENU = 0x00C80000
    _SW_SHOWNOACTIVATE = 4
    _WM_CLOSE = 0x0010
    _MB_OKCANCEL = 1
    _WINDOW_BRUSH = 6
    _PLACE_AND_SIZE = (200, 200, 420, 120)

    class _WindowClass(ctypes.Structure):
        _fields_ = (
            ("style", wintypes.UINT),
            ("procedure", wintypes.LPVOID),
            ("class_bytes", ctypes.c_int),
            ("window_bytes", ctypes.c_int),
            ("instance", wintypes.HINSTANCE),
            ("icon", wintypes.HICON),
            ("cursor", wintypes.HANDLE),
            ("background", wintypes.HBRUSH),
            ("menu", wintypes.LPCWSTR),
            ("name", wintypes.LPCWSTR),
        )

    _Visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    _user32 = ctypes.WinDLL("user32", use_last_error=True)
    _user32.CreateWindowExW.argtypes = (
        *(wintypes.DWORD, wintypes.LPCWSTR, wintypes.LPCWSTR, wintypes.DWORD),
        *[ctypes.c_int] * 4,
        *(wintypes.HWND, wintypes.HMENU, wintypes.HINSTANCE, wintypes.LPVOID),
    )
    _user32.CreateWindowExW.restype = wintypes.HWND
    _user32.ShowWindow.argtypes = (wintypes.HWND, ctypes.c_int)
    _user32.IsWindow.argtypes = _user32.IsWindowVisible.argtypes = _user32.DestroyWindow.argtypes = (wintypes.HWND,)
    _user32.MessageBoxW.argtypes = (wintypes.HWND, wintypes.LPCWSTR, wintypes.LPCWSTR, wintypes.UINT)
    _user32.PostMessageW.argtypes = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
    _user32.EnumThreadWindows.argtypes = (wintypes.DWORD, _Visitor, wintypes.LPARAM)

    class BlockWindows:
        """Keeps a window open for each dialog. A person who closes it ends the block."""

        def __init__(self) -> None:
            self._open: dict[int, OpenWindow] = {}

        def follow(self, block: Block, command_line: str) -> None:
            """Opens or closes the block's window to match it, and returns once that shows from outside."""
            has_windows = _WINDOWLESS_FLAGS.isdisjoint(command_line.lower().split())
            if not has_windows or block.state not in _DEFAULT_TITLES:
                return
            window = self._open.get(id(block))
            if window is None and not block.over:
                show = show_slate_window if block.state == "dialog" else show_native_dialog
                self._open[id(block)] = OpenWindow(show, block.title or _DEFAULT_TITLES[block.state])
            elif window and (block.over or not window.is_open):
                block.over = True
                self._open.pop(id(block)).close()

    class OpenWindow:
        """A window on a thread of its own, since the game thread has the console to serve."""

        def __init__(self, show: Callable[[str], None], title: str) -> None:
            self._thread = threading.Thread(target=show, args=(title,), name="window", daemon=True)
            self._thread.start()
            while self.is_open and not _visible_windows(self._thread):
                time.sleep(0.005)

        @property
        def is_open(self) -> bool:
            return self._thread.is_alive()

        def close(self) -> None:
            while self.is_open:
                _ask_to_close(_visible_windows(self._thread))
                self._thread.join(0.1)

    def create_slate_window(title: str, owner: int | None = None) -> int:
        """A window as Slate makes them, on the calling thread. With no owner it is a main window, and stays hidden."""
        procedure = ctypes.cast(_user32.DefWindowProcW, wintypes.LPVOID)
        # Every time but the first this fails, harmlessly.
        _user32.RegisterClassW(
            ctypes.byref(_WindowClass(procedure=procedure, background=_WINDOW_BRUSH, name=_SLATE_CLASS))
        )
        window: int | None = _user32.CreateWindowExW(
            0, _SLATE_CLASS, title, _WS_CAPTION_AND_SYSMENU, *_PLACE_AND_SIZE, owner, None, None, None
        )
        if not window:
            raise ctypes.WinError(ctypes.get_last_error())
        if owner:
            _user32.ShowWindow(window, _SW_SHOWNOACTIVATE)
        return window

    def show_slate_window(title: str) -> None:
        """Returns when it is closed. As in the engine, it does not disable its owner."""
        main_window = create_slate_window("Mock Unreal Editor")
        window, message = create_slate_window(title, main_window), wintypes.MSG()
        while _user32.IsWindow(window) and _user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            _user32.DispatchMessageW(ctypes.byref(message))
        _user32.DestroyWindow(main_window)

    def show_native_dialog(title: str) -> None:
        """Returns when it is closed."""
        main_window = create_slate_window("Mock Unreal Editor")
        _user32.MessageBoxW(main_window, "The mock editor waits until this is closed.", title, _MB_OKCANCEL)
        _user32.DestroyWindow(main_window)

    def _visible_windows(thread: threading.Thread) -> list[int]:
        windows: list[int] = []

        def visit(window: int, _: int) -> bool:
            windows.append(window)
            return True

        _user32.EnumThreadWindows(thread.native_id, _Visitor(visit), 0)
        return [window for window in windows if _user32.IsWindowVisible(window)]

    def _ask_to_close(windows: list[int]) -> None:
        for window in windows:
            _user32.PostMessageW(window, _WM_CLOSE, 0, 0)

else:

    class BlockWindows:
        def follow(self, block: Block, command_line: str) -> None:
            """The server reads no windows on other systems."""

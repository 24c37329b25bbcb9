"""Who has a file open. Windows lets nobody replace or remove such a file; other systems do not mind."""

import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _DELETE = 0x00010000
    _SHARE_ALL = 7
    _OPEN_EXISTING = 3
    _INVALID_HANDLE = wintypes.HANDLE(-1).value
    _ERROR_SHARING_VIOLATION = 32
    _SESSION_KEY_CHARACTERS = 33
    _MOST_HOLDERS = 32

    class _ProcessInfo(ctypes.Structure):
        _fields_ = (
            ("pid", wintypes.DWORD),
            ("started", wintypes.FILETIME),
            ("name", wintypes.WCHAR * 256),
            ("service", wintypes.WCHAR * 64),
            ("kind", ctypes.c_int),
            ("status", wintypes.ULONG),
            ("terminal_session", wintypes.DWORD),
            ("restartable", wintypes.BOOL),
        )

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel32.CreateFileW.restype = wintypes.HANDLE
    _kernel32.CloseHandle.argtypes = (wintypes.HANDLE,)

    def is_held(file: Path) -> bool:
        """Asks for the right to delete the file, and does not use it."""
        handle = _kernel32.CreateFileW(str(file), _DELETE, _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
        if handle == _INVALID_HANDLE:
            return ctypes.get_last_error() == _ERROR_SHARING_VIOLATION
        _kernel32.CloseHandle(handle)
        return False

    def holders(files: list[Path]) -> dict[int, str]:
        """The programs that have any of the files open, by process id. Empty if the Restart Manager cannot tell."""
        manager, session = ctypes.WinDLL("rstrtmgr"), wintypes.DWORD()
        if manager.RmStartSession(ctypes.byref(session), 0, ctypes.create_unicode_buffer(_SESSION_KEY_CHARACTERS)):
            return {}
        names = (wintypes.LPCWSTR * len(files))(*map(str, files))
        found, count = (_ProcessInfo * _MOST_HOLDERS)(), wintypes.UINT(_MOST_HOLDERS)
        needed, reasons = wintypes.UINT(), wintypes.DWORD()
        try:
            failed = manager.RmRegisterResources(session, len(files), names, 0, None, 0, None) or manager.RmGetList(
                session, ctypes.byref(needed), ctypes.byref(count), found, ctypes.byref(reasons)
            )
        finally:
            manager.RmEndSession(session)
        return {} if failed else {holder.pid: holder.name for holder in found[: needed.value]}

else:

    def is_held(file: Path) -> bool:
        return False

    def holders(files: list[Path]) -> dict[int, str]:
        return {}

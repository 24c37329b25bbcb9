"""Lists running processes with their command lines, on Windows and Linux."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class CommandLine:
    pid: int
    program: Path
    arguments: list[str]
    working_folder: Path


if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes import wintypes

    _TH32CS_SNAPPROCESS = 0x2
    _PROCESS_QUERY_INFORMATION_AND_VM_READ = 0x0400 | 0x0010
    _PROCESS_BASIC_INFORMATION = 0
    # Offsets in a 64-bit process: of the parameters in its PEB, and of three texts in those parameters.
    _PARAMETERS, _WORKING_FOLDER, _PROGRAM, _COMMAND_LINE = 0x20, 0x38, 0x60, 0x70

    class _ProcessEntry(ctypes.Structure):
        _fields_ = (
            ("size", wintypes.DWORD),
            ("usage", wintypes.DWORD),
            ("pid", wintypes.DWORD),
            ("heap", ctypes.c_size_t),
            ("module", wintypes.DWORD),
            ("threads", wintypes.DWORD),
            ("parent", wintypes.DWORD),
            ("priority", wintypes.LONG),
            ("flags", wintypes.DWORD),
            ("name", wintypes.WCHAR * wintypes.MAX_PATH),
        )

    _kernel32, _ntdll, _shell32 = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll"), ctypes.WinDLL("shell32")
    _kernel32.CreateToolhelp32Snapshot.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE
    _kernel32.Process32FirstW.argtypes = _kernel32.Process32NextW.argtypes = (wintypes.HANDLE, wintypes.LPVOID)
    _kernel32.CloseHandle.argtypes = _kernel32.LocalFree.argtypes = (wintypes.HANDLE,)
    _kernel32.ReadProcessMemory.argtypes = (
        wintypes.HANDLE,
        wintypes.LPCVOID,
        wintypes.LPVOID,
        ctypes.c_size_t,
        wintypes.LPVOID,
    )
    _ntdll.NtQueryInformationProcess.argtypes = (
        wintypes.HANDLE,
        ctypes.c_int,
        wintypes.LPVOID,
        wintypes.ULONG,
        wintypes.LPVOID,
    )
    _shell32.CommandLineToArgvW.argtypes = (wintypes.LPCWSTR, wintypes.LPVOID)
    _shell32.CommandLineToArgvW.restype = ctypes.POINTER(wintypes.LPWSTR)

    def command_lines(is_wanted: Callable[[str], object]) -> Iterator[CommandLine]:
        """Of the processes whose program's file name is wanted. Those that cannot be read are left out."""
        if sys.maxsize < 2**32:  # a 32-bit Python cannot address the editor's memory
            return
        for pid, name in _processes():
            if is_wanted(name) and (command_line := _read_command_line(pid)):
                yield command_line

    def _processes() -> list[tuple[int, str]]:
        snapshot = _kernel32.CreateToolhelp32Snapshot(_TH32CS_SNAPPROCESS, 0)
        entry, found = _ProcessEntry(size=ctypes.sizeof(_ProcessEntry)), []
        more = _kernel32.Process32FirstW(snapshot, ctypes.byref(entry))
        while more:
            found.append((entry.pid, entry.name))
            more = _kernel32.Process32NextW(snapshot, ctypes.byref(entry))
        _kernel32.CloseHandle(snapshot)
        return found

    def _read_command_line(pid: int) -> CommandLine | None:
        process = _kernel32.OpenProcess(_PROCESS_QUERY_INFORMATION_AND_VM_READ, False, pid)
        if not process:
            return None
        try:
            basics = (ctypes.c_size_t * 6)()  # the second is the address of the PEB
            if _ntdll.NtQueryInformationProcess(
                process, _PROCESS_BASIC_INFORMATION, basics, ctypes.sizeof(basics), None
            ):
                return None
            (parameters,) = struct.unpack("<Q", _read_memory(process, basics[1] + _PARAMETERS, 8))
            program, line, folder = (
                _read_text(process, parameters + offset) for offset in (_PROGRAM, _COMMAND_LINE, _WORKING_FOLDER)
            )
        except OSError:  # it has just begun, or just ended
            return None
        finally:
            _kernel32.CloseHandle(process)
        return CommandLine(pid, Path(program), _split(line)[1:], Path(folder))

    def _read_memory(process: int, address: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        if not _kernel32.ReadProcessMemory(process, address, buffer, size, None):
            raise ctypes.WinError()
        return buffer.raw

    def _read_text(process: int, address: int) -> str:
        """A UNICODE_STRING."""
        size, characters = struct.unpack("<H6xQ", _read_memory(process, address, 16))
        return _read_memory(process, characters, size).decode("utf-16-le", errors="replace")

    def _split(line: str) -> list[str]:
        count = ctypes.c_int()
        arguments = _shell32.CommandLineToArgvW(line, ctypes.byref(count))
        try:
            return [arguments[index] for index in range(count.value)]
        finally:
            _kernel32.LocalFree(arguments)

else:

    def command_lines(is_wanted: Callable[[str], object]) -> Iterator[CommandLine]:
        """Of the processes whose program's file name is wanted. macOS has no /proc, and so gives none."""
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                program, *arguments = os.fsdecode((entry / "cmdline").read_bytes()).removesuffix("\0").split("\0")
                if is_wanted(Path(program).name):
                    yield CommandLine(int(entry.name), Path(program), arguments, (entry / "cwd").readlink())
            except OSError:  # it has ended, or is another user's
                continue

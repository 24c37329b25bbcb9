"""The engine's and the project's .ini files, layered as the engine reads them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

_SECRET = re.compile(
    r"password|passphrase|secret|token|credential|(api|encryption|private|signing)_?(key|exponent)", re.I
)
HIDDEN = "(hidden)"


@dataclass
class Setting:
    file: str
    section: str
    key: str
    value: str | list[str]
    source: str
    """`engine` or `project`: the last layer that touched it."""


def read(project: Path, engine: Path) -> list[Setting]:
    """Both are Config folders. Only the files for all platforms are read, and none with signing keys."""
    layers = [("engine", "Base", engine), ("project", "Default", project)]
    found: dict[tuple[str, str, str], Setting] = {}
    for source, prefix, folder in layers:
        for path in sorted(folder.glob(f"{prefix}?*.ini")):
            if (file := path.stem.removeprefix(prefix)) != "Crypto":
                for section, operator, key, value in _lines(path):
                    empty = Setting(file, section, key, [], source)
                    setting = found.setdefault((file, section.lower(), key.lower()), empty)
                    setting.value, setting.source = _applied(setting.value, operator, value), source
    for setting in found.values():
        held = setting.value if isinstance(setting.value, list) else [setting.value]
        inner_keys = (key for value in held for key in re.findall(r"\b(\w{1,80})=", value))
        if any(map(_SECRET.search, [setting.key, *inner_keys])):
            setting.value = HIDDEN
    return list(found.values())


def _lines(path: Path) -> Iterator[tuple[str, str, str, str]]:
    data, section = path.read_bytes(), ""
    text = data.decode(json.detect_encoding(data), errors="replace")
    for line in map(str.strip, re.sub(r"\\\\\r?\n", " ", text).split("\n")):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
        elif section and (match := re.fullmatch(r"([-+.!]?)([^;=@*][^=]*)=(.*)", line)):
            value = match[3].strip()
            yield section, match[1], match[2].strip(), value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


def _applied(held: str | Sequence[str], operator: str, value: str) -> str | list[str]:
    items = [held] if isinstance(held, str) else list(held)
    match operator:
        case "+":
            return items if value in items else [*items, value]
        case ".":
            return [*items, value]
        case "-":
            return [item for item in items if item != value]
        case "!":
            return []
    return value

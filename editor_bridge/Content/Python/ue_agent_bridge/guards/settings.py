"""The project's Config/UEAgent.toml. No command writes it, and a change is in force from the next call on."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import Refusal, near_matches

_CHOICES: dict[str, dict[str, Any]] = {
    "approval": {"person": "person", "agent": "agent"},
    "auto_checkpoints": {"true": True, "false": False},
}
_KEYS = (*_CHOICES, "store_limit_mb")


@dataclass(frozen=True)
class Settings:
    approval: str = "person"
    auto_checkpoints: bool = True
    store_limit_mb: float = 10_000
    warnings: list[str] = field(default_factory=list)


def read_settings(project_file: Path) -> Settings:
    """A file that cannot be understood refuses the edit, since it may be the one that forbids it."""
    path = project_file.parent / "Config" / "UEAgent.toml"
    try:
        written = tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return Settings()
    except UnicodeDecodeError:
        raise _unusable(path, "it is not saved as UTF-8") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise _unusable(path, str(error)) from None
    values: dict[str, Any] = {"warnings": []}
    for spelled, value in written.items():
        key = spelled.lower().replace("-", "_")
        if isinstance(value, dict):
            raise _unusable(path, f"it has the section [{spelled}], but settings belong at the top")
        if key in _KEYS:
            values[key] = _checked(path, key, value)
        else:
            known = ", ".join(near_matches(key, _KEYS))
            values["warnings"].append(f"{path.name} sets {spelled!r}, which has no effect. Known settings: {known}.")
    return Settings(**values)


def _checked(path: Path, key: str, value: Any) -> Any:
    spelled = str(value).strip().lower()
    if key in _CHOICES:
        if spelled not in _CHOICES[key]:
            raise _unusable(path, f"{key} is {value!r}, but must be {' or '.join(_CHOICES[key])}")
        return _CHOICES[key][spelled]
    if not spelled.replace(".", "", 1).isdecimal() or float(spelled) <= 0:
        raise _unusable(path, f"{key} is {value!r}, but must be a number above 0")
    return float(spelled)


def _unusable(path: Path, cause: str) -> Refusal:
    return Refusal("validation", f"{path} cannot be used: {cause}.", "Ask the person to correct it. Reads still work.")

"""This server's entry in a client's configuration."""

import argparse
import re
from pathlib import Path

from ue_agent_mcp.envelope import Json
from ue_agent_mcp.setup import json_text
from ue_agent_mcp.setup.clients import ConfigFile
from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.launcher import Launch
from ue_agent_mcp.setup.problem import Problem

KEY = "ue-agent"
# The program or its module, as a word or the end of a path; uvx and pipx may add a version.
_OUR_PROGRAM = re.compile(r"(?:^|[\\/])ue[-_]agent[-_]mcp(?:\.exe|(?:@|==)[\w.]+)?$", re.IGNORECASE)


def find(config: ConfigFile, document: Document) -> Json | None:
    """Our entry, if there is one. Raises `Problem` if something else has its key."""
    root = config.client.root_key
    servers = document.data.get(root, {})
    if not isinstance(servers, dict):
        raise Problem(f'In {config.path}, "{root}" is not an object.', "Correct the file, and run this again.")
    if KEY not in servers:
        return None
    match servers[KEY]:
        case {"command": str(command), **rest} if isinstance(arguments := rest.get("args", []), list):
            if any(_OUR_PROGRAM.search(str(word)) for word in (command, *_split(arguments)[0])):
                return dict(servers[KEY])
            other = f"runs {command}"
        case _:
            other = "starts no program"
    raise Problem(
        f'In {config.path}, the entry "{KEY}" is not this server\'s: it {other}.',
        "Rename or remove that entry, and run install again.",
    )


def is_mentioned(config: ConfigFile) -> bool:
    """Whether a file that cannot be understood may hold an entry of ours."""
    try:
        return KEY.encode() in config.path.read_bytes()
    except OSError:
        return False


def serve_flags(entry: Json) -> tuple[str | None, list[str]]:
    """The entry's project, and the flags that the user has added, such as --read-only."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--project", nargs="?")
    parser.add_argument("--mock", action="store_true")  # from a trial, and wrong for a real project
    known, others = parser.parse_known_args(_split(entry.get("args", []))[1])
    return known.project, others


def with_entry(config: ConfigFile, document: Document, launch: Launch, project: Path) -> Document:
    """Adds our entry, or points it at `launch` and keeps what the user has added to it."""
    old = find(config, document) or {}
    project_flags = [] if config.user_wide else ["--project", str(project)]
    entry = {**config.client.entry_defaults, **old}
    entry |= {"command": launch.command, "args": [*launch.arguments, *project_flags, *serve_flags(old)[1]]}
    if launch.environment:
        entry["env"] = launch_of(old).environment | launch.environment
    if not old:
        return _with_new_entry(config, document, entry)
    for name, value in entry.items():
        document = document.with_value([config.client.root_key, KEY, name], value)
    return document


def without_entry(config: ConfigFile, document: Document, entry: Json) -> Document | None:
    """The file with our entry gone, or None if `install` made it and it holds nothing else."""
    root = config.client.root_key
    before = next((old for old in document.earlier_versions() if not _has_key(old, root)), None)
    if before and _with_new_entry(config, before, entry).text == document.text:
        return before
    remainder = document.without([root, KEY])
    bare = "".join(remainder.text.split()) in ("", f'{{"{root}":{{}}}}')
    return None if bare and before is None and not config.path.is_symlink() else remainder


def launch_of(entry: Json) -> Launch:
    variables = entry["env"] if isinstance(entry.get("env"), dict) else {}
    environment = {name: str(value) for name, value in variables.items()}
    return Launch(entry.get("command", ""), [str(word) for word in entry.get("args", [])], environment)


def reading_caution(config: ConfigFile, document: Document) -> str | None:
    """What in the file may stop the client from reading it at all."""
    if document.encoding != "utf-8":
        flaw = "is not plain UTF-8 (it has a byte order mark, or is UTF-16)"
    elif not config.client.reads_comments and not json_text.is_plain(document.text):
        flaw = "has comments or trailing commas"
    else:
        return None
    return f"{config.path} {flaw}. If {config.client.title} shows no servers, that is the likely cause."


def _with_new_entry(config: ConfigFile, document: Document, entry: Json) -> Document:
    root = config.client.root_key
    if root in document.data:
        return document.with_value([root, KEY], entry)
    return document.with_value([root], {KEY: entry})


def _has_key(document: Document, root: str) -> bool:
    servers = document.data.get(root, {})
    return not isinstance(servers, dict) or KEY in servers


def _split(arguments: list[object]) -> tuple[list[str], list[str]]:
    """The words that start the program, and those that it is given. `serve` itself may be left out."""
    words = [str(word) for word in arguments]
    if "serve" in words:
        return words[: words.index("serve")], words[words.index("serve") + 1 :]
    start = next((index + 1 for index, word in enumerate(words) if _OUR_PROGRAM.search(word)), 0)
    return words[:start], words[start:]

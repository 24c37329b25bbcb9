import json
import os
from dataclasses import dataclass
from pathlib import Path

from ue_agent_mcp.cli import main

DESCRIPTOR = '{\n\t"FileVersion": 3,\n\t"EngineAssociation": "5.6",\n\t"Description": ""\n}'


@dataclass
class Outcome:
    code: int
    text: str


class Cli:
    """Runs a subcommand on the test's project, in this process."""

    def __init__(self, project, capfd):
        self.project, self._capfd = project, capfd

    def bare(self, *words):
        self._capfd.readouterr()
        code = main([str(word) for word in words])
        return Outcome(code, "".join(self._capfd.readouterr()))

    def run(self, subcommand, *flags):
        return self.bare(subcommand, "--project", self.project, *flags)

    def ok(self, subcommand, *flags):
        outcome = self.run(subcommand, *flags)
        assert outcome.code == 0, outcome.text
        return outcome.text

    def fails(self, subcommand, *flags):
        outcome = self.run(subcommand, *flags)
        assert outcome.code == 1, outcome.text
        return outcome.text


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def replace_in(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    write(path, text.replace(old, new))


def read_json(path):
    return json.loads(path.read_bytes())


def entry_in(path, root="mcpServers"):
    return read_json(path)[root]["ue-agent"]


def snapshot(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def packaged_claude_config():
    package = Path(os.environ["LOCALAPPDATA"], "Packages", "Claude_abc123")
    package.mkdir(parents=True, exist_ok=True)
    return package / "LocalCache" / "Roaming" / "Claude" / "claude_desktop_config.json"

"""Walks the chain from a client's configuration to a round trip through the editor. It changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ue_agent_mcp.setup import entries, project_checks
from ue_agent_mcp.setup.clients import CLIENTS, Client, config_files, files_to_write
from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.entry_checks import (
    FoundEntry,
    check_round_trip,
    check_server,
    check_settings,
    check_studio_commands,
)
from ue_agent_mcp.setup.launcher import Launch, own_launch
from ue_agent_mcp.setup.problem import Problem, install_command
from ue_agent_mcp.setup.trial import Trial, try_launch


@dataclass
class _Findings:
    problems: list[Problem] = field(default_factory=list)

    def say(self, mark: str, link: str, text: str) -> None:
        print(f"{mark:<6}{link:<12}{text}", flush=True)

    def fail(self, link: str, problem: Problem) -> None:
        self.problems.append(problem)
        self.say("FAIL", link, problem.cause)

    def holds(self, link: str, check: Callable[[], str]) -> bool:
        try:
            self.say("ok", link, check())
        except Problem as problem:
            self.fail(link, problem)
            return False
        return True


def doctor(project: Path | None, clients: list[Client] | None) -> int:
    """`clients` None means all that have an entry. With an empty list it starts this program in their place."""
    findings = _Findings()
    trials = _try_own_server(project, findings) if clients == [] else _try_entries(project, clients, findings)
    if project and findings.holds("project", partial(project_checks.check_project, project)):
        findings.holds("plugin", partial(project_checks.check_plugin, project))
        findings.holds("python", partial(project_checks.check_switches, project))
        findings.holds("editor", partial(project_checks.check_editor, project))
    if not findings.problems:
        for trial in trials:
            findings.holds("round trip", partial(check_round_trip, trial, project))
    if trials and not findings.problems:
        findings.holds("settings", partial(check_settings, trials[0].replies["ping"]["data"]))
        findings.holds("studio", partial(check_studio_commands, trials[0].replies["ping"]["data"]))
    print(f"\nFix this first: {findings.problems[0].fix}" if findings.problems else "\nEvery link holds.")
    return 1 if findings.problems else 0


def _try_own_server(project: Path | None, findings: _Findings) -> list[Trial]:
    own = own_launch()
    launch = Launch(own.command, [*own.arguments, *(["--project", str(project)] if project else [])], own.environment)
    trial = try_launch(launch, Path.home())
    return [trial] if findings.holds("server", partial(check_server, launch, trial, "Reinstall ue-agent-mcp.")) else []


def _try_entries(project: Path | None, clients: list[Client] | None, findings: _Findings) -> list[Trial]:
    found = []
    for client in clients or CLIENTS.values():
        found += _entries_of(client, project, findings, required=clients is not None)
    if not found and not findings.problems:
        fix = f"Run {install_command(project)}. If you use the .mcpb bundle, give doctor --no-client."
        findings.fail("client", Problem(f'No client\'s configuration has an entry "{entries.KEY}".', fix))
    trials: dict[str, Trial] = {}
    for entry in found:
        # Most clients have the same command, and each start takes seconds.
        if findings.holds("client", entry.check) and repr(entry.launch) not in trials:
            trial = trials[repr(entry.launch)] = try_launch(entry.launch, entry.working_folder)
            findings.holds("server", partial(check_server, entry.launch, trial, entry.rewrite))
    return list(trials.values())


def _entries_of(client: Client, project: Path | None, findings: _Findings, *, required: bool) -> list[FoundEntry]:
    configs = config_files(client, project.parent if project else None)
    problems_before = len(findings.problems)
    found = []
    for config in configs:
        try:
            document = Document.read(config.path)
            entry = entries.find(config, document)
        except Problem as problem:
            if required or entries.is_mentioned(config):
                findings.fail("client", problem)
            else:
                findings.say("note", "client", problem.cause)
            continue
        if entry:
            found.append(FoundEntry(config, entry, project))
            if caution := entries.reading_caution(config, document):
                findings.say("note", "client", caution)
    fix = f"Run {install_command(project, '--client', client.name)}."
    if client.name == "claude-desktop" and found:
        read = files_to_write(client, Path(), user_wide=True)[0]
        if found[0].config != read:
            cause = f"The entry is in {found[0].config.path}, but the packaged (MSIX) Claude Desktop reads {read.path}."
            findings.fail("client", Problem(cause, fix))
        return [entry for entry in found if entry.config == read]
    if required and not found and len(findings.problems) == problems_before:
        places = " or ".join(str(config.path) for config in configs)
        findings.fail("client", Problem(f'{client.title} has no entry "{entries.KEY}" in {places}.', fix))
    return found

"""The MCP project's own checkers against the server. npm fetches each one, so these need its registry."""

import json
import os
import subprocess
import sys

import pytest

from conformance.key_relay import key_relay
from server.http_support import http_server
from ue_agent_mcp.agent_keys import key_for
from ue_agent_mcp.catalog import built_in_catalog

OLDEST_NODE = (22, 19)
INSPECTOR = "@modelcontextprotocol/inspector@2.12.0"

# The other scenarios need fixture tools, prompts or resources, or a capability that the server does not offer.
IN_EVERY_ERA = [
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
]
HANDSHAKE = [*IN_EVERY_ERA, "server-initialize", "ping"]
STATELESS = [*IN_EVERY_ERA, "server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"]
SCENARIOS = {
    "0.1.16": {"2025-11-25": HANDSHAKE},
    "0.2.0-alpha.12": {"2025-11-25": [*HANDSHAKE, "server-session-lifecycle"], "2026-07-28": STATELESS},
}
# The two checks of server-stateless that call the fixture tool test_missing_capability.
NEED_A_FIXTURE = {"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"}

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def run_checker(require_program, tmp_path):
    node, npm = require_program("node"), require_program("npm")
    version = subprocess.check_output([node, "--version"], text=True).strip()
    if tuple(map(int, version.lstrip("v").split(".")[:2])) < OLDEST_NODE:
        give_up = pytest.fail if os.environ.get("UE_AGENT_CI") else pytest.skip
        give_up(f"The MCP checkers need Node 22.19 or later, not {version}. `source .ci/node` fetches one.")

    def run(package, program, *arguments):
        command = [npm, "exec", "--yes", "--ignore-scripts", "--package", package, "--", program, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")

    return run


@pytest.mark.parametrize("release", SCENARIOS)
def test_the_conformance_scenarios_that_need_no_fixtures(run_checker, release, tmp_path):
    package = f"@modelcontextprotocol/conformance@{release}"
    with http_server(tmp_path / "server.log", "--mock") as url, key_relay(url, key_for("checker").key) as open_url:
        for era, scenarios in SCENARIOS[release].items():
            # One run of all is quicker than a run for each. Its exit code counts the fixtures' scenarios too.
            flags = ["--url", open_url, "--suite", "all", "--spec-version", era, "--output-dir", tmp_path / era]
            finished = run_checker(package, "conformance", "server", *flags)
            for scenario in scenarios:
                results = list((tmp_path / era).glob(f"server-{scenario}-20*/checks.json"))
                assert len(results) == 1, finished.stdout + finished.stderr
                checks = [check for check in json.loads(results[0].read_bytes()) if check["id"] not in NEED_A_FIXTURE]
                assert [check for check in checks if check["status"] in ("FAILURE", "WARNING")] == []
                assert any(check["status"] == "SUCCESS" for check in checks), (era, scenario)


def test_inspector_finds_every_schema_portable(run_checker, tmp_path, ue_agent_home):
    entry = {"command": sys.executable, "args": ["-m", "ue_agent_mcp"], "env": {"UE_AGENT_HOME": str(ue_agent_home)}}
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"ue-agent": entry}}), "utf-8")
    flags = ["--cli", "--config", config, "--server", "ue-agent", "--method", "tools/list", "--strict"]
    for era in ("legacy", "modern"):
        finished = run_checker(INSPECTOR, "mcp-inspector", *flags, "--format", "json", "--protocol-era", era)
        assert finished.returncode == 0, finished.stderr
        report = json.loads(finished.stdout)
        assert list(report) == ["result"], "Inspector adds its findings, warnings too, beside the result"
        listed = {command.name for command in built_in_catalog() if command.listed}
        assert {tool["name"] for tool in report["result"]["tools"]} == listed

"""`ue-agent-mcp serve`"""

import argparse
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import anyio

from ue_agent_mcp.cli import add_project_option
from ue_agent_mcp.dispatcher import Dispatcher
from ue_agent_mcp.editor.client import EditorClient
from ue_agent_mcp.editor.discovery import project_folder
from ue_agent_mcp.mock_process import MockEditorError, MockProcess


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_project_option(parser)
    parser.add_argument("--mock", action="store_true", help="start a mock editor, in --project or a temporary folder")
    parser.add_argument("--agent", help="the agent's name in the history (default: the MCP client's name)")
    parser.add_argument("--read-only", action="store_true", help="refuse every command that is not a read")
    parser.add_argument("--no-checkpoints", action="store_true", help="take no automatic checkpoints")
    options = parser.parse_args(arguments)
    with ExitStack() as cleanup:
        if options.mock:
            try:
                options.project = _start_mock(options.project, cleanup)
            except MockEditorError as error:
                print(error, file=sys.stderr)
                return 1
        anyio.run(_serve, options)
    return 0


async def _serve(options: argparse.Namespace) -> None:
    from ue_agent_mcp.server import serve_stdio  # the SDK takes a second to import, which --help is spared

    async with EditorClient(options.project) as editor:
        await serve_stdio(Dispatcher(editor, options.read_only, not options.no_checkpoints), options.agent)


def _start_mock(project: str | None, cleanup: ExitStack) -> Path:
    def clean_up_and_die(number: int, frame: object) -> None:
        # Unwinding instead would wait for the thread that is blocked on standard input.
        cleanup.close()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, clean_up_and_die)
    if project is None:
        temporary = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ue-agent-", ignore_cleanup_errors=True))
        project = str(Path(temporary) / "MockProject")
    return cleanup.enter_context(MockProcess(project_folder(project))).project

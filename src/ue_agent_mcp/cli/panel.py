"""`ue-agent-mcp panel`"""

import argparse
import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path

import anyio

from ue_agent_mcp.cli import add_project_option
from ue_agent_mcp.editor.selection import ProjectSelection
from ue_agent_mcp.envelope import Refusal
from ue_agent_mcp.loopback import PortError, listen, port_number
from ue_agent_mcp.panel import registry


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> int:
    add_project_option(parser)
    parser.add_argument("--port", type=port_number, default=0, help="the port on 127.0.0.1 (default: any free one)")
    parser.add_argument("--no-open", action="store_true", help="print the address, and open no browser")
    parser.add_argument("--exit-with-editor", action="store_true", help="stop once the running editor has closed")
    options = parser.parse_args(arguments)
    selection = ProjectSelection(options.project)
    with ExitStack() as cleanup:
        try:
            editor = selection.locate() if options.exit_with_editor or selection.folder is None else None
            project = _require_project(editor.folder if editor else selection.folder)
            own, address = None, registry.running_panel(project)
            if address is None:
                listener = cleanup.enter_context(listen(options.port, "--port"))
                own = registry.Address(listener.getsockname()[1])
                address = cleanup.enter_context(registry.claim(project, own))
        except Refusal as refusal:
            parser.exit(1, f"{refusal.message} Open the project in the editor, or name it with --project.\n")
        except PortError as error:
            parser.exit(1, f"{error}\n")
        except OSError as error:
            parser.exit(1, f"The panel's key cannot be stored: {error}. UE_AGENT_HOME chooses another folder.\n")
        # Unwinding removes the file that holds the key.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        print(address.url, flush=True)
        # Where the browser is a plain program, opening it returns only once it has quit.
        opening = threading.Thread(target=webbrowser.open, args=[address.url], daemon=address is own)
        if not options.no_open:
            opening.start()
        if address is not own:
            print("This project's panel was running already.", file=sys.stderr)
            return 0
        print("Whoever has this address can approve for you: give it to no agent. Ctrl+C stops.", file=sys.stderr)
        from ue_agent_mcp.panel.server import serve  # slow to import, which a second start is spared

        anyio.run(serve, listener, project, address, editor.pid if editor and options.exit_with_editor else None)
    return 0


def _require_project(folder: Path | None) -> Path:
    if folder is None or not any(folder.glob("*.uproject")):
        raise Refusal("not_found", f"There is no Unreal project at {folder}.", "")
    return folder

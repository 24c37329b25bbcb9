"""`serve --http` as a process, and real clients on it."""

import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation

from server.support import wait_until

SERVE = [sys.executable, "-m", "ue_agent_mcp", "serve"]


@contextmanager
def http_server(log, *flags, port=0):
    """Gives the server's URL. Its standard error goes to the file `log`."""

    def announced():
        text = log.read_text("utf-8")
        assert process.poll() is None, text
        return re.search(r"Serving MCP at (\S+)\n", text)

    with log.open("wb") as errors:
        process = subprocess.Popen([*SERVE, "--http", str(port), *map(str, flags)], stderr=errors)
    try:
        wait_until(announced)
        yield announced()[1]
    finally:
        process.terminate()
        process.wait()


@asynccontextmanager
async def http_client(url, key, era="modern"):
    identity = Implementation(name="the client's own name", version="1")
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(url, http_client=http)
        async with Client(transport, mode="legacy" if era == "legacy" else "auto", client_info=identity) as client:
            yield client

from collections.abc import Iterator

import pytest

from server.relay import Relay, relay_for
from ue_agent_mcp.testing import MockEditor


@pytest.fixture
def relay(mock_editor: MockEditor) -> Iterator[Relay]:
    with relay_for(mock_editor.project) as relay:
        yield relay

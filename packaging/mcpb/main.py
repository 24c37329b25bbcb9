"""The bundle's entry point. uv installs the package beside it first."""

import sys

from ue_agent_mcp.cli import main

sys.exit(main())

import sys

from ue_agent_mcp.cli import main

sys.exit(main())

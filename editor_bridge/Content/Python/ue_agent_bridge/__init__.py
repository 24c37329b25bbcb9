"""The part of ue-agent-mcp that runs inside the Unreal Editor."""

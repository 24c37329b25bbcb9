"""An MCP server that lends the Unreal Editor to an AI agent."""

__version__ = "0.1.0"

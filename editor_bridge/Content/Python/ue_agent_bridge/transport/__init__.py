"""How the server finds the bridge and talks to it. docs/protocol.md describes both."""

"""Finds the editor and talks to its bridge. docs/protocol.md describes the protocol."""

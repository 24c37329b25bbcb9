"""Finds mistakes and traps in a script without running it. See docs/scripts.md."""

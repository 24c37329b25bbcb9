"""Checks that refuse a command, or its plan, before anything changes."""

"""Turns arguments as clients and people send them into the canonical form that the bridge expects."""

"""Blueprints: what they are made of, their defaults, their graphs, and compiling them."""

"""A studio's own commands: declaring them safely, and loading their files."""

"""What the server compares on connection."""

BRIDGE_VERSION = "0.1.0"
PROTOCOL = 1

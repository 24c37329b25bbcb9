"""The engine's calls and traps, for the game thread alone. No engine object may outlive a command."""

"""The native side of the mock: objects, packages, undo and the main loop. It knows nothing of the Python API."""

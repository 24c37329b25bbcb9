"""Materials, their instances, functions and parameter collections."""

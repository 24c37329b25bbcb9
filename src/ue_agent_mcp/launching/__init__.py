"""Opens and closes the editor's process. docs/launching.md describes it."""

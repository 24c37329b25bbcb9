"""The user's own engine API: its index, search, and what must be true before a call. See docs/knowledge.md."""

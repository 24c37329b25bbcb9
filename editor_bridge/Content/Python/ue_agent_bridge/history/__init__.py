"""The journal of the agents' changes, and every way of taking them back or applying them again."""

"""The person's panel: a local page that shows what agents do, and takes it back. docs/panel.md describes it."""

"""`install`, `uninstall` and `doctor`. docs/setup.md describes them."""

"""Data tables and Enhanced Input."""

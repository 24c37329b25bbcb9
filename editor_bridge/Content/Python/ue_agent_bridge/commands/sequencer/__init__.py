"""Level Sequences: cinematics, animation tracks and camera cuts."""

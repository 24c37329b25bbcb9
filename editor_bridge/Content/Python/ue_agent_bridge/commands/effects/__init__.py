"""Niagara particle systems, and procedural content generation (PCG)."""

"""Finding, importing, organising and saving assets."""

from .saving import save_plan

__all__ = ["save_plan"]

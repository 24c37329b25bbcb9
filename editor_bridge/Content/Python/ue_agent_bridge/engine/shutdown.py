"""Ending the editor."""

import unreal


def request_quit() -> None:
    """The main loop ends after this frame. Unlike closing the window, it offers to save nothing."""
    unreal.SystemLibrary.quit_editor()

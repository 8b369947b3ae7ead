"""The window. Qt is used here and nowhere else."""

from collections.abc import Sequence
from pathlib import Path


def run_window(paths: Sequence[Path], *, offline: bool = False) -> int:
    """Show the window until it is closed. Returns the exit status."""
    from phototagger.ui.application import run

    return run(paths, offline=offline)

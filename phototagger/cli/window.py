"""phototagger with no command"""

import os
import sys
from argparse import Namespace

from phototagger.cli import suggest
from phototagger.cli.console import UsageError, say
from phototagger.cli.parser import parse


def run(arguments: Namespace) -> int:
    if _has_display():
        from phototagger.ui import run_window

        return run_window(arguments.paths, offline=arguments.offline)
    if not arguments.paths:
        raise UsageError("There is no display for the window. See `phototagger --help`.")
    say("There is no display for the window, so here are the suggestions.")
    flags = ["--offline"] if arguments.offline else []
    return suggest.run(parse(["suggest", *flags, *(str(p.absolute()) for p in arguments.paths)]))


def _has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, variables))

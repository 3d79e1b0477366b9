"""Writing to the terminal. Names are the users' own, so nothing printed is ever read as markup."""

import json
import os
import sys
from typing import Any

from rich.console import Console
from rich.progress import Progress

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
# A console keeps a progress bar clear of its own lines only, so one screen must have one console.
_ONE_SCREEN = os.isatty(1) and os.isatty(2) and os.path.sameopenfile(1, 2)
err = out if _ONE_SCREEN else Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_json(line: dict[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def progress() -> Progress:
    """A bar on standard error, if that is a terminal. Lines printed to the same terminal appear above it."""
    if not (sys.stderr.isatty() and err.is_interactive):
        return Progress(console=Console(quiet=True), disable=True)
    return Progress(console=err, transient=True, redirect_stdout=_ONE_SCREEN)

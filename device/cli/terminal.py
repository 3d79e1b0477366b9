"""Writing to the terminal. Names are the users' own, so nothing printed is ever read as markup."""

import json
import sys
from typing import Any

from rich.console import Console
from rich.progress import Progress

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_json(line: dict[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def progress() -> Progress:
    """A bar on standard error, if that is a terminal. Lines printed to the same terminal appear above it."""
    return Progress(console=err, transient=True, disable=not sys.stderr.isatty(), redirect_stdout=sys.stdout.isatty())

"""Writing to the terminal. Names are the users' own, so nothing printed is ever read as markup."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.console import Console

if TYPE_CHECKING:
    from rich.progress import Progress

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
# A console keeps a progress bar clear of its own lines only, so one screen must have one console.
_ONE_SCREEN = os.isatty(1) and os.isatty(2) and os.path.sameopenfile(1, 2)
err = out if _ONE_SCREEN else Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def print_json(line: dict[str, Any]) -> None:
    print(json.dumps(line), flush=True)


def progress() -> "Progress":
    """A bar on standard error, if that is a terminal. Lines printed to the same terminal appear above it."""
    from rich.progress import Progress

    if not (sys.stderr.isatty() and err.is_interactive):
        return Progress(console=Console(quiet=True), disable=True)
    return Progress(console=err, transient=True, redirect_stdout=_ONE_SCREEN)


@contextmanager
def showing_progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives the function that is to be told what share is done."""
    with progress() as bar:
        task = bar.add_task(label, total=1)
        yield lambda done: bar.update(task, completed=done)


def print_outcome(text: str, problems: Iterable[str] = ()) -> None:
    out.print(text)
    for problem in problems:
        err.print(f"Warning: {problem}", style="yellow")

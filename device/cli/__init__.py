"""The `slapref` command. Each command imports what it needs when it runs, so that the quick ones start quickly."""

import os
import sys

import typer

from device.cli import bench, demo, history, identify, print_deck, replay, review, teach
from vision.errors import InputError

app = typer.Typer(
    help="A referee for the card game Go Bananas!",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    review.review,
    teach.teach,
    identify.identify,
    history.history,
    replay.replay,
    print_deck.print_deck,
    bench.bench,
):
    app.command()(command)


def main() -> None:
    # numpy's matrices here are tiny, and its idle threads would spin on the cores that the camera needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except InputError as error:
        sys.exit(" ".join(str(error).splitlines()))
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"{error.filename} cannot be used ({error.strerror}): check the path, its permissions and free space.")

"""The `slapref` command. Each command imports what it needs when it runs, so that the quick ones start quickly."""

import io
import os
import sys
from importlib import import_module
from typing import cast

import typer

from vision.errors import InputError

# Each is the function of that name in the module of that name.
COMMANDS = (
    *("play", "demo", "review", "teach", "identify"),
    *("history", "export", "replay", "restore"),
    *("print-deck", "config", "doctor", "bench"),
)
# typer does not export this class, and its releases keep it in different places.
UsageError = cast(type[typer.BadParameter], typer.BadParameter.__base__)


def _app(wanted: str) -> typer.Typer:
    """Only the wanted command is imported, unless they are all to be listed."""
    app = typer.Typer(
        help="A referee for the card game Go Bananas!",
        callback=lambda: None,  # Or typer would take a lone command for the whole program.
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in [wanted] if wanted in COMMANDS else COMMANDS:
        name = command.replace("-", "_")
        app.command()(getattr(import_module(f"device.cli.{name}"), name))
    return app


def main() -> None:
    # numpy's matrices here are tiny, and its idle threads would spin on the cores that the camera needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show is no reason to stop.
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(_app(arguments[0])(arguments, prog_name="slapref", standalone_mode=False))
    except UsageError as error:
        command = error.ctx.command_path if error.ctx else "slapref"
        cause = error.format_message()
        _fail(f"{cause}{'' if cause.endswith(('.', '?')) else '.'} See `{command} --help`.", status=2)
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        what = f"{error.filename} cannot be used" if error.filename else "A file cannot be read or written"
        _fail(f"{what} ({error.strerror or error}): check the path, its permissions and free space.")


def _fail(message: str, status: int = 1) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)

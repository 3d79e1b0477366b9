"""The `slapref` command. Each command imports what it needs when it runs, so that the quick ones start quickly."""

import io
import os
import re
import sys

from device.core.errors import InputError

NO_MEMORY = -4  # cv2.Error.StsNoMem
PLAIN_HISTORY = re.compile(r"history(\0--json)?(?:\0--limit[\0=](?P<limit>[1-9][0-9]{0,8}))?(\0--json)?")


class MistypedError(InputError):
    pass


def main() -> None:
    # numpy's matrices here are tiny, and its idle threads would spin on the cores that the camera needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show is no reason to stop.
    arguments = sys.argv[1:] or ["--help"]
    try:
        if plain := PLAIN_HISTORY.fullmatch("\0".join(arguments)):
            sys.exit(_quick_history("--json" in arguments, int(plain["limit"]) if plain["limit"] else None))
        from device.cli.commands import run

        sys.exit(run(arguments))
    except InputError as error:
        _fail(str(error), status=2 if isinstance(error, MistypedError) else 1)
    except OSError as error:
        what = f"{error.filename} cannot be used" if error.filename else "A file cannot be read or written"
        _fail(f"{what} ({error.strerror or error}): check the path, its permissions and free space.")
    except Exception as error:
        # OpenCV has an error of its own for this, which is known by its code since importing OpenCV is slow.
        if isinstance(error, MemoryError) or (
            type(error).__module__ == "cv2" and getattr(error, "code", 0) == NO_MEMORY
        ):
            _fail("Slapref has run out of memory: close other programs, or use smaller pictures.")
        raise


def _quick_history(as_json: bool, limit: int | None) -> int:
    """Without typer, which takes several times as long to start as the listing does. It ends as typer would."""
    from device.cli.game_list import list_games

    try:
        list_games(as_json, limit)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it flushes at exit.
        return 1
    return 0


def _fail(message: str, status: int = 1) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)

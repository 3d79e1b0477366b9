"""The `slapref` command. Each command imports what it needs when it runs, so that the quick ones start quickly."""

import atexit
import gc
import io
import os
import sys

from device.core.errors import InputError
from device.io.clock import sharpen_clock
from device.settings.home import data_folder

NO_MEMORY = -4  # cv2.Error.StsNoMem
# onnxruntime needs the first, and OpenCV the second. Neither brings its own.
GET_DLLS = (
    "run `winget install Microsoft.VCRedist.2015+.x64`, "
    "and on an N edition of Windows add the Media Feature Pack under Settings, Optional features"
)


class MistypedError(InputError):
    pass


def main() -> None:
    sharpen_clock()
    atexit.register(gc.freeze)  # Or Python would look for garbage among the libraries on its way out.
    # numpy's matrices here are tiny, and its idle threads would spin on the cores that the camera needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["SQLITE_TMPDIR"] = str(data_folder())  # Rebuilding the log makes a whole copy of it, names and all.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show is no reason to stop.
    arguments = sys.argv[1:] or ["--help"]
    try:
        from device.cli.commands import run

        sys.exit(run(arguments))
    except InputError as error:
        message = " ".join([str(error), *getattr(error, "__notes__", ())])
        _fail(message, status=2 if isinstance(error, MistypedError) else 1)
    except OSError as error:
        what = f"{error.filename} cannot be used" if error.filename else "A file cannot be read or written"
        _fail(f"{what} ({error.strerror or error}): check the path, its permissions and free space.")
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        _fail(f"Windows lacks a library that Slapref needs ({error}): {GET_DLLS}.")
    except Exception as error:
        # OpenCV has an error of its own for this, which is known by its code since importing OpenCV is slow.
        if isinstance(error, MemoryError) or (
            type(error).__module__ == "cv2" and getattr(error, "code", 0) == NO_MEMORY
        ):
            _fail("Slapref has run out of memory: close other programs, or use smaller pictures.")
        raise


def _fail(message: str, status: int = 1) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)

"""Checking a file before it is read, and writing one whole."""

import os
import stat
from pathlib import Path

from vision.errors import InputError


def check_file(path: Path, most_bytes: int | None = None, cure: str = "check that it is the right file") -> None:
    """Opening a pipe would wait for ever, and a device may have no end. Raises OSError if there is nothing there."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        what = "folder" if stat.S_ISDIR(status.st_mode) else "pipe or a device"
        raise InputError(f"{path} is a {what}, not a file: check the path.")
    if most_bytes is not None and status.st_size > most_bytes:
        raise InputError(f"{path} is over {most_bytes / 1e6:g} MB: {cure}.")


def write_whole(path: Path, content: bytes) -> None:
    """A power cut leaves the old file or the new one, and never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)

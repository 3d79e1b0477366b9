"""One writer to a data folder. The system lets go of the lock when its process dies, so none is ever stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from device.core.errors import InputError


class InUseError(InputError):
    pass


@contextmanager
def locked(log: Path) -> Iterator[None]:
    log.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(log.with_suffix(".lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        cure = "stop that one (on a Pi, `sudo systemctl stop slapref`), or point SLAPREF_HOME at another folder"
        raise InUseError(f"Another Slapref is already using {log.parent}: {cure}.") from None
    try:
        yield
    finally:
        lock.release()

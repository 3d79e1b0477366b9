"""Whether games can be kept. Nothing is created, so that a check under sudo leaves no files of root's behind."""

import os
import shutil
from collections.abc import Iterator
from tempfile import TemporaryFile

from device.core.errors import InputError
from device.doctor.findings import Finding, Health
from device.records.log.backups import backups
from device.records.log.store import open_log
from device.settings.home import data_folder, log_file

MB = 1_000_000
LEAST_MB, COMFORTABLE_MB = 20, 500


def check_storage() -> Iterator[Finding]:
    yield _folder()
    if os.path.exists(log_file()):  # noqa: PTH110  Path.exists raises inside a folder that is closed to us.
        yield _log()


def _folder() -> Finding:
    wanted = data_folder().absolute()
    folder = next(path for path in (wanted, *wanted.parents) if os.path.lexists(path))
    try:
        with TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())
    except OSError as error:
        cure = "check its owner and free space, or point SLAPREF_HOME at another folder"
        return Finding("storage", Health.FAULT, f"Nothing can be saved in {folder} ({error.strerror}): {cure}.")
    free_mb = shutil.disk_usage(folder).free // MB
    if free_mb >= COMFORTABLE_MB:
        return Finding("storage", Health.OK, f"{wanted} can be written, with {free_mb:,} MB free.")
    health = Health.FAULT if free_mb < LEAST_MB else Health.WARNING
    return Finding("storage", health, f"Only {free_mb} MB is free in {folder}: delete old recordings or other files.")


def _log() -> Finding:
    path = log_file()
    try:
        with open_log(path) as log:
            log.check()
            games = log.count()
    except InputError as error:
        return Finding("log", Health.FAULT, str(error))
    if not os.access(path, os.W_OK):
        return Finding("log", Health.FAULT, f"{path} cannot be written: in a terminal on the box, `sudo chown` it.")
    return Finding("log", Health.OK, f"{path} is intact. Games: {games:,}. Backups: {len(backups(path))}.")

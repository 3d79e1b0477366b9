"""Where live games are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from device.records.log_writer import LogWriter, open_writer
from device.records.pictures import Pictures


@dataclass(frozen=True)
class Records:
    log: Path
    keeper: LogWriter
    pictures: Pictures


@contextmanager
def open_records(log: Path) -> Iterator[Records]:
    with open_writer(log) as keeper:
        yield Records(log, keeper, keeper.pictures)

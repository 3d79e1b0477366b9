"""Where live games are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from device.home import pictures_of
from device.log.keeper import Keeper, open_keeper
from device.log.pictures import Pictures


@dataclass(frozen=True)
class Records:
    log: Path
    keeper: Keeper
    pictures: Pictures


@contextmanager
def open_records(log: Path) -> Iterator[Records]:
    with open_keeper(log) as keeper:
        yield Records(log, keeper, Pictures(pictures_of(log)))

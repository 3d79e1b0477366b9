"""Where live games are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from device.records.keeper import Keeper, open_keeper
from device.records.pictures import Pictures
from device.settings.home import pictures_of


@dataclass(frozen=True)
class Records:
    log: Path
    keeper: Keeper
    pictures: Pictures


@contextmanager
def open_records(log: Path) -> Iterator[Records]:
    with open_keeper(log) as keeper:
        yield Records(log, keeper, Pictures(pictures_of(log)))

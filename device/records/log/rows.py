"""A game's lines as the log stores them: a row each for the latest game, and packed together for the others."""

import re
import sqlite3
import zlib
from collections.abc import Iterable
from functools import cache

from device.records.log import codec
from device.records.log.damage import decoding
from device.records.log.history import VerdictHistory

MOST_BYTES = 30_000_000  # Of one game, unpacked. An hour of play takes about 1 MB.

Row = tuple[int | None, str, str]  # The verdict that a line is about, its type and its data.


def pack(rows: Iterable[Row]) -> bytes:
    return zlib.compress("\n".join(f"{verdict or ''}\t{name}\t{data}" for verdict, name, data in rows).encode())


def unpack(packed: bytes) -> bytes:
    text = (stream := zlib.decompressobj()).decompress(packed, MOST_BYTES)
    if not stream.eof:
        raise ValueError("it is cut short, or too long")
    return text


def rows_of(db: sqlite3.Connection, game: int, types: frozenset[str] | None = None) -> list[Row]:
    """All of them, or those of these types."""
    with decoding(game):
        if packed := db.execute("SELECT lines FROM packed WHERE game = ?", (game,)).fetchone():
            text = unpack(packed[0]).decode()
            rows = _pattern_for(types).findall(f"\n{text}") if types else (row.split("\t") for row in text.split("\n"))
            return [(int(verdict) if verdict else None, name, data) for verdict, name, data in rows]
        loose = db.execute("SELECT verdict, type, data FROM lines WHERE game = ? ORDER BY number", (game,))
        return [(verdict, name, data) for verdict, name, data in loose if not types or name in types]


@cache
def _pattern_for(types: frozenset[str]) -> re.Pattern[str]:
    return re.compile(rf"\n(\d*)\t({'|'.join(types)})\t(.*)")


def history_in(rows: Iterable[Row]) -> VerdictHistory:
    return VerdictHistory().follow(filter(None, (codec.decode(name, data) for _, name, data in rows)))

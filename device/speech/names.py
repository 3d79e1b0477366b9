"""Players' names as sound, from whichever engine is installed."""

import hashlib
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from device.speech import engines, waves

_one_at_a_time = threading.Lock()  # Piper takes some 300 MB.


def as_read(name: str) -> str:
    """Only letters and digits reach an engine, since both would obey markup such as [[phonemes]]."""
    kept = (letter if unicodedata.category(letter)[0] in "LMN" or letter in "'\u2019" else " " for letter in name)
    words = " ".join("".join(kept).split())
    return f"{words}," if any(map(str.isalnum, words)) else ""


def sounds_of(names: Iterable[str], folder: Path) -> Iterator[tuple[str, waves.Clip]]:
    """Each name that can be had, from the folder or else from the best engine that works. This may take seconds."""
    wanted = {name for name in names if as_read(name)}
    for engine in (engines.piper, engines.espeak):
        paths = {name: folder / f"{_digest(name)}.{engine.__name__}.ogg" for name in sorted(wanted)}
        with _one_at_a_time:
            for name, path in paths.items():
                with suppress(OSError, RuntimeError):  # Not there, or damaged.
                    yield name, waves.load(path)
                    wanted.remove(name)
            missing = sorted(wanted)
            with suppress(engines.EngineError, OSError):
                sounds = engine([as_read(name) for name in missing]) if missing else []
                for name, sound in zip(missing, sounds, strict=True):
                    with suppress(OSError, RuntimeError):  # On a full disk it is rendered again next time.
                        waves.save(sound, paths[name])
                    yield name, sound
                    wanted.remove(name)


def _digest(name: str) -> str:
    return hashlib.sha256(as_read(name).encode()).hexdigest()[:16]

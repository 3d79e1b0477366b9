"""Players' names as sound: a shipped clip, or else the same voice run here, or else espeak-ng."""

import hashlib
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from device.speech import clips, engines, waves
from device.speech.common_names import common_name
from device.speech.kokoro.files import VOICE

_one_at_a_time = threading.Lock()  # Kokoro takes some 360 MB.
_changing_the_folder = threading.Lock()
_times_forgotten = 0


@dataclass(frozen=True)
class NameSound:
    alone: waves.Clip
    winning: waves.Clip | None = None  # With "wins!", as one phrase.


def can_say(name: str) -> bool:
    """The voices are English. Given another script, they would spell the name out letter by letter."""
    letters = (letter for letter in name if letter.isalpha() and unicodedata.category(letter) != "Lm")
    return any(map(str.isalnum, name)) and all("LATIN" in unicodedata.name(letter, "") for letter in letters)


def as_read(name: str) -> str:
    """Only letters and digits reach an engine, since espeak-ng would obey markup such as [[phonemes]]."""
    kept = (letter if unicodedata.category(letter)[0] in "LMN" or letter in "'\u2019" else " " for letter in name)
    return " ".join("".join(kept).split())


def shipped(name: str) -> NameSound:
    """One of `common_names.NAMES`."""
    return NameSound(clips.sound_of(name), clips.sound_of(clips.winning(name)))


def sounds_of(names: Iterable[str], folder: Path) -> Iterator[tuple[str, NameSound]]:
    """Each name that can be had, the quickest first. One comes again when a better sound of it is ready."""
    forgotten, wanted, new = _times_forgotten, sorted(filter(can_say, names)), []
    _remove_other_voices(folder)
    for name in wanted:
        try:
            yield name, shipped(common) if (common := common_name(as_read(name))) else _kept(name, folder)
        except (LookupError, OSError, RuntimeError):  # Not there, or damaged.
            new.append(name)
    for name in new:  # It takes a moment, where Kokoro may take a minute on a Pi. So it is never kept.
        with suppress(engines.EngineError):
            yield name, NameSound(engines.espeak(f"{as_read(name)},"))
    for name in new:
        with suppress(engines.EngineError):
            with _one_at_a_time:
                sounds = engines.kokoro([f"{as_read(name)}.", clips.winning(as_read(name))])
            with _changing_the_folder, suppress(OSError, RuntimeError):  # On a full disk it is rendered next time too.
                if forgotten == _times_forgotten:  # Or it may be the name of someone who has just been erased.
                    for sound, path in zip(sounds, _files_for(name, folder), strict=True):
                        waves.save(sound, path)
            yield name, NameSound(*sounds)


def forget_sounds(folder: Path) -> None:
    """Of every name, since a file does not say whose it is. Those still wanted are made again."""
    global _times_forgotten
    with _changing_the_folder:
        _times_forgotten += 1
        for sound in folder.glob("*"):
            sound.unlink()


def _remove_other_voices(folder: Path) -> None:
    with _changing_the_folder, suppress(OSError):
        for sound in set(folder.glob("*")) - set(folder.glob(f"*.{VOICE}.ogg")):
            sound.unlink()


def _kept(name: str, folder: Path) -> NameSound:
    return NameSound(*map(waves.load, _files_for(name, folder)))


def _files_for(name: str, folder: Path) -> list[Path]:
    digest = hashlib.sha256(as_read(name).encode()).hexdigest()[:16]
    return [folder / f"{digest}.{phrase}.{VOICE}.ogg" for phrase in ("alone", "winning")]

"""The speech that ships with the program: which texts there are, and where the sound of each is kept."""

import re
import zlib
from functools import cache, lru_cache
from pathlib import Path

from device.games.catalog import GAMES
from device.settings.pins import SEAT_COLOURS
from device.speech import waves
from device.wording import game_words
from device.wording.parts import KINDS
from device.wording.phrases import OPENS_A_VERDICT, Phrase
from device.wording.prompts import Prompt

FOLDER = Path(__file__).with_name("rendered")
NUMBERS = tuple(map(str, (*range(20), *range(20, 100, 10), *range(100, 1000, 100))))
GAME_WORDS = tuple(text for game in GAMES.values() for text in game_words.texts_of(game))
TITLES = tuple(game.wording.title for game in GAMES.values())
TEXTS: tuple[str, ...] = tuple(dict.fromkeys((*SEAT_COLOURS, *GAME_WORDS, *Phrase, *KINDS, *NUMBERS, *Prompt, *TITLES)))
# The first short line of a verdict is made of these, which stay in memory. All the clips would take 50 MB.
URGENT = frozenset(
    (*SEAT_COLOURS, *OPENS_A_VERDICT, *(its for game in GAMES.values() for its in game_words.calls(game)))
)


def for_number(number: int) -> list[str]:
    if not 0 <= number <= 999:
        raise ValueError(f"{number} cannot be spoken: only 0 to 999 can")
    if str(number) in NUMBERS:
        return [str(number)]
    if number < 100:
        return [str(number - number % 10), str(number % 10)]
    return [str(number - number % 100), Phrase.AND, *for_number(number % 100)]


def file_for(text: str) -> Path:
    """The checksum changes with any rewording, and tells apart texts that differ only in case or punctuation."""
    opening = "-".join(re.findall(r"[a-z0-9]+", text.lower())[:4])
    return FOLDER / f"{opening}.{zlib.crc32(text.encode()):08x}.ogg"


def sound_of(text: str) -> waves.Clip:
    return (_kept if text in URGENT else _recent)(text)


def _load(text: str) -> waves.Clip:
    if not (path := file_for(text)).exists():
        raise LookupError(
            f"there is no clip of {str(text)!r}: list it as a Prompt and run python -m device.speech.render"
        )
    return waves.load(path)


_kept, _recent = cache(_load), lru_cache(24)(_load)

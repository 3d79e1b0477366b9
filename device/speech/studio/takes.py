"""Picks the take of a text that a recogniser understands best, in a line and through noise."""

import io
import math
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from device.io.speaker import FULL_SCALE, RATE
from device.speech import chimes, clips, engines, waves
from device.speech.common_names import NAMES
from device.speech.joining import Piece, joined
from device.speech.studio.whisper import Whisper
from device.speech.studio.words import compare, words_in
from device.wording.parts import MARKS, Chime, ends_with_mark, in_words
from device.wording.phrases import Phrase

PICKER = "base"  # The benchmark's judge is another size, which has no say here.
NOISE = waves.LOUDNESS / 5  # 14 dB below the speech.
# A name or a fragment is heard beside these, so they are rendered first.
A_NAME = "Yellow"
CONTEXT = (A_NAME, Phrase.OOPS, Phrase.PAY)
RUNS_ON = re.compile(r"(?<=[^1\D]1) (?=m)")  # With no pause, the "one" of "thirty-one" is lost in the "m" after it.
PRONOUNCED = tomllib.loads(Path(__file__).with_name("pronounced.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Take:
    speed: float
    other_way: bool  # See `Model.say`.
    mark: str  # It ends a text that has none. A comma comes first, since most such texts run on.


@dataclass(frozen=True)
class Trial:
    clip: waves.Clip
    errors: int = 0
    errors_in_noise: int = 0
    misheard: str = ""


LONGEST_S, MOST_HURRY = 3.75, 1.12  # With its closing pause, such a clip is within the 4 s of a short line.
SHORT_WORDS = 5
ENOUGH_TAKES = 3  # If one of them is right without noise.
TAKES = (Take(1, False, ","), Take(0.9, False, "!"), Take(1, True, "."), Take(0.85, True, "!"), Take(1.1, False, "."))
NAME_TAKES = (Take(1, False, "."), *TAKES[1:], Take(0.8, False, ","))

Say = Callable[[str, float, bool], waves.Wave]
Hear = Callable[[waves.Clip, str], str]  # The text only bounds how long it goes on.


def quick_hearing(whisper: Whisper) -> Hear:
    def hear(sound: waves.Clip, text: str) -> str:
        said = words_in(text)
        heard = words_in(whisper.hear(sound, max(8, math.ceil(len(sound) / RATE) + 2), 2 * len(said) + 6))
        repeats = heard[len(said) : len(said) + 1] == heard[:1]
        return " ".join(heard[: len(said)] if repeats else heard)

    return hear


def best_take(text: str, say: Say, hear: Hear) -> tuple[waves.Clip, str]:
    """The first that is heard right through noise, or else the best. Also what was misheard in it without noise."""
    tried: list[Trial] = []
    for take in _takes_for(text):
        tried.append(_try(text, _render(text, take, say), hear))
        best = min(tried, key=lambda trial: (trial.errors, trial.errors_in_noise))
        if not best.errors and (not best.errors_in_noise or len(tried) >= ENOUGH_TAKES):
            break
    return best.clip, best.misheard


def _takes_for(text: str) -> tuple[Take, ...]:
    """A sentence is slow to render, and its takes differ little."""
    return NAME_TAKES if text in NAMES else TAKES if len(words_in(text)) <= SHORT_WORDS else TAKES[:2]


def _render(text: str, take: Take, say: Say) -> waves.Clip:
    """One that is a little too long for a line is said a little faster."""

    def at(speed: float) -> waves.Clip:
        return waves.tidy(say(_phonemes(text, take), speed, take.other_way), engines.KOKORO_RATE)

    over = len(clip := at(take.speed)) / RATE / LONGEST_S
    return at(take.speed * MOST_HURRY) if 1 < over < MOST_HURRY else clip


def _try(text: str, clip: waves.Clip, hear: Hear) -> Trial:
    before, after = _neighbours(text)
    as_shipped = waves.load(io.BytesIO(waves.as_ogg(clip)))
    line = joined([_piece(Chime.NOTICE), *map(_piece, before), (text, as_shipped), *map(_piece, after)])
    words, first = " ".join(map(in_words, (*before, text, *after))), len(words_in(" ".join(before)))

    def errors_in(heard: str) -> int:
        hearing = compare(words, heard)
        return hearing.added + len(hearing.missed & set(range(first, first + len(words_in(text)))))

    errors_in_noise = errors_in(hear(_with_noise(line), words))
    if not errors_in_noise and len(words_in(text)) > 1:  # Noise hides the stray sounds that a single word may have.
        return Trial(clip)
    errors = errors_in(heard := hear(line, words))
    return Trial(clip, errors, errors_in_noise, heard if errors else "")


def _neighbours(text: str) -> tuple[list[str], list[str]]:
    if text in NAMES and text != A_NAME:
        return [Phrase.OOPS], ["!", Phrase.PAY]
    if not isinstance(text, StrEnum) or text in CONTEXT:  # A card, a number or a whole phrase.
        return [], []
    return [A_NAME] * text[0].islower(), [A_NAME] * (not ends_with_mark(text))


def _piece(part: str | Chime) -> Piece:
    if isinstance(part, Chime):
        return part, chimes.sound_of(part)
    return part, None if part in MARKS else clips.sound_of(part)


def _phonemes(text: str, take: Take) -> str:
    words = RUNS_ON.sub(", ", in_words(text))
    phonemes = engines.phonemes(words if words[-1] in ".!?" else words.rstrip(",") + take.mark)
    for word, right in PRONOUNCED.items():
        if word.lower() in words_in(words):
            phonemes = phonemes.replace(engines.phonemes(word), right)
    return phonemes


def _with_noise(clip: waves.Clip) -> waves.Clip:
    """Pink noise, which is more like a room's than white is."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=math.ceil(len(clip) / RATE) * RATE))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + len(spectrum) / 200))[: len(clip)]
    return waves.as_clip(clip / FULL_SCALE + noise * NOISE / noise.std())

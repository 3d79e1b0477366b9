"""Speech engines, run as separate programs: espeak-ng because it is under the GPL, and Kokoro for its memory's sake."""

import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence

import numpy as np
import soundfile

from device.speech import waves
from device.speech.kokoro import files

KOKORO_RATE = 24_000
PATIENCE_S = 600  # It is meant to catch a hang, even at the lowest priority on a busy Pi 4.
# From espeak-ng's phonemes to those that Kokoro learnt, in this order. ^ ties two letters into one sound.
# ruff: noqa: RUF001
_AS_KOKORO_WRITES = {
    "a^ɪ": "I",
    "a^ʊ": "W",
    "e^ɪ": "A",
    "o^ʊ": "O",
    "ɔ^ɪ": "Y",
    "d^ʒ": "ʤ",
    "t^ʃ": "ʧ",
    "ə^l": "ᵊl",
    "^": "",
    "ɜːɹ": "ɜɹ",
    "ɜː": "ɜɹ",
    "ː": "",
    "ɚ": "əɹ",
    "ɹɹ": "ɹ",
    "r": "ɹ",
    "ɐ": "ə",
    "o": "ɔ",
    "ɾ": "T",
    "ʔ": "t",
    "n\u0329": "ᵊn",
    "ʲ": "",
    "x": "k",
    "ɬ": "l",
}


class EngineError(Exception):
    """The engine is not installed, or it gave no sound."""


def kokoro(texts: Sequence[str]) -> list[waves.Clip]:
    """All in one run, because loading the voice takes as long as a short text."""
    if not files.are_fetched():
        raise EngineError("the voice has not been fetched")
    lines = "\n".join(map(phonemes, texts))
    sounds = io.BytesIO(_run(sys.executable, ["-P", "-m", "device.speech.kokoro.model"], lines))
    try:
        return [waves.tidy(np.load(sounds), KOKORO_RATE) for _ in texts]
    except (EOFError, ValueError) as error:
        raise EngineError(f"Kokoro's sound is unusable ({error})") from error


def espeak(text: str) -> waves.Clip:
    try:
        return waves.tidy(*soundfile.read(io.BytesIO(_espeak(["-v", "en-us+f3", "-s", "160", "--stdout"], text))))
    except (RuntimeError, ValueError) as error:
        raise EngineError(f"espeak-ng's sound is unusable ({error})") from error


def phonemes(text: str) -> str:
    """As Kokoro reads them. espeak-ng drops punctuation, so it is given a clause at a time."""
    clauses = []
    for words, mark in re.findall(r"([^,.!?]+)([,.!?]?)", text):
        clause = _espeak(["-v", "en-us", "-q", "--ipa", "--tie=^"], words).decode(errors="ignore")
        clause = re.sub(r"\(.*?\)", "", clause)  # Where it changes language.
        for theirs, ours in _AS_KOKORO_WRITES.items():
            clause = clause.replace(theirs, ours)
        clause = re.sub(r"(?<!\S)I(?!\S)", "ˈI", clause)  # With no stress, the word "I" is swallowed.
        clauses.append(" ".join(clause.split()) + mark)
    return " ".join(clauses)


def _espeak(options: list[str], text: str) -> bytes:
    """With no files, so that it works on a full disk too."""
    # It looks for a sound server whether or not it needs one, and that would leave files in these places.
    nowhere = os.environ | dict.fromkeys(("HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), os.devnull)
    return _run("espeak-ng", [*options, "-b", "1", "--stdin"], text, nowhere)


def _run(program: str, options: list[str], text: str, env: dict[str, str] | None = None) -> bytes:
    if not (found := shutil.which(program)):
        raise EngineError(f"{program} is not installed")
    gently = [nice, "-n", "19"] if (nice := shutil.which("nice")) else []
    try:
        done = subprocess.run(
            [*gently, found, *options], input=f"{text}\n".encode(), env=env, capture_output=True, timeout=PATIENCE_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EngineError(f"{program} did not finish ({error})") from error
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise EngineError(f"{program} failed ({last_words or done.returncode})")
    return done.stdout

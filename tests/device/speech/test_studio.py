import shutil

import numpy as np
import pytest

from device.io.speaker import RATE
from device.speech import clips, engines, waves
from device.speech.render import render
from device.speech.studio import takes
from device.speech.studio.words import compare
from tests.benchmarks import voice_heard

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng: sudo apt install espeak-ng")


@pytest.mark.parametrize(
    ("said", "heard", "errors"),
    [
        ("Cy wins!", "Sigh, wins.", 0),
        ("By 117 milliseconds!", "BUY ONE HUNDRED AND SEVENTEEN MILLISECONDS", 0),
        ("No callout.", "No call-out", 0),
        ("Ben wins!", "Then wings.", 2),
        ("Flo wins!", "Flow winds", 1),
        ("By 17 milliseconds!", "By 70 milliseconds.", 1),
        ("Ben is out.", "Ben is out there.", 1),
        ("Flip!", "", 1),
    ],
)
def test_only_spelling_is_forgiven(said, heard, errors):
    assert compare(said, heard).errors == errors


def hum(phonemes, speed, other_way):
    return np.sin(np.arange(round(engines.KOKORO_RATE / speed)) / 9)


@pytest.mark.parametrize(
    ("hearings", "take", "misheard"),
    [
        (["flip", "flip"], 0, ""),  # Each take is heard through noise, and then without.
        (["flip", "flips", "flip", "flip"], 1, ""),
        (["click", "click", "click", "flip", "click", "flip"], 1, ""),
        (["click it"] * 6 + ["click"] * 2 + ["click it"] * 2, 3, "click"),
    ],
)
def test_the_take_that_is_understood_best_is_picked(hearings, take, misheard):
    left = list(hearings)
    clip, heard = takes.best_take("Flip!", hum, lambda *_: left.pop(0))
    assert len(clip) / RATE == pytest.approx(1 / takes.TAKES[take].speed, abs=0.02)
    assert (heard, left) == (misheard, [])


def test_rendering_replaces_what_was_not_picked_and_removes_what_is_unused(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "FOLDER", tmp_path)
    monkeypatch.setattr(clips, "TEXTS", ("Go.", "red-3"))
    for text in ("Go.", "Gone."):
        waves.save(waves.silence(50), clips.file_for(text))
    told = [news for _ in range(2) for news in render(hum, lambda _, text: text)]
    assert told == ["Rendered 2, removed 1, kept 0.", "Rendered 0, removed 0, kept 2."]
    assert set(tmp_path.iterdir()) == set(map(clips.file_for, clips.TEXTS))


@pytest.mark.parametrize(
    ("word", "heard_as", "passes"),
    [
        ("", "", True),
        ("Ben", "Then", True),
        ("wins", "wings", False),
        ("Gator", "data", False),
        ("17", "70", False),
        ("pile", "pie", False),
    ],
)
def test_the_benchmark_wants_most_words_and_every_one_that_matters(word, heard_as, passes):
    texts = ["Ben wins!", "It was Gotcha Gator!", "By 17 milliseconds!", *["Put a card under your pile."] * 5]

    class Recogniser:
        def hear(self, text):
            return text.replace(word, heard_as)

    lines = [voice_heard.Line(text, text, in_a_game=True) for text in texts]
    assert voice_heard.understood(lines, Recogniser(), "Stand-in") == passes

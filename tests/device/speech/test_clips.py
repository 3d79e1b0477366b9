import numpy as np
import pytest

from device.core.errors import InputError
from device.io.speaker import FULL_SCALE, RATE
from device.speech import chimes, clips, waves
from device.speech.render import render


def test_every_text_has_a_clip_and_every_clip_a_text():
    unrendered = [text for text in clips.TEXTS if not clips.file_for(text).exists()]
    assert not unrendered, "run python -m device.speech.render"
    assert sorted(clips.FOLDER.iterdir()) == sorted(map(clips.file_for, clips.TEXTS))
    assert sum(path.stat().st_size for path in clips.FOLDER.iterdir()) < 4_000_000


def test_every_sound_is_trimmed_levelled_and_fit_to_be_joined():
    sounds = {text: clips.sound_of(text) for text in clips.TEXTS} | {it: chimes.sound_of(it) for it in chimes.Chime}
    for text, sound in sounds.items():
        size = np.abs(sound / FULL_SCALE)
        assert max(size[0], size[-1]) < 0.01, text
        assert min(size[: RATE // 20].max(), size[-RATE // 20 :].max()) > 0.004, text
        assert 0.07 < np.sqrt(np.mean(size**2)) < 0.2, text


def test_every_number_is_made_of_clips_that_add_up_to_it():
    for number in range(1000):
        texts = clips.for_number(number)
        assert set(texts) <= set(clips.TEXTS)
        assert sum(int(text) for text in texts if text != "and") == number
    assert clips.for_number(315) == ["300", "and", "15"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "FOLDER", tmp_path / "rendered")
    monkeypatch.setattr(clips, "TEXTS", ("Go.", "red-3", "and"))
    return clips.FOLDER


def test_rendering_makes_what_is_missing_and_removes_what_is_unused(folder, install, monkeypatch, capsys):
    calls = install("piper")
    render()
    seconds = [len(waves.load(clips.file_for(text))) / RATE for text in clips.TEXTS]
    assert seconds == pytest.approx([0.3, 0.6, 0.4], abs=0.03)
    monkeypatch.setattr(clips, "TEXTS", ("Go!", "red-3"))
    render()
    render()
    assert set(folder.iterdir()) == set(map(clips.file_for, clips.TEXTS))
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Rendered 1, removed 2, kept 1.",
        "Rendered 0, removed 0, kept 2.",
    ]
    assert len(calls.read_text().splitlines()) == 2


def test_rendering_without_a_working_piper_says_why(folder, install):
    with pytest.raises(InputError, match=r"there is no voice at .*--model"):
        render()
    install("piper", fails=True)
    with pytest.raises(InputError, match="out of order"):
        render()
    with pytest.raises(InputError, match="pipper is not installed"):
        render("pipper")

import io
import json
import shutil
import threading

import numpy as np
import pytest
import soundfile

from device.core.errors import InputError
from device.io.speaker import RATE
from device.settings.home import names_folder
from device.speech import clips, engines, waves
from device.speech.recorded_names import clip_from
from device.speech.voice import Voice
from device.wording.parts import STOP, Chime, Name, Unseated
from device.wording.phrases import Phrase

NICE, ESPEAK = shutil.which("nice"), shutil.which("espeak-ng")
pytestmark = pytest.mark.usefixtures("programs")


def ready(ear, names):
    voice = Voice(ear, names)
    voice.wait_until_ready()
    return voice


def sound(voice, ear, *parts):
    voice.say(*parts)
    return ear.heard[-1][0]


def says_colour(voice, ear):
    green = clips.sound_of("Green")
    return np.array_equal(sound(voice, ear, Name(1))[: len(green)], green)


def asked(calls):
    return [(program, lines) for program, _, lines, _ in map(json.loads, calls.read_text().splitlines())]


def test_a_line_comes_back_as_text(ear):
    voice = ready(ear, {3: "Maya"})
    assert voice.say(Chime.WIN, Name(3), Phrase.OUT) == "Maya is out."
    assert voice.say(Phrase.TAKE, "wild-gator", STOP, "Splat!", Name(2)) == "Take wild gator. Splat! Yellow"
    assert voice.say(Name(3), Phrase.REMINDED) == "Maya. Flip your card."
    assert voice.say(155, Phrase.MILLISECONDS, cut=False) == "155 milliseconds."
    assert [cut for _, cut in ear.heard] == [True, True, True, False]


def test_a_line_is_its_clips_in_order_with_short_pauses(ear):
    line = sound(ready(ear, {}), ear, 26, Phrase.MILLISECONDS).tobytes()
    pieces = [clips.sound_of(text).tobytes() for text in ("20", "6", "milliseconds.")]
    assert 0 == line.index(pieces[0]) < line.index(pieces[1]) < line.index(pieces[2])
    assert 0.1 < (len(line) - sum(map(len, pieces))) / 2 / RATE < 0.4


def test_saying_nothing_cuts_the_speaker_off(ear):
    assert ready(ear, {}).say() == ""
    assert [(len(samples), cut) for samples, cut in ear.heard] == [(0, True)]


def test_what_cannot_be_said_is_an_error(ear):
    voice = ready(ear, {})
    with pytest.raises(LookupError, match="no clip of 'Hello"):
        voice.say("Hello.")
    with pytest.raises(ValueError, match="0 to 999"):
        voice.say(1000)


def test_with_no_engine_the_colour_is_said(ear):
    assert says_colour(ready(ear, {1: "Maya"}), ear)


def test_the_colour_is_said_until_the_name_is_ready(ear, monkeypatch):
    go_on = threading.Event()

    def piper(texts):
        go_on.wait()
        return [np.ones(9, np.int16)]

    monkeypatch.setattr(engines, "piper", piper)
    voice = Voice(ear, {1: "Maya"})
    before = says_colour(voice, ear)
    go_on.set()
    voice.wait_until_ready()
    assert before and not says_colour(voice, ear)


def test_piper_is_preferred_and_run_once_for_all_the_names_that_need_it(ear, install):
    install("espeak-ng")
    calls = install("piper")
    names = {1: "Maximilian", 2: "yellow", 3: "Zoë", 4: "!!!"}
    ready(ear, names)
    voice = ready(ear, names)
    assert asked(calls) == [("piper", ["Maximilian,", "Zoë,"])]
    assert len(sound(voice, ear, Name(1))) - len(sound(voice, ear, Name(3))) == pytest.approx(0.7 * RATE, rel=0.05)


def test_someone_with_no_seat_is_named_once_they_are_prepared(ear, install):
    install("espeak-ng")
    voice, people = ready(ear, {}), [Unseated("Siobhán", "Shivawn"), Unseated("李明", "李明")]
    assert not voice.knows(people[0])
    voice.prepare(people)
    voice.wait_until_ready()
    assert [voice.knows(person) for person in people] == [True, False]
    assert voice.say(people[0], Phrase.OUT) == "Siobhán is out."
    assert len(ear.heard[-1][0]) - len(clips.sound_of(Phrase.OUT)) > 0.8 * RATE


def test_espeak_stands_in_for_a_broken_piper(ear, install):
    install("piper", fails=True)
    calls = install("espeak-ng")
    assert not says_colour(ready(ear, {1: "Maya"}), ear)
    assert [program for program, _ in asked(calls)] == ["piper", "espeak-ng"]


@pytest.mark.skipif(not NICE, reason="needs nice")
def test_an_engine_runs_at_the_lowest_priority(ear, install, programs):
    (programs / "nice").symlink_to(NICE)
    calls = install("piper")
    ready(ear, {1: "Maya"})
    assert json.loads(calls.read_text())[-1] > 0


@pytest.mark.parametrize(
    ("name", "read"),
    [("<b>x</b>", "b x b,"), ("--help", "help,"), ("[[h@l'oU]]", "h l'oU,"), ("../$(x); =1+1", "x 1 1,")],
)
def test_a_name_is_only_ever_text(ear, install, name, read):
    calls = install("espeak-ng")
    assert ready(ear, {1: name}).say(Name(1)) == name
    assert asked(calls) == [("espeak-ng", [read])]
    assert len(list(names_folder().iterdir())) == 1


def test_a_damaged_name_is_rendered_again(ear, install):
    calls = install("espeak-ng")
    ready(ear, {1: "Maya"})
    next(names_folder().iterdir()).write_bytes(b"OggS")
    assert not says_colour(ready(ear, {1: "Maya"}), ear)
    assert len(asked(calls)) == 2


def test_a_name_that_cannot_be_kept_is_still_said(ear, install, home):
    install("espeak-ng")
    home.touch()
    assert not says_colour(ready(ear, {1: "Maya"}), ear)


@pytest.mark.skipif(not ESPEAK, reason="needs espeak-ng: sudo apt install espeak-ng")
def test_the_real_espeak_says_a_name(ear, programs):
    (programs / "espeak-ng").symlink_to(ESPEAK)
    voice = ready(ear, {1: "Zoë"})
    assert not says_colour(voice, ear)
    assert 0.3 < len(sound(voice, ear, Name(1))) / RATE < 1


@pytest.mark.parametrize("name", ["李明", "مريم", "Саша"])
def test_a_name_in_another_script_is_not_spelt_out(ear, install, name):
    calls = install("espeak-ng")
    assert says_colour(ready(ear, {1: name}), ear)
    assert asked(calls) == []


def recording(seconds, form="WAV", loudness=0.3):
    """A stereo hum, with a second of room noise at each end."""
    hum = np.pad(loudness * np.sin(np.arange(round(44_100 * seconds)) / 9), 44_100)
    hum += np.random.default_rng(0).normal(0, loudness / 40, len(hum))
    soundfile.write(file := io.BytesIO(), np.stack([hum, hum], axis=1), 44_100, format=form)
    return file.getvalue()


@pytest.mark.parametrize("form", ["WAV", "FLAC", "MP3"])
def test_a_recorded_name_is_trimmed_and_said(ear, tmp_path, form):
    waves.save(clip := clip_from(recording(0.8, form)), path := tmp_path / "name.ogg")
    voice = Voice(ear, {1: "李明"}, {1: path})
    voice.wait_until_ready()
    assert len(clip) / RATE == pytest.approx(0.8, abs=0.05)
    assert len(sound(voice, ear, Name(1))) / RATE == pytest.approx(0.92, abs=0.05)


@pytest.mark.parametrize(
    ("file", "why"),
    [((3,), "over 2 s"), ((9,), "over 10 s"), ((1, "WAV", 0), "silent"), (None, "not a sound file")],
)
def test_a_recording_that_cannot_be_used_says_why(file, why):
    with pytest.raises(InputError, match=why):
        clip_from(recording(*file) if file else b"hello")

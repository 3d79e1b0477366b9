import io

import numpy as np
import pytest
import soundfile

from device.core.errors import InputError
from device.io.speaker import RATE
from device.speech import chimes, clips, waves
from device.speech.recorded_names import clip_from
from device.speech.voice import Voice
from device.wording.parts import STOP, Chime, Name
from device.wording.phrases import Phrase

pytestmark = pytest.mark.usefixtures("programs")


def ready(ear, names):
    voice = Voice(ear, names)
    voice.wait_until_ready()
    return voice


def sound(voice, ear, *parts):
    voice.say(*parts)
    return ear.heard[-1][0]


def has(line, clip):
    return clip.tobytes() in line.tobytes()


def test_a_line_comes_back_as_text(ear):
    voice = ready(ear, {3: "Maya"})
    assert voice.say(Chime.WIN, Name(3), Phrase.OUT) == "Maya is out."
    assert voice.say(Phrase.TAKE, "wild-gator", STOP, "Splat!", Name(2)) == "Take wild gator. Splat! Yellow"
    assert voice.say(Name(3), Phrase.REMINDED) == "Maya. Flip your card."
    assert voice.say(155, Phrase.MILLISECONDS, cut=False) == "155 milliseconds!"
    assert [cut for _, cut in ear.heard] == [True, True, True, False]


def test_a_line_is_its_clips_in_order_with_short_pauses(ear):
    line = sound(ready(ear, {}), ear, 26, Phrase.CHANCES).tobytes()
    pieces = [clips.sound_of(text).tobytes() for text in ("20", "6", "chances.")]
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


def test_parts_that_were_rendered_together_are_said_as_one_phrase(ear):
    voice = ready(ear, {})
    for parts, whole in (
        ((Name(1), Phrase.WINS), "Green, wins!"),
        ((Phrase.BY, 173, Phrase.MILLISECONDS), "By 173 milliseconds!"),
        ((Phrase.BY, 317, Phrase.MILLISECONDS), "17 milliseconds!"),
        ((Phrase.OOPS, Name(2), "!", Phrase.IT_WAS, "Splat!"), "It was Splat!"),
    ):
        assert has(sound(voice, ear, *parts), clips.sound_of(whole))
    assert has(sound(voice, ear, 317, Phrase.MILLISECONDS), clips.sound_of("300"))
    assert voice.say(Name(1), Phrase.WINS) == "Green wins!"


def test_a_chime_has_ended_before_the_first_word(ear):
    line = sound(ready(ear, {}), ear, Chime.WIN, Phrase.PLAY_ON).tobytes()
    assert (line.index(clips.sound_of(Phrase.PLAY_ON).tobytes()) / 2 - len(chimes.sound_of(Chime.WIN))) / RATE > 0.05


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

import numpy as np

from device.io.speaker import FULL_SCALE, RATE
from device.speech import chimes, clips
from device.speech.render import unpicked
from device.wording.parts import Chime


def test_every_text_has_a_picked_clip_and_every_clip_a_text():
    assert not unpicked(), "run `make clips`"
    assert sorted(clips.FOLDER.iterdir()) == sorted(map(clips.file_for, clips.TEXTS))
    assert sum(path.stat().st_size for path in clips.FOLDER.iterdir()) < 12_500_000


def test_every_sound_is_trimmed_levelled_and_fit_to_be_joined():
    for text in (*clips.TEXTS, *Chime):
        sound = chimes.sound_of(text) if isinstance(text, Chime) else clips.sound_of(text)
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

"""The sound of each chime."""

from functools import cache

import numpy as np

from device.io.speaker import RATE
from device.speech import waves
from device.wording.parts import Chime

NOTE_S = 0.07
RING_S = 0.16
# In hertz, all high enough for a small speaker.
PITCHES = {Chime.WIN: (784, 1175), Chime.FAULT: (523, 370), Chime.NOTICE: (880,), Chime.FANFARE: (523, 659, 784, 1047)}


@cache
def sound_of(chime: Chime) -> waves.Clip:
    seconds = np.arange(round(RING_S * RATE)) / RATE
    swell = np.minimum(seconds / 0.003, 1) * (1 - seconds / RING_S) ** 2
    apart = round(NOTE_S * RATE)
    wave = np.zeros(apart * (len(PITCHES[chime]) - 1) + len(seconds))
    for turn, pitch in enumerate(PITCHES[chime]):
        phase = 2 * np.pi * pitch * seconds
        wave[turn * apart :][: len(seconds)] += swell * (0.35 * np.sin(phase) + 0.1 * np.sin(2 * phase))
    return waves.as_clip(wave)

"""A name as somebody has recorded it, made fit to be joined to the other clips."""

import io

import numpy as np
import soundfile

from device.core.errors import InputError
from device.io.speaker import RATE
from device.speech import waves

LONGEST_FILE_S, LONGEST_NAME_S = 10, 2
ROOM_NOISE = 0.08  # Of the loudest moment. A phone's recording is never as quiet as an engine's silence.


def clip_from(file: bytes) -> waves.Clip:
    """From a WAV, FLAC, Ogg or MP3 file."""
    try:
        with soundfile.SoundFile(io.BytesIO(file)) as sound:
            if sound.frames > LONGEST_FILE_S * sound.samplerate:
                raise InputError(f"That recording is over {LONGEST_FILE_S} s long: record only the name.")
            wave = np.clip(np.nan_to_num(sound.read(always_2d=True)), -1, 1).mean(axis=1)
            clip = waves.tidy(wave, sound.samplerate, ROOM_NOISE)
    except RuntimeError as error:
        raise InputError("That is not a sound file that can be read: give a WAV, FLAC, Ogg or MP3 file.") from error
    except ValueError as error:
        raise InputError("That recording is silent: record the name again.") from error
    if len(clip) > LONGEST_NAME_S * RATE:
        raise InputError(f"The name takes over {LONGEST_NAME_S} s: record it alone, in a quiet room.")
    return clip

"""Puts the sounds of a line's parts end to end, with the pauses that its punctuation asks for."""

from collections.abc import Iterable

import numpy as np

from device.speech import waves
from device.wording.parts import COMMA, Chime, Part, ends_with_mark

AFTER_A_CHIME = waves.silence(80)  # Or it masks the first consonant, and "Ben" is heard as "then".
BETWEEN_WORDS = waves.silence(40)
PAUSES = {COMMA: waves.silence(120), **dict.fromkeys(".!?", waves.silence(220))}

Piece = tuple[Part, waves.Clip | None]  # A mark has no sound.


def joined(pieces: Iterable[Piece]) -> waves.Clip:
    sounds, running_on = [waves.silence(0)], False
    for part, sound in pieces:
        if sound is not None:
            sounds += [BETWEEN_WORDS, sound] if running_on else [sound]
        running_on = not (isinstance(part, Chime) or ends_with_mark(part))
        if not running_on:
            sounds.append(AFTER_A_CHIME if isinstance(part, Chime) else PAUSES[str(part)[-1]])
    if running_on:  # Another line may be queued straight after.
        sounds.append(PAUSES[COMMA])
    return np.concatenate(sounds)

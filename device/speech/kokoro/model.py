"""Runs the voice. As a program, it reads a line of phonemes for each sound, and writes each as a NumPy array."""

import io
import json
import sys
from pathlib import Path

import numpy as np

from device.speech.kokoro import files
from device.speech.waves import Wave
from vision.reading.networks import open_session

STYLE_SIZE = 256
FRAME = 600  # Samples. The model times each phoneme in these.
DURATIONS = b"/encoder/Clip_output_0"
# A word on its own often comes out with a stray "s" on its end. So it is said before "Page two", and cut at the "p".
# That would make "Joe" sound like "joke", so it is done only after a consonant.
FOLLOWER = " p\u02c8A\u02a4 t\u02c8u."
CONSONANTS = frozenset("bdf\u0261klmnpstvz\u014b\u00f0\u03b8\u0283\u0292\u02a4\u02a7")
SPEED_IF_FOLLOWED = 0.9  # Or it is hurried.


class Model:
    def __init__(self) -> None:
        # Protocol buffers merge when they are joined, so this adds to the graph (7) an output (12) of that name (1).
        self._session = open_session(
            files.path_of(files.MODEL).read_bytes() + _field(7, _field(12, _field(1, DURATIONS)))
        )
        self._tokens: dict[str, int] = json.loads(files.path_of(files.TOKENS).read_bytes())["model"]["vocab"]
        # A style for each length of text.
        self._styles = np.fromfile(Path(__file__).with_name(f"{files.VOICE}.bin"), "<f4").reshape(-1, 1, STYLE_SIZE)

    def say(self, phonemes: str, speed: float = 1, other_way: bool = False) -> Wave:
        """The same every time. With `other_way`, what is usually followed is said alone, and the reverse."""
        followed = " " not in phonemes and phonemes.rstrip(",.!?")[-1:] in CONSONANTS
        if followed == other_way:
            return self._run(phonemes, speed)[0]
        wave, ends = self._run(phonemes + FOLLOWER, speed * SPEED_IF_FOLLOWED)
        # The sound runs about two frames ahead of its timings. The lips close for the "p" at the quietest point there.
        start = ends[-len(FOLLOWER) - 1] - 4 * FRAME
        steps = wave[start : start + 3 * FRAME].reshape(-1, FRAME // 5)
        return wave[: start + int(np.argmin(np.sum(steps**2, axis=1))) * steps.shape[1]]

    def _run(self, phonemes: str, speed: float) -> tuple[Wave, list[int]]:
        """Also the sample at which each token ends. A silent one comes first, and another last."""
        tokens = [self._tokens[phoneme] for phoneme in phonemes if phoneme in self._tokens][-len(self._styles) :]
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]], np.int64),
            "style": self._styles[len(tokens) - 1],
            "speed": np.array([speed], np.float32),
        }
        wave, frames = self._session.run(None, inputs)
        return np.ravel(wave).astype(float), [int(end) * FRAME for end in np.cumsum(frames)]


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2, len(content)]) + content


if __name__ == "__main__":
    model, sounds = Model(), io.BytesIO()  # NumPy cannot save straight into a pipe.
    for line in sys.stdin.buffer.read().decode().splitlines():
        np.save(sounds, model.say(line))
    sys.stdout.buffer.write(sounds.getvalue())

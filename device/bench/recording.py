"""Timing a recorded game frame by frame, as a live one would be watched and refereed. Decoding is not counted."""

from collections.abc import Callable, Iterable

from device.bench.stopwatch import Frames, timed
from device.pipeline.pipeline import Frame, Input, Pipeline


def time_frames(game: Pipeline, inputs: Iterable[Input], after_each: Callable[[], None]) -> Frames:
    """The work for a press is counted with the next frame's."""
    frames, spent = Frames(), 0.0
    for item in inputs:
        spent += timed(game.take, item)[1]
        if isinstance(item, Frame):
            frames.add(item.at_ns, spent)
            spent = 0
            after_each()
    return frames

"""Running the ONNX models."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime

import models
from models.geometry import Array, Picture
from models.levels import LEVELS

BATCH = 8  # Larger batches are no quicker, and take more memory.


class _Work(threading.local):
    bytes = 0


_work = _Work()


def open_session(model: str | bytes, keeps_memory: bool = True) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # On Windows it has a second way to report.
    options = onnxruntime.SessionOptions()
    # One thread leaves the Pi's other cores to the camera and the buttons, and is quicker when they are busy.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = keeps_memory
    options.log_severity_level = 4  # It would print each error as well as raising it.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    # Pictures come in every size, so memory that was kept for each would only grow. It is no slower without.
    return open_session(str(models.FOLDER / f"{name}.onnx"), keeps_memory=False)


def open_all() -> None:
    """So that a game's first frame need not."""
    for name in LEVELS:
        _session(name)


def work_done() -> int:
    """The bytes that this thread has shown the networks. It goes by their time, and is the same on every run."""
    return _work.bytes


def run(name: str, pictures: Sequence[Picture]) -> list[Array]:
    _work.bytes += sum(picture.size for picture in pictures)
    batches = [
        _session(name).run(None, {"levels": LEVELS[name].of(np.array(pictures[start : start + BATCH]))})
        for start in range(0, len(pictures), BATCH)
    ]
    return batches[0] if len(batches) == 1 else [np.concatenate(parts) for parts in zip(*batches, strict=True)]


def probability(log_odds: Array | float) -> Array:
    chance: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chance

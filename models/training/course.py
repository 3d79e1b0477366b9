"""The training loop, with checkpoints."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from models.geometry import Array
from models.levels import LEVELS
from models.scenes.stock import Stock
from models.training.cover_lessons import CoverLessons
from models.training.export import export
from models.training.face_lessons import FaceLessons
from models.training.networks import Checker, Finder, Matcher, Namer, Squarer
from models.training.scene_lessons import Marks, Network, SceneLessons

CHECKPOINT_EVERY = 250
PEAK_RATE = 3e-3
WARM_UP_STEPS = 150
SAMPLE_BATCHES = 8  # On which the export measures the range of each layer.


class Lessons(SceneLessons, FaceLessons, CoverLessons):
    def __init__(self, rng: Random, stock: Stock) -> None:
        SceneLessons.__init__(self, rng, stock)
        FaceLessons.__init__(self, rng, stock)
        CoverLessons.__init__(self, rng, stock)


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Module]
    lesson: Callable[[Lessons, Network], Marks]
    steps: int
    outputs: tuple[str, ...]


COURSES = {
    "finder": Course(Finder, Lessons.finder, 16_000, ("cells", "surface")),
    "squarer": Course(Squarer, Lessons.squarer, 16_000, ("corners", "whole")),
    "checker": Course(Checker, Lessons.checker, 18_000, ("top", "covered")),
    "namer": Course(Namer, Lessons.namer, 12_000, ("features", "clarity")),
    "matcher": Course(Matcher, Lessons.matcher, 150_000, ("same", "cells")),
}


def train(names: list[str], share: float, checkpoints: Path, out: Path) -> None:
    """Train these networks on one core, a step each in turn so that they share scenes, for `share` of their course."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    pupils = [_Pupil(name, share, checkpoints / f"{name}.pt", out / f"{name}.onnx") for name in names]
    lessons = Lessons(Random(f"{names}{pupils[0].step}"), Stock())
    while learning := [pupil for pupil in pupils if pupil.step < pupil.steps]:
        min(learning, key=lambda pupil: pupil.step / pupil.steps).learn(lessons)
    for pupil in pupils:
        pupil.save()
        pupil.export(lessons)


class _Pupil:
    def __init__(self, name: str, share: float, checkpoint: Path, model: Path) -> None:
        self._name, self._course, self._checkpoint, self._model = name, COURSES[name], checkpoint, model
        self.step, self.steps = 0, max(1, round(self._course.steps * share))
        self._network = self._course.network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = torch.optim.AdamW(
            self._network.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True
        )
        self._marks: Counter[str] = Counter()
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self._network.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.step = saved["step"]
        self._began = time.monotonic(), self.step

    def learn(self, lessons: Lessons) -> None:
        # Level until half way, so that a course can be lengthened without starting again.
        rate = PEAK_RATE * min((self.step + 1) / WARM_UP_STEPS, 1, 2 * (1 - self.step / self.steps))
        for group in self._optimiser.param_groups:
            group["lr"] = rate
        marks = self._course.lesson(lessons, self._answer)
        self._optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(marks.values())).sum())
        nn.utils.clip_grad_norm_(self._network.parameters(), 5)
        self._optimiser.step()
        self._marks.update({name: mark.item() for name, mark in marks.items()})
        self.step += 1
        if self.step % CHECKPOINT_EVERY == 0:
            self._report()
            self.save()

    def _answer(self, pictures: Tensor) -> Any:
        return self._network(torch.from_numpy(LEVELS[self._name].of(pictures.numpy())))

    def _report(self) -> None:
        pace = (time.monotonic() - self._began[0]) / (self.step - self._began[1])
        losses = ", ".join(f"{name} {total / CHECKPOINT_EVERY:.3f}" for name, total in self._marks.items())
        minutes = math.ceil(pace * (self.steps - self.step) / 60)
        logging.info("%s %d/%d, %d min left: %s", self._name, self.step, self.steps, minutes, losses)
        self._marks.clear()

    def save(self) -> None:
        state = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict(), "step": self.step}
        draft = self._checkpoint.with_suffix(".draft")
        torch.save(state, draft)
        draft.replace(self._checkpoint)

    @torch.no_grad()
    def export(self, lessons: Lessons) -> None:
        samples: list[Array] = []
        with self._network.eval().register_forward_pre_hook(lambda _, inputs: samples.append(inputs[0].numpy())):
            for _ in range(SAMPLE_BATCHES):
                self._course.lesson(lessons, self._answer)
        export(self._network, LEVELS[self._name], samples, self._course.outputs, self._model)

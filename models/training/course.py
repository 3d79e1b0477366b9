"""The training loop, with checkpoints, and the export to ONNX."""

import logging
import math
import time
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import onnx
import torch
from torch import nn

from models.contract import IR_VERSION, NAMER_SIZE, OPSET, SQUARER_SIZE
from models.geometry import Size
from models.scenes.stock import Stock
from models.training.lessons import FINDER_SIDE, Lessons, Marks
from models.training.networks import Finder, Namer, Squarer

CHECKPOINT_EVERY = 250
PEAK_RATE = 3e-3
WARM_UP_STEPS = 150


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Module]
    lesson: Callable[[Lessons, nn.Module], Marks]
    steps: int
    size: Size
    outputs: tuple[str, ...]


COURSES = {
    "finder": Course(Finder, Lessons.finder, 16_000, (FINDER_SIDE, FINDER_SIDE), ("cells",)),
    "squarer": Course(Squarer, Lessons.squarer, 16_000, SQUARER_SIZE, ("corners", "whole")),
    "namer": Course(Namer, Lessons.namer, 12_000, NAMER_SIZE, ("features", "clarity")),
}


def train(names: list[str], share: float, checkpoints: Path, out: Path) -> None:
    """Train these networks on one core, a step each in turn so that they share scenes, for `share` of their course."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    pupils = [_Pupil(name, share, checkpoints / f"{name}.pt", out / f"{name}.onnx") for name in names]
    lessons = Lessons(Random(f"{names}{pupils[0].step}"), Stock())
    while learning := [pupil for pupil in pupils if pupil.step < pupil.steps]:
        min(learning, key=lambda pupil: pupil.step / pupil.steps).learn(lessons)
    for pupil in pupils:
        pupil.save()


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
        marks = self._course.lesson(lessons, self._network)
        self._optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(marks.values())).sum())
        nn.utils.clip_grad_norm_(self._network.parameters(), 5)
        self._optimiser.step()
        self._marks.update({name: mark.item() for name, mark in marks.items()})
        self.step += 1
        if self.step % CHECKPOINT_EVERY == 0:
            self._report()
            self.save()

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
        self._export(draft)
        draft.replace(self._model)

    def _export(self, path: Path) -> None:
        width, height = self._course.size
        axes = {name: {0: "batch"} for name in ("pictures", *self._course.outputs)}
        if self._name == "finder":
            axes = {"pictures": {0: "batch", 1: "height", 2: "width"}, "cells": {0: "batch", 2: "rows", 3: "columns"}}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self._network.eval(),
                (torch.zeros(2, height, width, 3, dtype=torch.uint8),),
                path,
                input_names=["pictures"],
                output_names=list(self._course.outputs),
                dynamic_axes=axes,
                opset_version=OPSET,
                dynamo=False,
            )
        self._network.train()
        model = onnx.load(path, format="protobuf")
        model.ir_version = IR_VERSION
        onnx.save(model, path, format="protobuf")

"""Joins clips into a line, and hands it to the speaker."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np

from device.io.speaker import RATE
from device.settings.home import names_folder
from device.settings.pins import SEAT_COLOURS
from device.speech import chimes, clips, waves
from device.speech.names import sounds_of
from device.wording.parts import COMMA, Chime, Name, Part, Unseated, as_text, ends_with_mark, punctuated
from device.wording.phrases import ABOUT_THE_BUTTON, SPARE

_BETWEEN_WORDS = waves.silence(30)
_PAUSES = {COMMA: waves.silence(120), **dict.fromkeys(".!?", waves.silence(220))}


class Output(Protocol):
    @property
    def busy(self) -> bool: ...

    def play(self, samples: waves.Clip, cut: bool = True, /) -> None: ...


class Voice:
    def __init__(
        self,
        speaker: Output,
        names: Mapping[int, str],
        said_as: Mapping[int, str | Path] | None = None,
        referee_button: bool = True,
    ) -> None:
        self._speaker, self._referee_button = speaker, referee_button
        self.full_lines = False  # Whether every ruling is told in full.
        self.explained: set[tuple[str, str]] = set()  # Each player's `name_key`, and a rule that they have been told.
        self.overheard: Callable[[str, waves.Clip, bool], None] = lambda *_: None  # Given each line, and if it cuts.
        self._rendered: dict[str | Path, waves.Clip] = {}
        self._asked_for: set[str | Path] = set()
        # This thread is no daemon: exiting while it decodes would unload the decoder's library under it.
        self._loading = self._rendering = threading.Thread(target=_load_clips, name="clips")
        self._loading.start()
        self._names = dict(enumerate(SEAT_COLOURS, 1))
        self._said_as: dict[int, str | Path] = dict(self._names)
        self.rename(names, said_as or {})

    def rename(self, names: Mapping[int, str], said_as: Mapping[int, str | Path]) -> None:
        """`said_as` gives a name spelt as it sounds, or a recording of it. Until it is ready, the colour is said."""
        self._names |= names
        self._said_as |= {seat: said_as.get(seat, name) for seat, name in names.items()}
        own = {its for seat, its in self._said_as.items() if str(its).casefold() != SEAT_COLOURS[seat - 1].casefold()}
        self._render_later(own)

    def prepare(self, people: Iterable[Unseated]) -> None:
        self._render_later({person.said_as for person in people})

    def knows(self, person: Unseated) -> bool:
        """False until their name has been rendered, and for good if no engine can say it."""
        return person.said_as in self._rendered

    def _render_later(self, names: set[str | Path]) -> None:
        if new := list(names - self._asked_for):
            self._asked_for |= names
            self._rendering = threading.Thread(target=self._render, args=(new, names_folder()), daemon=True)
            self._rendering.start()

    @property
    def busy(self) -> bool:
        return self._speaker.busy

    def say(self, *parts: Part, cut: bool = True, longest_s: float | None = None) -> str:
        """Returns the line as text. With no parts it only cuts off what is being said.

        If names would take the line past `longest_s`, a word that it can spare goes, and then colours replace them.
        """
        line, sound = self._join(parts, self._rendered)
        if parts and not len(sound):
            return ""
        if longest_s and len(sound) > longest_s * RATE:
            line, sound = self._join(parts := tuple(its for its in parts if its not in SPARE), self._rendered)
        if longest_s and len(sound) > longest_s * RATE:
            sound = min(sound, self._join(parts, {})[1], key=len)
        self._speaker.play(sound, cut)
        self.overheard(line, sound, cut)
        return line

    def _join(self, parts: Iterable[Part], names: Mapping[str | Path, waves.Clip]) -> tuple[str, waves.Clip]:
        parts = [part for part in parts if self._referee_button or part not in ABOUT_THE_BUTTON]
        sounds, running_on = [waves.silence(0)], False
        for part in punctuated(parts):
            if isinstance(part, Chime):
                sounds.append(chimes.sound_of(part))
                continue
            if running_on and part not in _PAUSES:
                sounds.append(_BETWEEN_WORDS)
            sounds += self._sounds(part, names)
            if not (running_on := not ends_with_mark(part)):
                sounds.append(_PAUSES[str(part)[-1]])
        if running_on:  # Another line may be queued straight after.
            sounds.append(_PAUSES[COMMA])
        return as_text(parts, self._names), np.concatenate(sounds)

    def wait_until_ready(self) -> None:
        """Until the urgent clips are in memory and every name is rendered. Speaking need not wait for this."""
        for thread in (self._loading, self._rendering):
            thread.join()

    def _sounds(
        self, part: str | Name | Unseated | int, names: Mapping[str | Path, waves.Clip]
    ) -> Iterator[waves.Clip]:
        if isinstance(part, Name):
            name = names.get(self._said_as[part.seat])
            yield clips.sound_of(SEAT_COLOURS[part.seat - 1]) if name is None else name
        elif isinstance(part, Unseated):
            yield names.get(part.said_as, _BETWEEN_WORDS)
        elif isinstance(part, int):
            yield from (clips.sound_of(str(text)) for text in clips.for_number(part))
        elif part not in _PAUSES:
            yield clips.sound_of(str(part))

    def _render(self, names: list[str | Path], folder: Path) -> None:
        for path in (its for its in names if isinstance(its, Path)):
            with suppress(OSError, RuntimeError):  # Missing or damaged, so the colour is said.
                self._rendered[path] = waves.load(path)
        for name, sound in sounds_of((its for its in names if isinstance(its, str)), folder):
            self._rendered[name] = sound


def _load_clips() -> None:
    for chime in Chime:
        chimes.sound_of(chime)
    for text in clips.URGENT:
        with suppress(LookupError):  # It is raised again to whoever tries to say it.
            clips.sound_of(str(text))

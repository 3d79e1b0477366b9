"""Joins clips into a line, and hands it to the speaker."""

import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from device.io.speaker import RATE
from device.settings.home import names_folder
from device.settings.pins import SEAT_COLOURS
from device.speech import chimes, clips, waves
from device.speech.joining import Piece, joined
from device.speech.names import NameSound, shipped, sounds_of
from device.wording.parts import MARKS, Chime, Name, Part, Unseated, as_text, punctuated
from device.wording.phrases import SPARE, Phrase

_LONGEST_WHOLE = max(map(len, clips.WHOLES))
_NO_NAME = NameSound(waves.silence(0))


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
    ) -> None:
        self._speaker = speaker
        self.full_lines = False  # Whether every ruling is told in full.
        self.explained: set[tuple[str, str]] = set()  # Each player's `name_key`, and a rule that they have been told.
        self.overheard: Callable[[str, waves.Clip, bool], None] = lambda *_: None  # Given each line, and if it cuts.
        self._rendered: dict[str | Path, NameSound] = {}
        self._asked_for: set[str | Path] = set()
        # This thread is no daemon: exiting while it decodes would unload the decoder's library under it.
        self._loading = threading.Thread(target=_load_clips, name="clips")
        self._rendering: list[threading.Thread] = []
        self._loading.start()
        self._names = dict(enumerate(SEAT_COLOURS, 1))
        self._said_as: dict[int, str | Path] = dict(self._names)
        self.rename(names, said_as or {})

    def rename(self, names: Mapping[int, str], said_as: Mapping[int, str | Path]) -> None:
        """`said_as` gives a name spelt as it sounds, or a recording of it. Until it is ready, the colour is said."""
        self._names |= names
        self._said_as |= {seat: said_as.get(seat, name) for seat, name in names.items()}
        self._render_later({name for seat, name in self._said_as.items() if name != SEAT_COLOURS[seat - 1]})

    def prepare(self, people: Iterable[Unseated]) -> None:
        self._render_later({person.said_as for person in people})

    def knows(self, person: Unseated) -> bool:
        """False until their name has been rendered, and for good if no engine can say it."""
        return person.said_as in self._rendered

    def _render_later(self, names: set[str | Path]) -> None:
        if new := list(names - self._asked_for):
            self._asked_for |= names
            thread = threading.Thread(target=self._render, args=(new, names_folder()), daemon=True)
            thread.start()
            self._rendering = [*filter(threading.Thread.is_alive, self._rendering), thread]

    @property
    def busy(self) -> bool:
        return self._speaker.busy

    def say(self, *parts: Part, cut: bool = True, longest_s: float | None = None) -> str:
        """Returns the line as text. With no parts it only cuts off what is being said.

        If names would take the line past `longest_s`, a word that it can spare goes, and then colours replace them.
        """
        sound = self._join(parts, self._rendered)
        if parts and not len(sound):
            return ""
        if longest_s and len(sound) > longest_s * RATE:
            sound = self._join(parts := tuple(part for part in parts if part not in SPARE), self._rendered)
        if longest_s and len(sound) > longest_s * RATE:
            sound = min(sound, self._join(parts, {}), key=len)
        self._speaker.play(sound, cut)
        self.overheard(line := as_text(parts, self._names), sound, cut)
        return line

    def wait_until_ready(self) -> None:
        """Until the urgent clips are in memory and every name is rendered. Speaking need not wait for this."""
        for thread in (self._loading, *self._rendering):
            thread.join()

    def _join(self, parts: Iterable[Part], names: Mapping[str | Path, NameSound]) -> waves.Clip:
        left, pieces = list(clips.spelt_out(punctuated(parts))), []
        while left:
            covered, piece = self._first_piece(left, names)
            pieces.append(piece)
            del left[:covered]
        return joined(pieces)

    def _first_piece(self, parts: list[Part], names: Mapping[str | Path, NameSound]) -> tuple[int, Piece]:
        """The sound that covers the most of the first parts, and how many that is."""
        first = parts[0]
        if isinstance(first, Chime):
            return 1, (first, chimes.sound_of(first))
        if isinstance(first, Name | Unseated):
            name = self._sound_of(first, names)
            if name.winning is not None and parts[1:2] == [Phrase.WINS]:
                return 2, (Phrase.WINS, name.winning)
            return 1, (first, name.alone)
        for count in range(min(len(parts), _LONGEST_WHOLE), 1, -1):
            if whole := clips.WHOLES.get(tuple(parts[:count])):
                return count, (whole, clips.sound_of(whole))
        return 1, (first, None if first in MARKS else clips.sound_of(str(first)))

    def _sound_of(self, person: Name | Unseated, names: Mapping[str | Path, NameSound]) -> NameSound:
        if isinstance(person, Unseated):
            return names.get(person.said_as, _NO_NAME)
        return names.get(self._said_as[person.seat]) or shipped(SEAT_COLOURS[person.seat - 1])

    def _render(self, names: list[str | Path], folder: Path) -> None:
        for path in (name for name in names if isinstance(name, Path)):
            with suppress(OSError, RuntimeError):  # Missing or damaged, so the colour is said.
                self._rendered[path] = NameSound(waves.load(path))
        for name, sound in sounds_of((name for name in names if isinstance(name, str)), folder):
            self._rendered[name] = sound


def _load_clips() -> None:
    for chime in Chime:
        chimes.sound_of(chime)
    for text in clips.URGENT:
        with suppress(LookupError):  # It is raised again to whoever tries to say it.
            clips.sound_of(str(text))

"""What would be spoken of a game that is not played aloud, such as the demo's, and how long each line takes."""

from collections.abc import Iterable
from dataclasses import dataclass

from device.core.rulings import Ruling
from device.core.time import SECOND
from device.games.setup import Setup
from device.io.speaker import RATE
from device.speech.announcer import Announcer
from device.speech.voice import Voice
from device.speech.waves import Clip
from device.wording.controls import Controls


@dataclass(frozen=True)
class Spoken:
    text: str
    seconds: float


class Transcript:
    """It stands in for the speaker and the lamps, and keeps the game's time, so lines give way as they do aloud."""

    def __init__(self, setup: Setup, full_lines: bool = False) -> None:
        self._now_ns = self._quiet_ns = 0
        self._spoken: list[Spoken] = []
        voice = Voice(self, {seat: setup.player(seat).name for seat in setup.seats})
        voice.full_lines = full_lines
        voice.overheard = lambda text, sound, _: self._spoken.append(Spoken(text, round(len(sound) / RATE, 2)))
        voice.wait_until_ready()
        self._announcer = Announcer(voice, self, setup, setup.seats, Controls.PAGE)

    def hear(self, ruling: Ruling) -> list[Spoken]:
        self._now_ns, self._spoken = ruling.at_ns, []
        self._announcer.announce(ruling)
        return self._spoken

    @property
    def busy(self) -> bool:
        return self._now_ns < self._quiet_ns

    def play(self, samples: Clip, cut: bool = True) -> None:
        begins_ns = self._now_ns if cut else max(self._now_ns, self._quiet_ns)
        self._quiet_ns = begins_ns + len(samples) * SECOND // RATE

    def show(self, steady: Iterable[int] = (), blinking: Iterable[int] = ()) -> None:
        pass

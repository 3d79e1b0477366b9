"""Listens to the announcer. The game's players sit at seats 1, 3, 4 and so on."""

from device.io.speaker import RATE
from device.speech.announcer import Announcer
from device.speech.voice import Voice
from device.wording.controls import Controls

SEATS = (1, 3, 4, 5, 6, 2)
NAMES = dict(zip(SEATS, ("Ada", "Ben", "Cy", "Di", "Ed", "Flo"), strict=True))
PAIR = "red-1 blue-1 red-3"
MUSH = "fresh-banana rotten-banana red-3"


class Audience:
    """Stands in for the lamps, and notes each line. One that waits its turn is marked with a plus."""

    def __init__(self, ear, setup, full_lines=True, controls=Controls.BUTTONS, **options):
        self.lines, self.lamps, self.lamps_when_spoken = [], None, None
        self.seconds = {}
        self._voice = Voice(ear, NAMES, **options)
        self._voice.full_lines, self._voice.overheard = full_lines, self._note
        self._voice.wait_until_ready()
        self.announcer = Announcer(self._voice, self, setup, SEATS, controls)

    def _note(self, text, sound, cut):
        self.lines.append(("" if cut else "+ ") + text)
        self.seconds[text] = len(sound) / RATE
        self.lamps_when_spoken = self.lamps

    def show(self, steady=(), blinking=()):
        self.lamps = set(steady), set(blinking) - set(steady)

    def hear(self, *rulings):
        for ruling in rulings:
            self.announcer.announce(ruling)
        return self

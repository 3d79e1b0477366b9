"""Telling the table what has gone wrong with the box, once, and when it is mended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from device.app.moments import Moment
from device.app.station import Station
from device.core.time import MS, SECOND
from device.io.button_health import Trouble
from device.settings.pins import REFEREE
from device.speech.prompts import Prompt
from device.speech.voice import Name, Part

EVERY_NS = 100 * MS
AGAIN_NS = 30 * SECOND  # A trouble that comes and goes is not told again any sooner.
BUTTON_TROUBLES = {
    Trouble.STUCK: (Prompt.STUCK, "is stuck down: free it."),
    Trouble.CHATTERING: (Prompt.CHATTERING, "is chattering, and is ignored until it stops: check its wires."),
}


@dataclass(frozen=True)
class _Trouble:
    text: str
    spoken: tuple[Part, ...] = ()
    mended: tuple[Part, ...] = ()


class Troubles:
    def __init__(self, station: Station, speaker: Callable[[], str | None]) -> None:
        self._station, self._speaker = station, speaker
        self._now: dict[object, _Trouble] = {}
        self._told_ns: dict[object, int] = {}
        self._due_ns = 0

    def attend(self, moment: Moment) -> None:
        if moment.heard_ns < self._due_ns and ("camera" in self._now) == bool(self._station.camera_problem):
            return
        self._due_ns, station, now = moment.heard_ns + EVERY_NS, self._station, dict(self._find())
        for part, trouble in now.items():
            recent = part in self._told_ns and moment.heard_ns - self._told_ns[part] < AGAIN_NS
            if part not in self._now and (trouble.mended or not recent):
                self._told_ns[part] = moment.heard_ns
                station.show(trouble.text)
                self._say(trouble.spoken)
        for part in self._now.keys() - now.keys():
            self._say(self._now[part].mended)
        self._now, problems = now, [trouble.text for trouble in now.values()]
        station.board.post(problems=problems)
        station.watchdog.status(" ".join(problems) or "All is well.")
        if station.camera_problem:
            station.board.shot = None
            station.board.post(camera=None)

    def _say(self, parts: tuple[Part, ...]) -> None:
        if parts:
            self._station.show(self._station.voice.say(*parts, cut=False))

    def _find(self) -> Iterator[tuple[object, _Trouble]]:
        station = self._station
        if problem := station.camera_problem:
            yield "camera", _Trouble(problem, (Prompt.CAMERA_GONE,), (Prompt.CAMERA_BACK,))
        elif station.feed and station.feed.faltering:
            text = "The camera is dropping frames, so verdicts may be unsure: check its cable, and add light."
            yield "frames", _Trouble(text, (Prompt.CAMERA_FALTERS,))
        if problem := self._speaker():
            yield "speaker", _Trouble(problem, mended=(Prompt.SPEAKER_BACK,))
        if problem := next(filter(None, (disk() for disk in station.disks)), None):
            yield "disk", _Trouble(problem, (Prompt.CANNOT_SAVE,))
        for line, trouble in station.health.troubles.items():
            (seat, button), (prompt, what) = line, BUTTON_TROUBLES[trouble]
            if line == REFEREE:
                yield line, _Trouble(f"The referee's button {what}", (Prompt.THE_REFEREE, prompt))
            else:
                yield (
                    line,
                    _Trouble(f"{station.config.player(seat).name}'s {button} button {what}", (Name(seat), prompt)),
                )

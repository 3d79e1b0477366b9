"""Keeping a game's piles in view, through a knocked camera or a change of light."""

from device.app.proceedings import Proceedings
from device.app.spots import find_spots
from device.app.station import Station
from device.core.time import MS
from device.settings.saved_table import SavedTable
from device.speech.prompts import Prompt
from vision.cameras import CameraLost, Shot
from vision.mount import Mount, View

SHAKE_NS = 500 * MS  # A longer shake pauses the game.


class Lookout:
    def __init__(self, station: Station, memory: SavedTable, proceedings: Proceedings) -> None:
        self._station, self._memory, self._proceedings, self._game = station, memory, proceedings, proceedings.game
        self._mount = Mount()
        self.bumped = False

    def watch(self, shot: Shot) -> bool:
        """Whether the frame was fit to be refereed."""
        at_ns = shot.at_ns - self._proceedings.origin_ns
        if at_ns <= self._game.seen_ns:
            return False
        if (view := self._follow(shot)) in (View.STEADY, View.MOVED):
            if self.bumped:
                self.bumped = False
                self._proceedings.go_on()
            self._proceedings.see(at_ns, shot.picture)
            return True
        if not self.bumped and (view is View.LOST or at_ns - self._game.seen_ns > SHAKE_NS):
            self.bumped = True
            self._proceedings.halt()
            self._station.say(Prompt.BUMPED, cut=False)
        if view is View.LOST:
            self.find_spots(mid_game=True)
        return False

    def _follow(self, shot: Shot) -> View:
        if (view := self._mount.see(shot.at_ns, shot.picture)) is View.MOVED:
            homes = [self._mount.follow(home) for home in self._game.watcher.homes]
            if not all(0 < fraction < 1 for home in homes for fraction in home):
                return View.LOST
            self._memory.homes = homes
            self._station.chores.submit(self._memory.save)
            self._game.rewatch(homes, self._game.watcher.card_length)
        return view

    def suit_the_light(self) -> None:
        if self._station.feed and self._station.feed.misexposed and not self.bumped:
            self._proceedings.halt()
            self._station.say(Prompt.NEW_LIGHT, cut=False)
            self._station.look(afresh=True)
            self._proceedings.go_on()

    def find_spots(self, mid_game: bool) -> None:
        if not find_spots(self._station, self._memory, mid_game):
            raise CameraLost("The piles were not found: aim the camera at them.")
        self._mount = Mount()
        self._game.rewatch(self._memory.homes, self._memory.card_length)

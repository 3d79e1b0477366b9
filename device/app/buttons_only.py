"""Play with no camera: settling who slapped first, and practising."""

from collections.abc import Sequence
from contextlib import closing

from device.app.board import LiveGame, Phase
from device.app.moments import Moment
from device.app.requests import Correct, Halt
from device.app.scribe import Scribe
from device.app.station import Station
from device.core.cards import Callout
from device.core.events import Button, Press
from device.core.rulings import Ruling
from device.games.first_slap import FIRST_SLAP, RACE_NS, FirstSlap
from device.records.log_writer import LogWriter
from device.speech.announcer import Announcer
from device.speech.prompts import Prompt
from device.speech.ruling_text import CALLS, RulingText
from device.speech.voice import Name


def players_presses(moment: Moment, seats: Sequence[int], origin_ns: int) -> list[Press]:
    """As a game counts seats and time."""
    mine = [press for press in moment.presses if press.seat in seats and press.at_ns >= origin_ns]
    return [Press(press.at_ns - origin_ns, seats.index(press.seat) + 1, press.button) for press in mine]


def settle_slaps(station: Station, seats: Sequence[int], keeper: LogWriter, until_camera: bool = False) -> bool:
    """True if it ended because the camera came back."""
    setup, origin_ns = station.setup(seats), station.clock.now_ns()
    referee, slapped_ns = FirstSlap(setup), origin_ns - RACE_NS
    scribe = Scribe(
        station,
        keeper,
        LiveGame(keeper.begin(FIRST_SLAP.setup(setup.players, 0, setup.rules), "", station.board.source)),
        seats,
    )
    with station.offering(Phase.PLAYING, no="Finish"), closing(scribe):
        scribe.post()
        station.say(Prompt.BUTTONS_ONLY, cut=False)
        for moment in station.moments():
            for press in players_presses(moment, seats, origin_ns):
                referee.hear(press)
                slapped_ns = moment.heard_ns
            scribe.take(referee.advance(moment.heard_ns - origin_ns))
            if moment.tapped or _ends(moment):
                break
            if until_camera and moment.shot and moment.heard_ns - slapped_ns >= RACE_NS:
                return True
    return False


def _ends(moment: Moment) -> bool:
    if (request := moment.take(Correct)) is None:
        return False
    ends = isinstance(request, Halt) and request.type == "end"
    request.grant_if(ends, "With buttons only there are no cards to correct.")
    return ends


def practise(station: Station, seats: Sequence[int]) -> None:
    """A race for each callout. Nothing is logged."""
    station.say(Prompt.PRACTICE)
    for callout in Callout:
        station.say(Prompt.COUNT, CALLS[callout], cut=False)
        if (presses := _practice_race(station, seats)) is None:
            break
        for player, seat in enumerate(seats, 1):
            pressed = [press.button for press in presses if press.seat == player]
            calls = {button for button in pressed if button is not Button.SLAP}
            if Button.SLAP in pressed and station.config.player(seat).needs_callout and calls != {Button(callout)}:
                station.say(Name(seat), Prompt.WRONG_CALLOUT if calls else Prompt.NO_CALLOUT, cut=False)
    station.lamps.show()


def _practice_race(station: Station, seats: Sequence[int]) -> list[Press] | None:
    """Its presses, or None if the practice was stopped."""
    setup, origin_ns, over_ns, presses = station.setup(seats), station.clock.now_ns(), None, list[Press]()
    referee, announcer = FirstSlap(setup), Announcer(station.voice, station.lamps, setup, seats)
    for moment in station.moments():
        if moment.tapped:
            break
        for press in players_presses(moment, seats, origin_ns):
            presses.append(press)
            referee.hear(press)
        for ruling in (line for line in referee.advance(moment.heard_ns - origin_ns) if isinstance(line, Ruling)):
            announcer.announce(ruling)
            station.show(RulingText(setup).tell(ruling) or "")
            over_ns = over_ns or moment.heard_ns + RACE_NS
        if over_ns and moment.heard_ns > over_ns:
            return presses
    return None

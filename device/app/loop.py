"""The one loop: it gathers what has arrived into a tick, hands that to each mode, and publishes the state."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from device.app.box import Box
from device.app.gestures import Gesture, Gestures, Signal
from device.app.refusals import Why
from device.app.requests import Answer, Correct, Explain, Publish, Request
from device.app.tick import Mode, Tick
from device.core.time import MS, SECOND
from device.records.log.store import Source
from device.settings.pins import REFEREE
from device.wording.prompts import Prompt

BUSY_NS = 250 * MS  # For this long after an edge, a press or a tie window may be about to come due.
BUSY_NAP_S, IDLE_NAP_S = 0.002, 0.025
PUBLISH_NS = 100 * MS  # Most ticks change nothing. Rulings, presses and requests are published at once.
GOODBYE_NS = 2 * SECOND
POWER_OFF = 90  # The service switches the Pi off when `play` exits with this status.
RESTART = 91  # With this one it starts `play` again, to take up a restored backup.


class ShutDown(Exception):  # noqa: N818
    """Any mode may raise it. With a `status` the box says goodbye, and under the service exits with that status."""

    def __init__(self, status: int = 0) -> None:
        self.status = status


class App:
    def __init__(self, box: Box) -> None:
        self._box, self._gestures = box, Gestures()
        self._busy_until_ns = self._publish_ns = 0
        self._held_between_games = False

    def run(self, main: Mode[object], background: Sequence[Mode[None]] = ()) -> None:
        """Until `main` returns, or the box is shut down. The `background` modes see each tick before it does."""
        try:
            self._run(*background, main)
        except ShutDown as stop:
            self._box.watchdog.stopping()
            if stop.status:
                with suppress(ShutDown):
                    self._run(self._say_goodbye())
                if self._box.watchdog.supervised:
                    raise SystemExit(stop.status) from None

    def _run(self, *modes: Mode[object]) -> None:
        box = self._box
        with ExitStack() as running, suppress(StopIteration):
            running.callback(box.publish)
            for mode in modes:
                next(running.enter_context(closing(mode)))
            box.publish()
            while True:
                tick = self._next_tick()
                for mode in modes:
                    mode.send(tick)
                if request := tick.take(Request):
                    request.refuse(self._why_not(request))
                if tick.heard_ns >= self._publish_ns:
                    box.publish()
                    self._publish_ns = tick.heard_ns + PUBLISH_NS

    @property
    def _wants_a_frame(self) -> bool:
        return not (self._box.state.session and self._box.state.session.is_watching)

    def _next_tick(self) -> Tick:
        box, feed, clock = self._box, self._box.feed, self._box.clock
        if not ((feed and feed.backlog and self._wants_a_frame) or box.mailbox.has_news):
            clock.nap(BUSY_NAP_S if clock.now_ns() < self._busy_until_ns else IDLE_NAP_S)
        shot, now_ns = feed.take() if feed and self._wants_a_frame else None, clock.now_ns()
        for edge in (edges := box.health.see(box.panel.drain(), now_ns)):
            box.debouncer.add(edge)
            self._busy_until_ns = max(self._busy_until_ns, edge.at_ns + BUSY_NS)
        presses, heard_ns = box.debouncer.advance(now_ns - box.panel.lag_ns)
        # A referee's button that is stuck would turn every slap into a gesture.
        down = box.debouncer.is_down(REFEREE) and REFEREE not in box.health.troubles
        gestures, presses = self._gestures.read(heard_ns, presses, down)
        box.watchdog.feed(now_ns)
        box.lamps.tick(now_ns)
        if box.stopping:
            raise ShutDown
        self._switch_off_if_asked(gestures)
        box.state.shot = shot or (None if box.camera_problem else box.state.shot)
        tick = Tick(heard_ns, shot, bool(feed and feed.backlog), edges, presses, gestures, self._gestures.held)
        tick.input_lost = bool(box.health.take_doubts() + box.panel.take_losses())
        tick.request = box.mailbox.next_request()
        if tick.request or presses or gestures:
            self._publish_ns = 0
        if publish := tick.take(Publish):
            publish.grant()
        if answer := tick.take(Answer):
            prompt = box.state.prompt
            current = answer.prompt == prompt.id and answer.choice in prompt.choices
            answer.grant_if(current, Why.STALE_PROMPT)
            tick.choice = answer.choice if current else None
        return tick

    def _switch_off_if_asked(self, gestures: list[Gesture]) -> None:
        """Only on letting go, since the button is also held for as long as a player takes to press theirs."""
        if Signal.HOLD in gestures:
            self._held_between_games = self._box.state.session is None
            if self._held_between_games:
                self._box.speak(Prompt.LET_GO)
        if Signal.LET_GO in gestures and self._held_between_games:
            raise ShutDown(POWER_OFF)

    def _why_not(self, request: Request) -> Why:
        state = self._box.state
        if isinstance(request, Correct | Explain) and state.session is None:
            return Why.NO_GAME
        if state.occupied:
            return Why.OCCUPIED
        if state.source is not Source.PLAY:
            return Why.ONLY_A_DEMO
        return Why.BUSY if state.session and not isinstance(request, Correct | Explain) else Why.WAITING

    def _say_goodbye(self) -> Mode[None]:
        self._box.say(Prompt.GOODBYE)
        until_ns = self._box.clock.now_ns() + GOODBYE_NS
        while (yield).heard_ns < until_ns and self._box.voice.busy:
            pass

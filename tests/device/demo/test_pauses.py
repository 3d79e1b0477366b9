"""The demo's own loop on a clock that the test turns. A test is a generator, which is resumed at each of its naps."""

import pytest

from device.app import corrections
from device.app.loop import App, ShutDown
from device.app.modes.troubles import report_troubles
from device.app.opening import box_with
from device.app.requests import DemoPress, NewDemoGame
from device.app.state import State
from device.core.events import Button, Shown
from device.core.rulings import RoundBegan, Verdict
from device.core.time import MS, SECOND
from device.demo.mode import DemoMode
from device.demo.virtual import Virtual
from device.games.catalog import GAMES
from device.records.log.store import Source
from device.records.log.writer import open_writer
from device.settings.config import Config, Seat
from device.settings.saved_table import SavedTable
from device.settings.store import SettingsStore
from tests.executors import AtOnce

CARD_GAMES = [name for name, game in GAMES.items() if game.kinds]
STEP_NS, PAUSED_STEP_NS = 100 * MS, 3 * SECOND
LONGEST_GAP_S = 8  # To hear a verdict, take two piles and flip again.


class Demo(Virtual):
    def __init__(self, log):
        self._now_ns, self._log = 1000 * SECOND, log
        super().__init__()

    def now_ns(self):
        return self._now_ns

    def nap(self, _):
        if next(self._steps, "done") == "done":
            raise ShutDown
        self._now_ns += self._step_ns

    def run(self, steps, game, visitor=None, seed=1, step_ns=STEP_NS):
        self._steps, self._step_ns = steps, step_ns
        config = Config(seats=[Seat(), Seat()], game=game, sound={"volume": 0})
        self.state = State(Source.DEMO, SettingsStore(config), SavedTable(), visitor=visitor)
        with open_writer(self._log) as writer, box_with(self.state, self, self.panel, self) as self.box:
            self.box.watching = AtOnce()
            mode = DemoMode(self.box, self, writer, seed, lambda: True)
            App(self.box).run(mode.run(), [report_troubles(self.box, writer)])
        self.close()

    def lines(self, kind):
        return [line for line in self.state.session.record.lines if isinstance(line, kind)]

    def until(self, check, within_s=90):
        until_ns = self._now_ns + within_s * SECOND
        while not check():
            assert self._now_ns < until_ns, "it never happened"
            yield

    def wait(self, seconds):
        until_ns = self._now_ns + seconds * SECOND
        yield from self.until(lambda: self._now_ns >= until_ns)

    def next(self, kind):
        before = len(self.lines(kind))
        yield from self.until(lambda: len(self.lines(kind)) > before)
        return self.lines(kind)[before]

    def ask(self, request):
        self.box.mailbox.send(request)
        yield from self.until(request.answer.done)
        request.answer.result()

    def pause(self, seconds):
        corrections.pause(self.box, self.state.session, True)
        yield from self.wait(1)
        self._step_ns = PAUSED_STEP_NS
        yield from self.wait(seconds - 1)
        self._step_ns = STEP_NS
        assert self.state.problems == []
        corrections.pause(self.box, self.state.session, False)

    def seconds_to_the_next_card(self):
        """After the next verdict, by the game's clock."""
        verdict = yield from self.next(Verdict)
        card = yield from self.next(RoundBegan)
        return (card.at_ns - verdict.at_ns) / SECOND


@pytest.fixture
def demo(tmp_path):
    return Demo(tmp_path / "games.sqlite")


@pytest.mark.parametrize("game", CARD_GAMES)
def test_the_demo_keeps_its_pace_after_each_pause_of_a_minute(demo, game):
    gaps_s = []

    def steps():
        yield from demo.next(RoundBegan)
        for pause_s in (0, 60, 60):
            if pause_s:
                # This pause has hardly any frames, and cards that then skid on could have been flipped unseen.
                yield from demo.wait(0.8 * bool(GAMES[game].callouts))
                yield from demo.pause(pause_s)
                while (yield from demo.next(Shown)).laid < 0.5:  # The last card may have slid in the pause.
                    pass
            yield from demo.wait(0.8 * bool(GAMES[game].callouts))  # Until everyone's cards are down.
            for button in (Button.SLAP, *GAMES[game].callouts)[:2]:
                yield from demo.ask(DemoPress(button=Button(button)))
            gaps_s.append((yield from demo.seconds_to_the_next_card()))

    demo.run(steps(), game, visitor=1)
    before, *after = gaps_s
    assert (len(after), max(gaps_s) < LONGEST_GAP_S) == (2, True), gaps_s
    assert max(after) < before + 3  # A win has more to tidy than a slip.


def test_a_pause_in_the_middle_of_a_claim_holds_no_button_down_and_changes_no_verdict(demo):
    def steps():
        yield from demo.until(
            lambda: demo.box.debouncer.is_down((1, "slap")) or demo.box.debouncer.is_down((2, "slap"))
        )
        yield from demo.pause(15)
        yield from demo.next(Verdict)
        yield from demo.next(RoundBegan)
        assert demo.table.family.differences == []

    demo.run(steps(), "go-bananas")


def test_a_new_game_leaves_no_button_of_the_last_one_down(demo):
    def steps():
        yield from demo.ask(DemoPress(button=Button.SLAP))
        yield from demo.ask(NewDemoGame(seat=1))
        yield from demo.pause(15)
        assert not demo.box.debouncer.is_down((1, Button.SLAP))

    demo.run(steps(), "snap", visitor=1, step_ns=20 * MS)

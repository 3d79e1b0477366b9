"""What holds for every game on one pile, however it is played."""

from collections import defaultdict, deque
from random import Random

import pytest

from device.core import events
from device.core.events import Button, Event, Hidden, Press, Shown, TableEvent, Taken
from device.core.rulings import Amended, Outcome, Reopened, Result, Ruling, RunnerUp, Turn, Verdict
from device.core.time import MS, SECOND
from device.records.log.codec import decode, decode_setup, encode, encode_setup
from device.records.log.replay import replay
from device.referee.ending import Finish
from device.referee.referee import referee_for
from device.speech.transcript import Transcript
from device.wording.ruling_text import RulingText
from tests.benchmarks.pile_games import disagreement, referee_script, setup_for
from tests.benchmarks.rough_pile_play import rough_game
from tests.device.games.conservation import check_the_cards
from tests.device.games.counts import set_draw_cards, set_pile
from tests.sim.pile_players import PILE_GAMES, PilePlayers, pile_setup
from tests.sim.shortcut import events_of

FEW_FACES = ("jack-clubs", "jack-hearts", "queen-clubs", "5-clubs", "5-hearts", "3-spades", "joker", None)
PAUSES_MS = (0, 0, 1, 50, 100, 250, 400, 500, 700, 1000, 1500, 2000, 3000, 8000)  # The referee's own thresholds.

pytestmark = pytest.mark.parametrize("game", PILE_GAMES)


def simulated(game, seed):
    script = PilePlayers(setup_for(game, seed + 1), seed).script
    return script.setup, events_of(script, seed)


def chaotic(game, seed):
    rng, now_ns, happenings = Random(seed), 0, []
    head_starts_ms, house_rules = [rng.choice([0, 0, 400]) for _ in range(2 + seed % 5)], seed % 2 == 1
    rules = {"time_limit_s": rng.choice([None, 30]), "top_and_bottom": house_rules, "jokers": house_rules}
    setup = pile_setup(game, len(head_starts_ms), rng.choice([6, 12, 52]), head_starts_ms, **rules)
    for _ in range(rng.randint(1, 100)):
        now_ns += rng.choice(PAUSES_MS) * MS
        happenings += rng.choices([_card, _sighting, _slap, _correction], [6, 4, 5, 3])[0](rng, setup, now_ns)
    return setup, sorted(happenings, key=lambda event: event.at_ns)


def _shown(rng, at_ns, since_ns, moved=True):
    face = rng.choice(FEW_FACES)
    return Shown(at_ns, 1, since_ns, face, face and face.split("-")[0], moved, elsewhere=rng.random() < 0.6)


def _card(rng, setup, at_ns):
    since_ns = at_ns + rng.choice([0, 50, 600]) * MS
    return [Hidden(at_ns, 1), _shown(rng, since_ns + 60 * MS, since_ns)]


def _sighting(rng, setup, at_ns):
    since_ns = max(0, at_ns - rng.choice(PAUSES_MS) * MS)
    seen = [Hidden(at_ns, 1), Taken(at_ns, 1, since_ns), _shown(rng, at_ns, since_ns, rng.random() < 0.5)]
    return rng.choices([*seen, events.Stray(at_ns, since_ns)], [3, 3, 3, 1])


def _slap(rng, setup, at_ns):
    return [Press(at_ns, rng.choice(setup.seats), Button.SLAP if rng.random() < 0.9 else Button.GATOR)]


def _correction(rng, setup, at_ns):
    seat, verdict = rng.choice(setup.seats), rng.choice([None, None, *range(6)])
    weighted = [
        (events.Undo(at_ns, verdict), 4),
        (events.Redo(at_ns, verdict), 2),
        (events.GiveTo(at_ns, seat, verdict), 6),
        (set_draw_cards(at_ns, seat, rng.randint(-1, 7)), 3),
        (set_pile(at_ns, 1, rng.randint(-1, 7)), 1),
        (events.NameCard(at_ns, 1, rng.choice(["jack", "5", "nonsense"])), 1),
        (events.InputLost(at_ns, at_ns + rng.choice(PAUSES_MS) * MS), 1),
        (events.Answer(at_ns, (seat,)), 1),
        (events.CarriedOver(at_ns, 1, 500 + at_ns // MS, 0, 0, None), 0.1),
        (events.Pause(at_ns), 0.5),
        (events.Resume(at_ns), 3),
        (events.End(at_ns), 0.1),
    ]
    return rng.choices(*zip(*weighted, strict=True))


def games_of(game, simulations=8, chaos=15):
    yield from (simulated(game, seed) for seed in range(simulations))
    yield from (chaotic(game, seed) for seed in range(chaos))


def told(setup, happenings):
    referee = referee_for(setup)
    for event in happenings:
        referee.hear(event)
    return referee


def log_of(setup, happenings):
    return told(setup, happenings).advance(happenings[-1].at_ns + 60 * SECOND)


def test_simulated_games_agree_with_the_players_own_record(game):
    for seed in range(1, 41):
        players = PilePlayers(setup_for(game, seed), seed)
        assert disagreement(players, referee_script(players.script, seed)) is None, seed


def test_cards_that_are_missed_unread_or_taken_back_bring_no_wrong_verdict(game):
    tallies = [rough_game(game, seed)[0] for seed in range(6)]
    assert sum(tally["wrong"] for tally in tallies) == 0
    assert sum(tally["right"] for tally in tallies) > 10
    assert sum(tally["mishaps"] for tally in tallies) > 10


def test_cards_are_conserved_whatever_the_camera_reports(game):
    for number, (setup, happenings) in enumerate(games_of(game)):
        referee = told(setup, happenings)
        for event in happenings:
            check_the_cards(referee, referee.advance(event.at_ns))
            if number < 8:  # In fair play none goes missing.
                assert sum(referee.draw_cards) + referee.piles[1] == setup.cards


def check_that_it_hangs_together(setup, happenings, log):
    assert [line.at_ns for line in log] == sorted(line.at_ns for line in log)
    assert sum(isinstance(line, Event) for line in log) == len(happenings)
    verdicts = [line for line in log if isinstance(line, Verdict)]
    assert [verdict.number for verdict in verdicts] == sorted({verdict.number for verdict in verdicts})
    assert all(verdict.outcome in (Outcome.WIN, Outcome.SLIP, Outcome.VOID, Outcome.PLAY_ON) for verdict in verdicts)
    assert all(not verdict.spots for verdict in verdicts if verdict.outcome is Outcome.VOID)
    if not any(isinstance(event, events.CarriedOver) for event in happenings):
        won = [verdict.round for verdict in verdicts if verdict.outcome is Outcome.WIN]
        assert len(won) == len(set(won))
        endings = [type(line) for line in log if isinstance(line, Result | Reopened)]
        assert endings == ([Result, Reopened] * len(endings))[: len(endings)]
    assert all(0 <= line.behind_ns <= SECOND for line in log if isinstance(line, RunnerUp))
    assert all(line.chances in (None, 1, 2, 3, 4) for line in log if isinstance(line, Turn))
    assert all(RulingText(setup).tell(line) for line in log if isinstance(line, Verdict | Amended | Result))


def test_the_referee_never_fails_or_loops_and_what_it_says_hangs_together(game, monkeypatch):
    timer, steps_left = Finish.timer, 0  # Every step of the referee's work looks at this.

    def counted(*arguments):
        nonlocal steps_left
        steps_left -= 1
        assert steps_left > 0, "the referee is going round in circles"
        return timer(*arguments)

    monkeypatch.setattr(Finish, "timer", counted)
    for setup, happenings in games_of(game, chaos=40):
        steps_left = 20 * len(happenings)
        check_that_it_hangs_together(setup, happenings, log_of(setup, happenings))


def test_every_ruling_can_be_spoken(game):
    for setup, happenings in games_of(game, simulations=1, chaos=12):
        transcript, log = Transcript(setup), log_of(setup, happenings)
        spoken = [said for line in log if isinstance(line, Ruling) for said in transcript.hear(line)]
        assert spoken or not any(isinstance(line, Verdict) for line in log)


def test_delaying_and_interleaving_the_sources_changes_nothing(game):
    rng = Random(0)
    for setup, happenings in games_of(game):
        sources, referee, log = defaultdict(deque), referee_for(setup), []
        for event in happenings:
            sources[event.seat if isinstance(event, Press) else str(isinstance(event, TableEvent))].append(event)
        while waiting := [source for source in sources.values() if source]:
            log += referee.advance(min(source[0].at_ns for source in waiting) - rng.choice([1, 1, 10**7, 10**9]))
            source = rng.choice(waiting)
            for _ in range(min(len(source), rng.choice([1, 1, 3, 50]))):
                referee.hear(source.popleft())
        assert log + referee.advance(happenings[-1].at_ns + 60 * SECOND) == log_of(setup, happenings)


def test_replaying_a_stored_log_gives_the_same_game(game):
    for setup, happenings in games_of(game, simulations=4, chaos=8):
        log = log_of(setup, happenings)
        replayed = replay(decode_setup(encode_setup(setup)), [decode(*encode(line)) for line in log])
        assert replayed.again == replayed.logged == [line for line in log if isinstance(line, Ruling)]


def test_undoing_a_verdict_and_redoing_it_at_once_changes_no_count(game):
    for seed in range(8):
        setup, happenings = simulated(game, seed)
        verdicts = [line for line in log_of(setup, happenings) if isinstance(line, Verdict)]
        twice = [kind(it.at_ns + n, it.number) for it in verdicts for n, kind in ((1, events.Undo), (2, events.Redo))]
        log = log_of(setup, sorted([*happenings, *twice], key=lambda event: event.at_ns))
        assert [it.draw_cards for it in log if isinstance(it, Verdict)] == [it.draw_cards for it in verdicts]

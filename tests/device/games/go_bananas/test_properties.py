"""What holds for every game, however it is played."""

from collections import defaultdict, deque
from dataclasses import replace
from random import Random

import pytest

from device.core.events import Callout, Event, Press, TableEvent
from device.core.rulings import (
    Amended,
    Asked,
    Outcome,
    Refused,
    Reopened,
    Result,
    Ruling,
    RunnerUp,
    Told,
    Verdict,
)
from device.games.rulebook import Rulebook
from device.records.log.codec import decode, decode_setup, encode, encode_setup
from device.records.log.replay import replay
from device.referee import deciding, races, verdicts
from device.referee.ending import Finish
from device.referee.referee import referee_for
from device.tracking.counts import BOX, pile
from device.wording.ruling_text import RulingText
from tests.device.games.conservation import check_the_cards
from tests.device.games.go_bananas.games import Game, chaotic, simulated


def kinds(simulations, chaos):
    """Chaos keeps every story alive, so each such game takes about a second."""
    games = [(simulated, range(simulations)), (chaotic, range(chaos))]
    return pytest.mark.parametrize(("make", "seeds"), games, ids=["simulated", "chaotic"])


either_kind = kinds(3, 6)


def for_many(make, seeds):
    """Runs the decorated check at once, on the game of each seed."""

    def run(check):
        for seed in seeds:
            try:
                check(make(seed), Random(seed))
            except Exception as error:
                error.add_note(f"The game is {make.__name__}({seed}).")
                raise

    return run


def told_everything(game):
    referee = referee_for(game.setup)
    for event in game.events:
        referee.hear(event)
    return referee


def log_of(game):
    return told_everything(game).advance(game.end_ns)


@kinds(8, 24)
def test_cards_are_conserved_whatever_the_camera_reports(make, seeds):
    @for_many(make, seeds)
    def check(game, rng):
        referee = told_everything(game)
        for event in game.events:
            check_the_cards(referee, referee.advance(event.at_ns))
            if make is simulated:  # In fair play only Splat and the deal leave cards out.
                assert referee.game.cards[BOX] <= game.setup.cards % len(game.setup.players) or splat_was_won(referee)


def splat_was_won(referee):
    return any(verdict.callout is Callout.SPLAT for verdict in referee.game.verdicts(0))


@kinds(3, 24)
def test_the_referee_never_fails_or_loops_and_what_it_says_hangs_together(make, seeds, monkeypatch):
    timer, steps_left = Finish.timer, 0  # Every step of the referee's work looks at this.

    def counted(*arguments):
        nonlocal steps_left
        steps_left -= 1
        assert steps_left > 0, "the referee is going round in circles"
        return timer(*arguments)

    monkeypatch.setattr(Finish, "timer", counted)

    @for_many(make, seeds)
    def check(game, rng):
        nonlocal steps_left
        steps_left = 20 * len(game.events)
        log = log_of(game)
        assert [line.at_ns for line in log] == sorted(line.at_ns for line in log)
        assert sum(isinstance(line, Event) for line in log) == len(game.events)
        verdicts = [line for line in log if isinstance(line, Verdict)]
        assert [verdict.number for verdict in verdicts] == list(range(1, len(verdicts) + 1))
        closed = set()
        for verdict in verdicts:  # In a closed round it can only be unsure, of a flip that may have followed unseen.
            assert verdict.outcome in (Outcome.VOID, Outcome.PLAY_ON) or verdict.round not in closed
            closed |= {verdict.round} if verdict.outcome in (Outcome.WIN, Outcome.TIE, Outcome.VOID) else set()
        endings = [type(line) for line in log if isinstance(line, Result | Reopened)]
        assert endings == ([Result, Reopened] * len(endings))[: len(endings)]
        assert all(line.behind_ns >= 0 for line in log if isinstance(line, RunnerUp))
        spoken = [line for line in log if isinstance(line, Verdict | Amended | Result | Asked | Refused | Told)]
        assert all(RulingText(game.setup).tell(line) for line in spoken)


@either_kind
def test_delaying_and_interleaving_the_sources_changes_nothing(make, seeds):
    @for_many(make, seeds)
    def check(game, rng):
        sources = defaultdict(deque)
        for event in game.events:
            sources[event.seat if isinstance(event, Press) else str(isinstance(event, TableEvent))].append(event)
        referee, log = referee_for(game.setup), []
        while waiting := [source for source in sources.values() if source]:
            log += referee.advance(min(source[0].at_ns for source in waiting) - rng.choice([1, 1, 10**7, 10**9]))
            source = rng.choice(waiting)
            for _ in range(min(len(source), rng.choice([1, 1, 3, 50]))):
                referee.hear(source.popleft())
        assert log + referee.advance(game.end_ns) == log_of(game)


@either_kind
def test_replaying_a_stored_log_gives_the_same_game(make, seeds):
    @for_many(make, seeds)
    def check(game, rng):
        log = log_of(game)
        replayed = replay(decode_setup(encode_setup(game.setup)), [decode(*encode(line)) for line in log])
        assert replayed.again == replayed.logged == [line for line in log if isinstance(line, Ruling)]


def renumbered(game, seats, spots):
    """The same people doing the same things, under other numbers. Each map is from old to new."""
    setup = game.setup
    players = tuple(setup.player(old) for old in sorted(seats, key=seats.get))
    spot_seats = tuple(seats[setup.seat_at(old)] for old in sorted(spots, key=spots.get))
    maps = {"seat": seats, "towards": seats, "spot": spots}
    events = [
        replace(event, **{key: new[old] for key, new in maps.items() if (old := getattr(event, key, None))})
        for event in game.events
    ]
    return Game(replace(setup, players=players, spot_seats=spot_seats), events)


def story(game, seats, spots):
    """The rulings under these numbers, in a form that does not depend on the order of seats or spots."""
    lines, notices = [], []
    for line in log_of(game):
        line = replace(line.verdict, at_ns=line.at_ns) if isinstance(line, Amended) else line
        if isinstance(line, Verdict):
            piles = {spots[spot] for spot in line.spots}
            told = line.outcome, line.reason, line.callout, [seats[seat] for seat in line.seats], piles
        elif isinstance(line, RunnerUp):
            told = seats[line.slap.seat], line.behind_ns
        elif isinstance(line, Result):
            told = {seats[seat] for seat in line.winners}
        elif isinstance(line, Told):
            notices.append((line.at_ns, seats[line.seat], line.notice))
            continue
        elif isinstance(line, Ruling):
            told = type(line)
        else:
            continue
        lines.append(
            (line.at_ns, told, {seats[n]: cards for n, cards in enumerate(getattr(line, "draw_cards", ()), 1)})
        )
    return lines, sorted(notices)


def moves_cards(told):
    return isinstance(told, tuple) and told[0] in (Outcome.WIN, Outcome.TIE, Outcome.SLIP)


def shuffled(numbers, rng):
    return dict(zip(numbers, rng.sample(numbers, len(numbers)), strict=True))


def unchanged(numbers):
    return {number: number for number in numbers}


def never_simultaneous(game):
    """Equal times are a stated tie-break, so each event is moved by its own few nanoseconds."""
    events = [
        replace(event, **{key: getattr(event, key) + n for key in ("at_ns", "since_ns") if hasattr(event, key)})
        for n, event in enumerate(game.events)
    ]
    return Game(game.setup, events)


@either_kind
def test_renumbering_the_seats_only_renumbers_the_rulings(make, seeds):
    @for_many(make, seeds)
    def check(game, rng):
        game, seats, spots = never_simultaneous(game), shuffled(game.setup.seats, rng), unchanged(game.setup.spots)
        assert story(renumbered(game, seats, spots), unchanged(seats), spots) == story(game, seats, spots)


@either_kind
def test_renumbering_their_spots_too_changes_nothing_before_a_stated_tie_break(make, seeds, monkeypatch):
    largest, share, tie_breaks_ns = deciding.largest, Rulebook.share, []

    def watched(story, matches):
        cards = [sum(story.counts[pile(spot)].likeliest for spot in match.spots) for match in matches]
        if cards.count(max(cards)) > 1:
            tie_breaks_ns.append(story.round.began_ns)
        return largest(story, matches)

    def watched_sharing(rulebook, seats, piles):
        if len(seats) > 1 and len(set(piles.values())) < len(piles):
            tie_breaks_ns.append(0)
        return share(rulebook, seats, piles)

    for module in (deciding, races, verdicts):
        monkeypatch.setattr(module, "largest", watched)
    monkeypatch.setattr(Rulebook, "share", watched_sharing)

    @for_many(make, seeds)
    def check(game, rng):
        setup, game = game.setup, never_simultaneous(game)
        seats, spots = shuffled(setup.seats, rng), shuffled(setup.spots, rng)
        for seat in setup.seats:  # The first of a player's two spots stays the first.
            spots |= zip(setup.spots_of(seat), sorted(spots[spot] for spot in setup.spots_of(seat)), strict=True)
        tie_breaks_ns.clear()
        ours = story(game, seats, spots)
        theirs = story(renumbered(game, seats, spots), unchanged(seats), unchanged(spots))
        until_ns = min(tie_breaks_ns, default=game.end_ns)
        if make is chaotic:  # The tracker's limits cut in the order of the spots, which can change a doubt.
            ours, theirs = ([[line for line in lines if moves_cards(line[1])]] for lines, _ in (ours, theirs))
        for our, their in zip(ours, theirs, strict=True):
            assert [line for line in our if line[0] < until_ns] == [line for line in their if line[0] < until_ns]

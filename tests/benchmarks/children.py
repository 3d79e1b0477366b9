"""Whether the practice makes a game of it for a small child: `python -m tests.benchmarks.children`.

Before every game a new family switches on a fresh box, joins, practises, and says yes to each offer, by its buttons
alone. They then play a rough game under the settings that the box saved.
"""

import tempfile
from collections import Counter
from functools import partial
from random import Random

import pytest
import typer

from device.cli.play import play
from device.core.events import Button
from device.core.rulings import Outcome, Verdict
from device.core.time import MS
from device.games.catalog import DEFAULT_GAME
from device.settings import config
from device.settings.home import OWN_DECK, table_file
from device.settings.saved_table import SavedTable
from device.wording.prompts import Prompt
from tests.benchmarks.rough_play import as_events, as_frames
from tests.device.app.family import Family
from tests.sim.children import HABITS, NOTICES, Child, YoungFamily, reaction_ns

TABLES = ((1, 1), (1, 2), (1, 3), (2, 2))  # Children and adults.
MOST_FINED, LEAST_OF_A_SHARE = 1 / 20, 1 / 2
CALLS = {f"(aloud) {Prompt.COUNT} {button.label}": call for call, button in DEFAULT_GAME.callouts.items()}
QUESTION, FINISHED = f"{Prompt.YES_OR_NO}", "Lay a card"


def practise(family, players, children, rng):
    """The steps of a family that does as it is asked."""
    for seat in range(1, players + 1):
        yield from family.press(seat, children[seat].button("bananas", rng) if seat in children else Button.SLAP)
    yield from family.tap()
    yield from family.hears(Prompt.PRACTISE)
    adult = next(seat for seat in range(1, players + 1) if seat not in children)
    yield from family.press(adult)
    heard = len(family.said)
    for _ in family.wait(300):
        lines, heard = [line for line in family.said[heard:] if line.startswith("(aloud)")], len(family.said)
        for line in lines:
            if FINISHED in line:
                return
            if QUESTION in line:
                family.push(adult, after_ms=900)
            for seat in range(1, players + 1) if line in CALLS else ():
                after_ms = reaction_ns(seat in children, rng) / MS
                if seat not in children:
                    family.claim(seat, CALLS[line], after_ms)
                elif rng.random() < NOTICES:
                    family.push(seat, children[seat].button(CALLS[line], rng), after_ms)
        yield
    raise AssertionError(f"The practice did not end: {family.said[-6:]}")


def after_practice(players, children, rng):
    """The players, as the box has saved them."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLAPREF_HOME", home)
        SavedTable(deck=OWN_DECK).kept_in(table_file()).save()
        family = Family(lambda *_: play(port=0), patch)
        family.run(practise(family, players, children, rng))
        return [config.load().player(seat) for seat in range(1, players + 1)]


def one_game(young, adults, seed, practice=True, rendered=False):
    """What happened to its children, taken together."""
    rng, players = Random(f"family {seed}"), young + adults
    children = {seat: Child(rng.choice(HABITS)) for seat in rng.sample(range(1, players + 1), young)}
    saved = after_practice(players, children, rng) if practice else map(config.Config().player, range(1, players + 1))
    setup = DEFAULT_GAME.setup(list(saved))
    played = (as_frames if rendered else as_events)(setup, seed, players=partial(YoungFamily, children=children))
    family, verdicts = played.family, [line for line in played.log if isinstance(line, Verdict)]
    tally = Counter(right=len(family.right_claims), verdicts=len(verdicts), stuck=played.stuck)
    if played.stuck:
        print(f"seed {seed}: no result")
    for verdict in verdicts:
        tally["voids in all"] += verdict.outcome is Outcome.VOID
        if verdict.slaps and (verdict.slaps[0].seat, verdict.slaps[0].at_ns) in family.right_claims:
            tally[verdict.outcome.value] += 1
    winners = family.holding if len(family.holding) == 1 else played.referee.result and played.referee.result.winners
    tally["games"] = sum(seat in children for seat in winners or ()) / len(winners or [None])
    tally["one button"] = sum(not setup.player(seat).needs_callout for seat in children)
    tally["head start"] = sum(bool(setup.player(seat).head_start_ms) for seat in children)
    tally["adults helped"] = sum(setup.player(seat).head_start_ms > 0 for seat in setup.seats if seat not in children)
    return tally


def main(
    games: int = 200,
    first_seed: int = 0,
    practice: bool = typer.Option(True, help="Without it, the targets are missed."),
    rendered: bool = typer.Option(False, help="Play from frames. A game takes minutes."),
):
    missed = False
    for young, adults in TABLES:
        total = Counter()
        for seed in range(first_seed, first_seed + games):
            total.update(one_game(young, adults, seed, practice, rendered))
        fined, share, even = total["slip"] / total["right"], total["games"] / games / young, 1 / (young + adults)
        missed |= fined > MOST_FINED or share < LEAST_OF_A_SHARE * even
        print(
            f"{young} children and {adults} adults: fined in {total['slip']} of {total['right']} right claims",
            f"({fined:.2%}), and a child wins {share:.1%} of {games} games, where even is {even:.1%}.\n  {dict(total)}",
            flush=True,
        )
    raise typer.Exit(missed)


if __name__ == "__main__":
    typer.run(main)

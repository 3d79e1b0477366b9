"""Go Bananas! as the rest of Slapref sees it."""

from device.core.events import Callout
from device.games.game import CalloutButton, Game, Wording
from device.games.go_bananas.cards import KINDS, USUAL_DECK
from device.games.go_bananas.rulebook import GoBananas
from device.games.setup import usual_spots

GO_BANANAS = Game(
    name="go-bananas",
    rules_version=5,
    wording=Wording(
        title="Go Bananas!",
        how_to_play="Everyone flips a card at once. When two top cards make a pair, slap and press its callout.",
        how_to_win="The last player with cards wins.",
        kinds="red-N, blue-N or gator-N (N from 1 to 9), wild-gator, fresh-banana, rotten-banana",
    ),
    rulebook=GoBananas,
    layout=usual_spots,
    house_rules=(
        "tie_window_ms",
        "callout_window_ms",
        "time_limit_s",
        "cool_off",
        "gator_takes_all",
        "nobody_out",
        "by_the_book",
    ),
    callouts={
        Callout.BANANAS: CalloutButton(
            "Go Bananas!", "a red and a blue monkey with the same number", ("red-2", "blue-2")
        ),
        Callout.GATOR: CalloutButton(
            "Gotcha Gator!",
            "a gator and a monkey with the same number",
            ("gator-3", "red-3"),
            "The wild gator catches any monkey.",
        ),
        Callout.SPLAT: CalloutButton("Splat!", "a fresh and a rotten banana", ("fresh-banana", "rotten-banana")),
    },
    kinds=KINDS,
    usual_deck=USUAL_DECK,
    kind_of=lambda _, meaning: meaning if meaning in KINDS else None,
)

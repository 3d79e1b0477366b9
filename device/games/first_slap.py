"""Buttons only, for any slap game: there are no cards to see."""

from device.games.game import Game, Wording

FIRST_SLAP = Game(
    name="first-slap",
    rules_version=5,
    wording=Wording(
        title="Buttons only",
        how_to_play="Play any slap game. Slapref says who slapped first, and the table says whether they were right.",
        how_to_win="Whoever was first most often wins.",
        score="slaps",
    ),
    rulebook=None,
    layout=lambda _: (),
    house_rules=("tie_window_ms",),
)

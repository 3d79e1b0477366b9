"""What a game is to the rest of Slapref: one `Game` value, with a `Rulebook` for each time it is played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from device.core.events import Callout, Kind
from device.games.house_rules import HouseRules
from device.games.rulebook import Rulebook
from device.games.setup import Player, Setup


@dataclass(frozen=True)
class CalloutButton:
    label: str  # As it is shouted.
    claims: str  # The cards that it claims, in words.
    example: tuple[Kind, ...]  # Such cards, for a picture.
    also: str = ""  # A sentence on what else it claims.


@dataclass(frozen=True)
class PatternExample:
    cards: tuple[Kind, ...]  # In the order in which they are laid.
    house_rule: str | None = None  # Without which it is not played.


@dataclass(frozen=True)
class Wording:
    """The words that only this game knows. Whole rulings are worded in device.wording."""

    title: str
    how_to_play: str
    how_to_win: str
    score: str = "cards"  # What `Referee.draw_cards` counts.
    patterns: Mapping[str, str] = field(default_factory=dict)  # For each `Verdict.pattern`.
    pattern_rules: Mapping[str, str] = field(default_factory=dict)  # Said the first time a player wins by each.
    challenge: str = ""  # How to answer one, in a game that has them.
    not_there: str = "No match."  # Said after a slip.
    kinds: str = ""  # How the kinds are spelt, for someone mapping a deck's faces to them.


def _no_kind(face: str, meaning: str | None) -> None:
    return None


@dataclass(frozen=True)
class Game:
    name: str  # In commands, the configuration, recordings and the log.
    rules_version: int  # Raised whenever the same events could be ruled differently.
    wording: Wording
    rulebook: Callable[[Setup], Rulebook] | None  # With none, there are no cards, and the first slap scores.
    layout: Callable[[int], tuple[int, ...]]  # Whose each spot is, for this many players.
    house_rules: tuple[str, ...]  # The fields of `HouseRules` that it obeys.
    callouts: Mapping[Callout, CalloutButton] = field(default_factory=dict)  # With none, a slap alone is a claim.
    patterns: Mapping[str, PatternExample] = field(default_factory=dict)  # What a slap alone claims.
    chances: Mapping[Kind, int] = field(default_factory=dict)  # To answer each card that is a challenge.
    kinds: tuple[Kind, ...] = ()  # With none, it needs no camera.
    usual_deck: Mapping[Kind, int] = field(default_factory=dict)  # How many of each kind.
    kind_of: Callable[[str, str | None], Kind | None] = _no_kind  # From a face's name, and its meaning in deck.toml.

    def setup(
        self,
        players: Sequence[Player],
        cards: int | None = None,
        rules: HouseRules | None = None,
        spot_seats: Sequence[int] | None = None,
    ) -> Setup:
        """Raises ValueError, in words for the owner, if the game cannot be played like this."""
        usual = self.layout(len(players))
        spots = usual if spot_seats is None else tuple(spot_seats)
        cards = sum(self.usual_deck.values()) if cards is None else cards
        setup = Setup(tuple(players), spots, cards, rules or HouseRules(), self.name)
        if sorted(spots) != sorted(usual):
            raise ValueError(
                f"with {len(players)} players, {self.wording.title} needs spots for seats {list(usual)} "
                f"(0 is a spot with no seat), and not {list(spots[:20])}"
            )
        return setup

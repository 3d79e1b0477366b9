"""The rules in which the three games differ. What they share is in rulebook.py."""

from collections.abc import Sequence
from functools import partial

from device.core.events import Kind
from device.games.game import Game, PatternExample, Wording
from device.games.one_pile.cards import KINDS, USUAL_DECK, Pattern, Rules, kind_of
from device.games.one_pile.rulebook import OnePile
from device.games.pack import JOKER, RANKS
from device.games.setup import MIDDLE

PIPS = {rank: pips for pips, rank in enumerate(RANKS[:10], 1)}


def _ends_match(cards: Sequence[Kind]) -> bool:
    return cards[0] == cards[-1]


def _add_to_ten(cards: Sequence[Kind]) -> bool:
    return all(card in PIPS for card in cards) and sum(PIPS[card] for card in cards) == 10


def _game(name: str, title: str, slap_when: str, not_there: str, rules: Rules, challenge: str = "") -> Game:
    return Game(
        name=name,
        rules_version=3,
        wording=Wording(
            title=title,
            how_to_play=f"Take turns to lay a card on the pile. {slap_when}",
            how_to_win="The last player with cards wins.",
            patterns={pattern.name: pattern.words for pattern in rules.patterns},
            pattern_rules={pattern.name: pattern.rule for pattern in rules.patterns},
            challenge=challenge,
            not_there=not_there,
            kinds="a face named like ace-spades, 10-hearts, queen-clubs or joker is that card",
        ),
        rulebook=partial(OnePile, rules),
        layout=lambda _: (MIDDLE,),
        house_rules=("time_limit_s", *(its.house_rule for its in rules.patterns if its.house_rule)),
        patterns={its.name: PatternExample(its.example, its.house_rule) for its in rules.patterns},
        chances=rules.chances,
        kinds=KINDS,
        usual_deck=USUAL_DECK,
        kind_of=kind_of,
    )


SNAP = _game(
    "snap",
    "Snap",
    "Slap when the top two match.",
    "No match.",
    Rules((Pattern("snap", "Snap!", "The top two cards match.", (-2, -1), _ends_match, ("7", "7")),)),
)

SLAPJACK = _game(
    "slapjack",
    "Slapjack",
    "Slap when it is a jack.",
    "No jack.",
    Rules((Pattern("jack", "A jack!", "The top card is a jack.", (-1,), lambda cards: cards[0] == "jack", ("jack",)),)),
)

RATSCREW = _game(
    "ratscrew",
    "Egyptian Ratscrew",
    "Slap a double or a sandwich. A jack, queen, king or ace is a challenge.",
    "No match.",
    Rules(
        patterns=(
            Pattern("double", "A double!", "The top two cards match.", (-2, -1), _ends_match, ("7", "7")),
            Pattern(
                "sandwich",
                "A sandwich!",
                "Two cards match, with one between.",
                (-3, -2, -1),
                _ends_match,
                ("7", "3", "7"),
            ),
            Pattern(
                "king-and-queen",
                "King and queen!",
                "A king and a queen are together.",
                (-2, -1),
                lambda cards: set(cards) == {"king", "queen"},
                ("king", "queen"),
                "king_and_queen",
            ),
            Pattern(
                "top-and-bottom",
                "Top and bottom!",
                "The top card matches the first one laid.",
                (0, -1),
                _ends_match,
                ("4", "9", "2", "4"),
                "top_and_bottom",
            ),
            Pattern("ten", "Ten!", "The top two cards add up to ten.", (-2, -1), _add_to_ten, ("4", "6"), "tens"),
            Pattern(
                "joker",
                "A joker!",
                "The top card is a joker.",
                (-1,),
                lambda cards: cards[0] == JOKER,
                (JOKER,),
                "jokers",
            ),
        ),
        chances={"jack": 1, "queen": 2, "king": 3, "ace": 4},
    ),
    challenge="A jack, queen, king or ace saves you.",
)

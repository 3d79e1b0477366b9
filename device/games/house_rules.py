"""Every house rule, declared once. The configuration, the page, recordings and the log all use this class."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class HouseRule:
    """What a settings form or an example file needs to know about one rule."""

    label: str
    help: str
    limits: tuple[int, int] | None = None  # A rule without limits is on or off.


def _rule(default: int | None, label: str, help: str, limits: tuple[int, int] | None = None) -> Any:
    return field(default=default, metadata={"rule": HouseRule(label, help, limits)})


def check_range(name: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name} is {value}, but must be from {low} to {high}")


@dataclass(frozen=True)
class HouseRules:
    """One table serves all games. Each game reads only the rules that its `Game.house_rules` names."""

    tie_window_ms: int = _rule(
        10, "Tie window", "Slaps this close are a tie. Buttons that cannot time so finely widen it.", (0, 200)
    )
    callout_window_ms: int = _rule(
        1000, "Callout window", "The longest gap between a slap and its callout.", (50, 5000)
    )
    time_limit_s: int | None = _rule(None, "Time limit", "Playing time before the cards are counted.", (1, 86_400))
    cool_off: bool = _rule(False, "Cool-off", "From a player's third slip on, each also costs the next round.")
    gator_takes_all: bool = _rule(False, "Gator takes all", "Gotcha Gator! wins every pile.")
    nobody_out: bool = _rule(False, "Nobody is out", "A player with no cards can slap back in.")
    by_the_book: bool = _rule(False, "By the book", "Every mistaken slap costs a card, early or not.")
    king_and_queen: bool = _rule(False, "King and queen", "Slap a king and a queen together, in either order.")
    top_and_bottom: bool = _rule(False, "Top and bottom", "Slap a card that matches the first one laid.")
    tens: bool = _rule(False, "Tens", "Slap two cards that add up to ten. An ace is one.")
    jokers: bool = _rule(False, "Jokers", "Slap a joker.")

    def __post_init__(self) -> None:
        for name, rule in HOUSE_RULES.items():
            if rule.limits and (value := getattr(self, name)) is not None:
                check_range(name, value, *rule.limits)


HOUSE_RULES: dict[str, HouseRule] = {its.name: its.metadata["rule"] for its in fields(HouseRules)}

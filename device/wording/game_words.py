"""The sentences that belong to one game, made from its `Game` value. Each has a clip."""

from device.core.events import Callout
from device.games.game import Game


def shout(game: Game, pattern: str) -> str:
    """What the cards made, such as "A sandwich!"."""
    words = game.wording.patterns.get(pattern, pattern)
    return f"{words[:1].upper()}{words[1:].rstrip('.!')}!"


def callout_rule(game: Game, callout: Callout) -> str:
    button = game.callouts[callout]
    return f"{button.label.rstrip('!')} is for {button.claims}."


def calls(game: Game) -> list[str]:
    """Those that a short verdict may open with."""
    return [game.wording.not_there, *(button.label for button in game.callouts.values())]


def texts_of(game: Game) -> list[str]:
    wording = game.wording
    texts = [
        wording.not_there,
        *(shout(game, pattern) for pattern in wording.patterns),
        *wording.pattern_rules.values(),
    ]
    for callout, button in game.callouts.items():
        texts += [button.label, button.not_there, callout_rule(game, callout)]
    return [text for text in (*texts, wording.challenge) if text]

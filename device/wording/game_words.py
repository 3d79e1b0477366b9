"""The sentences that belong to one game, made from its `Game` value. Each has a clip."""

from device.games.game import CalloutButton, Game


def shout(game: Game, pattern: str) -> str:
    """What the cards made, such as "A sandwich!"."""
    words = game.wording.patterns.get(pattern, pattern)
    return f"{words[:1].upper()}{words[1:].rstrip('.!')}!"


def callout_rule(button: CalloutButton) -> str:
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
    for button in game.callouts.values():
        texts += [button.label, callout_rule(button), button.also]
    return [text for text in (*texts, wording.challenge) if text]

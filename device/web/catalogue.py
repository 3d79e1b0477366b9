"""The route that describes every game, so that the page needs to know none of them."""

from dataclasses import fields

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from device.core.events import Button, Kind
from device.decks.printable import PICTURES
from device.games.catalog import GAMES
from device.games.game import Game
from device.games.house_rules import HOUSE_RULES, HouseRules
from device.games.setup import MAX_PLAYERS, MIDDLE
from device.wording.phrases import CHALLENGE_RULE, Phrase

OPTIONAL = {its.name for its in fields(HouseRules) if its.default is None}


def list_games(_: Request) -> Response:
    return JSONResponse({"games": [_game(game) for game in GAMES.values()]})


def _game(game: Game) -> dict[str, object]:
    spots, wording = game.layout(MAX_PLAYERS), game.wording
    callouts = [
        {"button": button, "label": its.label, "claims": its.claims, "also": its.also, "cards": its.example}
        for button, its in game.callouts.items()
    ]
    return {
        "name": game.name,
        "title": wording.title,
        "goal": wording.how_to_win,
        "how": wording.how_to_play,
        "score": wording.score,
        "piles": "none" if not spots else "shared" if MIDDLE in spots else "own",
        "buttons": [*callouts, {"button": Button.SLAP, "label": "Slap", "claims": None, "also": "", "cards": []}],
        "patterns": [_pattern(game, name) for name in game.patterns],
        "challenge": _challenge(game) if game.chances else None,
        "kinds": [_kind(kind) for kind in game.kinds],
        "house_rules": [_house_rule(key) for key in game.house_rules],
    }


def _pattern(game: Game, name: str) -> dict[str, object]:
    label, claims, its = game.wording.patterns[name], game.wording.pattern_rules[name], game.patterns[name]
    return {"label": label, "claims": claims, "cards": its.cards, "house_rule": its.house_rule}


def _challenge(game: Game) -> dict[str, object]:
    cards = [{"kind": kind, "chances": chances} for kind, chances in game.chances.items()]
    return {"label": Phrase.CHALLENGE, "rule": CHALLENGE_RULE, "answer": game.wording.challenge, "cards": cards}


def _kind(kind: Kind) -> dict[str, object]:
    picture = f"/cards/{kind}.png" if (PICTURES / f"{kind}.png").exists() else None
    return {"kind": kind, "label": kind.replace("-", " ").capitalize(), "picture": picture}


def _house_rule(key: str) -> dict[str, object]:
    rule = HOUSE_RULES[key]
    low, high = rule.limits or (None, None)
    return {
        "key": key,
        "label": rule.label,
        "help": rule.help,
        "type": "number" if rule.limits else "switch",
        "min": low,
        "max": high,
        "unit": key.rpartition("_")[2] if rule.limits else None,
        "optional": key in OPTIONAL,
    }

"""The cards, as the page shows them. It is never told of a pair that nobody has claimed."""

from collections.abc import Mapping
from typing import Any

from device.account import Account
from device.game import Game
from device.play.evidence import CardPicture
from device.referee.cards import KINDS
from device.referee.ledger import pile
from device.shelf import KnownDeck


def overview(game: Game, deck: KnownDeck, cards: Mapping[int, CardPicture], seconds_left: int | None) -> dict[str, Any]:
    referee, kinds, piles = game.referee, game.referee.tops, []
    for spot, (x, y) in enumerate(game.watcher.homes, 1):
        count, card = referee.ledger[pile(spot)], cards.get(spot) if spot in kinds else None
        piles.append(
            {
                "spot": spot,
                "seat": referee.setup.seat_at(spot),
                "cards": count,
                "take": spot in kinds and not count,
                "x": round(x, 4),
                "y": round(y, 4),
                "top": card and {"card": card.number, "kind": kinds[spot], "corners": card.outline},
            }
        )
    result, known = referee.result, set(deck.kinds.values())
    return {
        "paused": referee.paused,
        "seconds_left": seconds_left,
        "kinds": [kind for kind in KINDS if kind in known],
        "players": [
            {"draw_cards": count, "out": seat in referee.out} for seat, count in enumerate(referee.ledger.draw_cards, 1)
        ],
        "piles": piles,
        "result": result and {"winners": result.winners, "text": Account(referee.setup).tell(result)},
    }

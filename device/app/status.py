"""The state as the API's JSON, which docs/api.md describes. Keys may be added here, but never changed.

Nothing in it depends on whether a pair is showing, or a phone would be a way to cheat.
"""

from dataclasses import asdict
from typing import Any

from device.app.session import GameSession
from device.app.state import State
from device.core.rulings import First
from device.settings.config import NAMED_SOURCES
from device.settings.pins import SEAT_COLOURS

Json = dict[str, Any]


def status(state: State) -> Json:
    prompt, shot = state.prompt, state.shot
    return {
        "mode": state.source,
        "phase": state.phase,
        "rules": state.game.name,
        "buttons_only": state.buttons_only,
        "prompt": {
            "id": prompt.id,
            "text": prompt.text,
            "choices": [{"id": choice, "label": label} for choice, label in prompt.choices.items()],
        },
        "problems": state.problems,
        "camera": shot and {"width": shot.picture.shape[1], "height": shot.picture.shape[0]},
        "camera_source": None if state.camera_unchosen else _source(state.config.camera.source),
        "keys": state.on_keys,
        "seats": [
            {"seat": seat, "name": name, "colour": _colour(seat), "joined": seat in state.seats}
            for seat, name in state.names.items()
        ],
        "spots": _spots(state),
        "game": state.session and _game(state.session),
        "teaching": state.teaching and asdict(state.teaching),
        "buttons": state.buttons and [asdict(button) for button in state.buttons],
        "button_timing": dict(zip(("resolution_ms", "note"), state.button_timing, strict=True)),
        "new_pictures": [
            {"card": card, "kind": kind, "picture": f"/api/v1/new-pictures/{card}.jpg"}
            for card, (kind, _) in state.new_pictures.items()
        ],
        "work": [work.as_json() for work in state.work.listed],
        "visitor": state.visitor,
        "revisions": state.revisions | {"settings": state.settings.revision},
    }


def _source(source: int | str) -> int | str:
    """A video's path is no business of a screen's."""
    return int(source) if str(source).isdecimal() else source if source in NAMED_SOURCES else "video"


def _colour(seat: int) -> str:
    return SEAT_COLOURS[seat - 1].lower()


def _spots(state: State) -> list[Json]:
    seats, homes = state.table.seats, state.table.homes
    owners = (state.session or state).game.layout(len(seats))
    if state.seats != seats or len(owners) != len(homes):
        return []
    return [
        {"spot": spot, "seat": seats[owner - 1] if owner else None, "x": round(x, 4), "y": round(y, 4)}
        for spot, (owner, (x, y)) in enumerate(zip(owners, homes, strict=True), 1)
    ]


def _game(session: GameSession) -> Json:
    referee, setup, verdicts = session.referee, session.setup, session.verdicts
    latest, turn, result = session.latest, None if referee.result else session.turn, referee.result

    def target(number: int | None) -> Json | None:
        return None if number is None else {"verdict": number, "text": session.verdict_json(number)["headline"]}

    recent = []
    if latest and not isinstance(shown := verdicts[latest].now, First):
        recent = [n for n, its in verdicts.items() if n != latest and getattr(its.now, "round", 0) == shown.round]
    return {
        "id": session.record.number,
        "key": session.key,
        "revision": session.revision,
        "rules": setup.game,
        "deck": session.record.header.deck,
        "cards": setup.cards if session.deck else None,
        "round": session.round,
        "paused": referee.paused,
        "seconds_left": session.seconds_left,
        "kinds": session.kinds,
        "players": [
            {
                "seat": player,
                "name": setup.player(player).name,
                "colour": _colour(seat),
                "head_start_ms": setup.player(player).head_start_ms,
                "draw_cards": score if session.deck else None,
                "tally": None if session.deck else score,
                "out": player in referee.out,
                "doubt": player in referee.in_doubt,
            }
            for player, (seat, score) in enumerate(zip(session.seats, referee.draw_cards, strict=True), 1)
        ],
        "piles": _piles(session),
        "question": referee.question and referee.question.question,
        "turn": turn and turn.seat,
        "chances": turn and turn.chances,
        "verdict": latest and session.verdict_json(latest),
        "fresh": session.fresh,
        "recent": [session.verdict_json(number) for number in recent],
        "undo": target(session.to_undo),
        "redo": target(session.to_redo),
        "corrections": ["undo", "redo", "give", "counts", *["name-card"] * bool(session.deck), "pause", "end"],
        "result": result and {"winners": result.winners, "text": session.text.tell(result)},
    }


def _piles(session: GameSession) -> list[Json]:
    kinds, counts, piles = session.referee.tops, session.referee.piles, []
    for spot, (x, y) in enumerate(session.homes, 1):
        card = session.evidence.tops.get(spot) if spot in kinds else None
        piles.append(
            {
                "spot": spot,
                "seat": session.setup.seat_at(spot) or None,
                "cards": counts[spot],
                "take": spot in kinds and not counts[spot],
                "x": round(x, 4),
                "y": round(y, 4),
                "top": card and {"card": card.number, "kind": kinds[spot], "corners": card.outline},
            }
        )
    return piles

"""The page's corrections to a game. Each is checked, made and answered within one tick, so nothing comes between."""

from collections.abc import Callable, Iterable
from functools import partial

from device.app import requests
from device.app.box import Box
from device.app.refusals import Why
from device.app.requests import Correct, DrawCount, PileCount
from device.app.session import GameSession
from device.core import events
from device.core.errors import Conflict
from device.core.events import Correction
from device.core.rulings import Refused
from device.records.log.store import Source
from device.wording.prompts import Prompt
from device.wording.ruling_text import why_refused

MOST_NEW_PICTURES = 60

Reply = dict[str, object]


def serve(box: Box, session: GameSession, request: Correct) -> None:
    try:
        if request.game != session.key:
            raise Conflict(Why.STALE_GAME)
        if request.revision != session.revision:
            raise Conflict(Why.STALE_REVISION)
        request.grant(**{"verdict": None} | _make(box, session, request), revision=session.revision)
    except Conflict as refusal:
        request.refuse(refusal)


def pause(box: Box, session: GameSession, paused: bool) -> None:
    session.pause(paused)
    at_table = box.state.source is Source.PLAY
    box.say(Prompt.PLAY_ON if not paused else Prompt.PAUSED if at_table else Prompt.JUST_PAUSED)


def _make(box: Box, session: GameSession, request: Correct) -> Reply:
    match request:
        case requests.Undo():
            number = request.verdict or session.to_undo
            return _change_verdict(session, partial(events.Undo, verdict=number), number, "Took back")
        case requests.Redo():
            number = request.verdict or session.to_redo
            return _change_verdict(session, partial(events.Redo, verdict=number), number, "Put back")
        case requests.Give():
            return _give(session, request)
        case requests.Counts():
            return _count(session, request.draw_cards, request.piles)
        case requests.NameCard():
            return _name_card(box, session, request)
        case requests.Settle():
            _check_places(session, request.seats, [])
            _rule(session, partial(events.Answer, seats=tuple(sorted(set(request.seats)))))
            return {"text": "The question is answered."}
    assert isinstance(request, requests.Halt)
    return _halt(box, session, request)


def _rule(session: GameSession, correction: Callable[[int], Correction]) -> None:
    """It is checked first, so that a refusal meant for one phone is not also announced to the table."""
    refused = session.referee.check(correction(session.now_ns))
    if refused := refused or next((it for it in session.correct(correction) if isinstance(it, Refused)), None):
        raise Conflict(f"Nothing was changed: {why_refused(refused)}.")


def _check_places(session: GameSession, seats: Iterable[int], spots: Iterable[int]) -> None:
    if not (set(seats) <= set(session.setup.seats) and set(spots) <= set(session.setup.spots)):
        raise Conflict(Why.NO_SUCH_PLACE)


def _change_verdict(
    session: GameSession, correction: Callable[[int], Correction], number: int | None, done: str
) -> Reply:
    _rule(session, correction)
    assert number is not None  # With none to mean, the referee has refused it.
    verdict = session.verdict_json(number)
    return {"text": f"{done}: {verdict['headline']}", "verdict": verdict}


def _give(session: GameSession, request: requests.Give) -> Reply:
    _check_places(session, [request.seat], [])
    number = request.verdict or session.latest
    return _change_verdict(session, partial(events.GiveTo, seat=request.seat, verdict=number), number, "Now")


def _count(session: GameSession, draws: list[DrawCount], piles: list[PileCount]) -> Reply:
    referee = session.referee
    draw_cards, pile_cards = {its.seat: its.cards for its in draws}, {its.spot: its.cards for its in piles}
    if not 0 < len(draw_cards) + len(pile_cards) == len(draws) + len(piles):
        raise Conflict(Why.REPEATED_COUNT)
    _check_places(session, draw_cards, pile_cards)
    held = dict(enumerate(referee.draw_cards, 1))
    seen = [(its.was, held.get(its.seat)) for its in draws] + [(its.was, referee.piles.get(its.spot)) for its in piles]
    if any(was not in (None, now) for was, now in seen):
        raise Conflict(Why.STALE_COUNTS)
    _rule(session, partial(events.SetCounts, draw_cards=draw_cards, piles=pile_cards))
    return {"text": "The counts are corrected."}


def _name_card(box: Box, session: GameSession, request: requests.NameCard) -> Reply:
    if (card := session.evidence.card(request.card)) is None or request.kind not in session.game.kinds:
        raise Conflict(Why.NO_SUCH_CARD)
    spot = next((spot for spot, top in session.evidence.tops.items() if top is card), None)
    learns = box.state.source is Source.PLAY  # The demo has no deck of its own to add to.
    if spot:
        _rule(session, partial(events.NameCard, spot=spot, kind=request.kind))
    elif not learns:
        raise Conflict(Why.NOT_ON_TOP)
    if learns:
        pictures = box.state.new_pictures | {card.number: (request.kind, card)}
        box.state.new_pictures = dict(list(pictures.items())[-MOST_NEW_PICTURES:])
    covered = "That card is no longer on top, so the game is unchanged. Its picture can join the deck afterwards."
    return {"text": "The card is named." if spot else covered, "on_top": bool(spot)}


def _halt(box: Box, session: GameSession, request: requests.Halt) -> Reply:
    result, pausing = session.referee.result, request.type == "pause"
    if session.held and request.type != "end":
        raise Conflict(Why.WAITING)
    if result or (request.type != "end" and session.paused == pausing):
        raise Conflict(Why.ALREADY_OVER if result else Why.ALREADY_PAUSED if pausing else Why.NOT_PAUSED)
    if request.type != "end":
        pause(box, session, pausing)
        return {"text": "Paused." if pausing else "Play on."}
    session.end()
    result = session.referee.result
    return {"text": session.text.tell(result) if result else "The game is ended."}

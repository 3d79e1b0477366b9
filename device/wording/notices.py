"""What the referee says between verdicts, in words."""

from device.core.rulings import Ending, Notice, Result, Told, Turn, Wait, Waiting
from device.games.setup import MIDDLE
from device.wording.accounts import MOST_NAMES, Account, Listeners, Said, sentences
from device.wording.parts import COMMA, STOP, Chime, Line
from device.wording.phrases import Phrase

NOTICES = {
    Notice.REMINDED: Phrase.REMINDED,
    Notice.ASKED: Phrase.ASKED,
    Notice.SLAP_TOO: Phrase.SLAP_TOO,
    Notice.COOLING_OFF: Phrase.COOLING_OFF,
    Notice.OUT: Phrase.OUT,
    Notice.BACK_IN: Phrase.BACK_IN,
}
HOW = {Wait.FLIP: Phrase.HOLD_TO_END, Wait.AWARD: Phrase.HOLD_AND_SLAP, Wait.UNREAD: Phrase.LAY_IT_AGAIN}


def told(notice: Told, table: Listeners) -> Account:
    return Account(Chime.NOTICE, [*table.names(notice.seat), *table.here(NOTICES[notice.notice])])


def waiting(wait: Waiting, table: Listeners) -> Account:
    seats = [seat for seat in wait.seats if seat != MIDDLE]
    beside, winners = (table.names(*seats[: most if table.short else None]) for most in (1, MOST_NAMES))
    headlines: dict[Wait, Line] = {
        Wait.FLIP: table.here(Phrase.WAITING_FOR_FLIP),
        Wait.HIDDEN: [Phrase.COVERED, *beside, STOP] if seats else [Phrase.PILE_COVERED],
        Wait.UNREAD: [Phrase.UNREADABLE, *beside, STOP] if seats else [Phrase.TOP_UNREADABLE],
        Wait.STRAY: [Phrase.STRAY],
        Wait.PICKUP: [*winners, *table.here(Phrase.PICK_UP)],
        Wait.PUT_BACK: table.here(Phrase.PUT_THEM_BACK),
        Wait.AWARD: table.here(Phrase.WHOSE_PILES),
    }
    how = sentences(Said.FIRST_TIME, table.here(HOW[wait.wait]) if wait.wait in HOW else [])
    return Account(Chime.NOTICE, headlines[wait.wait], how, players=table.setup.seats)


def chances(turn: Turn, table: Listeners) -> Account:
    left: Line = [Phrase.ONE_CHANCE] if turn.chances == 1 else [turn.chances or 0, Phrase.CHANCES]
    rules = sentences(Said.FIRST_TIME, [Phrase.CHALLENGE], [table.game.wording.challenge])
    return Account(None, [*table.names(turn.seat), COMMA, *left], rules=rules, players=table.setup.seats)


def chances_left(turn: Turn) -> Line:
    """For the same player's next card. That may come in half a second, so it gets a bare number."""
    return [Phrase.LAST_CHANCE] if turn.chances == 1 else [turn.chances or 0]


def result(ended: Result, table: Listeners) -> Account:
    winners = ended.winners
    # Two names, or no winner, leave a short line no time for it.
    said = Said.AT_ONCE if len(winners) == 1 or table.too_many_to_name(winners) else Said.ON_REQUEST
    why = sentences(said, [Phrase.TIME_UP] * (ended.ending is Ending.TIME_UP))
    if not winners:
        return Account(Chime.NOTICE, [Phrase.NO_WINNER], why)
    won: Line = [*table.names(*winners), Phrase.WINS_GAME if len(winners) == 1 else Phrase.SHARE_GAME]
    return Account(Chime.FANFARE, [Phrase.DRAW] if table.too_many_to_name(winners) else won, why)

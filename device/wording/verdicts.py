"""Verdicts, and changes to them, in words."""

from collections.abc import Sequence

from device.core.events import Callout
from device.core.rulings import First, Outcome, Reason, Slap, Verdict
from device.core.time import MS
from device.games.game import CalloutButton
from device.wording import game_words
from device.wording.accounts import Account, Listeners, Said, Sentence, sentences
from device.wording.parts import Chime, Line
from device.wording.phrases import DOUBTS, Phrase
from device.wording.piles import fine, pay_a_card, spoils

CLOSE_NS = 200 * MS  # Beyond this the table can see for itself who was first.
SPECIAL_RULES = {
    Reason.TABLE_DECIDED: Phrase.LAST_WORD,
    Reason.OTHER_PAIR_TAKEN: Phrase.EITHER_PAIR,
    Reason.CHALLENGE: Phrase.CHALLENGER_TAKES,
}


def account_of(verdict: Verdict | First, table: Listeners) -> Account:
    if isinstance(verdict, First):
        return _first(verdict, table)
    match verdict.outcome:
        case Outcome.EARLY:
            return early(verdict.seats, table)
        case Outcome.VOID:
            return _void(verdict, table)
        case Outcome.PLAY_ON:
            facts = sentences(Said.FIRST_TIME, [Phrase.NOTHING_MOVES]) + _doubt(verdict, Said.ON_REQUEST)
            facts += sentences(Said.ON_REQUEST, [*table.names(*verdict.seats), Phrase.FIRST] * table.written)
            rules = sentences(Said.ON_REQUEST, [Phrase.FINE_NEEDS_PROOF])
            return Account(Chime.NOTICE, [Phrase.PLAY_ON], facts, rules, verdict.seats)
        case Outcome.SLIP:
            return _slip(verdict, table)
    return _win(verdict, table)


def early(players: Sequence[int], table: Listeners) -> Account:
    named: Line = [Phrase.TOO_EARLY, *table.names(*players), "!"]
    facts, rules = sentences(Said.FIRST_TIME, [Phrase.SIT_OUT]), sentences(Said.FIRST_TIME, [Phrase.LET_THEM_LAND])
    headline: Line = [Phrase.ALL_TOO_EARLY] if table.too_many_to_name(players) else named
    return Account(Chime.FAULT, headline, facts, rules, players)


def amended(verdict: Verdict | First, table: Listeners) -> Account:
    """Given to someone else, or for other piles."""
    account = account_of(verdict, table)
    if isinstance(verdict, First):
        return account
    if verdict.outcome is Outcome.SLIP:
        return Account(Chime.FAULT, [*table.names(*verdict.seats), Phrase.SLIP_MOVED], fine(verdict, table))
    if verdict.reason is Reason.OTHER_PAIR_TAKEN and not table.written:
        return Account(Chime.NOTICE, [Phrase.OTHER_PAIR], spoils(verdict, table))
    return account


def undone(verdict: Verdict | First | None, table: Listeners) -> Line:
    """The verdict is None if it was given before a restart."""
    outcome = verdict.outcome if isinstance(verdict, Verdict) else Outcome.WIN
    if verdict is None or outcome in (Outcome.VOID, Outcome.PLAY_ON):
        return [Chime.NOTICE, Phrase.UNDONE]
    did_not = Phrase.DID_NOT_WIN if outcome in (Outcome.WIN, Outcome.TIE) else Phrase.DID_NOT_SLIP
    return [Chime.NOTICE, Phrase.TAKEN_BACK, *table.names(*verdict.seats), did_not]


def also_slipped(players: Sequence[int], table: Listeners) -> Line:
    return [Phrase.SLIPPERS_PAY] if table.too_many_to_name(players) else pay_a_card(players, table)


def margin(won: Verdict | First, gap_ns: int, table: Listeners, follows_on: bool) -> Line:
    """If it `follows_on` from the winner's name, it does not say that again."""
    if gap_ns > CLOSE_NS and (table.short or isinstance(won, Verdict)):
        return []
    return [Phrase.BY, *span(gap_ns)] if follows_on else _ahead(won.slaps[0].seat, gap_ns, table)


def span(span_ns: int) -> Line:
    if (ms := round(span_ns / MS)) <= 1:
        return [Phrase.UNDER_A_MILLISECOND if span_ns < MS else Phrase.ONE_MILLISECOND]
    return [Phrase.A_SECOND] if ms >= 1000 else [ms, Phrase.MILLISECONDS]


def _first(first: First, table: Listeners) -> Account:
    who = table.names(*first.seats)
    if first.given_to:
        return Account(Chime.WIN, [*who, Phrase.WINS], rules=sentences(Said.ON_REQUEST, [Phrase.LAST_WORD]))
    rules = sentences(Said.ON_REQUEST, [Phrase.FIRST_SLAP_SCORES]) + _race_rules(first.slaps, table)
    if len(first.slaps) > 1:
        return Account(Chime.WIN, [*who, Phrase.TIE], _tie_gap(first.slaps, table), rules)
    return Account(Chime.WIN, [*who, _was_first(first)], rules=rules)


def _win(verdict: Verdict, table: Listeners) -> Account:
    tie, challenge = verdict.outcome is Outcome.TIE, verdict.reason is Reason.CHALLENGE
    won = Phrase.TIE if tie else Phrase.TAKES_THE_PILE if challenge else Phrase.WINS
    # A tie's own line has no time to spare for the head start.
    facts = sentences(Said.ALWAYS if tie else Said.AT_ONCE, [Phrase.HEAD_START] * verdict.by_head_start)
    facts += sentences(Said.ALWAYS, [Phrase.TOO_CLOSE] * verdict.too_close) + _tie_gap(verdict.slaps, table) * tie
    if challenge:
        facts += sentences(Said.FIRST_TIME, [Phrase.NO_CHANCES])
    else:
        facts += sentences(Said.ON_REQUEST, [_shout(verdict, table)]) + spoils(verdict, table)
    headline: Line = [*table.names(*verdict.seats), won]
    return Account(Chime.WIN, headline, facts, _rules_of_a_win(verdict, table), verdict.seats)


def _rules_of_a_win(verdict: Verdict, table: Listeners) -> list[Sentence]:
    rules = sentences(Said.FIRST_TIME, [Phrase.FEWER_CARDS] * verdict.too_close)
    if verdict.reason in SPECIAL_RULES:
        return rules + sentences(Said.ON_REQUEST, [SPECIAL_RULES[verdict.reason]])
    rules += sentences(Said.FIRST_TIME, [table.game.wording.pattern_rules.get(verdict.pattern or "", "")])
    rules += _callout_rules(verdict.callout, table, Said.ON_REQUEST)
    return rules + sentences(Said.ON_REQUEST, [Phrase.FIRST_RIGHT_SLAP]) + _race_rules(verdict.slaps, table)


def _race_rules(slaps: Sequence[Slap], table: Listeners) -> list[Sentence]:
    window_ns, players = table.setup.rules.tie_window_ms * MS, table.setup.players
    tie: Line = [Phrase.TIE_WITHIN, *span(window_ns)] * (len(slaps) > 1)
    return sentences(Said.ON_REQUEST, tie, [Phrase.HEAD_STARTS_COUNT] * any(player.head_start_ms for player in players))


def _slip(slip: Verdict, table: Listeners) -> Account:
    why: Line = [table.game.wording.not_there]
    rules = _callout_rules(slip.right_callout or slip.callout, table, Said.FIRST_TIME)
    cost = Phrase.WRONG_SLAP_COSTS
    if slip.reason is Reason.NO_CALLOUT:
        why, rules = [Phrase.NO_CALLOUT], sentences(Said.FIRST_TIME, [Phrase.NEEDS_CALLOUT])
    elif slip.reason is Reason.CARDS_ARRIVING:
        why, rules, cost = (
            [Phrase.ALL_TOO_EARLY],
            sentences(Said.FIRST_TIME, [Phrase.LET_THEM_LAND]),
            Phrase.BY_THE_BOOK,
        )
    facts = sentences(Said.AT_ONCE, why)
    if right := _button(slip.right_callout, table):
        facts = sentences(Said.ON_REQUEST, why * (not slip.callout)) + sentences(
            Said.AT_ONCE, [Phrase.IT_WAS, right.label]
        )
    facts += fine(slip, table)
    headline: Line = [Phrase.OOPS, *table.names(*slip.seats), "!"]
    return Account(Chime.FAULT, headline, facts, rules + sentences(Said.ON_REQUEST, [cost]), slip.seats)


def _void(void: Verdict, table: Listeners) -> Account:
    facts = sentences(Said.AT_ONCE, [Phrase.YOU_DECIDE] if void.seats else table.here(Phrase.WHOSE_PILES))
    facts += _doubt(void, Said.FIRST_TIME)
    facts += sentences(Said.ON_REQUEST, [*table.names(*void.seats), _was_first(void)] if void.seats else [])
    facts += sentences(Said.FIRST_TIME, [] if table.written else table.here(Phrase.HOLD_AND_SLAP))
    rules = sentences(Said.ON_REQUEST, [Phrase.UNTIL_YOU_DECIDE])
    return Account(Chime.NOTICE, [Phrase.NOT_SURE], facts, rules, table.setup.seats)


def _doubt(verdict: Verdict, said: Said) -> list[Sentence]:
    return sentences(said, [DOUBTS.get(verdict.reason, "")])


def _shout(verdict: Verdict, table: Listeners) -> str:
    if verdict.pattern:
        return game_words.shout(table.game, verdict.pattern)
    return button.label if (button := _button(verdict.callout, table)) else ""


def _button(callout: Callout | None, table: Listeners) -> CalloutButton | None:
    return table.game.callouts.get(callout) if callout else None


def _callout_rules(callout: Callout | None, table: Listeners, said: Said) -> list[Sentence]:
    if (button := _button(callout, table)) is None:
        return []
    return sentences(said, [game_words.callout_rule(button)]) + sentences(Said.ON_REQUEST, [button.also])


def _was_first(ruling: Verdict | First) -> Phrase:
    return Phrase.FIRST_BY_HEAD_START if ruling.by_head_start else Phrase.FIRST


def _ahead(leader: int, gap_ns: int, table: Listeners) -> Line:
    return [*table.names(leader), Phrase.AHEAD_BY, *span(gap_ns)]


def _tie_gap(slaps: Sequence[Slap], table: Listeners) -> list[Sentence]:
    gap_ns = slaps[1].counts_ns - slaps[0].counts_ns if len(slaps) > 1 else 0
    return sentences(Said.ALWAYS, _ahead(slaps[0].seat, gap_ns, table) if gap_ns > 0 else [])

"""The pieces that rulings are spoken in. One with no full stop runs on into a name, a card or a number.

Words that belong to one game are part of its `Game` value instead.
"""

from enum import StrEnum

from device.core.events import RoomFault
from device.core.rulings import Question, Reason


class Phrase(StrEnum):
    AND = "and"
    WINS = "wins!"
    TIE = "have tied!"
    TAKE = "Take"
    TAKES = "takes"
    TAKE_ALL = "Take every pile."
    TAKE_THE_PILE = "Take the pile."
    TAKE_THE_PAIR = "Take the two piles that match."
    TAKES_THE_PILE = "takes the pile."
    NO_CHANCES = "The chances ran out."
    PUT_ASIDE = "Put that pair aside."
    ONE_EACH = "Take one pile each."
    OTHERS_PAY = "The others pay a card."
    HEAD_START = "With the head start."
    TAKE_YOURS = "Take your pair."
    TOO_CLOSE = "Too close to call."
    FEWER_CARDS = "So it goes to the one with fewer cards, or by lot."
    DISCARD = "Discard"
    THE_BIGGER = "the bigger"
    THE_PILE = "the pile"
    BESIDE = "next to"
    ALL_PAY = "Everyone else pays a card."
    PAYS = "pays a card."
    EACH_PAY = "each pay a card."
    PAYS_TO = "pays a card to"
    EACH_PAY_TO = "each pay a card to"

    SLIPS = "slips!"
    OOPS = "Oops,"
    WRONG_BUTTON = "Wrong button."
    IT_WAS = "it was"
    THAT_WAS = "That was"
    PAY = "Pay a card."
    SLIPPERS_PAY = "Everyone who slipped pays a card."
    TUCK_MIDDLE = "Put a card under the pile."
    NEEDS_CALLOUT = "Slap, and press the button with those cards on."
    TOO_EARLY = "Too early,"
    ALL_TOO_EARLY = "Too early!"
    WAIT_FOR_CARDS = "Wait for every card. Sit this round out."
    NO_CALLOUT = "No callout."
    LET_THEM_LAND = "Wait until every card is down."
    TUCK = "Put a card under your pile."
    TUCK_UNDER = "Put a card under your"
    ALSO_SLIPPED = "slipped, and must put a card under their pile."
    EARLY = "slapped too early. Sit this round out."

    PLAY_ON = "Play on!"
    NO_PROOF = "That slap wins nothing, and costs nothing."
    UNSURE = "I am not sure."
    YOU_DECIDE = "Not sure! You decide."
    COULD_NOT_READ = "I could not read a card."
    MAY_HAVE_MISSED = "I may have missed a card."
    MISSED_THAT = "I missed that moment."
    FIRST = "slapped first."
    FIRST_BY_HEAD_START = "was first, with the head start."
    HOLD_AND_SLAP = "Hold the referee's button while the winner slaps."
    HOW_TO_GIVE = "To award it, hold the referee's button while the winner slaps."
    GOES_TO = "It goes to"
    OTHER_PAIR = "That pair counts instead."
    UNDONE = "The verdict is taken back."
    TAKEN_BACK = "Taken back."
    DID_NOT_WIN = "did not win."
    DID_NOT_SLIP = "did not slip."
    SLIP_MOVED = "slipped instead."
    RECOUNTED = "The counts are corrected."
    REFUSED = "Nothing was changed."

    AHEAD_BY = "was ahead by"
    MILLISECONDS = "milliseconds."
    ONE_MILLISECOND = "one millisecond."
    UNDER_A_MILLISECOND = "less than a millisecond."
    A_SECOND = "a whole second."

    REMINDED = "Flip your card."
    ASKED = "Have you any cards left? If so, flip one."
    WAITING_FOR_FLIP = "I am waiting for the next flip."
    HOW_TO_END = "To end the game, hold the referee's button and press a callout."
    HOLD_TO_END = "To finish, hold my button and press a callout."
    COVERED = "Something is covering the pile next to"
    UNREADABLE = "I cannot read the card next to"
    PILE_COVERED = "Something is covering the pile."
    TOP_UNREADABLE = "I cannot read the top card."
    LAY_IT_AGAIN = "Lay it face up on its pile."
    STRAY = "A card is off its pile. Push it back on."
    PICK_UP = "Pick up the piles you won."
    PUT_BACK = "Some piles have gone that nobody won. Put them back, or flip to play on."
    PUT_THEM_BACK = "Nobody won those. Put them back."
    WHOSE_PILES = "Who won those piles?"
    WAITING_FOR_CARD = "I am waiting for the next card."
    PICK_IT_UP = "Pick up the pile."
    PUT_IT_BACK = "Nobody won that pile. Put it back."
    WHOSE_PILE = "Who won that pile?"
    COOLING_OFF = "sits out the next round."
    WAITS_FOR_PILE = "waits until the pile is taken."
    OUT = "is out."
    BACK_IN = "is back in."
    TIME_UP = "Time is up."
    WINS_GAME = "wins the game!"
    SHARE_GAME = "share the game!"
    DRAW = "It is a draw!"
    NO_WINNER = "The game is over. I can't say who won."
    REOPENED = "The game is not over. Play on."
    CHANCES = "chances."
    ONE_CHANCE = "one chance."
    LAST_CHANCE = "Last chance!"

    WHO_HAS_CARDS = "Who still has cards? Slap if you do."
    WHO_HAS_MOST = "Count your cards. Slap if you have most."

    DARK = "It is too dark. Turn on a light."
    SHAKING = "The camera is shaking. Keep it still."
    FLICKER = "The light is flickering. Try another lamp."
    SHADOW = "A shadow is hiding the cards."
    BLURRED = "The picture is blurred. Check the camera."
    OUT_OF_VIEW = "I can't see every pile. Turn the camera."


OPENS_A_VERDICT = (
    *(Phrase.WINS, Phrase.AND, Phrase.TIE, Phrase.HEAD_START, Phrase.TAKES_THE_PILE, Phrase.YOU_DECIDE),
    *(Phrase.OOPS, Phrase.IT_WAS, Phrase.NO_CALLOUT, Phrase.PAY, Phrase.TOO_EARLY, Phrase.ALL_TOO_EARLY),
    *(Phrase.FIRST, Phrase.FIRST_BY_HEAD_START, Phrase.PLAY_ON),
)
LEADS_INTO_A_CALLOUT = (Phrase.IT_WAS, Phrase.THAT_WAS)  # So its capital starts no new sentence.
SPARE = (Phrase.OOPS,)  # Left out of a line that a long name would make too long.
# The demo has no referee's button, so it leaves these out.
ABOUT_THE_BUTTON = frozenset({Phrase.HOW_TO_GIVE, Phrase.HOLD_AND_SLAP, Phrase.HOW_TO_END, Phrase.HOLD_TO_END})
# What is said in place of these in a game on one pile.
ON_ONE_PILE = {
    Phrase.WAITING_FOR_FLIP: Phrase.WAITING_FOR_CARD,
    Phrase.PICK_UP: Phrase.PICK_IT_UP,
    Phrase.PUT_BACK: Phrase.PUT_IT_BACK,
    Phrase.PUT_THEM_BACK: Phrase.PUT_IT_BACK,
    Phrase.WHOSE_PILES: Phrase.WHOSE_PILE,
    Phrase.COOLING_OFF: Phrase.WAITS_FOR_PILE,
}
QUESTIONS = {Question.HAS_CARDS: Phrase.WHO_HAS_CARDS, Question.MOST_CARDS: Phrase.WHO_HAS_MOST}
DOUBTS = {
    Reason.UNREAD_CARD: Phrase.COULD_NOT_READ,
    Reason.MISSING_CARD: Phrase.MAY_HAVE_MISSED,
    Reason.INPUT_LOST: Phrase.MISSED_THAT,
}
ROOM_FAULTS = {
    RoomFault.DARK: Phrase.DARK,
    RoomFault.SHAKING: Phrase.SHAKING,
    RoomFault.FLICKER: Phrase.FLICKER,
    RoomFault.SHADOW: Phrase.SHADOW,
    RoomFault.BLURRED: Phrase.BLURRED,
    RoomFault.OUT_OF_VIEW: Phrase.OUT_OF_VIEW,
}

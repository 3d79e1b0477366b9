import pytest

from device.decks import deck_store
from device.decks.summary import summary_of
from device.games.catalog import DEFAULT_GAME
from device.settings import config
from device.wording.parts import in_words
from device.wording.prompts import Prompt
from models.geometry import outline
from tests.device.app.family import CARD, SIZE
from tests.snapshots import lay, table
from vision.reading.reader import Reader

USUAL_KINDS = tuple(DEFAULT_GAME.usual_deck)


def asked(family, words):
    yield from family.hears(in_words(words), within=20)
    yield from family.wait(0.4)


def show(family, card, asked_as=None):
    """On to the pile, with no button."""
    yield from asked(family, asked_as or card)
    family.lay(3, card)


def shown(name, art="slapref"):
    """The art in each picture that was learnt, by face."""
    reader = Reader(deck_store.load(art).pictures)
    return {
        face: [reader.likeliest(card, outline(card)) for card in pictures]
        for face, pictures in deck_store.load(name).pictures.items()
    }


def skip(family, *kinds):
    for kind in kinds:
        yield from family.hears(in_words(kind), within=20)
        yield from family.press(2, "bananas")


def test_a_whole_deck_is_taught_at_first_start_and_then_played_with(family):
    """Taught with its colours crossed, to show that it is this deck that plays."""
    crossed = {kind: kind.replace("red", "#").replace("blue", "red").replace("#", "blue") for kind in USUAL_KINDS}

    def steps():
        yield from family.hears(Prompt.OFFER_TEACHING)
        yield from family.press(1)
        for kind in USUAL_KINDS:
            yield from show(family, crossed[kind], in_words(kind))
        yield from show(family, "back", Prompt.THE_BACK)
        for question in (Prompt.HIGHER, Prompt.RUN_THROUGH):
            yield from family.hears(question, within=20)
            yield from family.tap()
        yield from family.hears(Prompt.JOIN)
        yield from family.take()
        for seat in (1, 2, 3):
            yield from family.press(seat)
        yield from family.tap()
        yield from family.hears(Prompt.PRACTISE)
        yield from family.tap()
        for place, name in enumerate(("Green", "Yellow", "Purple"), 1):
            yield from family.hears(f"{name}. Lay a card")
            family.lay(place, "gator-1")
        yield from family.hears(Prompt.CLEAR)
        yield from family.take()
        yield from family.hears(Prompt.FLIP)
        yield from family.flip("red-2", "gator-2", "fresh-banana")
        family.claim(1, "gator")
        yield from family.hears("Take piles 1 (blue-2) and 2 (gator-2)")

    assert family.run(steps()).status == 0
    assert config.load().decks == {"go-bananas": "table"}
    assert shown("table") == {kind: [crossed.get(kind, kind)] for kind in (*USUAL_KINDS, "back")}
    assert summary_of("table").to_learn == []


def test_kinds_can_be_skipped_doubled_and_added_and_a_second_slap_teaches_nothing(family):
    def steps():
        yield from show(family, "red-1")
        yield from asked(family, "red 2")
        yield from family.press(1)
        yield from family.wait(3)
        assert not any(Prompt.TRY_AGAIN in line for line in family.said)
        yield from family.press(1)
        yield from family.hears(Prompt.TRY_AGAIN)
        yield from family.press(1, "gator")
        yield from show(family, "blue-1", f"{Prompt.ANOTHER} red 1")
        yield from skip(family, *USUAL_KINDS[1:], Prompt.THE_BACK)
        yield from family.hears(Prompt.HIGHER)
        yield from family.press(1)
        yield from show(family, "gator-4", "red 5")
        yield from skip(family, "blue-5", "gator-5", "red-6", "blue-6", "gator-6")
        yield from family.hears(Prompt.RUN_THROUGH)

    family.run(steps(), "teach", "ours")
    assert {face: len(its) for face, its in deck_store.load("ours").pictures.items()} == {"red-1": 2, "red-5": 1}
    assert summary_of("ours").to_learn == []


def test_an_unfinished_lesson_is_saved_card_by_card_and_carries_on_where_it_stopped(regulars):
    def first():
        yield from regulars.tap(times=2)
        yield from show(regulars, "red-1")
        yield from skip(regulars, "red-2")
        yield from show(regulars, "red-3")
        yield from asked(regulars, "red 4")
        # The lesson is still running, so this is what a power cut would leave.
        assert (list(shown("table")), summary_of("table").to_learn) == (["red-1", "red-3"], [*USUAL_KINDS[3:]])

    def second():
        yield from regulars.tap(times=2)
        yield from regulars.hears(Prompt.CARRY_ON)
        yield from regulars.press(1)
        yield from regulars.hears(f"{Prompt.ALREADY_THERE} red 4")
        yield from regulars.take()
        regulars.lay(3, "red-4")
        yield from asked(regulars, "blue 1")
        for _ in range(2):
            yield from regulars.tap()
            yield from regulars.wait(1.5)
        yield from regulars.hears(Prompt.UNFINISHED)

    regulars.run(first())
    regulars.run(second())
    assert shown("table") == {face: [face] for face in ("red-1", "red-3", "red-4")}


def test_a_card_that_is_moved_or_dealt_twice_is_learnt_once_and_a_mistake_can_be_taken_back(family):
    def steps():
        yield from show(family, "red-1")
        yield from show(family, "red-1", "red 2")
        yield from family.wait(1)
        family.lay(3, "red-2")
        yield from show(family, "red-1", "red 3")
        yield from asked(family, f"{Prompt.HAVE_THAT} red 3")
        family.lay(3, "gator-4")
        yield from asked(family, "red 4")
        yield from family.tap(times=2)
        yield from show(family, "red-3")
        yield from asked(family, "red 4")

    family.run(steps(), "teach", "ours")
    assert shown("ours") == {face: [face] for face in ("red-1", "red-2", "red-3")}


def test_something_that_is_no_whole_card_stops_the_dealer_before_the_names_slip(family):
    def steps():
        yield from show(family, "red-1")
        yield from asked(family, "red 2")
        family.picture = family.picture.copy()
        family.picture[90:150, 100:165] = 250
        yield from family.hears(f"{Prompt.MISSED} red 2", within=20)
        family.lay(3, "red-3")
        yield from family.wait(2)
        family.lay(2, "red-2")
        yield from asked(family, "red 3")

    family.run(steps(), "teach", "ours")
    assert shown("ours") == {"red-1": ["red-1"], "red-2": ["red-2"]}


@pytest.mark.parametrize("from_the_far_side", [False, True])
def test_cards_laid_out_in_rows_are_named_from_the_one_that_is_lifted(family, from_the_far_side):
    faces = USUAL_KINDS[:6]
    places = [(200 + 110 * column, 130 + 130 * row) for row in range(2) for column in range(3)]

    def lay_out(first):
        family.picture = table(SIZE)
        for face, place in list(zip(faces, places[:: -1 if from_the_far_side else 1], strict=True))[first:]:
            lay(family.picture, face, *place, 0.05, CARD)

    def steps():
        if not from_the_far_side:
            yield from asked(family, "red 1")
            lay_out(0)
        else:  # They were laid out before the lesson began.
            yield from asked(family, Prompt.ALREADY_THERE)
            yield from family.press(1)
        yield from asked(family, f"6 {Prompt.LIFT_FIRST} red 1")
        lay_out(1)
        yield from asked(family, "blue 3")

    if from_the_far_side:
        lay_out(0)
    family.run(steps(), "teach", "ours")
    assert shown("ours") == {face: [face] for face in faces}


def test_a_pack_is_asked_for_by_rank_and_suit_and_dealing_it_again_mends_a_slip(family):
    def with_one_missed():
        yield from show(family, "ace-hearts", "king of spades")
        yield from show(family, "2-hearts", "ace of hearts")
        yield from asked(family, "2 of hearts")
        yield from family.take()

    def steps():
        yield from show(family, "king-spades", "king of spades")
        yield from show(family, "ace-hearts", "ace of hearts")
        yield from asked(family, "2 of hearts")

    family.run(with_one_missed(), "teach", "ours", "--faces", "KS..3H")
    family.run(steps(), "teach", "ours", "--faces", "KS..3H")
    ranks = {face: [art.partition("-")[0] for art in its] for face, its in shown("ours", "slapref-pack").items()}
    assert ranks == {"king-spades": ["king"], "ace-hearts": ["ace"]}
    assert (summary_of("ours").games, summary_of("ours").to_learn) == (
        ["snap", "slapjack", "ratscrew"],
        ["2-hearts", "3-hearts"],
    )


def test_the_run_through_names_each_card_learns_a_stranger_and_counts_them(family):
    def steps():
        yield from show(family, "red-1")
        yield from show(family, "red-2")
        yield from asked(family, "red 3")
        yield from family.tap()
        yield from family.hears(Prompt.RUN_THROUGH)
        yield from family.press(1)
        yield from family.hears(Prompt.DEAL_THROUGH)
        for card in ("red-1", "red-1", "red-2", "red-1"):
            family.lay(3, card)
            yield from family.hears(f"(aloud) {in_words(card)}")
        family.lay(3, "blue-1")
        yield from family.hears(Prompt.WHICH)
        while not family.said[-1].endswith("blue 1"):
            yield from family.press(1, "splat")
        yield from family.press(1)
        yield from family.hears(Prompt.GOT_IT)
        for card in ("red-2", "blue-1"):
            family.lay(3, card)
            yield from family.hears(f"(aloud) {in_words(card)}")
        yield from family.tap()
        yield from family.hears(f"7 cards. {Prompt.WHOLE_DECK}")
        yield from family.press(1)

    family.run(steps(), "teach", "ours")
    deck = deck_store.load("ours")
    assert (deck.cards, sorted(deck.kinds)) == (7, ["blue-1", "red-1", "red-2"])


def test_cards_that_keep_coming_up_unknown_bring_an_offer_to_teach(regulars):
    def teach_one():
        yield from regulars.tap(times=2)
        yield from show(regulars, "red-1")
        yield from regulars.hears("(aloud) red 2")
        yield from regulars.take()

    def steps():
        yield from regulars.tap()
        yield from regulars.hears(Prompt.TEACH_THE_REST)
        yield from regulars.tap()
        yield from regulars.hears(Prompt.FLIP)
        yield from regulars.wait(0.2)
        yield from regulars.flip("blue-1", "gator-2", "gator-3")
        yield from regulars.flip("wild-gator", "blue-4", "fresh-banana")
        yield from regulars.hears(Prompt.UNKNOWN_CARDS)
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.CARRY_ON)
        yield from regulars.tap()
        yield from regulars.hears(Prompt.ALREADY_THERE)
        yield from regulars.take()
        regulars.lay(3, "blue-1")
        yield from regulars.hears("(aloud) red 2")

    regulars.run(teach_one())
    regulars.run(steps())
    assert deck_store.names() == ["slapref", "table", "table-2"]

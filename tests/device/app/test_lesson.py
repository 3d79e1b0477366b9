from device.core.cards import USUAL_KINDS
from device.decks import deck_store
from device.settings import config
from device.speech.clips import in_words
from device.speech.prompts import Prompt
from tests.device.app.test_game import start


def show(family, card, asked_as=None):
    yield from family.hears(f"(aloud) {asked_as or in_words(card)}")
    yield from family.take()
    family.lay(3, card)
    yield from family.press(1)


def skip(family, *kinds):
    for kind in kinds:
        yield from family.hears(f"(aloud) {in_words(kind)}")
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
            yield from family.hears(question)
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
    assert config.load().deck == "table"
    assert len(deck_store.load("table").pictures) == 16


def test_kinds_can_be_skipped_doubled_and_added_and_a_second_slap_teaches_nothing(family):
    def steps():
        yield from show(family, "red-1")
        yield from family.hears("(aloud) red 2")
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


def test_the_run_through_names_each_card_learns_a_stranger_and_counts_them(family):
    def steps():
        yield from show(family, "red-1")
        yield from show(family, "red-2")
        yield from family.hears("(aloud) red 3")
        yield from family.tap()
        yield from family.hears(Prompt.RUN_THROUGH)
        yield from family.press(1)
        for card in ("red-1", "red-1", "red-2", "red-1"):
            family.lay(3, card)
            yield from family.hears(f"(aloud) {in_words(card)}")
        family.lay(3, "blue-1")
        yield from family.hears(Prompt.WHICH)
        while not family.said[-1].endswith("blue 1"):
            yield from family.press(1, "splat")
        yield from family.press(1)
        for card in ("red-2", "blue-1"):
            family.lay(3, card)
            yield from family.hears(f"(aloud) {in_words(card)}")
        yield from family.tap()
        yield from family.hears(f"7 {Prompt.WHOLE_DECK}")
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
        yield from start(regulars)
        yield from regulars.flip("blue-1", "gator-2", "gator-3")
        yield from regulars.flip("wild-gator", "blue-4", "fresh-banana")
        yield from regulars.hears(Prompt.UNKNOWN_CARDS)
        yield from regulars.press(1)
        yield from regulars.hears(Prompt.ADD_TO_DECK)
        yield from regulars.tap()
        yield from show(regulars, "blue-1", "red 1")
        yield from regulars.hears("(aloud) red 2")

    regulars.run(teach_one())
    regulars.run(steps())
    assert deck_store.names() == ["slapref", "table", "table-2"]

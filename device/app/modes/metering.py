"""Setting the camera's exposure and focus from a card."""

from device.app.box import Box
from device.app.modes.steps import look, until, watch
from device.app.tick import Mode, Tick
from device.core.time import SECOND
from device.wording.prompts import Prompt
from models.geometry import Quad, overlap
from vision.teaching.laying import Stillness, cards_laid

ANY_CARD_NS = 5 * SECOND  # Until then only a card that is newly laid counts, so that a coaster is not taken for one.
PATIENCE_NS = 30 * SECOND


def meter_if_wanted(box: Box) -> Mode[None]:
    """Raises CameraLost."""
    yield from look(box, afresh=True)
    if box.feed and box.feed.wants_card:
        yield from meter_card(box)


def meter_card(box: Box) -> Mode[None]:
    """Raises CameraLost. The players may skip it, and the camera then stays as it is."""
    assert box.feed
    until_ns = box.clock.now_ns() + PATIENCE_NS

    def gives_up(tick: Tick) -> bool:
        return tick.answer == "no" or tick.heard_ns > until_ns

    with box.offering(no="Skip"):
        box.say_all([[Prompt.SHOW_A_CARD], [Prompt.TAP_TO_SKIP]], cut=False)
        if found := (yield from until(gives_up, _wait_for_card(box))):
            card, was_laid = found
            box.say(Prompt.HOLD_STILL)
            box.feed.meter(card)
            yield from look(box)
            box.say(Prompt.CAMERA_SET, *[Prompt.TAKE_IT_BACK] * was_laid)
            if was_laid:
                until_ns = box.clock.now_ns() + PATIENCE_NS
                yield from until(gives_up, _wait_until_gone(box, card))


def _wait_for_card(box: Box) -> Mode[tuple[Quad, bool]]:
    """The card, and whether it was laid on request."""
    first, stillness, searched = (yield from look(box)), Stillness(), None
    while True:
        shot = yield from look(box)
        any_card = shot.at_ns - first.at_ns > ANY_CARD_NS
        if not stillness.see(shot.at_ns, shot.picture):
            searched = None
        elif searched != any_card:
            searched = any_card
            if cards := cards_laid(shot.picture, first.picture):
                return cards[0], True
            if any_card and (cards := cards_laid(shot.picture)):
                return cards[-1], False  # The smallest, since place mats and books are larger than cards.


def _wait_until_gone(box: Box, card: Quad) -> Mode[None]:
    stillness, searched = Stillness(), False
    while True:
        if shot := (yield from watch(box)).shot:
            still = stillness.see(shot.at_ns, shot.picture)
            if still and not searched and not any(overlap(card, its) > 0 for its in cards_laid(shot.picture)):
                return
            searched = still

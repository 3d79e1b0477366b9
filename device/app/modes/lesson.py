"""Teaching a deck at the table, by voice and buttons."""

import itertools
import logging
from pathlib import Path

from device.app.box import Box
from device.app.modes.metering import meter_if_wanted
from device.app.modes.steps import ask, in_background, look, next_answer, watch
from device.app.requests import KeepPictures, Teach
from device.app.state import Phase, Teaching
from device.app.tick import Mode
from device.core.cards import KINDS, NUMBERS, USUAL_KINDS
from device.core.errors import InputError
from device.core.setup import MAX_CARDS
from device.core.time import SECOND
from device.decks import deck_store
from device.decks.deck_store import BACK
from device.decks.teach import add_cards
from device.settings.home import OWN_DECK
from device.speech.prompts import Prompt
from models.geometry import Picture, Quad, length_of
from vision.cameras import CameraLost
from vision.decks import MANIFEST, Deck
from vision.laying import Stillness, cards_laid
from vision.namer import Namer
from vision.reader import Reader
from vision.sightings import Seen
from vision.teaching import cut_card, with_margin
from vision.watcher import Watcher

STEADY_WITHIN_NS = 2 * SECOND
FEWEST_CARDS = 6
TABLE_DECK = "table"

log = logging.getLogger(__name__)


def teach_on_request(box: Box, request: Teach) -> Mode[None]:
    can_see = box.feed is not None and not box.camera_problem
    request.grant_if(can_see, "Teaching needs the camera: see to it first.")
    if can_see:
        yield from teach(box, request.deck)


def keep_pictures(box: Box, request: KeepPictures) -> Mode[None]:
    """Adds the cards that were named on the page to the deck, or forgets them."""
    state = box.state
    cards = [(kind, card.picture, card.corners) for kind, card in state.new_pictures.values()]
    try:
        if request.keep:
            yield from in_background(box, lambda: _use(box, add_cards(state.deck, cards)))
    except (InputError, OSError) as error:
        return request.refuse(str(error))
    state.new_pictures = {}
    return request.grant(deck=state.deck)


def _use(box: Box, deck: str) -> None:
    """On the disk's thread."""
    box.state.changed("decks")
    box.state.settings.change({"deck": deck_store.load_for_play(deck).name})


def teach(box: Box, name: str | None = None, replace: bool = False, raises: bool = False) -> Mode[None]:
    """A lesson, whose deck is then the one in use. A fault is told to the table, unless it `raises`."""
    if (box.feed is None or box.camera_problem) and not raises:
        return box.say(Prompt.CAMERA_GONE)
    if name is None and box.state.deck != OWN_DECK and (yield from ask(box, Prompt.ADD_TO_DECK)):
        name = box.state.deck
    names = (f"{TABLE_DECK}-{number}" if number > 1 else TABLE_DECK for number in itertools.count(1))
    folder = deck_store.folder_of(name or next(name for name in names if name not in deck_store.names()))
    try:
        yield from _give_lesson(box, folder, replace)
    except InputError as error:
        if raises:
            raise
        log.warning(error)
        if not isinstance(error, CameraLost):
            box.say(Prompt.CANNOT_SAVE)
    finally:  # Even if the box is being switched off.
        box.state.new_pictures = {}
        using = box.disk.submit(_use, box, folder.name)
    try:
        yield from in_background(box, using.result)
    except (InputError, OSError):
        log.warning(f"The deck is still {box.state.deck}.")
    return None


def _give_lesson(box: Box, folder: Path, replace: bool) -> Mode[None]:
    """What is learnt is kept, however the lesson ends."""
    deck = Deck.open(folder) if (folder / MANIFEST).exists() and not replace else Deck(folder)
    with box.offering(Phase.TEACHING):
        yield from meter_if_wanted(box)
        lesson = _Lesson(box, deck)
        try:
            yield from lesson.give()
        finally:
            box.state.teaching = None
            if lesson.photos:
                deck._save()
    if lesson.photos:
        box.say(Prompt.LEARNT, cut=False)


def _spoken(kind: str) -> str:
    return Prompt.THE_BACK if kind == BACK else kind


class _Lesson:
    def __init__(self, box: Box, deck: Deck) -> None:
        self._box, self._deck = box, deck
        self.photos = 0
        self._last: tuple[str, Picture, Quad] | None = None

    def give(self) -> Mode[None]:
        box = self._box
        box.say(Prompt.TEACHING)
        for kind in (*USUAL_KINDS, BACK):
            if (yield from self._ask_for(kind)) is None:
                break
        else:
            if (yield from ask(box, Prompt.HIGHER)):
                yield from self._ask_for_higher_numbers()
        if self._last is None:
            return
        self._post(None)
        self._deck._save()
        meanings = self._deck.manifest.meanings
        for pair in Namer(self._deck.pictures()).lookalikes()[:3]:
            if all(face in meanings for face in pair):
                box.say(*(_spoken(meanings[face]) for face in pair), Prompt.ALIKE, cut=False)
        if (yield from ask(box, Prompt.RUN_THROUGH)):
            with box.offering(skip="That name was wrong", no="That was the last"):
                yield from self._run_through(*self._last[1:])

    def _ask_for_higher_numbers(self) -> Mode[None]:
        """Until a number is skipped altogether."""
        for number in NUMBERS[4:]:
            learnt = []
            for kind in (kind for kind in KINDS if kind.endswith(f"-{number}")):
                learnt.append((yield from self._ask_for(kind)))
                if learnt[-1] is None:
                    return
            if not any(learnt):
                return

    def _ask_for(self, kind: str) -> Mode[bool | None]:
        """Whether it was shown, or None to ask for no more."""
        box = self._box
        again = {"another": "Another of the last"} if self._last else {}
        with box.offering(yes="Take the picture", skip="Skip this one", **again, no="No more"):
            self._post(kind)
            box.say(_spoken(kind), cut=self._last is not None)
            while (answer := (yield from next_answer())) != "no":
                if answer == "skip":
                    return False
                if answer == "yes" and (yield from self._take_picture(kind)):
                    return True
                if answer == "another" and self._last:
                    yield from self._ask_for_another(self._last[0])
                    self._post(kind)
                box.say(*[Prompt.TRY_AGAIN] * (answer == "yes"), _spoken(kind))
        return None

    def _post(self, asking: str | None) -> None:
        learnt = list(dict.fromkeys(self._deck.manifest.meanings.values()))
        self._box.state.teaching = Teaching(self._deck.folder.name, asking, learnt)

    def _ask_for_another(self, kind: str) -> Mode[None]:
        with self._box.offering(yes="Take the picture", no="Never mind"):
            self._post(kind)
            self._box.say(Prompt.ANOTHER, _spoken(kind))
            while (yield from next_answer()) == "yes" and not (yield from self._take_picture(kind)):
                self._box.say(Prompt.TRY_AGAIN)

    def _take_picture(self, kind: str) -> Mode[bool]:
        """Only a card that is new since the last will do, or a second slap would teach it as the next kind too."""
        stillness, shot = Stillness(), (yield from look(self._box))
        until_ns = shot.at_ns + STEADY_WITHIN_NS
        while not stillness.see(shot.at_ns, shot.picture) and shot.at_ns < until_ns:
            shot = yield from look(self._box)
        cards = cards_laid(shot.picture, self._last[1] if self._last else None)
        if len(cards) == 1:
            self._learn(kind, shot.picture, cards[0])
            self._last = kind, shot.picture, cards[0]
        return len(cards) == 1

    def _learn(self, kind: str, frame: Picture, corners: Quad) -> None:
        self._deck.add(kind, *with_margin(frame, corners), cut_card(frame, corners))
        self.photos += 1
        self._deck.manifest.meanings[kind] = kind
        self._post(None)

    def _run_through(self, frame: Picture, corners: Quad) -> Mode[None]:
        """Every card is dealt where the last one lay. A callout says that the name was wrong."""
        box, meanings = self._box, self._deck.manifest.meanings
        x, y = (corners.mean(0) / frame.shape[1::-1]).tolist()
        watcher, count = Watcher(Reader(self._deck.pictures()), [(x, y)], length_of(corners)), 0
        watcher.see(0, frame)
        box.say(Prompt.DEAL)
        while (tick := (yield from watch(box))).answer != "no":
            doubted = tick.answer not in (None, "yes")
            for sighting in watcher.see(tick.shot.at_ns, tick.shot.picture) if tick.shot else []:
                if sighting.card and sighting.moved and tick.shot:
                    kind, frame = meanings.get(sighting.card.face or ""), tick.shot.picture
                    count, doubted = count + (kind != BACK), sighting.seen is Seen.UNREADABLE
                    if kind:
                        box.say(_spoken(kind))
            if (
                doubted
                and count
                and (card := watcher.tops[0])
                and (kind := (yield from self._ask_which(card.likeliest)))
            ):
                self._learn(kind, frame, card.corners)
                box.say(Prompt.GOT_IT)
                watcher = Watcher(Reader(self._deck.pictures()), watcher.homes, watcher.card_length)
                watcher.see(0, frame)
        if FEWEST_CARDS <= count <= MAX_CARDS and (yield from ask(box, Prompt.WHOLE_DECK, count)):
            self._deck.manifest.cards = count

    def _ask_which(self, likeliest: str) -> Mode[str | None]:
        meanings = self._deck.manifest.meanings
        kinds = dict.fromkeys([meanings.get(likeliest), *(k for k in KINDS if k in (*USUAL_KINDS, *meanings.values()))])
        for number, kind in enumerate(kind for kind in kinds if kind in KINDS):
            with self._box.offering(yes="Yes", skip="No", no="Leave it"):
                self._box.say(Prompt.IS_IT if number else Prompt.WHICH, kind)
                answer = yield from next_answer()
            if answer in ("yes", "no"):
                return kind if answer == "yes" else None
        return None

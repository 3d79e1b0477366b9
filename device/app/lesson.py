"""Teaching a deck at the table, by voice and buttons."""

from pathlib import Path

from device.app.board import Phase
from device.app.evidence import card_with_margin
from device.app.station import Station
from device.core.cards import KINDS, NUMBERS, USUAL_KINDS
from device.core.events import Button
from device.core.setup import MAX_CARDS
from device.core.time import SECOND
from device.decks.deck_store import BACK
from device.speech.prompts import Prompt
from models.geometry import Picture, Quad, length_of
from vision.decks import MANIFEST, Deck
from vision.laying import Stillness, cards_laid
from vision.namer import Namer
from vision.reader import Reader
from vision.sightings import Seen
from vision.teaching import cut_card
from vision.watcher import Watcher

STEADY_WITHIN_NS = 2 * SECOND
FEWEST_CARDS = 6


def teach_at_table(station: Station, folder: Path, replace: bool = False) -> None:
    """What is learnt is kept, however the lesson ends."""
    deck = Deck.open(folder) if (folder / MANIFEST).exists() and not replace else Deck(folder)
    with station.offering(Phase.TEACHING):
        station.look(afresh=True)
        lesson = _Lesson(station, deck)
        try:
            lesson.give()
        finally:
            station.lamps.show()
            station.board.post(teaching=None)
            if lesson.photos:
                deck.save()
    if lesson.photos:
        station.say(Prompt.LEARNT, cut=False)


def _spoken(kind: str) -> str:
    return Prompt.THE_BACK if kind == BACK else kind


class _Lesson:
    def __init__(self, station: Station, deck: Deck) -> None:
        self._station, self._deck = station, deck
        self.photos = 0
        self._last: tuple[str, Picture, Quad] | None = None

    def give(self) -> None:
        station = self._station
        station.say(Prompt.TEACHING)
        if all(self._ask_for(kind) is not None for kind in (*USUAL_KINDS, BACK)) and station.ask(Prompt.HIGHER):
            self._ask_for_higher_numbers()
        if self._last is None:
            return
        self._post(None)
        self._deck.save()
        meanings = self._deck.manifest.meanings
        for pair in Namer(self._deck.pictures()).lookalikes()[:3]:
            if all(face in meanings for face in pair):
                station.say(*(_spoken(meanings[face]) for face in pair), Prompt.ALIKE, cut=False)
        if station.ask(Prompt.RUN_THROUGH):
            with station.offering(skip="That name was wrong", no="That was the last"):
                self._run_through(*self._last[1:])

    def _ask_for_higher_numbers(self) -> None:
        """Until a number is skipped altogether."""
        for number in NUMBERS[4:]:
            learnt = []
            for kind in (kind for kind in KINDS if kind.endswith(f"-{number}")):
                learnt.append(self._ask_for(kind))
                if learnt[-1] is None:
                    return
            if not any(learnt):
                return

    def _ask_for(self, kind: str) -> bool | None:
        """Whether it was shown, or None to ask for no more."""
        station = self._station
        again = {"another": "Another of the last"} if self._last else {}
        with station.offering(yes="Take the picture", skip="Skip this one", **again, no="No more"):
            self._post(kind)
            station.say(_spoken(kind), cut=self._last is not None)
            while not (moment := station.next_press()).tapped:
                button = moment.presses[0].button
                if button is Button.BANANAS:
                    return False
                if button is Button.SLAP and self._take_picture(kind):
                    return True
                if button is Button.GATOR and self._last:
                    self._ask_for_another(self._last[0])
                    self._post(kind)
                station.say(*[Prompt.TRY_AGAIN] * (button is Button.SLAP), _spoken(kind))
        return None

    def _post(self, asking: str | None) -> None:
        learnt = list(dict.fromkeys(self._deck.manifest.meanings.values()))
        self._station.board.post(teaching={"deck": self._deck.folder.name, "asking": asking, "learnt": learnt})

    def _ask_for_another(self, kind: str) -> None:
        with self._station.offering(yes="Take the picture", no="Never mind"):
            self._post(kind)
            self._station.say(Prompt.ANOTHER, _spoken(kind))
            while self._station.next_press().slapped and not self._take_picture(kind):
                self._station.say(Prompt.TRY_AGAIN)

    def _take_picture(self, kind: str) -> bool:
        """Only a card that is new since the last will do, or a second slap would teach it as the next kind too."""
        stillness, shot = Stillness(), self._station.look()
        until_ns = shot.at_ns + STEADY_WITHIN_NS
        while not stillness.see(shot.at_ns, shot.picture) and shot.at_ns < until_ns:
            shot = self._station.look()
        cards = cards_laid(shot.picture, self._last[1] if self._last else None)
        if len(cards) == 1:
            self._learn(kind, shot.picture, cards[0])
            self._last = kind, shot.picture, cards[0]
        return len(cards) == 1

    def _learn(self, kind: str, frame: Picture, corners: Quad) -> None:
        self._deck.add(kind, *card_with_margin(frame, corners), cut_card(frame, corners))
        self.photos += 1
        self._deck.manifest.meanings[kind] = kind
        self._post(None)

    def _run_through(self, frame: Picture, corners: Quad) -> None:
        """Every card is dealt where the last one lay. A callout says that the name was wrong."""
        station, meanings = self._station, self._deck.manifest.meanings
        x, y = (corners.mean(0) / frame.shape[1::-1]).tolist()
        watcher, count = Watcher(Reader(self._deck.pictures()), [(x, y)], length_of(corners)), 0
        watcher.see(0, frame)
        station.say(Prompt.DEAL)
        for moment in station.moments(watching=True):
            if moment.tapped:
                break
            doubted = any(press.button is not Button.SLAP for press in moment.presses)
            for sighting in watcher.see(moment.shot.at_ns, moment.shot.picture) if moment.shot else []:
                if sighting.card and sighting.moved and moment.shot:
                    kind, frame = meanings.get(sighting.card.face or ""), moment.shot.picture
                    count, doubted = count + (kind != BACK), sighting.seen is Seen.UNREADABLE
                    if kind:
                        station.say(_spoken(kind))
            if doubted and count and (card := watcher.tops[0]) and (kind := self._ask_which(card.likeliest)):
                self._learn(kind, frame, card.corners)
                station.say(Prompt.GOT_IT)
                watcher = Watcher(Reader(self._deck.pictures()), watcher.homes, watcher.card_length)
                watcher.see(0, frame)
        if FEWEST_CARDS <= count <= MAX_CARDS and station.ask(Prompt.WHOLE_DECK, count):
            self._deck.manifest.cards = count

    def _ask_which(self, likeliest: str) -> str | None:
        meanings = self._deck.manifest.meanings
        kinds = dict.fromkeys([meanings.get(likeliest), *(k for k in KINDS if k in (*USUAL_KINDS, *meanings.values()))])
        for number, kind in enumerate(kind for kind in kinds if kind in KINDS):
            with self._station.offering(yes="Yes", skip="No", no="Leave it"):
                self._station.say(Prompt.IS_IT if number else Prompt.WHICH, kind)
                moment = self._station.next_press()
            if moment.slapped or moment.tapped:
                return kind if moment.slapped else None
        return None

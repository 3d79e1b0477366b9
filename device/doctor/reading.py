"""Whether the models can read a card, and the owner's deck can be opened."""

from collections.abc import Iterator

import cv2

from device.core.errors import InputError
from device.decks import deck_store
from device.decks.chosen import card_game, deck_in_use
from device.decks.printable import SAMPLE as FACE
from device.doctor.findings import Finding, Health
from device.games.catalog import GAMES
from device.settings.config import Config
from device.settings.home import OWN_DECK
from device.settings.saved_table import SavedTable

CLOTH = (70, 100, 60)


def check_models() -> Iterator[Finding]:
    try:
        faces = _read_own_card()
    except Exception as error:  # onnxruntime's errors share no base class, and importing it can fail too.
        cause = " ".join(str(error).split()).rstrip(".")
        yield Finding("models", Health.FAULT, f"They do not run ({cause}): install Slapref again.")
        return
    if faces == [FACE]:
        yield Finding("models", Health.OK, f"Found and named a {FACE} of Slapref's own deck.")
    else:
        yield Finding("models", Health.FAULT, f"They misread a {FACE} of Slapref's own deck: install Slapref again.")


def check_deck(config: Config) -> Iterator[Finding]:
    """The one that `play` would choose."""
    try:
        game = card_game(GAMES[config.game])
        deck = deck_store.load_for_play(deck_in_use(game, config, SavedTable.usual().deck), game)
    except (InputError, OSError) as error:
        yield Finding("deck", Health.FAULT, str(error))
    else:
        yield Finding("deck", Health.OK, f"{deck.name}, with {len(set(deck.kinds.values()))} kinds of card.")


def _read_own_card() -> list[str | None]:
    from vision.reading.reader import Reader
    from vision.reading.survey import read_photo

    pictures = deck_store.load(OWN_DECK).pictures
    card = pictures[FACE][0]
    table = cv2.warpAffine(
        cv2.resize(card, None, fx=240 / len(card), fy=240 / len(card), interpolation=cv2.INTER_AREA),
        cv2.getRotationMatrix2D((0, 0), 20, 1) + ((0, 0, 200), (0, 0, 150)),  # noqa: RUF005
        (640, 480),
        borderValue=CLOTH,
    )
    return [card.face for card in read_photo(Reader(pictures), table)]

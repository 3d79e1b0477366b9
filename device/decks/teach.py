"""Teaching a deck from photos, or from cards seen in play."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from device.core.errors import InputError
from device.core.progress import Progress, part_of, tracked, unwatched
from device.decks import deck_store, pack
from device.decks.checks import DOUBTS, fair_doubt, mark_out_of_order, too_alike
from device.decks.faces import (
    BACK,
    CARD_GAMES,
    face_named,
    is_meaning,
    kinds_of,
    missing_faces,
    standard_name,
    uses_pack,
)
from device.decks.names import face_key
from device.decks.order import best_order
from device.decks.sources import MAX_FACES, MAX_PHOTOS, TOO_MANY, DeckToml, Photo, read_source
from device.games.catalog import DEFAULT_GAME
from device.games.game import Game
from models.geometry import Picture, Quad, outline
from vision.cores import shared_out
from vision.media.photos import open_photo
from vision.reading.finder import Found
from vision.reading.reader import Reader
from vision.teaching import crops, layouts
from vision.teaching.crops import Doubt, cut_card, head_up, in_shape, with_margin
from vision.teaching.decks import MANIFEST, Deck, editing
from vision.teaching.outlines import DeckLook, outlines_of


@dataclass
class Taught:
    faces: int = 0
    photos: int = 0
    learnt: list[str] = field(default_factory=list)  # The face of each new picture.
    warnings: list[str] = field(default_factory=list)
    began_or_finished: bool = False  # The deck.


@dataclass(frozen=True)
class _Card:
    face: str
    photo: Picture  # The card, with a margin.
    corners: Quad
    picture: Picture
    doubt: Doubt | None
    file: Path | None = None  # Its own photo. It has none if it was laid out with others.


def teach_into(
    folder: Path,
    path: Path,
    replace: bool = False,
    progress: Progress = unwatched,
    name: str | None = None,
    faces: Sequence[str] | None = None,
    retake: str | None = None,
    cores: int = 1,
) -> Taught:
    """Add to the deck in this folder, or start it afresh. If this fails, the deck is as it was.

    `faces` are the cards in a single photo. `retake` is the id of a picture that the photo replaces.
    """
    taught, before = Taught(), Deck.open_or_start(folder, replace)
    source = read_source(path, [deck_store.face_with(before, retake)] if retake else faces, taught.warnings.append)
    wanted = [face for photo in source.photos for face in photo.faces]
    check_room(before, wanted)
    if not wanted and not (source.sheet.faces and before.manifest.faces):
        raise InputError(f"{path} has no JPEG, PNG or HEIC photos in subfolders: make one for each face, like red-1.")
    cards = _find_cards(source.photos, before, taught, part_of(progress, 0.05, 0.9), cores)
    if wanted and not cards and path.is_file():
        raise InputError(taught.warnings[-1])
    if wanted and not cards:
        raise InputError(f"No photo in {path} shows exactly one whole card: photograph each alone, from above.")
    with editing(folder, replace) as deck:  # Opened again, since someone else may have taught it meanwhile.
        if not cards and not deck.manifest.faces:
            raise InputError("The deck was deleted while it was being taught: teach it again, with its photos.")
        spelt = {_same_face(face): face for face in deck.manifest.faces}
        wanted = [spelt.setdefault(_same_face(face), face) for face in wanted]
        check_room(deck, wanted)
        if retake:
            deck.remove(deck_store.face_with(deck, retake), retake)
        for face in (face for photo in source.photos if len(photo.faces) > 1 for face in photo.faces):
            forget_playing_card(deck, spelt[_same_face(face)])
        _forget_misnamed(deck, {spelt[_same_face(card.face)]: card.picture for card in cards if not card.file}, taught)
        for card in cards:
            taught.learnt.append(face := spelt[_same_face(card.face)])
            deck.add(face, card.photo, card.corners, card.picture, card.doubt, card.file)
        learnt = set(map(standard_name, taught.learnt))
        deck.manifest.to_learn = [face for face in deck.manifest.to_learn if face not in learnt]
        deck.manifest.name = deck.manifest.name or name
        _give_meanings(deck, source.sheet, taught)
        if path.is_file() and not before.manifest.faces and (game := _game_of(deck)):  # One photo may be only a start.
            deck.manifest.to_learn = missing_faces(deck.manifest.faces, deck.manifest.meanings, game)
        finished = bool(before.manifest.to_learn) and not deck.manifest.to_learn
        taught.began_or_finished = finished or not before.manifest.faces
        pictures = deck.pictures()
        taught.warnings += mark_out_of_order(deck, pictures)
        progress(0.95)  # The last chance to cancel, by raising.
    if not retake:
        _check(deck, set(wanted), taught)
    taught.warnings += [
        f"Cannot tell {one} from {other}: check that each shows the right card, sharp and well lit."
        for one, other in too_alike(deck, pictures)
    ]
    taught.faces = len(pictures)
    return taught


def _find_cards(photos: Sequence[Photo], deck: Deck, taught: Taught, progress: Progress, cores: int) -> list[_Card]:
    known, alone = deck.pictures(), [photo for photo in photos if len(photo.faces) == 1]
    spreads, cards = [photo for photo in photos if len(photo.faces) > 1], list[_Card]()
    share = 0.9 * len(spreads) / max(1, len(photos))
    with shared_out(lambda photo: _laid_out(photo, known), spreads, cores) as results:
        for _, (laid_out, warnings) in zip(tracked(spreads, part_of(progress, 0, share)), results, strict=True):
            cards += laid_out
            taught.warnings += warnings
            taught.photos += 1
    with shared_out(_search, alone, cores) as results:
        searches = [found for _, found in zip(tracked(alone, part_of(progress, share, 0.9)), results, strict=True)]
    learnt = [*(card for pictures in known.values() for card in pictures), *(card.picture for card in cards)]
    chosen = crops.choose_crops([found for found, _ in searches], learnt)
    for photo, (found, card), crop in zip(tracked(alone, part_of(progress, 0.9, 1)), searches, chosen, strict=True):
        doubt = fair_doubt(photo.faces[0], crop.doubt)
        if doubt:
            taught.warnings.append(f"{photo.path} {DOUBTS[doubt].format(cards=found.cards_seen)}.")
        if crop.corners is not None:
            if card is None or crop.corners is not found.rivals[0].corners:
                card = _cut_from(photo, open_photo(photo.path, crops.PHOTO_SIDE).picture, crop.corners)
            cards.append(dataclasses.replace(card, doubt=doubt))
            taught.photos += 1
    return cards


def _search(photo: Photo) -> tuple[crops.Search, _Card | None]:
    """The card is cut by its likeliest outline, so that the photo is read again only if the deck favours another."""
    found = crops.search(picture := open_photo(photo.path, crops.PHOTO_SIDE).picture)
    return found, _cut_from(photo, picture, found.rivals[0].corners) if found.rivals else None


def _cut_from(photo: Photo, picture: Picture, corners: Quad) -> _Card:
    corners = head_up(corners)
    return _Card(photo.faces[0], *with_margin(picture, corners), cut_card(picture, corners), None, photo.path)


def _laid_out(photo: Photo, known: Mapping[str, Sequence[Picture]]) -> tuple[list[_Card], list[str]]:
    """Its cards, and any warnings."""
    picture, warnings = open_photo(photo.path, layouts.PHOTO_SIDE).picture, list[str]()
    found = layouts.cards_laid_out(picture, learnt := outlines_of([card for cards in known.values() for card in cards]))
    rows = layouts.in_rows([card.corners for card in found])
    if len(found) != len(photo.faces):  # Every card after a missing one would get its neighbour's name.
        in_rows = f", in rows of {', '.join(str(len(row)) for row in rows)}" * (len(rows) > 1)
        raise InputError(
            f"{photo.path} should show {len(photo.faces)} cards, and {len(found)} can be seen{in_rows}: "
            "leave a gap round each, on a contrasting surface, and photograph them from above."
        )
    look, cards = DeckLook.of([*learnt, *found]), []
    order = _reading_order(photo, picture, [card.corners for card in found], known, warnings)
    across, down = found[order[1]].corners.mean(0) - found[order[0]].corners.mean(0)  # Along the first row.
    for face, card in zip(photo.faces, (found[n] for n in order), strict=True):
        if doubt := fair_doubt(face, crops.oddity(card, look)):
            warnings.append(f"{face} in {photo.path} {DOUBTS[doubt]}.")
        corners = head_up(card.corners, (down, -across))
        cards.append(_Card(face, *with_margin(picture, corners), cut_card(picture, corners), doubt))
    return cards, warnings


def _reading_order(
    photo: Photo, picture: Picture, quads: Sequence[Quad], known: Mapping[str, Sequence[Picture]], warnings: list[str]
) -> Sequence[int]:
    """A phone that is held flat cannot tell which way up it is, so the cards themselves must show where to begin."""
    orders = layouts.reading_orders(quads)
    best = best_order(photo.faces, [cut_card(picture, quad) for quad in quads], orders)
    if best is None and known:
        reader = Reader(known)
        read = [_same_face(reader.name(picture, [Found(quad, 1)])[0].face or "") for quad in quads]
        faces = [*map(_same_face, photo.faces)]
        agreed = [sum(read[n] == face for n, face in zip(order, faces, strict=True)) for order in orders]
        best = agreed.index(max(agreed)) if agreed.count(max(agreed)) == 1 else None
    if best is None and any(face_named(face) for face in photo.faces):
        raise InputError(
            f"Which way up is {photo.path}? Its cards do not show: teach {photo.faces[0]} from a photo of its own, "
            "and then give this one again."
        )
    if best is None:
        warnings.append(f"{photo.path} was read from its top left corner: check that it is the right way up.")
    return orders[best or 0]


def _forget_misnamed(deck: Deck, cards: Mapping[str, Picture], taught: Taught) -> None:
    """These faces are being taught again, in order. An old picture of one that shows another was a mistake."""
    if not (again := [face for face in cards if face in deck.manifest.faces]):
        return
    reader, misnamed = Reader({face: [card] for face, card in cards.items()}), []
    for face, pictures in deck.pictures(again).items():
        for example, picture in zip(deck.manifest.faces[face], pictures, strict=True):
            if reader.name(picture, [Found(outline(picture), 1)])[0].face not in (None, face):
                deck.remove(face, example.id)
                misnamed.append(face)
    if misnamed:
        taught.warnings.append(f"The old pictures of {_some(misnamed)} showed other cards, and were replaced.")


def add_cards(deck_name: str, cards: Sequence[tuple[str, Picture, Quad]], game: Game = DEFAULT_GAME) -> str:
    """Each is a kind, a crop of a frame, and the card's corners in it. Returns the name of the deck that now has them.

    Slapref's own decks cannot be changed, so the cards go to a taught copy. If this fails, the deck is as it was.
    """
    if not cards:
        return deck_name
    if unknown := [kind for kind, _, _ in cards if kind not in (*game.kinds, BACK)]:
        raise InputError(f"{unknown[0][:40]!r} is no kind of card: use one such as {game.kinds[0]}.")
    name = deck_store.find(deck_name) or deck_name
    own = deck_store.is_built_in(name)
    folder = deck_store.folder_of(f"{name}-plus") if own else deck_store.existing_folder(name)
    with editing(folder) as deck:
        if own and not (folder / MANIFEST).exists():
            for face, _, picture in deck_store.own_pictures(name):
                add_picture(deck, face, picture, outline(picture))
        known = deck.pictures([next(iter(deck.manifest.faces))]).popitem()[1][0]
        cards = [(kind, *in_shape(crop, corners, known)) for kind, crop, corners in cards]
        faces = [_face_for(deck, game, *card) for card in cards]
        check_room(deck, faces)
        for face, (kind, crop, corners) in zip(faces, cards, strict=True):
            add_picture(deck, face, crop, corners)
            if is_meaning(kind):
                deck.manifest.meanings[face] = kind
    return deck_store.name_in(folder)


def add_picture(deck: Deck, face: str, photo: Picture, corners: Quad) -> str:
    """A face that is named after a kind means it. Returns the picture's id."""
    if is_meaning(face):
        deck.manifest.meanings.setdefault(face, face)
    corners = head_up(corners)
    return deck.add(face, photo, corners, cut_card(photo, corners)).id


def forget_playing_card(deck: Deck, face: str) -> None:
    """Before it is taught again as one of a run. Its old picture may be its neighbour's, if a card was missed."""
    if standard_name(face) in pack.FACES:
        deck.manifest.faces.pop(face, None)


def check_room(deck: Deck, faces: Sequence[str]) -> None:
    """For one more photo of each of these."""
    known = deck.manifest.faces
    if len({*known, *faces}) > MAX_FACES or len(faces) + sum(map(len, known.values())) > MAX_PHOTOS:
        raise InputError(TOO_MANY)


def _face_for(deck: Deck, game: Game, kind: str, crop: Picture, corners: Quad) -> str:
    """Of several faces with this meaning it is the likeliest, or the two would become lookalikes."""
    known, meanings = deck.manifest.faces, deck.manifest.meanings
    kinds = meanings | kinds_of(known, meanings, game)
    faces = [face for face in known if kinds.get(face) == kind]
    if len(faces) > 1:
        return Reader(deck.pictures(faces)).likeliest(crop, corners)
    if faces:
        return faces[0]
    if uses_pack(game) and kind not in (BACK, pack.JOKER):
        raise InputError(f"This pack has no {kind} yet, and the picture's suit is not known: teach the card first.")
    return f"{kind} as corrected" if kind in known else kind  # deck.toml may have given that name another meaning.


def _same_face(face: str) -> str:
    """Jokers with different names stay different faces."""
    return face_key(face if pack.card_named(face) == pack.JOKER else standard_name(face))


def _give_meanings(deck: Deck, sheet: DeckToml, taught: Taught) -> None:
    manifest = deck.manifest
    manifest.cards = sheet.cards or manifest.cards
    faces = {_same_face(face): face for face in manifest.faces}
    kept = {
        face: meaning for face, meaning in manifest.meanings.items() if face in (*manifest.faces, *manifest.to_learn)
    }
    manifest.meanings = {face: face for face in manifest.faces if is_meaning(face)} | kept
    for name, meaning in sheet.faces.items():
        if face := faces.get(_same_face(name)):
            manifest.meanings[face] = face_key(meaning)
        else:
            taught.warnings.append(f"deck.toml names {name}, which has no photo: add one, or check the spelling.")


def _game_of(deck: Deck) -> Game | None:
    return next((game for game in CARD_GAMES if kinds_of(deck.manifest.faces, deck.manifest.meanings, game)), None)


def _check(deck: Deck, wanted: set[str], taught: Taught) -> None:
    faces, meanings, warn = deck.manifest.faces, deck.manifest.meanings, taught.warnings.append
    if lost := sorted(wanted - set(faces)):
        warn(f"No usable photo of {_some(lost)}: take another, and teach again.")
    if (game := _game_of(deck)) is None:
        warn(
            "No face is a card of any game, so this deck serves only `identify`: to play, name them like red-1 or "
            "queen-hearts, or map them in deck.toml."
        )
        return
    if missing := missing_faces(faces, meanings, game):
        for suit in (suit for suit in pack.SUITS if set(pack.faces_of(suit)) <= set(missing)):
            missing = [face for face in missing if face not in pack.faces_of(suit)] + [f"all the {suit}"]
        warn(f"Missing {_some(missing, 15)}: if the deck has them, add their photos and teach again.")
    if meaningless := sorted(set(faces) - set(meanings) - set(kinds_of(faces, meanings, game))):
        warn(f"No kind is given for {_some(meaningless)}: rename the folders, or map them in deck.toml.")


def _some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")

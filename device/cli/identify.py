from pathlib import Path
from typing import Annotated

import typer

from device.cli import options
from device.cli.terminal import err, out, print_json, progress
from device.core.errors import InputError
from device.settings.home import OWN_DECK


def identify(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="JPEG or PNG files.")],
    deck: options.Deck = OWN_DECK,
    as_json: options.Json = False,
    annotate: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw what was seen, into this folder.")] = None,
) -> None:
    """Find and name the top cards in photos."""
    from device.decks import deck_store
    from vision.cores import shared_out, usable_cores
    from vision.media.annotate import annotated, in_words
    from vision.media.photos import as_jpeg, open_photo
    from vision.memory import needing_memory
    from vision.reading.cards import Card
    from vision.reading.reader import Reader
    from vision.reading.survey import PHOTO_SIDE, read_photo

    with needing_memory("load the deck"):
        reader, failed = Reader(deck_store.load(deck).pictures), False
    if annotate:
        annotate.mkdir(parents=True, exist_ok=True)
    taken = {path.resolve() for path in photos}

    def read(path: Path) -> tuple[list[Card], float, bytes] | InputError:
        """The cards, the file's pixels to one of theirs, and the drawing."""
        try:
            with needing_memory(f"read {path}"):
                photo = open_photo(path, PHOTO_SIDE)
                cards = read_photo(reader, photo.picture)
                return cards, photo.scale, as_jpeg(annotated(photo.picture, cards)) if annotate else b""
        except InputError as error:
            return error

    with progress() as bar, shared_out(read, photos, usable_cores()) as results:
        for path, result in zip(bar.track(photos, description="Reading"), results, strict=True):
            if isinstance(result, InputError):
                err.print(str(result))
                failed = True
                continue
            cards, scale, drawing = result
            if as_json:
                found = [
                    {
                        "face": card.face,
                        "confidence": round(card.confidence, 4),
                        "corners": (card.corners.astype(float) * scale).round(1).tolist(),
                    }
                    | ({"might_be": sorted(card.might_be)} if card.might_be and not card.face else {})
                    for card in cards
                ]
                print_json({"file": str(path), "cards": found})
            else:
                out.print(f"{path}: {', '.join(map(in_words, cards)) or 'no card'}")
            if annotate:
                _free_name(annotate, path.stem, taken).write_bytes(drawing)
    if failed:
        raise typer.Exit(1)


def _free_name(folder: Path, stem: str, taken: set[Path]) -> Path:
    """Never one of the photos, nor another photo's drawing."""
    path, copy = folder / f"{stem}-seen.jpg", 1
    while path.resolve() in taken:
        copy += 1
        path = folder / f"{stem}-seen-{copy}.jpg"
    taken.add(path.resolve())
    return path

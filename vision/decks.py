"""A taught deck on disk: `deck.json`, the photos it was taught from, and the card cut out of each."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from models.geometry import Picture, Quad
from vision.errors import InputError, first_complaint
from vision.files import check_file, write_whole
from vision.photos import as_jpeg, open_photo

FORMAT = 1
MANIFEST = "deck.json"
CARD_LENGTH = 300
MAX_MANIFEST_BYTES = 2_000_000  # Several times that of the largest deck that can be taught.
_FILE_NAME = r"^[0-9a-f]{20}\.[a-z]+$"


class Example(BaseModel):
    photo: str = Field(pattern=_FILE_NAME)  # In photos/, named for its contents.
    corners: list[tuple[float, float]]

    @property
    def card(self) -> str:
        return f"cards/{Path(self.photo).stem}.jpg"


class Manifest(BaseModel):
    format: int = FORMAT
    cards: int | None = None
    meanings: dict[str, str] = {}  # What the game makes of each face. Only kept here, never interpreted.
    faces: dict[str, list[Example]] = {}


@dataclass
class Deck:
    """Changes stay in memory until `save`, which makes all of them or none."""

    folder: Path
    manifest: Manifest = field(default_factory=Manifest)
    _new_photos: dict[str, Path | bytes] = field(default_factory=dict)
    _new_cards: dict[str, Picture] = field(default_factory=dict)

    @staticmethod
    def open(folder: Path) -> "Deck":
        path, cure = folder / MANIFEST, "restore it, or teach the deck again with --replace"
        try:
            check_file(path, MAX_MANIFEST_BYTES, cure)
            stored = json.loads(path.read_bytes())
            if isinstance(stored, dict) and stored.get("format") != FORMAT:
                raise InputError(
                    f"{path} has format {stored.get('format')}, and this Slapref reads {FORMAT}: upgrade it."
                )
            manifest = Manifest.model_validate(stored)
        except ValidationError as error:
            raise InputError(f"{path} is damaged ({first_complaint(error)}): {cure}.") from None
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"{path} cannot be read ({error}): {cure}.") from None
        if not manifest.faces or not all(manifest.faces.values()):
            raise InputError(f"{path} is damaged (its faces have no pictures): {cure}.")
        return Deck(folder, manifest)

    def add(self, face: str, photo: Path | Picture, corners: Quad, card: Picture) -> None:
        """A photo that the deck already has moves to this face, which is how a mistake is mended."""
        source, suffix = (photo, photo.suffix.lower()) if isinstance(photo, Path) else (as_jpeg(photo), ".jpg")
        digest = hashlib.sha256(_content(source)).hexdigest()[:20]
        example = Example(photo=digest + suffix, corners=corners.astype(float).round(1).tolist())
        faces = self.manifest.faces
        # Given for two faces at once it stays in both, since nobody can say which was meant.
        for name in faces.keys() & {face} if example.card in self._new_cards else faces:
            faces[name] = [other for other in faces[name] if other.card != example.card]
        faces.setdefault(face, []).append(example)
        self.manifest.faces = {name: its for name, its in faces.items() if its}
        self._new_photos[example.photo], self._new_cards[example.card] = source, card

    def pictures(self, only: Iterable[str] | None = None) -> dict[str, list[Picture]]:
        faces = self.manifest.faces
        return {face: [self._card(example.card) for example in faces[face]] for face in only or faces}

    def _card(self, name: str) -> Picture:
        if name in self._new_cards:
            return self._new_cards[name]
        try:
            return open_photo(self.folder / name, CARD_LENGTH).picture
        except InputError:
            raise InputError(
                f"{self.folder / name} is missing or damaged: teach the deck again with --replace."
            ) from None

    def save(self) -> None:
        try:
            self._write()
        except OSError as error:
            raise InputError(
                f"{error.filename or self.folder} cannot be used ({error.strerror}), so the deck is as it was: "
                "check its permissions and free space."
            ) from None
        listed = {Path(example.photo).stem for its in self.manifest.faces.values() for example in its}
        for path in (*self.folder.glob("photos/*"), *self.folder.glob("cards/*")):
            if path.stem not in listed:
                with suppress(OSError):  # The deck is saved, and one file too many does no harm.
                    path.unlink()

    def _write(self) -> None:
        for name, source in self._new_photos.items():
            write_whole(self.folder / "photos" / name, _content(source))
        for name, card in self._new_cards.items():
            write_whole(self.folder / name, as_jpeg(card))
        # The deck is whatever the manifest lists, so until this line the old deck stands.
        write_whole(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1).encode())


def _content(source: Path | bytes) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source

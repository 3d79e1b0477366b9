"""A taught deck on disk: `deck.json`, each card with a margin of the photo that taught it, and the card cut out."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from models.geometry import Picture, Quad
from vision.errors import InputError, first_complaint
from vision.files import check_file, sync_folder, write_whole
from vision.media.photos import as_jpeg, open_photo

FORMAT = 2  # Format 1 is the same, less `name`, `former_names`, `to_learn` and `doubt`.
TEACH_AFRESH = "delete the deck and teach it again (in a terminal, --replace does both)"
MANIFEST = "deck.json"
CARD_LENGTH = 300
MAX_MANIFEST_BYTES = 2_000_000  # Several times that of the largest deck that can be taught.
LOCK_WAIT_S = 60
_FILE_NAME = r"^[0-9a-f]{20}\.[a-z]+$"


class Example(BaseModel):
    photo: str = Field(pattern=_FILE_NAME)  # In photos/, named for the contents of what was given.
    corners: list[tuple[float, float]]
    doubt: str | None = None  # Why the owner should check how it was cropped.

    @property
    def id(self) -> str:
        return self.photo.partition(".")[0]

    @property
    def card(self) -> str:
        return f"cards/{self.id}.jpg"


class Manifest(BaseModel):
    format: int = FORMAT
    name: str | None = None  # As the owner typed it.
    former_names: list[str] = []  # Settings, recordings and unfinished games may still use them.
    cards: int | None = None
    to_learn: list[str] = []  # The faces that an unfinished lesson has yet to ask for.
    meanings: dict[str, str] = {}  # What the game makes of each face. Only kept here, never interpreted.
    faces: dict[str, list[Example]] = {}


@dataclass
class Deck:
    """Change one only within `editing`."""

    folder: Path
    manifest: Manifest = field(default_factory=Manifest)
    _new_photos: dict[str, bytes] = field(default_factory=dict)
    _new_cards: dict[str, Picture] = field(default_factory=dict)

    @staticmethod
    def open(folder: Path) -> "Deck":
        path, cure = folder / MANIFEST, f"restore it, or {TEACH_AFRESH}"
        try:
            check_file(path, MAX_MANIFEST_BYTES, cure)
            stored = json.loads(path.read_bytes())
            if isinstance(stored, dict) and stored.get("format") not in (1, FORMAT):
                raise InputError(
                    f"{path} has format {stored.get('format')}, and this Slapref reads up to {FORMAT}: upgrade it."
                )
            manifest = Manifest.model_validate(stored)
        except ValidationError as error:
            raise InputError(f"{path} is damaged ({first_complaint(error)}): {cure}.") from None
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"{path} cannot be read ({error}): {cure}.") from None
        if not manifest.faces or not all(manifest.faces.values()):
            raise InputError(f"{path} is damaged (its faces have no pictures): {cure}.")
        return Deck(folder, manifest)

    @staticmethod
    def open_or_start(folder: Path, afresh: bool = False) -> "Deck":
        return Deck.open(folder) if (folder / MANIFEST).exists() and not afresh else Deck(folder)

    def add(
        self,
        face: str,
        photo: Picture,
        corners: Quad,
        card: Picture,
        doubt: str | None = None,
        file: Path | None = None,
    ) -> Example:
        """Only the pixels are kept of the `file` that the photo is from, since its tags may say where it was taken.

        A photo that the deck already has moves to this face, which is how a mistake is mended.
        """
        source = as_jpeg(photo)
        digest = hashlib.sha256(file.read_bytes() if file else source).hexdigest()[:20]
        example = Example(photo=f"{digest}.jpg", corners=corners.astype(float).round(1).tolist(), doubt=doubt)
        faces = self.manifest.faces
        # Given for two faces at once it stays in both, since nobody can say which was meant.
        for name in faces.keys() & {face} if example.card in self._new_cards else faces:
            faces[name] = [other for other in faces[name] if not other.photo.startswith(digest)]
        faces.setdefault(face, []).append(example)
        self.manifest.faces = {name: its for name, its in faces.items() if its}
        self.manifest.to_learn = [other for other in self.manifest.to_learn if other != face]
        self._new_photos[example.photo], self._new_cards[example.card] = source, card
        return example

    def turn_round(self, example: Example) -> None:
        """It gets a new id, since a browser may have kept the old picture."""
        photo, card = self.folder / "photos" / example.photo, self._card(example.card)
        example.photo = hashlib.sha256(example.id.encode()).hexdigest()[:20] + photo.suffix
        example.corners = example.corners[2:] + example.corners[:2]
        self._new_photos[example.photo], self._new_cards[example.card] = photo.read_bytes(), card[::-1, ::-1].copy()

    def remove(self, face: str, picture: str) -> None:
        """A face goes with its last picture. Its meaning is kept, for when it is taught again."""
        faces = self.manifest.faces
        if not (left := [example for example in faces.get(face, []) if example.id != picture]):
            faces.pop(face, None)
        else:
            faces[face] = left

    def pictures(self, only: Iterable[str] | None = None) -> dict[str, list[Picture]]:
        faces = self.manifest.faces
        return {face: [self._card(example.card) for example in faces[face]] for face in only or faces}

    def _card(self, name: str) -> Picture:
        if name in self._new_cards:
            return self._new_cards[name]
        try:
            return open_photo(self.folder / name, CARD_LENGTH).picture
        except InputError:
            raise InputError(f"{self.folder / name} is missing or damaged: {TEACH_AFRESH}.") from None

    def save_manifest(self) -> None:
        self.manifest.format = FORMAT
        write_whole(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1).encode())

    def _save(self) -> None:
        before = self._files() if self.folder.exists() else None
        try:
            for name, source in self._new_photos.items():
                write_whole(self.folder / "photos" / name, source)
            for name, card in self._new_cards.items():
                write_whole(self.folder / name, as_jpeg(card))
            for part in ("photos", "cards"):
                sync_folder(self.folder / part)
            # The deck is whatever the manifest lists, so until this line the old deck stands.
            self.save_manifest()
        except (OSError, MemoryError):
            if before is None:
                shutil.rmtree(self.folder, ignore_errors=True)
            _delete(self._files() - (before or set()))
            raise
        sync_folder(self.folder)  # Before the files that only the old manifest lists are deleted.
        examples = [example for examples in self.manifest.faces.values() for example in examples]
        listed = {self.folder / name for example in examples for name in (example.card, f"photos/{example.photo}")}
        _delete(self._files() - listed)

    def _files(self) -> set[Path]:
        return {*self.folder.glob("photos/*"), *self.folder.glob("cards/*")}


@contextmanager
def editing(folder: Path, afresh: bool = False) -> Iterator[Deck]:
    """The deck as it is now. At the end of the block all of the changes are saved, or none.

    Anyone else who would change a deck waits, so do slow work first.
    """
    with locked(folder):
        deck = Deck.open_or_start(folder, afresh)
        yield deck
        deck._save()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other threads and processes from changing this deck or those beside it, and words the disk's errors."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock", LOCK_WAIT_S):
            yield
    except Timeout:
        raise InputError("Another Slapref is still saving a deck, so nothing was changed: try again.") from None
    except OSError as error:
        raise InputError(
            f"{error.filename or folder} cannot be used ({error.strerror}), so the deck is as it was: "
            "check its permissions and free space."
        ) from None


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # A file that the manifest does not list does no harm, and the next save tries again.
            path.unlink()

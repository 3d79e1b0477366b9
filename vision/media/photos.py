"""Reading and writing picture files."""

import math
import warnings
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from threading import Lock

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from models.geometry import Picture, shrink
from vision.errors import InputError
from vision.files import check_file

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".heif"}
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF")
MAX_MEGAPIXELS = 110
# Decoding these holds the whole picture several times over. An A4 scan at 600 dpi has 35, and an iPhone's largest 49.
MAX_BULKY_MEGAPIXELS = {"WEBP": 40, "TIFF": 40, "HEIF": 50}
# Lower, since an upload is decoded beside a running referee, and the two must stay under 500 MB.
MAX_UPLOAD_MEGAPIXELS, USUAL_UPLOAD_MEGAPIXELS = {"JPEG": 65, "HEIF": 25, "WEBP": 13}, 20
MAX_MEGABYTES = 100
MIN_SIDE = 32
STRIP_ROWS = 64
USUAL_MEGAPIXELS = 13  # Larger photos are decoded one at a time, however many cores are reading.
_DECODING_A_LARGE_ONE = Lock()

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Odd tags and great sizes are dealt with here. `catch_warnings` would not be safe with several threads.
warnings.filterwarnings("ignore", module="PIL|pi_heif")


@dataclass(frozen=True)
class Photo:
    picture: Picture  # The right way up, and no larger than was asked for.
    scale: float  # The file's pixels to one of the picture's.


def open_photo(path: Path, longest: int) -> Photo:
    try:
        check_file(path, MAX_MEGABYTES * 1_000_000, "save a smaller copy")
        with Image.open(path, formats=FORMATS) as image:
            most = MAX_BULKY_MEGAPIXELS.get(image.format or "", MAX_MEGAPIXELS)
            if image.width * image.height > most * 1e6:
                raise _too_big(path, most)
            if min(image.size) < MIN_SIDE:
                raise InputError(f"{path} is under {MIN_SIDE} pixels across: use a larger picture.")
            side, large = max(image.size), image.width * image.height > USUAL_MEGAPIXELS * 1e6
            # A JPEG can be decoded at a fraction of its size for a fraction of the work.
            image.draft("RGB", (max(1, image.width * longest // side), max(1, image.height * longest // side)))
            with _DECODING_A_LARGE_ONE if large else nullcontext():
                picture, turn = _reduced(image, longest), image.getexif().get(ExifTags.Base.Orientation, 1)
                image.close()
    except FileNotFoundError:
        raise InputError(f"There is no photo at {path}: check the path.") from None
    except Image.DecompressionBombError:
        raise _too_big(path, MAX_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a picture that can be read: save it as JPEG, PNG or HEIC.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read ({reason}): give a whole JPEG, PNG or HEIC file.") from None
    height, width = picture.shape[:2]
    if (ratio := longest / max(height, width)) < 1:
        picture = shrink(picture, (max(1, round(width * ratio)), max(1, round(height * ratio))))
    if turn != 1:
        (upright := Image.fromarray(picture)).getexif()[ExifTags.Base.Orientation] = turn
        picture = np.array(ImageOps.exif_transpose(upright))
    return Photo(picture, side / max(picture.shape[:2]))


def has_tags(path: Path) -> bool:
    """Whether a picture file may hold more than its pixels, as any may but the barest JPEG."""
    with Image.open(path, formats=FORMATS) as image:
        if not isinstance(image, JpegImageFile) or [marker for marker, _ in image.applist] not in ([], ["APP0"]):
            return True
    return not path.read_bytes().endswith(b"\xff\xd9")  # A phone may add a video after the picture's end.


def check_upload(content: bytes | bytearray) -> str:
    """Gives its suffix, since it came with no name. Anything else is called a JPEG, for `open_photo` to refuse."""
    kind, megapixels = _kind_and_megapixels(content)
    if megapixels > (most := MAX_UPLOAD_MEGAPIXELS.get(kind, USUAL_UPLOAD_MEGAPIXELS)):
        raise InputError(f"The photo is a {kind} of over {most} megapixels: send a smaller copy.")
    return ".jpg" if kind.endswith("JPEG") else ".heic" if kind == "HEIF" else f".{kind.lower()}"


def _kind_and_megapixels(content: bytes | bytearray) -> tuple[str, float]:
    if content[8:12] == b"WEBP":  # Pillow asks for memory for the whole picture, twice, just to open one.
        import imagesize  # It takes 20 ms to import, and only an upload needs it.

        return "WEBP", math.prod(imagesize.get(BytesIO(content))) / 1e6
    with suppress(Exception), Image.open(BytesIO(content), formats=FORMATS) as image:
        kind = (image.format or "JPEG").replace("MPO", "JPEG")
        bulky = kind == "JPEG" and image.info.get("progressive")
        return "progressive JPEG" if bulky else kind, image.width * image.height / 1e6
    return "JPEG", 0


def _too_big(path: Path, megapixels: int) -> InputError:
    return InputError(f"{path} is over {megapixels} megapixels: save a smaller copy.")


def _reduced(image: Image.Image, longest: int) -> Picture:
    """Under twice the size that is wanted. A strip at a time, so that no second full-size copy is made."""
    image.load()
    factor = max(1, max(image.size) // longest)
    small = np.empty((-(-image.height // factor), -(-image.width // factor), 3), np.uint8)
    for top in range(0, image.height, STRIP_ROWS * factor):
        strip = image.crop((0, top, image.width, min(image.height, top + STRIP_ROWS * factor)))
        if strip.mode.startswith("I;16"):  # A scanner's 16-bit grey, which Pillow would clip to white.
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        strip = strip if strip.mode == "RGB" else strip.convert("RGB")
        rows = np.asarray(strip.reduce(factor) if factor > 1 else strip)
        cv2.cvtColor(rows, cv2.COLOR_RGB2BGR, small[top // factor :][: len(rows)])
    return small


def as_jpeg(picture: Picture) -> bytes:
    # Colour at full resolution, since a thin coloured line may be all that tells two faces apart.
    options = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return cv2.imencode(".jpg", picture, options)[1].tobytes()

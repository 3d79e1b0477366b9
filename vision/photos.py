"""Reading and writing picture files."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from models.geometry import Picture, shrink
from vision.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff"}
MAX_MEGAPIXELS = 110
MAX_MEGABYTES = 100
MIN_SIDE = 32


@dataclass(frozen=True)
class Photo:
    picture: Picture  # The right way up, and no larger than was asked for.
    scale: float  # The file's pixels to one of the picture's.


def open_photo(path: Path, longest: int) -> Photo:
    too_big = InputError(f"{path} is over {MAX_MEGAPIXELS} megapixels or {MAX_MEGABYTES} MB: save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1e6 or path.stat().st_size > MAX_MEGABYTES * 1e6:
                raise too_big
            if min(image.size) < MIN_SIDE:
                raise InputError(f"{path} is under {MIN_SIDE} pixels across: use a larger picture.")
            side = max(image.size)
            # A JPEG can be decoded at a fraction of its size for a fraction of the work.
            image.draft("RGB", (max(1, image.width * longest // side), max(1, image.height * longest // side)))
            picture = cv2.cvtColor(np.asarray(ImageOps.exif_transpose(image).convert("RGB")), cv2.COLOR_RGB2BGR)
    except FileNotFoundError:
        raise InputError(f"There is no photo at {path}: check the path.") from None
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a picture that can be read: save it as JPEG or PNG.") from None
    except (OSError, SyntaxError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read ({reason}): give a whole JPEG or PNG file.") from None
    height, width = picture.shape[:2]
    if (ratio := longest / max(height, width)) < 1:
        picture = shrink(picture, (max(1, round(width * ratio)), max(1, round(height * ratio))))
    return Photo(picture, side / max(picture.shape[:2]))


def as_jpeg(picture: Picture) -> bytes:
    # Colour at full resolution, since a thin coloured line may be all that tells two faces apart.
    options = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    return cv2.imencode(".jpg", picture, options)[1].tobytes()

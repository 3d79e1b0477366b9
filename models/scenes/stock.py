"""Clip art, emoji and lettering from Debian's packages: the raw material of invented decks."""

import contextlib
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.geometry import Picture
from models.scenes.paint import Sprite

PACKAGES = "openclipart-png fonts-noto-color-emoji fonts-dejavu-core fonts-liberation"
CLIP_ART = Path("/usr/share/openclipart/png")
FONTS = Path("/usr/share/fonts/truetype")
EMOJI_FONT = FONTS / "noto/NotoColorEmoji.ttf"
EMOJI = [*range(0x1F300, 0x1F3FB), *range(0x1F400, 0x1F4FE), *range(0x1F600, 0x1F6C6), *range(0x1F90D, 0x1FA00)]
SYMBOL_FONT = FONTS / "dejavu/DejaVuSans.ttf"
SIDE = 128


def installed() -> bool:
    return all(path.exists() for path in (CLIP_ART, EMOJI_FONT, SYMBOL_FONT, FONTS / "liberation"))


class Stock:
    """Every tenth picture is held out of training, for decks that the models have never seen."""

    def __init__(self, held_out: bool = False) -> None:
        # Clip art of playing cards is left out, so that photographs of real ones remain a fair test.
        files = [path for path in sorted(CLIP_ART.rglob("*.png")) if "card" not in str(path)]
        files = [path for path in files if not path.is_symlink() and 4_000 < path.stat().st_size < 120_000]
        self._files = [path for n, path in enumerate(files) if (n % 10 == 0) == held_out]
        self._emoji = [code for n, code in enumerate(EMOJI) if (n % 10 == 0) == held_out]
        self.fonts = sorted([*FONTS.glob("liberation/*.ttf"), SYMBOL_FONT, FONTS / "dejavu/DejaVuSerif-Bold.ttf"])

    def picture(self, rng: Random) -> Sprite:
        while True:
            sprite = _emoji(rng.choice(self._emoji)) if rng.random() < 0.55 else _clip_art(rng.choice(self._files))
            if sprite is not None:
                return sprite


@cache
def _emoji(code: int) -> Sprite | None:
    image = Image.new("RGBA", (140, 140))
    ImageDraw.Draw(image).text((0, 0), chr(code), font=ImageFont.truetype(EMOJI_FONT, 109), embedded_color=True)
    return _trimmed(image)


@cache
def _clip_art(path: Path) -> Sprite | None:
    with contextlib.suppress(OSError, Image.DecompressionBombError), Image.open(path) as image:
        if image.width * image.height < 1_000_000:
            return _trimmed(image.convert("RGBA"))
    return None


def _trimmed(image: Image.Image) -> Sprite | None:
    """None if it is too faint or too thin to be what a card shows."""
    image = image.crop(image.getbbox())
    image.thumbnail((SIDE, SIDE))
    sprite = cv2.cvtColor(np.asarray(image), cv2.COLOR_RGBA2BGRA)
    ink = (sprite[..., 3] > 128) & (sprite[..., :3].min(2) < 170)
    return sprite if ink.mean() > 0.25 and min(image.size) > 0.45 * max(image.size) else None


@cache
def lettering(text: str, font: Path) -> Picture:
    """The mask of some text, trimmed."""
    image = Image.new("L", (80 * len(text) + 20, 110))
    ImageDraw.Draw(image).text((10, 10), text, fill=255, font=ImageFont.truetype(font, 64))
    return np.asarray(image.crop(image.getbbox()))

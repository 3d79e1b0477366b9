"""Small signs that are easily taken for one another. The matcher learns from these where to draw the line."""

from functools import cache
from pathlib import Path
from random import Random
from string import ascii_letters, digits

import cv2
import numpy as np

from models.geometry import Array, Picture
from models.scenes.stock import SYMBOL_FONT, Stock, lettering

SYMBOLS = "".join(map(chr, [*range(0x25A0, 0x2600), *range(0x2600, 0x2670), *range(0x2720, 0x2768)]))
GLANCE = 10  # Pixels across a sign, as a camera sees it.
APART = 0.135  # Signs nearer than this, by root mean square, are only two cuts of one sign.
NEIGHBOURS = 6


def lookalikes(rng: Random, stock: Stock, count: int) -> list[Picture]:
    """Masks of different signs, each much like the first."""
    masks, glances = _signs(*rng.choice([(SYMBOLS, SYMBOL_FONT), (ascii_letters + digits, rng.choice(stock.fonts))]))
    chosen = [rng.randrange(len(masks))]
    while len(chosen) < count:
        apart = np.sqrt(np.square(glances[chosen, None] - glances).mean(-1))
        nearest = [sign for sign in np.argsort(apart[0]).tolist() if apart[:, sign].min() > APART]
        chosen.append(rng.choice(nearest[: rng.randint(1, NEIGHBOURS)]))
    return [masks[sign] for sign in chosen]


@cache
def _signs(characters: str, font: Path) -> tuple[list[Picture], Array]:
    masks = [lettering(character, font) for character in characters]
    masks = [mask for mask in masks if min(mask.shape) > 0.5 * max(mask.shape) and mask.mean() > 60]
    glances = [cv2.resize(mask, (GLANCE, GLANCE), interpolation=cv2.INTER_AREA) for mask in masks]
    return masks, np.array([cv2.GaussianBlur(glance, (3, 3), 0.7).ravel() for glance in glances]) / 255

"""How high each camera must be. Lengths are millimetres, and heights are from the table to the lens."""

import math
from dataclasses import dataclass

from device.settings.config import Camera

CARD_LENGTH, CARD_WIDTH = 88, 63
RING_RADIUS = 130  # Six piles are then 130 mm apart, and a card is 108 mm from corner to corner.
PLAY_AREA = 400  # Across the ring, with cards at any angle and 15 mm for each pile to creep.
GOOD_PIXELS, LEAST_PIXELS = 110, 80
FRAME_WIDTH = Camera().width


@dataclass(frozen=True)
class Lens:
    name: str
    wide_degrees: float
    narrow_degrees: float

    def view(self, height: float) -> tuple[float, float]:
        wide, narrow = (2 * height * math.tan(math.radians(it / 2)) for it in (self.wide_degrees, self.narrow_degrees))
        return wide, narrow

    def card_pixels(self, height: float) -> float:
        return CARD_LENGTH * FRAME_WIDTH / self.view(height)[0]

    def highest(self, card_pixels: int) -> float:
        return self.card_pixels(1) / card_pixels

    @property
    def lowest(self) -> float:
        return PLAY_AREA / self.view(1)[1]

    @property
    def best(self) -> int:
        """Midway, which leaves most room for error on either side."""
        return round((self.lowest + self.highest(GOOD_PIXELS)) / 20) * 10


MODULE_3 = Lens("Camera Module 3", 66, 41)
LENSES = (MODULE_3, Lens("Camera Module 3 Wide", 102, 67), Lens("Camera Module 2", 62, 49))


def table() -> list[list[str]]:
    def column(lens: Lens) -> dict[str, str]:
        wide, narrow = lens.view(lens.best)
        return {
            "": lens.name,
            "Field of view": f"{lens.wide_degrees}° by {lens.narrow_degrees}°",
            f"Lowest, to see {PLAY_AREA} mm": f"{math.ceil(lens.lowest)} mm",
            f"Highest for {GOOD_PIXELS} pixels": f"{math.floor(lens.highest(GOOD_PIXELS))} mm",
            f"Highest for {LEAST_PIXELS} pixels": f"{math.floor(lens.highest(LEAST_PIXELS))} mm",
            "**Build it at**": f"**{lens.best} mm**",
            "It then sees": f"{wide:.0f} by {narrow:.0f} mm",
            "A card is then": f"{lens.card_pixels(lens.best):.0f} pixels",
        }

    columns = [column(lens) for lens in LENSES]
    return [[row, *(its[row] for its in columns)] for row in columns[0]]

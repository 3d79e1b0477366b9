"""Cards named on tables of each reflectance, through the Pi camera's code and a simulated sensor.

python -m tests.benchmarks.exposure
"""

import sys
from unittest.mock import patch

from device.decks import deck_store
from device.settings.home import OWN_DECK
from tests.vision.cameras.sensor import Sensor, table
from vision.cameras.metering import Unsaved
from vision.cameras.pi import PiCamera
from vision.reading.reader import Reader
from vision.reading.survey import read_photo
from vision.teaching.laying import cards_laid

REFLECTANCES = (0.08, 0.12, 0.18, 0.3, 0.5, 0.8)


def named(reflectance):
    """Of how many: as locked on the bare table, after metering a card, and reopened later in a third of the light."""
    pictures = deck_store.load(OWN_DECK).pictures
    faces = {face: its[0] for face, its in pictures.items() if face != "back"}
    reader, memory = Reader(pictures), Unsaved()
    bare, one, full = (table(reflectance, list(faces.values())[:count])[0] for count in (0, 1, len(faces)))

    def count(sensor, camera):
        sensor.scene = full
        return len({card.face for card in read_photo(reader, camera.capture().picture)} & faces.keys())

    with patch.dict(sys.modules, picamera2=(sensor := Sensor(bare))):
        camera = PiCamera(1280, 30, None, memory)
        unmetered, sensor.scene = count(sensor, camera), one
        camera.meter(cards_laid(camera.capture().picture)[0])
        metered = count(sensor, camera)
    with patch.dict(sys.modules, picamera2=(sensor := Sensor(bare, full_scale=180_000))):
        return len(faces), unmetered, metered, count(sensor, PiCamera(1280, 30, None, memory))


if __name__ == "__main__":
    print("| Table | Cards | Locked on the bare table | Set from a card | Remembered, in a third of the light |")
    for reflectance in REFLECTANCES:
        print(f"| {reflectance:.0%} |", " | ".join(map(str, named(reflectance))), "|", flush=True)

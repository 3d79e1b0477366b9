"""Dating a card from the frames that were kept."""

import numpy as np

from models.geometry import box, size_of
from tests.snapshots import lay, table
from tests.vision.camera import FRAME_NS, HOMES, SIZE
from vision.levelling.slant import Slant
from vision.reading.cards import Card
from vision.watching.looking_back import look_back
from vision.watching.scout import Look
from vision.watching.thumbnails import scale_for
from vision.watching.tracks import Track
from vision.watching.views import Views

X, Y = HOMES[1]
LENGTH = 130


def test_a_card_is_not_dated_by_a_misreading_of_the_twin_that_it_lands_on(reader):
    picture, views = table(SIZE), Views(scale_for(LENGTH), Slant(SIZE))

    def look(frame):
        view = views.see(frame * FRAME_NS, picture.copy(), LENGTH)
        return Look(view, [], None, np.zeros((*size_of(view.thumbnail.picture)[::-1], 2), np.float32))

    def read_at(x, y, angle):
        return Card(box(x, y, reader.shape * LENGTH, LENGTH, angle), {"red-2": 8}, 1, 0)

    lay(picture, "red-2", X, Y, 0.3, LENGTH)
    settled, *_, last = [look(frame) for frame in range(20)]
    track, old = Track(read_at(X + 4, Y, 0.3), last), [read_at(X, Y, 0.3).corners]
    lay(picture, "red-2", X + 35, Y + 25, 0.6, LENGTH)
    track.add(read_at(X + 35, Y + 25, 0.6), look(20))
    assert look_back(track, views.recent, old, old, settled.view).since_ns == 20 * FRAME_NS

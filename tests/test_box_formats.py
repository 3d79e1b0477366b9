"""What the first release of each of the box's own files stored still opens. The fixtures are never edited."""

import shutil
from pathlib import Path

from device.core.events import Button
from device.settings.saved_buttons import SavedButtons
from device.settings.saved_camera import SavedCamera
from vision.cameras.metering import Metered

FIXTURES = Path(__file__).parent / "fixtures/box-1"


def test_the_cameras_settings(home):
    shutil.copytree(FIXTURES, home)
    saved = SavedCamera.usual()
    assert (saved.metered, saved.mains_hz) == (Metered("imx708", (71, 84, 90), 47_100, 1.62), 60)


def test_the_usb_buttons(home):
    shutil.copytree(FIXTURES, home)
    (buzz,) = SavedButtons.usual().devices
    assert (buzz.model, buzz.socket) == ("054c:0002:/input0/0", "usb-xhci-hcd.0-1")
    assert [(its.code, its.seat, its.button) for its in buzz.buttons[:3]] == [
        (705, 0, Button.SLAP),
        (704, 1, Button.SLAP),
        (708, 1, Button.BANANAS),
    ]

"""An evening, for `test_isolated` to trace: a game through the real models, and all that the page can do afterwards.

It is no pytest module, since pytest writes files of its own. It prints the page's port.
"""

import shutil
import sys
from contextlib import closing

import pytest

from device.cli import main
from device.io.speaker import Speaker
from device.settings.home import names_folder
from device.speech.kokoro import files as kokoro
from device.wording.prompts import Prompt
from tests.device.app.family import remember_three
from tests.device.web.table import Table, correct
from tests.snapshots import snapshot
from vision.media.photos import as_jpeg


def evening(table, api):
    api.put("/settings", json={"seats": [{"name": "Priya"}, {"name": "Ben"}, {}, {}, {}]}).raise_for_status()
    table.until(lambda: list(names_folder().glob("*.ogg")) or not (kokoro.are_fetched() and shutil.which("espeak-ng")))
    api.post("/start", json={})
    table.do(table.hears(Prompt.FLIP), table.wait(0.2))
    table.green_wins()
    table.do(table.wait(1.5))
    correct(api, "end").raise_for_status()
    (report,) = api.get("/box").json()["reports"]
    for path in (
        table.url + report["file"],
        "/backup",
        "/standings",
        "/export/verdicts.csv",
        "/decks/slapref/sheet.jpg",
    ):
        api.get(path).raise_for_status()
    table.do(table.take())
    api.put("/seats", json={"seats": [1, 2, 3]}).raise_for_status()
    photo = {"content": as_jpeg(snapshot("red-1")), "headers": {"content-type": "application/octet-stream"}}
    api.post("/decks/ours/photos?faces=red-1", **photo).raise_for_status()
    api.delete("/people?name=Priya").raise_for_status()


with pytest.MonkeyPatch.context() as patch:
    patch.setattr(sys, "argv", ["slapref", "history"])
    with pytest.raises(SystemExit):
        main()  # As every command begins.
    with closing(Speaker(None, 1.0)):  # The table's own is a stand-in.
        remember_three()
        table = Table(patch).start()
        try:
            evening(table, table.client())
        finally:
            table.stop()
print(table.url.rpartition(":")[2])

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from device.core.errors import InputError
from device.decks import deck_store
from device.records.backup import contents, making, restoring, unpacking
from device.records.backup.contents import MANIFEST
from device.records.backup.making import Backup
from device.records.backup.restoring import accept, finish_restore, restore_is_waiting
from device.records.backup.unpacking import unpack
from device.records.log import backups
from device.records.log.writer import open_writer
from device.settings import config
from device.settings.home import log_file
from tests.device.records.games import in_log, tamper

FIXTURES = Path(__file__).parents[2] / "fixtures"
RECORDING = "recorded-names/229f2f187b2e68a4.ogg"
NOT_BACKED_UP = ("pairings.json", "certificate.pem", "backups/", "log.sqlite-")


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def fill(home):
    """With one of every kind of file that a box keeps."""
    shutil.copytree(FIXTURES / "format-1/home", home)
    shutil.copytree(FIXTURES / "box-1", home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.zip"))
    shutil.copytree(FIXTURES / "format-2/home/recorded-names", home / "recorded-names")
    shutil.copy(next(home.glob("decks/ours/cards/*")), home / "decks/ours/contact-sheet.jpg")
    with (home / "config.toml").open("a") as file:
        file.write(f'\n[[people]]\nname = "Dee"\nrecording = "{Path(RECORDING).name}"\n')
    (home / "certificate.pem").write_text("A key.")
    with open_writer(log_file()):  # It is migrated, and backed up.
        pass
    assert backups.backups(log_file())


FULL_HOME = [
    *(
        path.relative_to(FIXTURES / "format-1/home").as_posix()
        for path in sorted((FIXTURES / "format-1/home").rglob("*"))
        if path.is_file() and not path.name.startswith("log.sqlite-")
    ),
    *("camera.json", "usb-buttons.json", "certificate.pem", "backups/log-1.sqlite", "decks/ours/contact-sheet.jpg"),
    RECORDING,
]


@pytest.fixture
def made(home):
    """The backup of a box that has been used, as its members. The box is then a new one, with settings of its own."""
    fill(home)
    assert {name for name in files(home) if not name.startswith("log.sqlite-")} == set(FULL_HOME)
    with zipfile.ZipFile(io.BytesIO(b"".join((backup := Backup()).pieces()))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert members.keys() - {MANIFEST} == {name for name in files(home) if not name.startswith(NOT_BACKED_UP)}
    assert (backup.games, backup.decks, backup.damaged) == (4, 1, [])
    shutil.rmtree(home)
    (home / "decks/newer").mkdir(parents=True)
    for name in ("config.toml", "pairings.json", "decks/newer/note"):
        (home / name).write_text("# The new box's.")
    return members


def zipped(members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def run(members, damage=lambda content: content, method=zipfile.ZIP_STORED):
        (tmp_path / "backup.zip").write_bytes(damage(zipped(members, method)))
        return unpack(tmp_path / "backup.zip", tmp_path / "unpacked")

    return run


def is_restored(home, members):
    new_box = dict.fromkeys(
        ("set-aside/1/config.toml", "set-aside/1/decks/newer/note", "pairings.json"), b"# The new box's."
    )
    return files(home) == {name: members[name] for name in members.keys() - {MANIFEST}} | new_box


def test_everything_comes_back_and_what_it_replaces_is_kept(made, unpacked, home, tmp_path):
    restored = unpacked(
        made | {"__MACOSX/x": "", "../outside": "", "decks/../../outside": "", "decks/../deck.json": ""}
    )
    assert (restored.games, restored.decks, restored.damaged) == (4, 1, [])
    accept(tmp_path / "unpacked")
    assert finish_restore() == (restored, home / "set-aside/1")
    assert is_restored(home, made)
    assert not list(tmp_path.rglob("outside"))
    assert (restore_is_waiting(), finish_restore()) == (False, None)


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 3]),
    "overwritten": lambda path: path.write_bytes(b"\xa5" * path.stat().st_size),
    "lost": Path.unlink,
}


@pytest.mark.parametrize("name", FULL_HOME)
@pytest.mark.parametrize("how", DAMAGE)
def test_whichever_file_is_damaged_the_backup_says_so_and_restores_everything_else(home, tmp_path, slapref, name, how):
    fill(home)
    games, before = in_log(), files(home)
    DAMAGE[how](home / name)
    making = slapref("backup", tmp_path / "backup.zip")
    shutil.rmtree(home)
    restoring = slapref("restore", tmp_path / "backup.zip")
    assert (making.status, restoring.status, in_log()) == (0, 0, games)

    # A picture is two files. A deck's list loses the entry of a card that is gone, and asks for it again.
    part = Path(name).with_suffix("").as_posix() if name.startswith("pictures") else name
    rewritten = ("log.sqlite", *["decks/ours/deck.json"] * ("/cards/" in name))
    others = {other: before[other] for other in before if not other.startswith((part, *rewritten, *NOT_BACKED_UP))}
    assert {other: files(home).get(other) for other in others} == others
    if name != "decks/ours/deck.json":
        deck = deck_store.load("ours")
        assert (len(deck.pictures), len(deck.to_learn)) == ((3, 1) if "/cards/" in name else (4, 0))
    config.load()

    # Nothing can show that one of these was ever there, or that settings which still make sense were once longer.
    optional = name in (*contents.STORED, "config.toml", "decks/ours/contact-sheet.jpg")
    unknowable = (optional and how == "lost") or (name == "config.toml" and how != "overwritten")
    if name.startswith(NOT_BACKED_UP) or unknowable:
        assert (making.err, restoring.err) == ("", "")
    else:
        assert part in making.err
        assert part in restoring.err


def test_a_picture_of_the_right_length_that_cannot_be_decoded_is_named(home):
    fill(home)
    jpeg = (picture := home / "pictures/4/1.jpg").read_bytes()
    picture.write_bytes(jpeg[: len(jpeg) // 2].ljust(len(jpeg), b"\0"))
    b"".join((backup := Backup()).pieces())
    assert backup.damaged == [contents.loss_of("pictures/4/1.jpg")]


@pytest.mark.parametrize("place", [63, 70], ids=["its format", "whose it is"])
def test_a_log_with_a_changed_header_is_taken_from_its_backup(home, tmp_path, slapref, place):
    fill(home)
    with log_file().open("r+b") as file:
        file.seek(place)
        file.write(b"\x7f")
    assert "4 games could be saved" in slapref("backup", tmp_path / "backup.zip").err


def test_with_no_backup_of_the_log_only_the_damaged_game_is_lost(home, tmp_path, slapref):
    fill(home)
    games = in_log()
    shutil.rmtree(home / "backups")
    tamper("UPDATE games SET winners = '[1]' WHERE id = 2")
    assert "3 games could be saved" in slapref("backup", tmp_path / "backup.zip").err
    shutil.rmtree(home)
    assert "Restored 3 games and 1 deck" in slapref("restore", tmp_path / "backup.zip").out
    assert in_log() == {number: games[number] for number in (1, 3, 4)}


def test_settings_with_a_mistake_are_set_aside_to_be_mended_and_the_boxs_own_stay(made, unpacked, home, tmp_path):
    assert unpacked(made | {"config.toml": "colour = 1"}).damaged[0].startswith("config.toml is damaged")
    accept(tmp_path / "unpacked")
    finish_restore()
    assert (home / "config.toml").read_text() == "# The new box's."
    assert (home / "set-aside/2/config.toml").read_text() == "colour = 1"


def test_what_would_make_a_backup_too_large_is_left_out_and_named(home, tmp_path, slapref, monkeypatch):
    fill(home)
    for module in (making, unpacking):
        monkeypatch.setattr(module, "MOST_BYTES", 500_000)
    assert "pictures/4/2.jpg is left out, since the backup is full" in slapref("backup", tmp_path / "backup.zip").err
    assert "Restored 4 games and 1 deck" in slapref("restore", tmp_path / "backup.zip").out


def test_a_download_that_is_abandoned_leaves_nothing_behind(home):
    fill(home)
    next(pieces := Backup().pieces())
    pieces.close()
    assert not list(home.glob("transfer-*"))


def test_pictures_are_not_synced_one_by_one(made, unpacked, monkeypatch):
    synced = []
    monkeypatch.setattr("os.fsync", synced.append)
    unpacked(
        made
        | {
            f"pictures/4/{number}{end}": made[f"pictures/4/1{end}"]
            for number in range(3, 99)
            for end in (".jpg", ".json")
        }
    )
    assert 0 < len(synced) < len(made) + 5


@pytest.mark.parametrize("moves", range(0, 22, 3))
def test_a_restore_that_is_cut_off_is_finished_at_the_next_start(made, unpacked, home, tmp_path, monkeypatch, moves):
    unpacked(made)
    accept(tmp_path / "unpacked")
    allowed, move = iter(range(moves)), restoring._move
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(restoring, "_move", lambda *paths: (next(allowed), move(*paths)))
        finish_restore()
        raise StopIteration
    finish_restore()
    assert is_restored(home, made)


def test_it_waits_for_a_slapref_that_is_still_running(made, unpacked, tmp_path, slapref):
    unpacked(made)
    with open_writer(log_file()):
        assert "Another Slapref" in slapref("restore", tmp_path / "backup.zip").complaint
        accept(tmp_path / "unpacked")
        with pytest.raises(InputError, match="Another Slapref"):
            finish_restore()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({MANIFEST: '{"format": 3}'}, "upgrade Slapref"),
        ({MANIFEST: "["}, "damaged"),
        ({"log.sqlite": "not a log" * 100}, "No game in that backup can be read"),
        ({"log.sqlite": ""}, "No game in that backup can be read"),
        ({"table.json": " " * 1_000_001}, "over 1 MB in table.json"),
    ],
)
def test_a_backup_that_cannot_be_used_is_refused(made, unpacked, tmp_path, changes, words):
    with pytest.raises(InputError, match=words) as refusal:
        unpacked(made | changes)
    assert str(tmp_path) not in str(refusal.value)


def test_a_later_releases_log_is_refused(made, unpacked, tmp_path):
    (log := tmp_path / "later.sqlite").write_bytes(made["log.sqlite"])
    with closing(sqlite3.connect(log)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="upgrade Slapref"):
        unpacked(made | {"log.sqlite": log.read_bytes()})


@pytest.mark.parametrize("damage", [lambda its: its[: len(its) // 2], lambda _: b""], ids=["cut short", "empty"])
def test_a_damaged_file_is_refused(made, unpacked, damage):
    with pytest.raises(InputError, match="damaged, or is not a backup"):
        unpacked(made, damage)


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_a_zip_file_that_could_unpack_to_any_size_at_once_is_refused(made, unpacked, method):
    with pytest.raises(InputError, match="packed in a way"):
        unpacked(made, method=method)


def test_no_flipped_bit_loses_anything_without_a_word(home, tmp_path):
    home.mkdir()
    (home / "table.json").write_text("{}")
    (home / "config.toml").write_text("game = 'snap'")
    whole, noticed = b"".join(Backup().pieces()), 0
    places = [*range(60), *range(60, len(whole) - 600, len(whole) // 100), *range(len(whole) - 600, len(whole))]
    for place in places:
        (tmp_path / "flipped.zip").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            damaged = unpack(tmp_path / "flipped.zip", folder := tmp_path / str(place)).damaged
        except InputError:
            damaged = True
        noticed += bool(damaged)
        assert damaged or files(home).items() < files(folder).items(), place
    assert noticed > len(places) / 3


def test_a_backup_that_a_mac_unpacked_and_packed_again_is_the_same(made, unpacked, home, tmp_path):
    again = {f"slapref-backup/{name}": content for name, content in made.items()}
    unpacked(again | {f"__MACOSX/slapref-backup/._{MANIFEST}": "", "slapref-backup/": ""})
    accept(tmp_path / "unpacked")
    finish_restore()
    assert is_restored(home, made)


def test_another_zip_file_or_one_that_unpacks_too_large_is_refused(made, unpacked, monkeypatch, tmp_path):
    with pytest.raises(InputError, match="not a Slapref backup"):
        unpacked({"holiday.jpg": ""})
    for limit, size in (("MOST_BYTES", 1000), ("MOST_LIST_BYTES", 1000), ("MOST_FILES", 5)):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="more than Slapref makes"):
            patch.setattr(unpacking, limit, size)
            unpacked(made)
    assert not (tmp_path / "unpacked").exists()


def test_a_long_list_of_damage_is_cut_short_and_counted():
    losses = contents.shortened([contents.loss_of(f"pictures/1/{number}.jpg") for number in range(250)])
    assert (len(losses), losses[-1]) == (201, "50 more files are damaged or missing.")

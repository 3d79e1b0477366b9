"""Kills `slapref play` part-way through a game, starts it again, and checks that the game goes on with nothing lost."""

import itertools
import json
import os
import resource
import signal
import sqlite3
import tempfile
import threading
import traceback
from collections import Counter
from random import Random

import pytest
import typer

from device.app import decks
from device.cli.play import play
from device.core.rulings import Ruling
from device.decks import deck_store
from device.records.export.json_lines import json_line
from device.records.log.replay import replay
from device.records.log.store import open_log
from device.settings.home import log_file
from device.speech import voice
from device.speech.announcer import Announcer
from device.wording.prompts import Prompt
from tests.device.app.family import Family, remember_three
from vision.reading.reader import Reader

WAYS = ("at a random moment", "between two statements", "inside a write")


def game(family):
    """A win, a slip that is undone, and another win."""
    yield from family.tap()
    yield from family.hears(Prompt.FLIP)
    yield from family.wait(0.2)
    yield from family.flip("red-3", "blue-3", "gator-1")
    family.claim(1, "bananas")
    family.claim(3, "bananas", after_ms=30)
    yield from family.hears("behind")
    yield from family.take(1, 2)
    yield from family.flip("red-2", "red-4", "gator-3")
    family.claim(2, "splat")
    yield from family.hears("  Oops, Yellow!")
    yield from family.tap(times=2)
    yield from family.hears("taken back")
    yield from family.flip("blue-1", "gator-1", "red-4")
    family.claim(3, "gator")
    yield from family.hears("Purple wins")


def going_on(family, report):
    yield from family.wait(0.1)
    report(offered=Prompt.RESUME in family.said)
    if Prompt.RESUME in family.said:
        yield from family.press(1)
        yield from family.hears("left it", "A pile has changed")
        report(checked="changed" if "changed" in family.said[-1] else "as it was")
        if "changed" in family.said[-1]:
            yield from family.press(1)
        yield from family.hears(Prompt.PLAY_ON)
        yield from family.wait(1.6)
        yield from family.flip("fresh-banana", "rotten-banana", "blue-4")
        family.claim(1, "splat")
        yield from family.hears("Green wins! Splat!")


def in_a_child(work):
    """What it reported, and the signal that ended it. Reports go by a pipe, which no limit on files can stop."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            work(lambda **news: os.write(writing, json.dumps(news).encode() + b"\n"))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        reports = [json.loads(line) for line in pipe]
    return reports, -os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def doomed(report, statement=None, step=None, offset=None, after_s=0):
    """Dies at that SQL statement, or from that step on: at the first write past `offset` in any file, or `after_s`."""
    patch, statements, connect = pytest.MonkeyPatch(), itertools.count(), sqlite3.connect
    family = Family(lambda *_: play(port=0), patch)

    def trace(_):
        if next(statements) == statement:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **options):
        (db := connect(*arguments, **options)).set_trace_callback(trace)
        return db

    def announce(announcer, ruling, announce=Announcer.announce):
        report(announced=json_line(ruling) or {})
        announce(announcer, ruling)

    def steps():
        piles, began = None, {}
        for number, _ in enumerate(game(family)):
            if piles != (piles := json.dumps(family.piles)):
                report(piles=family.piles)
                if not began and any(family.piles.values()):
                    began = {"first_step": number, "first_statement": next(statements)}
            if number == step and offset is None:
                threading.Timer(after_s, os.kill, (os.getpid(), signal.SIGKILL)).start()
            elif number == step:
                signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
                resource.setrlimit(resource.RLIMIT_FSIZE, (offset, offset))
            yield
        report(steps=number, statements=next(statements), **began)

    patch.setattr(sqlite3, "connect", traced)
    patch.setattr(Announcer, "announce", announce)
    family.run(steps())


def restarted(report, piles):
    family = Family(lambda *_: play(port=0), pytest.MonkeyPatch())
    family.piles = {int(place): pile for place, pile in piles.items()} or family.piles
    family.run(going_on(family, report))


def check(before):
    """What the restart found, or an AssertionError."""
    announced = [its["announced"] for its in before if "announced" in its]
    piles = next((its["piles"] for its in reversed(before) if "piles" in its), {})
    reports, died = in_a_child(lambda report: restarted(report, piles))
    after = {key: value for its in reports for key, value in its.items()}
    assert not died, "it did not play on"
    assert after["offered"] or not announced, "it did not offer to resume"
    if after["offered"]:
        with open_log(log_file()) as log:
            assert log.last_number() == 1, "it began another game"
            setup, lines = log.game(1).setup, log.lines(1)
        logged = [json_line(line) or {} for line in lines if isinstance(line, Ruling)]
        assert logged[: len(announced)] == announced, "an announced ruling is missing"
        assert sum(line.get("outcome") == "slip" for line in logged) <= 1, "somebody was fined for the restart"
        assert replay(setup, lines).first_difference is None, "the log does not replay"
    return f"resumed, table {after['checked']}" if after["offered"] else "no game had begun"


def main(kills: int = 240, seed: int = 0):
    rng, tally, deck = Random(seed), Counter(), deck_store.load("slapref")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    voice._load_clips()  # These three are loaded once, and not by every child.
    deck_store.load_for_play, reader = lambda *_: deck, Reader(deck.pictures, deck.kinds)
    decks.Reader = lambda *_: reader
    whole = None
    while tally.total() < kills:
        way = WAYS[tally.total() % len(WAYS)]
        with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
            remember_three()
            if whole is None:
                whole = in_a_child(doomed)[0][-1]
                continue
            step = rng.randrange(whole["first_step"], whole["steps"])
            how = {
                WAYS[0]: {"step": step, "after_s": rng.uniform(0, 0.05)},
                WAYS[1]: {"statement": rng.randrange(whole["first_statement"], whole["statements"])},
                WAYS[2]: {"step": step, "offset": rng.randrange(12_000)},
            }[way]
            before, died = in_a_child(lambda report, how=how: doomed(report, **how))
            assert died >= 0, "the game failed by itself"
            if died and "steps" not in (before or [{}])[-1]:
                try:
                    tally[way, check(before)] += 1
                except AssertionError as error:
                    tally[way, f"FAILED: {error} {how}"] += 1
    for (way, outcome), count in sorted(tally.items()):
        print(f"{count:4} killed {way}: {outcome}")
    raise typer.Exit(any("FAILED" in outcome for _, outcome in tally))


if __name__ == "__main__":
    typer.run(main)

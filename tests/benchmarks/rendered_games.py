"""Referees whole simulated games from their frames and edges, and checks every ruling against the players' own record.

Each seed has its own table, hands and room. To see why a game went wrong, run its seed with `--save FOLDER`, and then
`slapref review FOLDER --annotate seen.mp4`.
"""

import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from device.core.events import Answer
from device.core.rulings import Ruling
from device.core.time import SECOND
from device.decks import deck_store
from device.io.debounce import Edge
from device.pipeline.pipeline import Frame, Pipeline
from device.records.export.json_lines import json_line
from device.records.recordings import recorder
from device.settings.home import OWN_DECK
from device.sim.players import play, usual_setup
from device.sim.table import FPS, VirtualTable
from tests.moves import compare, reported_moves, scripted_moves
from tests.slanted import SlantedTable
from vision.reading.reader import Reader

MOST_VOID = 0.01
MOST_MISTAKEN = {"card": 0.001, "pick-up": 0.01}


@dataclass
class Marks:
    tally: Counter = field(default_factory=Counter)
    late_ms: list = field(default_factory=list)  # Each card's date, less the time at which it could first be read.
    faults: list = field(default_factory=list)  # Each with its time in seconds.

    def fault(self, kind, seconds, words):
        self.tally[kind] += 1
        self.faults.append((seconds, f"{kind}: {words}"))

    def mark_rulings(self, record, lines):
        """The players play on as if every verdict were right, so after one that is not, the two are lined up again."""
        theirs = [line for line in record if line["type"] == "verdict"]
        ours = [line for line in lines if line["type"] == "verdict"]
        self.tally["verdicts"] += len(ours)
        seconds, counts_off = 0, False
        matcher = SequenceMatcher(None, [*map(gist, theirs)], [*map(gist, ours)], autojunk=False)
        for change, start, end, first, last in matcher.get_opcodes():
            wanted, given = theirs[start:end], ours[first:last]
            for number, line in enumerate(given):
                seconds = line["time_ms"] / 1000
                if change != "equal":
                    won = any(its["outcome"] in ("win", "tie") for its in wanted)
                    kind = "wrong" if line["outcome"] not in ("void", *["play-on"] * (not won)) else line["outcome"]
                    if (
                        line["outcome"] == "win"
                        and not line["spots"]
                        and line["seats"] == (wanted or [{}])[0].get("seats")
                    ):
                        kind = "own pair"
                    self.fault(kind, seconds, f"{gist(line)} ({line['reason']}), for {[*map(gist, wanted)]}")
                elif (counts := wanted[number].get("draw_cards")) and counts != line["draw_cards"] and not counts_off:
                    counts_off = True
                    self.fault("count off", seconds, f"{line['draw_cards']} for {counts}, and perhaps later ones")
            # One void stands for all the claims of its round.
            for line in [] if any(its["outcome"] == "void" for its in given) else wanted[len(given) :]:
                self.fault("missed", seconds, f"{gist(line)}, after this time")
        if questions := sum(line["type"] == "asked" for line in lines):
            self.fault("a question" if questions == 1 else "several questions", seconds, "after this time")
        results = [line for line in lines if line["type"] in ("result", "reopened")]
        for line in results[:-1]:
            if line["type"] == "result" and line["winners"] != record[-1]["winners"]:
                self.fault("false ending", line["time_ms"] / 1000, f"seats {line['winners']}")
        winners = results[-1].get("winners") if results else None
        if winners != record[-1]["winners"]:
            self.fault("wrong winner" if winners else "no winner", seconds, f"{winners} for {record[-1]['winners']}")

    def mark_sight(self, reaches, events):
        compared = compare(scripted_moves(reaches), reported_moves(events))
        for label, moves in (("not seen", compared.unseen), ("invented", compared.invented)):
            for move in moves:
                self.fault(f"{'card' if move.laid else 'pick-up'} {label}", move.seconds, f"{move.face} on {move.spot}")
        for move in [*compared.unseen, *(done for done, _ in compared.pairs)]:
            self.tally["cards" if move.laid else "pick-ups"] += 1
        for done, seen in compared.pairs:
            if done.laid:
                self.late_ms.append(1000 * (seen.seconds - done.seconds))
            elif seen.seat not in (None, done.seat):
                self.fault("towards wrong", done.seconds, f"pile {done.spot} went to seat {done.seat}, not {seen.seat}")
            else:
                self.tally["towards right" if seen.seat else "towards unsure"] += 1

    def report(self):
        tally, late_ms = self.tally, np.array(self.late_ms or [np.nan])

        def counts(*kinds):
            return ", ".join(f"{kind} {tally[kind]}" for kind in kinds)

        verdicts = counts("wrong", "missed", "void", "play-on", "own pair")
        print(f"{tally['games']} games, {tally['verdicts']} verdicts: {verdicts}")
        endings = counts("wrong winner", "no winner", "false ending", "a question", "several questions")
        print(f"Games with: {endings}, {counts('count off')}")
        low, middle, high = np.percentile(late_ms, [1, 50, 99])
        print(
            f"{tally['cards']} cards, {counts('card not seen', 'card invented')}. "
            f"Dated {middle:.0f} ms late at the median, "
            f"{low:.0f} to {high:.0f} from percentile 1 to 99, and {np.mean(np.abs(late_ms) <= 100):.1%} within 100 ms"
        )
        towards = counts("towards right", "towards unsure", "towards wrong", "pick-up not seen", "pick-up invented")
        print(f"{tally['pick-ups']} pick-ups: {towards}")

    @property
    def saw_enough(self):
        return all(
            self.tally[f"{move} not seen"] + self.tally[f"{move} invented"] <= most * self.tally[f"{move}s"]
            for move, most in MOST_MISTAKEN.items()
        )

    @property
    def met(self):
        faults = sum(
            self.tally[kind]
            for kind in ("wrong", "missed", "wrong winner", "no winner", "false ending", "several questions")
        )
        return self.saw_enough and not faults and self.tally["void"] <= MOST_VOID * self.tally["verdicts"]


def gist(line):
    won = line["outcome"] in ("win", "tie")
    return " ".join(str(line.get(key)) for key in ["outcome", "seats", *["callout", "spots"] * won])


def referee_rendered(script, table, deck, reader):
    game = Pipeline(script.setup, table.homes, reader, deck.kinds)
    log = [line for lines in game.feed(table.inputs()) for line in lines]
    return log + closing_lines(game.referee, script)


def closing_lines(referee, script):
    """The players wait for the result, and answer truthfully if they are asked."""
    log = referee.advance(at_ns := script.end_ns + 10 * SECOND)
    if referee.question:
        referee.hear(Answer(at_ns + 1, tuple(script.record[-1]["winners"])))
    return log + referee.advance(at_ns + 1)


def record(script, table, deck, folder):
    recorder.NICENESS, recorder.CLOSE_WITHIN_S = 0, 600
    with closing(recorder.Recorder(folder, script.setup, table.homes, FPS, deck.name)) as saved:
        for item in table.inputs():
            if isinstance(item, Edge):
                saved.edge(item)
            elif isinstance(item, Frame):
                if saved._places.acquire(timeout=10):  # Wait for the writer, where a live game would drop the frame.
                    saved._places.release()
                saved.frame(item.at_ns, item.picture)
    print(saved.problem or f"Saved in {saved.folder}.")


def main(
    games: int = 20,
    first_seed: int = 0,
    cards_each: Annotated[int | None, typer.Option(help="Deal only this many, for shorter games.")] = None,
    room: Annotated[str | None, typer.Option(help='Such as "shadows=1,sway=2", or "calm". Default: by seed.')] = None,
    slant: Annotated[float, typer.Option(help="Degrees from the vertical. The side and the lens go by seed.")] = 0,
    save: Annotated[Path | None, typer.Option(help="Save the first game here as a recording, and stop.")] = None,
):
    """Each is the game of `slapref demo --headless --players N --seed S`, with every number of players in turn."""
    deck, marks = deck_store.load(OWN_DECK), Marks()
    reader = Reader(deck.pictures)
    effects = [] if room in (None, "calm") else [its.partition("=") for its in room.split(",")]
    strengths = None if room is None else {name: float(strength or 1) for name, _, strength in effects}
    try:
        for seed in range(first_seed, first_seed + games):
            setup = usual_setup(players := 2 + seed % 5)
            script = play(replace(setup, cards=min(setup.cards, players * (cards_each or setup.cards))), seed)
            table, began_s = VirtualTable(script, deck, seed, strengths), time.process_time()
            table = SlantedTable(table, slant, seed) if slant else table
            if save:
                return record(script, table, deck, save)
            lines = referee_rendered(script, table, deck, reader)
            marks.mark_rulings(
                script.record, [*filter(None, (json_line(it) for it in lines if isinstance(it, Ruling)))]
            )
            marks.mark_sight(script.reaches, lines)
            marks.tally["games"] += 1
            took = f"{script.end_ns // SECOND} s of play in {time.process_time() - began_s:.0f} s"
            print(f"seed {seed}, {players} players, {table}; {took}: {len(marks.faults) or 'no'} faults")
            for seconds, words in sorted(marks.faults):
                print(f"  {seconds:7.2f} s  {words}")
            marks.faults.clear()
    finally:  # Stopped by Ctrl-C, it still reports the games that it finished.
        if marks.tally:
            marks.report()
    raise typer.Exit(not marks.met)


if __name__ == "__main__":
    typer.run(main)

import pytest

from device.bench.stopwatch import Frames
from device.core.time import MS

OF_ANY_GAME = ["worst-frame", "worst-second", "yardstick"]


def test_bench_reports_every_measure(slapref):
    """How large the times are is for the person who runs it to judge."""
    lines = {line["measure"]: line for line in slapref("bench", "--seconds", 10, "--json").lines}
    assert lines.pop("frames-to-know")["worst"] <= 4
    assert list(lines) == ["five-piles", "still-frame", "hands-frame", "any-frame", "teaching", *OF_ANY_GAME]
    yardstick_ms = lines.pop("yardstick")["ms"]
    for line in lines.values():
        assert line["ms"] > 0
        assert line["yardsticks"] == pytest.approx(line["ms"] / yardstick_ms, rel=0.01, abs=0.002)


def test_bench_times_a_recording_and_logs_nothing(slapref, blank_recording, home):
    done = slapref("bench", "--recording", blank_recording, "--deck", "slapref", "--json")
    lines = {line["measure"]: line for line in done.lines}
    assert list(lines) == ["any-frame", *OF_ANY_GAME]
    assert 0 < lines["any-frame"]["ms"] <= lines["worst-frame"]["ms"] <= lines["worst-second"]["ms"]
    assert [lines[name]["budget"] for name in ("worst-frame", "worst-second")] == [1.5, 5]
    assert "No card was recognised" in done.err
    assert not home.exists()


@pytest.mark.parametrize(("seconds", "said"), [(0.01, "keeps up"), (0.5, "falls behind")])
def test_bench_says_whether_the_machine_keeps_up(slapref, blank_recording, monkeypatch, seconds, said):
    monkeypatch.setattr("device.bench.recording.timed", lambda work, item: (work(item), seconds))
    assert f"This machine {said}" in slapref("bench", "--recording", blank_recording).out


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["--deck", "slapref"], "--recording"),
        (["--recording", "nowhere"], "recording.toml"),
        (["--recording", "nowhere", "--seconds", 10], "leave out"),
    ],
)
def test_bench_refuses_what_it_cannot_time(slapref, arguments, cure):
    assert cure in slapref("bench", *arguments).complaint


def test_the_worst_second_may_begin_at_any_frame():
    frames = Frames()
    for at_ms, seconds in [(0, 1), (600, 2), (1200, 4), (1599, 8), (1600, 1), (3000, 9)]:
        frames.add(at_ms * MS, seconds)
    assert frames.worst_second == 14

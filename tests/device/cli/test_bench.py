import pytest


def test_bench_reports_every_measure(slapref):
    """How large the times are is for the person who runs it to judge."""
    lines = {line["measure"]: line for line in slapref("bench", "--seconds", 10, "--json").lines}
    assert lines.pop("frames-to-know")["worst"] <= 4
    assert list(lines) == ["five-piles", "still-frame", "hands-frame", "any-frame", "teaching", "yardstick"]
    yardstick_ms = lines.pop("yardstick")["ms"]
    for line in lines.values():
        assert line["ms"] > 0
        assert line["yardsticks"] == pytest.approx(line["ms"] / yardstick_ms, rel=0.01, abs=0.002)

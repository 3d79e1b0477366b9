def test_bench_reports_every_measure(slapref):
    """How large the times are is for the person who runs it to judge."""
    lines = {line["measure"]: line for line in slapref("bench", "--seconds", 10, "--json").lines}
    assert lines.pop("frames-to-know")["worst"] <= 4
    assert list(lines) == ["five-piles", "still-frame", "hands-frame", "any-frame", "teaching", "yardstick"]
    assert lines["yardstick"]["yardsticks"] == 1
    assert all(line["ms"] > 0 for line in lines.values())

"""Long measurements, run by hand as `python -m tests.benchmarks.NAME`. docs/figures.md has their results."""

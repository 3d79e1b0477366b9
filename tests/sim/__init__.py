"""Simulated games as table events, for the tests and benchmarks."""

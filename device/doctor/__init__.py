"""Checks of an installation. Each yields findings, and each finding that is not good says how to mend it."""

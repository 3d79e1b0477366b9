"""Cutting out cards that have not been taught yet, and keeping them as a deck."""

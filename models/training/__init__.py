"""Trains the shipped models: `python -m models.training`. Needs the `train` extra."""

"""The record of every game: its events, and its rulings as they were announced."""

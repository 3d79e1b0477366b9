"""The rules of each game, as pure machines."""

"""Moved to device.games.setup."""

from device.games.house_rules import HouseRules
from device.games.setup import MAX_CARDS, MAX_PLAYERS, MIN_PLAYERS, Player, Setup, usual_spots

__all__ = ["MAX_CARDS", "MAX_PLAYERS", "MIN_PLAYERS", "HouseRules", "Player", "Setup", "usual_spots"]

"""The rules of Go Bananas!, as a pure machine: stamped events go in and rulings come out."""

from device.games.go_bananas.referee import RULES_VERSION, Referee

__all__ = ["RULES_VERSION", "Referee"]

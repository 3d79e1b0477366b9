"""Moved to device.core.events and device.games.go_bananas.cards."""

from device.core.events import Callout, Kind
from device.games.go_bananas.cards import KINDS, NUMBERS, USUAL_KINDS, callout_for, pairs_on, possible_pairs

__all__ = ["KINDS", "NUMBERS", "USUAL_KINDS", "Callout", "Kind", "callout_for", "pairs_on", "possible_pairs"]

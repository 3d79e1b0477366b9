"""Decides and announces, for every game alike, from what the tracker believes and the rulebook says."""

"""Snap, Slapjack and Egyptian Ratscrew: games for an ordinary pack, on one pile in the middle."""

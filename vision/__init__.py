"""Cameras, finding and naming cards, and watching piles. Knows faces, not rules. Internal: its API may change."""

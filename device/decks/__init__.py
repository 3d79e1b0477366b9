"""Decks: storing them, teaching them, and the printable one."""

"""Kokoro, the neural voice. It renders the clips that ship, and any other name on the box itself."""

"""The page, and the API behind it. It runs on a thread of its own, and reaches the game only through the board."""

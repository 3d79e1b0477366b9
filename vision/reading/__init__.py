"""Finding and naming the cards in one picture. `identify`, lessons and games all read this way."""

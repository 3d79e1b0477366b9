"""Generated pictures of invented decks on invented tables: all that the models are trained on."""

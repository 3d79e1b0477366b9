"""The owner's configuration, the saved table, and the files that hold them."""

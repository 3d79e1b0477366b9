"""Photos and videos on disk, and drawing on them."""

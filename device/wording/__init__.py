"""Every sentence that the referee says or shows, once, for the voice, the page and the terminal."""

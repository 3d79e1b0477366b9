"""Times every command, route and screen, on a usual box and on ones ten times its size. Linux only."""

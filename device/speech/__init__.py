"""What the referee says aloud, pieced together from clips."""

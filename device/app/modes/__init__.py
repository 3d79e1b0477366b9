"""What the box does with each tick. A mode is a generator: `tick = yield` returns to the loop until the next one."""

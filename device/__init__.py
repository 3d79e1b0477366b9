"""The appliance: referee, buttons, log, simulator and commands. Internal: its API may change."""

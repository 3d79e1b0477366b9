"""Which GPIO pin everything is wired to, by BCM number. The default configuration and hardware/ both come from here."""

from device.core.events import Button

Line = tuple[int, Button]  # A seat's button.
REFEREE: Line = (0, Button.SLAP)  # The referee's button, which belongs to no seat.

USABLE_PINS = range(2, 28)  # 0 and 1 are kept for a HAT's memory.
PULLED_UP_PINS = (2, 3)  # By 1.8 kilohms on the Pi itself.

# Slap, bananas, gator, splat. Pins 2 and 3 have pull-ups of their own and 14 may be driven at boot: all go to callouts.
SEAT_PINS = ((17, 2, 3, 4), (27, 14, 15, 18), (22, 10, 9, 11), (25, 8, 7, 5), (26, 6, 13, 19), (21, 12, 16, 20))
LAMP_PINS = (21, 12, 16, 20, 23)  # A sixth seat takes four of these, so a table for six has no lamps.
REFEREE_PIN = 24
SEAT_COLOURS = ("Green", "Yellow", "Purple", "Orange", "White", "Pink")


def pins_for(seats: int) -> dict[Line, int]:
    return {
        (seat, button): pin
        for seat, pins in enumerate(SEAT_PINS[:seats], 1)
        for button, pin in zip(Button, pins, strict=True)
    }

"""What is on each pin of the Pi's header, in the default configuration."""

from gpiozero.pins.pi import PiBoardInfo

from device.core.events import Button
from device.settings.config import Config, Seat
from device.settings.pins import REFEREE
from hardware.generate.sheet import FAINT, INK, PALE, RED, WHITE, Sheet, seat_name, tint

PI_4 = 0xC03114  # A Pi 5's header is the same.
NAMES: dict[int, str] = {place: pin.name for place, pin in PiBoardInfo.from_revision(PI_4).headers["J8"].pins.items()}
POWER = {1: "3.3 V", 2: "5 V", 6: "ground", 39: "ground"}
# With no interface board: each seat's ground pin. Seat 2 is left out, since GPIO 14 may be driven high at boot.
DIRECT_GROUNDS = {1: 9, 3: 25, 4: 20, 5: 39, REFEREE[0]: 30}


def place_of(pin: int) -> int:
    return next(place for place, name in NAMES.items() if name == f"GPIO{pin}")


def table() -> list[list[str]]:
    usual, six = Config(), Config(seats=[Seat()] * 6)

    def cell(pin: int | None) -> str:
        return f"GPIO {pin} (pin {place_of(pin)})" if pin else ""

    def row(title: str, config: Config, seat: int) -> list[str]:
        pins = [*(config.button_pins.get((seat, button)) for button in Button), config.lamp_pins.get(seat)]
        return [title, *map(cell, pins)]

    return [
        ["", *(button.title() for button in Button), "Lamp"],
        *(row(seat_name(seat), usual, seat) for seat in usual.seat_numbers),
        row("The referee's button", usual, REFEREE[0]),
        row(f"{seat_name(6)}, in place of the lamps", six, 6),
    ]


def direct_table() -> list[list[str]]:
    pins = Config().button_pins

    def row(seat: int) -> list[str]:
        places = (str(place_of(pins[seat, button])) if (seat, button) in pins else "" for button in Button)
        return [_owner(seat), *places, str(DIRECT_GROUNDS[seat])]

    return [["Header pin for", *(button.title() for button in Button), "Ground"], *map(row, DIRECT_GROUNDS)]


def _owner(seat: int) -> str:
    return seat_name(seat) if seat else "The referee's button"


def direct_header() -> Sheet:
    uses = {place: (f"{_owner(seat)}: ground", tint(seat) if seat else PALE) for seat, place in DIRECT_GROUNDS.items()}
    for (seat, button), pin in Config().button_pins.items():
        if seat in DIRECT_GROUNDS:
            uses[place_of(pin)] = (f"{seat_name(seat)}: {button}", tint(seat)) if seat else (_owner(seat), PALE)
    return _header(uses, {})


def header() -> Sheet:
    config = Config()
    uses = {
        place_of(pin): (f"{seat_name(s)}: {button}", tint(s)) for (s, button), pin in config.button_pins.items() if s
    }
    uses |= {place_of(pin): (f"{seat_name(seat)}: lamp", tint(seat)) for seat, pin in config.lamp_pins.items()}
    uses |= {place_of(config.referee_pin): ("The referee's button", PALE)}
    return _header(uses, POWER)


def _header(uses: dict[int, tuple[str, str]], power: dict[int, str]) -> Sheet:
    """`uses` has the words and the colour for each place."""
    sheet = Sheet(820, 720)
    sheet.text(410, 26, "The Pi's header, from above", "middle", 1.3, bold=True)
    sheet.text(
        410,
        52,
        "Pin 1 is at the end furthest from the USB sockets. The even pins are along the Pi's edge.",
        "middle",
    )
    sheet.box(376, 74, 68, 608, INK)
    for place, name in NAMES.items():
        way, y = -1 if place % 2 else 1, 93 + 30 * ((place - 1) // 2)
        if place == 1:
            sheet.box(383, y - 11, 22, 22, WHITE, None)
        else:
            sheet.disc(410 + 16 * way, y, 23, WHITE, None)
        sheet.text(410 + 16 * way, y, str(place), "middle", 0.85, bold=True)
        used = place in uses or place in power
        sheet.text(410 + 76 * way, y, name.replace("GPIO", "GPIO "), "middle", colour=INK if used else FAINT)
        if place in uses:
            sheet.line((410 + 112 * way, y), (410 + 140 * way, y))
            sheet.box(410 + 140 * way, y - 12, 220 * way, 24, uses[place][1])
            sheet.text(410 + 250 * way, y, uses[place][0], "middle")
        elif place in power:
            sheet.line((410 + 112 * way, y), (410 + 140 * way, y))
            sheet.text(
                410 + 148 * way,
                y,
                f"Interface board: {power[place]}",
                "end" if way < 0 else "start",
                bold=True,
                colour=INK if name == "GND" else RED,
            )
    sheet.text(410, 700, "Towards the USB sockets", "middle", colour=FAINT)
    return sheet

"""Every wire, from the Pi's header through the interface board and a cable to its button."""

from device.core.events import Button
from device.settings.config import Config
from hardware.generate import circuit
from hardware.generate.pin_map import POWER, place_of
from hardware.generate.sheet import FAINT, PALE, RED, SKY, WHITE, Sheet, seat_name, tint

# A seat's terminals, in order. The slap is twisted with a ground, and the lamp's two wires with each other.
CABLE = {
    "slap": "orange",
    "slap's ground": "white and orange",
    "bananas": "green",
    "gator": "white and green",
    "splat": "blue",
    "callouts' ground": "white and blue",
    "lamp +": "brown",
    "lamp -": "white and brown",
}
ENDS = {
    **{button.value: f"{button.title()} switch: NO" for button in Button},
    "slap's ground": "Slap switch: COM",
    "callouts' ground": "All three callout switches: COM",
    "lamp +": "LED: anode, the long leg",
    "lamp -": "LED: cathode",
}
ROW, BOARD_X, TERMINAL_X, PANEL_X = 23, 200, 420, 600


def cable_table() -> list[list[str]]:
    rows = [[str(terminal), wire, ENDS[use]] for terminal, (use, wire) in enumerate(CABLE.items(), 1)]
    return [["Terminal", "Wire", "Goes to"], *rows]


def diagram() -> Sheet:
    config, block = Config(), (len(CABLE) + 2) * ROW
    sheet = Sheet(860, 60 + block * len(config.seats) + 5 * ROW, size=13)
    for x, title in ((95, "The Pi's header"), (310, "Interface board"), (515, "Cable"), (720, "Panel")):
        sheet.text(x, 24, title, "middle", 1.3, bold=True)
    for seat in config.seat_numbers:
        inputs = {button.value: config.button_pins[seat, button] for button in Button}
        _cable(sheet, 46 + block * (seat - 1), seat_name(seat), tint(seat), ENDS, inputs, config.lamp_pins[seat])
    ends = {"slap": "Switch: NO", "slap's ground": "Switch: COM"}
    _cable(sheet, 46 + block * len(config.seats), "The referee's button", PALE, ends, {"slap": config.referee_pin})
    power = ", ".join(f"{use} from pin {place}" for place, use in POWER.items())
    sheet.text(20, sheet.drawing.height - 24, f"The interface board also takes: {power}.", bold=True)
    return sheet


def _cable(
    sheet: Sheet, top: float, title: str, colour: str, ends: dict[str, str], inputs: dict[str, int], lamp: int = 0
) -> None:
    height = (len(ends) + 1.4) * ROW
    sheet.box(BOARD_X, top + ROW, TERMINAL_X - BOARD_X, height - ROW, SKY)
    sheet.box(PANEL_X, top + ROW, 240, height - ROW, WHITE)
    sheet.box(20, top, 820, ROW, colour)
    sheet.text(28, top + ROW / 2, title, bold=True)
    for terminal, use in enumerate([use for use in CABLE if use in ends], 1):
        y, pin = top + (terminal + 0.7) * ROW, lamp if use == "lamp -" else inputs.get(use)
        if pin:
            sheet.text(28, y, f"Pin {place_of(pin)}", bold=True)
            sheet.text(80, y, f"GPIO {pin}")
            sheet.line((140, y), (BOARD_X, y))
            sheet.disc(BOARD_X, y, 6, WHITE)
        if use in inputs and circuit.series(inputs[use]) != circuit.SERIES:
            sheet.text(
                BOARD_X + 12, y, f"Input, with R2 = {circuit.ohms(circuit.series(inputs[use]))}", bold=True, colour=RED
            )
        else:
            lamp_ends = {"lamp +": "5 V, through R5", "lamp -": "Lamp driver"}
            sheet.text(BOARD_X + 12, y, "Input" if use in inputs else lamp_ends.get(use, "Ground"))
        sheet.line((TERMINAL_X, y), (PANEL_X, y))
        sheet.box(TERMINAL_X - 10, y - 9, 20, 18, WHITE)
        sheet.text(TERMINAL_X, y, str(terminal), "middle", bold=True)
        sheet.text(515, y - 8, CABLE[use], "middle", 0.9, colour=FAINT)
        sheet.disc(PANEL_X, y, 6, WHITE)
        sheet.text(PANEL_X + 12, y, ends[use])

"""The two circuits that the interface board repeats."""

from hardware.generate import circuit
from hardware.generate.circuit import ohms
from hardware.generate.sheet import FAINT, INK, RED, SKY, WHITE, Sheet

TERMINAL_X, PANEL_X = 560, 690


def circuits() -> Sheet:
    sheet = Sheet(860, 640)
    _input(sheet, 160)
    _lamp(sheet, 520)
    return sheet


def _input(sheet: Sheet, y: float) -> None:
    _frame(sheet, y - 110, 220, "Input: one for each button", y)
    sheet.line((90, y), (PANEL_X + 60, y), (PANEL_X + 60, y + 18))
    _resistor(sheet, 340, y, f"R2: {ohms(circuit.SERIES)}")
    sheet.text(340, y + 24, f"{ohms(circuit.SERIES_PULLED_UP)} on GPIO 2 and 3", "middle", 0.9, bold=True, colour=RED)
    sheet.line((440, y), (440, y - 80))
    _resistor(sheet, 440, y - 42, f"R1: {ohms(circuit.PULL_UP)}", upright=True)
    _supply(sheet, 440, y - 80, "3.3 V")
    for start, end in ((0, 32), (41, 70)):
        sheet.line((240, y + start), (240, y + end))
    for plate in (32, 41):
        sheet.line((226, y + plate), (254, y + plate), weight=1.6)
    sheet.text(218, y + 37, f"C1: {circuit.FILTER * 1e9:g} nF", "end")
    sheet.line((240, y + 70), (PANEL_X + 60, y + 70), (PANEL_X + 60, y + 52))
    _ground(sheet, 240, y + 70)
    for x, down in ((240, 0), (440, 0), (240, 70)):
        sheet.disc(x, y + down, 6, INK)
    sheet.line((PANEL_X + 60, y + 52), (PANEL_X + 44, y + 20))
    for down, contact in ((18, "NO"), (52, "COM")):
        sheet.disc(PANEL_X + 60, y + down, 6, WHITE)
        sheet.text(PANEL_X + 72, y + down, contact)
    _terminal(sheet, y, "1, 3, 4 or 5")
    _terminal(sheet, y + 70, "2 or 6")


def _lamp(sheet: Sheet, y: float) -> None:
    _frame(sheet, y - 180, 280, "Lamp driver: one for each seat", y)
    sheet.line((90, y), (400, y))
    _resistor(sheet, 200, y, f"R3: {ohms(circuit.BASE)}")
    sheet.line((280, y), (280, y + 70))
    sheet.disc(280, y, 6, INK)
    _resistor(sheet, 280, y + 38, f"R4: {ohms(circuit.BASE_PULL_DOWN)}", upright=True)
    _ground(sheet, 280, y + 70)
    sheet.disc(409, y, 54, None)
    sheet.line((400, y - 16), (400, y + 16), weight=2)
    sheet.arrow((400, y + 6), (420, y + 21))
    sheet.line((420, y + 21), (420, y + 70))
    _ground(sheet, 420, y + 70)
    sheet.text(446, y, "Q1: BC337-25")
    for across, down, leg in ((372, -10, "B"), (431, -36, "C"), (431, 36, "E")):
        sheet.text(across, y + down, leg, "middle", 0.85, colour=FAINT)
    x = PANEL_X + 60
    sheet.line((400, y - 6), (420, y - 21), (420, y - 55), (x, y - 55), (x, y - 125), (280, y - 125), (280, y - 145))
    _supply(sheet, 280, y - 145, "5 V")
    _resistor(sheet, 400, y - 125, f"R5: {ohms(circuit.LAMP)}, 0.5 W")
    sheet.shape((x - 12, y - 100), (x + 12, y - 100), (x, y - 80), fill=WHITE)
    sheet.line((x - 12, y - 80), (x + 12, y - 80), weight=1.6)
    for down in (0, 11):
        sheet.arrow((x - 18, y - 96 + down), (x - 36, y - 88 + down))
    sheet.text(x + 20, y - 99, "White\nLED")
    _terminal(sheet, y - 125, "7")
    _terminal(sheet, y - 55, "8")


def _frame(sheet: Sheet, top: float, height: float, title: str, pin_y: float) -> None:
    sheet.text(20, top - 24, title, scale=1.3, bold=True)
    sheet.box(130, top, TERMINAL_X - 130, height, SKY, FAINT)
    sheet.box(PANEL_X, top, 150, height, WHITE, FAINT)
    for x, place in ((138, "Interface board"), (TERMINAL_X + 46, "Cable"), (PANEL_X + 8, "Panel")):
        sheet.text(x, top + 14, place, colour=FAINT)
    sheet.box(20, pin_y - 14, 70, 28, WHITE)
    sheet.text(55, pin_y, "GPIO", "middle", bold=True)


def _resistor(sheet: Sheet, x: float, y: float, label: str, upright: bool = False) -> None:
    if upright:
        sheet.box(x - 8, y - 22, 16, 44, WHITE)
        sheet.text(x + 16, y, label)
    else:
        sheet.box(x - 22, y - 8, 44, 16, WHITE)
        sheet.text(x, y - 22, label, "middle")


def _supply(sheet: Sheet, x: float, y: float, label: str) -> None:
    sheet.line((x - 14, y), (x + 14, y), weight=1.6)
    sheet.text(x, y - 13, label, "middle", bold=True)


def _ground(sheet: Sheet, x: float, y: float) -> None:
    sheet.line((x, y), (x, y + 10))
    for down, half in ((10, 13), (15, 8), (20, 3)):
        sheet.line((x - half, y + down), (x + half, y + down))


def _terminal(sheet: Sheet, y: float, numbers: str) -> None:
    sheet.box(TERMINAL_X - 6, y - 6, 12, 12, WHITE)
    sheet.text(TERMINAL_X + 12, y - 12, f"terminal {numbers}", scale=0.85)

"""The afternoon build's stand, to scale. Lengths are millimetres."""

from hardware.generate.lens import CARD_LENGTH, MODULE_3, RING_RADIUS
from hardware.generate.sheet import BLUE, FAINT, INK, PALE, RED, SKY, WHITE, Point, Sheet
from hardware.generate.stand import TABLE_HEIGHT, TABLE_WIDTH

POLE_X = -TABLE_WIDTH / 2 - 100
CAMERA_CABLE, SUPPLY_LEAD = 500, 1200
PI_X, SOCKET_HEIGHT = -400, 700
BOOM_HEIGHT = TABLE_HEIGHT + MODULE_3.best + 25


def from_the_side() -> Sheet:
    sheet, scale, lens_height = Sheet(860, 700), 0.4, TABLE_HEIGHT + MODULE_3.best

    def at(x: float, height: float) -> Point:
        return 510 + x * scale, 670 - height * scale

    def block(x: float, height: float, width: float, tall: float, fill: str) -> None:
        sheet.box(*at(x, height + tall), width * scale, tall * scale, fill)

    def note(x: float, height: float, words: str) -> None:
        sheet.line(at(x, height), at(-860, height), colour=FAINT, weight=0.6)
        sheet.text(*at(-875, height), words, "end")

    sheet.text(20, 26, "The afternoon build", scale=1.3, bold=True)
    half = MODULE_3.view(MODULE_3.best)[1] / 2
    sheet.shape(at(0, lens_height), at(-half, TABLE_HEIGHT), at(half, TABLE_HEIGHT), fill=SKY, edge=BLUE, dashed=True)
    for x in (-150, 300):
        block(x, 0, 50, TABLE_HEIGHT - 30, PALE)
    block(-TABLE_WIDTH / 2, TABLE_HEIGHT - 30, TABLE_WIDTH, 30, PALE)
    for x in (-RING_RADIUS, RING_RADIUS):
        block(x - CARD_LENGTH / 2, TABLE_HEIGHT, CARD_LENGTH, 10, WHITE)
    block(300, TABLE_HEIGHT, 130, 25, INK)
    block(325, TABLE_HEIGHT + 25, 45, 15, RED)
    sheet.text(*at(365, TABLE_HEIGHT + 75), "Buttons", "middle")
    block(-430, TABLE_HEIGHT, 85, 45, FAINT)
    sheet.text(*at(-375, TABLE_HEIGHT + 80), "Speaker", "middle")
    sheet.line(at(POLE_X - 280, 0), at(POLE_X, 170), at(POLE_X + 280, 0), weight=4)
    sheet.line(at(POLE_X, 120), at(POLE_X, BOOM_HEIGHT), weight=5)
    sheet.line(at(POLE_X - 190, BOOM_HEIGHT), at(20, BOOM_HEIGHT), weight=4)
    block(-18, lens_height, 36, 20, INK)
    sheet.text(*at(50, BOOM_HEIGHT), "The camera, looking straight down")
    block(PI_X - 50, BOOM_HEIGHT + 8, 100, 35, RED)
    sheet.line(at(PI_X + 50, BOOM_HEIGHT + 22), at(0, BOOM_HEIGHT + 22), colour=BLUE)
    sheet.text(*at(PI_X - 50, BOOM_HEIGHT + 80), f"The Pi, {-PI_X} mm from the camera")
    lead = (PI_X - 50, BOOM_HEIGHT + 22), (POLE_X - 25, BOOM_HEIGHT + 22), (POLE_X - 25, SOCKET_HEIGHT)
    sheet.line(*(at(*point) for point in lead), colour=RED)
    block(POLE_X - 75, SOCKET_HEIGHT - 110, 65, 110, WHITE)
    sheet.line(at(POLE_X - 40, SOCKET_HEIGHT - 110), at(POLE_X - 40, 200), at(-880, 8), colour=FAINT)
    block(POLE_X - 130, 20, 200, 90, FAINT)
    note(POLE_X - 190, BOOM_HEIGHT, "A microphone's\nboom stand")
    note(POLE_X - 75, SOCKET_HEIGHT - 50, "The supply, in an\nextension lead\ntied to the pole")
    note(POLE_X - 130, 100, "A bag of books")
    sheet.line(at(-900, 0), at(780, 0), weight=1.5)
    sheet.span(at(520, TABLE_HEIGHT), at(520, lens_height))
    for height, x in ((TABLE_HEIGHT, 460), (lens_height, 40)):
        sheet.line(at(x, height), at(545, height), colour=BLUE, weight=0.5)
    sheet.text(*at(545, TABLE_HEIGHT + 350), f"Table to lens:\n{MODULE_3.best} mm", bold=True, colour=BLUE)
    return sheet

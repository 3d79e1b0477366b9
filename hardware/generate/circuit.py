"""The interface board's values, and what follows from them. Volts, amps, ohms, farads and seconds."""

import math

from device.games.house_rules import HouseRules
from device.settings.config import Config
from device.settings.pins import PULLED_UP_PINS

LOGIC_V, SUPPLY_V = 3.3, 5.1
LOW_V, HIGH_V, OUTPUT_V = 0.8, 2.0, 2.6  # A Pi 4 surely reads low, surely reads high, and at least drives.
CHIP_PULL_UP, BOARD_PULL_UP = 33_000, 1800  # The first is the strongest that a Pi 4's may be.
CLAMP_V, BASE_V, SATURATED_V = 0.5, 0.7, 0.1  # Typical of a protection diode and of a small transistor.
CABLE_FARADS = 150e-12  # Between the wires of a pair, over 3 m.

PULL_UP, SERIES, SERIES_PULLED_UP = 4700, 1000, 330
FILTER, FILTER_TOLERANCE, RESISTOR_TOLERANCE = 10e-9, 0.1, 0.05
BASE, BASE_PULL_DOWN, LAMP = 1000, 4700, 100
LED_V = (3.3, 3.0, 2.8)  # A white LED: the dimmest, the usual and the brightest.
PI_A, CAMERA_A, SPEAKER_A = 1.25, 0.25, 0.5


def ohms(value: float) -> str:
    return f"{value / 1000:g} kΩ" if value >= 1000 else f"{value:g} Ω"


def series(pin: int) -> int:
    return SERIES_PULLED_UP if pin in PULLED_UP_PINS else SERIES


def _parallel(*resistors: float) -> float:
    return 1 / sum(1 / resistor for resistor in resistors)


def _inner_pull_up(pin: int) -> float:
    return _parallel(CHIP_PULL_UP, BOARD_PULL_UP) if pin in PULLED_UP_PINS else CHIP_PULL_UP


def pressed_v(pin: int, resistor: float) -> float:
    return LOGIC_V * resistor / (resistor + _inner_pull_up(pin))


def pressed_a(pin: int) -> float:
    return LOGIC_V / _parallel(PULL_UP, series(pin) + _inner_pull_up(pin))


def press_delays_s(pin: int) -> tuple[float, float]:
    """The soonest and the latest that a press can be seen, over every tolerance and threshold."""

    def delay(threshold_v: float, way: int) -> float:
        resistor, farads = series(pin) * (1 + way * RESISTOR_TOLERANCE), FILTER * (1 + way * FILTER_TOLERANCE)
        floor_v = pressed_v(pin, resistor)
        return (
            _parallel(resistor, _inner_pull_up(pin)) * farads * math.log((LOGIC_V - floor_v) / (threshold_v - floor_v))
        )

    return delay(HIGH_V, -1), delay(LOW_V, 1)


def release_delay_s(pin: int) -> float:
    floor_v, charging = pressed_v(pin, series(pin)), _parallel(PULL_UP + series(pin), _inner_pull_up(pin))
    return charging * FILTER * math.log((LOGIC_V - floor_v) / (LOGIC_V - HIGH_V))


def lamp_a(led_v: float) -> float:
    return (SUPPLY_V - led_v - SATURATED_V) / LAMP


def _ma(amps: float) -> str:
    return f"{amps * 1000:.{0 if amps >= 0.01 else 1}f} mA"


def inputs_table() -> list[list[str]]:
    def column(title: str, pin: int) -> dict[str, str]:
        soonest, latest = press_delays_s(pin)
        return {
            "": title,
            "R1, the pull-up": ohms(PULL_UP),
            "R2, in series": ohms(series(pin)),
            "C1": f"{FILTER * 1e9:g} nF",
            f"The pin when pressed, which must be under {LOW_V} V": f"{pressed_v(pin, series(pin)):.2f} V",
            "Through the switch": _ma(pressed_a(pin)),
            "A press is seen after": f"{soonest * 1e6:.0f} to {latest * 1e6:.0f} µs",
            f"That spread, as a share of the {HouseRules.tie_window_ms} ms tie window": (
                f"{(latest - soonest) * 1000 / HouseRules.tie_window_ms:.2%}"
            ),
            "A release is seen after about": f"{release_delay_s(pin) * 1e6:.0f} µs",
            "A neighbouring wire's edge moves the pin by at most": f"{SUPPLY_V * CABLE_FARADS / FILTER:.2f} V",
            "Out of a pin that is driven high while pressed": _ma(LOGIC_V / series(pin)),
            "Into a pin whose wire touches the lamp's": _ma((SUPPLY_V - LOGIC_V - CLAMP_V) / (LAMP + series(pin))),
        }

    usual, pulled_up = column("Most pins", 17), column("GPIO 2 and 3", PULLED_UP_PINS[0])
    return [[row, usual[row], pulled_up[row]] for row in usual]


def lamps_table() -> list[list[str]]:
    dimmest, usual, brightest = map(lamp_a, LED_V)
    base_a = (OUTPUT_V - BASE_V) / BASE - BASE_V / BASE_PULL_DOWN
    idle_v = LOGIC_V * BASE_PULL_DOWN / (BASE_PULL_DOWN + BASE + CHIP_PULL_UP)
    return [
        ["", "Working", "Result"],
        ["Through the LED", f"({SUPPLY_V} - {LED_V[1]} - {SATURATED_V}) V / {ohms(LAMP)}", _ma(usual)],
        [f"With LEDs of {LED_V[0]} to {LED_V[2]} V", "the same", f"{_ma(dimmest)} to {_ma(brightest)}"],
        [
            "Into the base, at least",
            f"({OUTPUT_V} - {BASE_V}) V / {ohms(BASE)} - {BASE_V} V / {ohms(BASE_PULL_DOWN)}",
            _ma(base_a),
        ],
        [
            "The gain that this needs, of the 160 that Q1 has",
            f"{_ma(brightest)} / {_ma(base_a)}",
            f"{brightest / base_a:.0f}",
        ],
        [
            "The base, if its pin is pulled up at boot",
            f"{LOGIC_V} V across {ohms(CHIP_PULL_UP)}, R3 and R4",
            f"{idle_v:.2f} V: off",
        ],
        [
            "With the cable shorted",
            f"{SUPPLY_V} V / {ohms(LAMP)}",
            f"{_ma(SUPPLY_V / LAMP)}, {SUPPLY_V**2 / LAMP:.2f} W",
        ],
    ]


def currents_table() -> list[list[str]]:
    config = Config()
    buttons, lamps = config.button_pins.values(), len(config.lamp_pins)
    buttons_a, base_a, lamps_a = sum(map(pressed_a, buttons)), (LOGIC_V - BASE_V) / BASE, lamps * lamp_a(LED_V[2])
    logic_a = buttons_a + lamps * base_a
    return [
        ["Supply", "Load", "Draws", "Limit"],
        ["One GPIO pin", "A lamp's transistor", _ma(base_a), "4 mA, at a Pi 4's usual drive"],
        ["3.3 V", f"All {len(buttons)} buttons held, and {lamps} transistors on", _ma(logic_a), "50 mA"],
        ["5 V", f"{lamps} lamps", _ma(lamps_a), ""],
        ["5 V", "A Pi 4, flat out", _ma(PI_A), ""],
        ["5 V", "The camera", _ma(CAMERA_A), ""],
        ["5 V", "A USB speaker, allowing all that USB 2 does", _ma(SPEAKER_A), "1200 mA for all USB"],
        ["**In all**", "", f"**{_ma(logic_a + lamps_a + PI_A + CAMERA_A + SPEAKER_A)}**", "**3000 mA**"],
    ]

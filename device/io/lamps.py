"""The lamp in each seat's slap button."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from gpiozero import Factory, OutputDevice

HALF_BLINK_NS = 250_000_000  # Two flashes a second: more than three can trouble people with epilepsy.


class Lamps:
    def __init__(
        self, pins: Mapping[int, int], factory: Factory | None, others: Callable[[set[int]], None] | None = None
    ) -> None:
        """`others` is told which seats are lit, at each change, for lamps that are not on the pin header."""
        self._others = others
        self._lamps: dict[int, OutputDevice] = {}
        self._blinking: set[int] = set()
        self._lit: set[int] = set()
        self._since_ns: int | None = None
        with ExitStack() as opened:  # If one pin cannot be had, the others are given back.
            for seat, pin in pins.items() if factory else ():
                self._lamps[seat] = opened.enter_context(OutputDevice(pin, pin_factory=factory))
            self._opened = opened.pop_all()

    def show(self, steady: Iterable[int] = (), blinking: Iterable[int] = ()) -> None:
        """Every other lamp goes out. A blink begins lit, and a seat named in both is steady."""
        lit = set(steady)
        self._blinking, self._since_ns = set(blinking) - lit, None
        self._light(lit | self._blinking)

    @property
    def shown(self) -> tuple[set[int], set[int]]:
        """What `show` was last given."""
        return self._lit - self._blinking, set(self._blinking)

    def tick(self, now_ns: int) -> None:
        if self._since_ns is None:
            self._since_ns = now_ns
        dark = (now_ns - self._since_ns) // HALF_BLINK_NS % 2
        self._light(self._lit - self._blinking if dark else self._lit | self._blinking)

    def close(self) -> None:
        self.show()
        self._lamps = {}
        self._opened.close()

    def _light(self, seats: set[int]) -> None:
        for seat in (seats ^ self._lit) & self._lamps.keys():
            self._lamps[seat].value = seat in seats
        if self._others and seats != self._lit:
            self._others(seats)
        self._lit = seats

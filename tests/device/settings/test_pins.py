import pytest

from device.core.events import Button
from device.games.setup import MAX_PLAYERS, MIN_PLAYERS
from device.settings.pins import pins_for


@pytest.mark.parametrize("seats", range(MIN_PLAYERS, MAX_PLAYERS + 1))
def test_every_button_has_a_header_pin_of_its_own(seats):
    pins = pins_for(seats)
    assert set(pins) == {(seat, button) for seat in range(1, seats + 1) for button in Button}
    assert len(set(pins.values())) == len(pins)
    assert set(pins.values()) <= set(range(2, 28))


def test_no_slap_is_on_a_pin_that_behaves_differently():
    assert not {pin for (_, button), pin in pins_for(MAX_PLAYERS).items() if button is Button.SLAP} & {2, 3, 14}


def test_five_seats_leave_pins_for_their_lamps_and_the_referees_button():
    spare = set(range(2, 28)) - set(pins_for(5).values())
    assert len(spare) == 6
    assert not spare & {2, 3}  # Their pull-ups would light a lamp.

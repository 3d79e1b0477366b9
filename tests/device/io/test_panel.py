import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory

from device.io import gpio
from device.io.debounce import Edge
from device.io.panel import open_panel, uses_pins
from device.settings.config import Config
from device.settings.pins import REFEREE

GPIO = Config(buttons="gpio")


@pytest.fixture
def pi(lgpio, monkeypatch, tmp_path):
    for chip in range(16):
        (tmp_path / f"gpiochip{chip}").touch()
        lgpio.labels.setdefault(chip, "something-else")
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setenv("LG_WD", str(tmp_path))
    return lgpio


def complaint():
    with closing(open_panel(GPIO, lambda: None)) as panel:
        assert panel.drain() == []
        (line,) = panel.problem.splitlines()
    return line


def test_a_given_factory_is_used_whatever_is_configured_and_is_left_open():
    woken = []
    with closing(MockFactory()) as factory:
        with closing(open_panel(Config(buttons="keys"), lambda: woken.append(1), factory)) as panel:
            for pin in GPIO.button_pins.values():
                factory.pin(pin).drive_low()
            assert [(edge.seat, edge.button) for edge in panel.drain()] == list(GPIO.button_pins)
        assert (len(woken), panel.wired.factory, panel.note) == (21, factory, None)
        assert factory.pins


@pytest.mark.parametrize(
    ("buttons", "model", "keys"),
    [
        ("auto", b"Raspberry Pi 5 Model B Rev 1.0\0", False),
        ("auto", b"Another Board\0", True),
        ("auto", None, True),
        ("keys", b"Raspberry Pi 4 Model B\0", True),
        ("gpio", None, False),
    ],
)
def test_auto_means_buttons_only_on_a_pi(monkeypatch, tmp_path, buttons, model, keys):
    monkeypatch.setattr(gpio, "BOARD_FILES", [tmp_path / "model"])
    if model:
        (tmp_path / "model").write_bytes(model)
    assert uses_pins(Config(buttons=buttons)) is not keys


@pytest.mark.parametrize(
    ("chip", "label"), [(0, "pinctrl-bcm2711"), (0, "pinctrl-rp1"), (4, "pinctrl-rp1"), (15, "pinctrl-rp1")]
)
def test_the_header_is_found_by_its_label_and_opened_with_lgpio(pi, monkeypatch, chip, label):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    if chip:
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: 0xD04170)  # Only a Pi 5 ever had it there.
    pi.labels |= {0: "something-else", chip: label}
    pi.low.add(GPIO.referee_pin)
    with closing(open_panel(GPIO, lambda: None)) as panel:
        assert (type(panel.wired.factory), pi.handles, panel.held_at_start) == (pi.factory, [chip], {REFEREE})
        pi.low.clear()
        pi.interrupt(GPIO.referee_pin, 1, 5)
        assert panel.drain() == [Edge(5, *REFEREE, closed=False)]
    assert pi.handles == pi.callbacks == []


@pytest.mark.parametrize("module", [None, SimpleNamespace()], ids=["missing", "empty"])
def test_there_is_no_falling_back_from_lgpio(pi, monkeypatch, module):
    monkeypatch.setitem(sys.modules, "lgpio", module)
    assert "apt install python3-lgpio" in complaint()


def test_a_gpiozero_that_opens_a_chip_of_its_own_choosing_is_refused(pi, monkeypatch):
    pi.labels |= {0: "something-else", 15: "pinctrl-rp1"}
    monkeypatch.setattr("gpiozero.pins.lgpio.LGPIOFactory", lambda chip: pi.factory(chip=4))
    assert "newer gpiozero" in complaint()
    assert (pi.handles, pi.flags) == ([], {})


def test_no_permission(pi):
    pi.forbidden = set(pi.labels)
    assert "usermod -aG gpio" in complaint()


def test_no_header(pi):
    pi.labels[0] = "something-else"
    assert "no Raspberry Pi pin header" in complaint()


def test_no_folder_for_lgpios_pipe(pi, monkeypatch, tmp_path):
    monkeypatch.setenv("LG_WD", str(tmp_path / "gone"))
    assert f"cannot make its pipe in {tmp_path / 'gone'}" in complaint()


def test_lgpio_does_not_leave_us_in_its_folder(pi, monkeypatch, tmp_path):
    here = Path.cwd()
    monkeypatch.setattr(gpio, "import_module", lambda name: monkeypatch.chdir(tmp_path) or sys.modules[name])
    gpio._import_lgpio()
    assert Path.cwd() == here


@pytest.mark.parametrize("pin", [GPIO.referee_pin, GPIO.lamp_pins[1]])
def test_a_busy_pin_is_named_with_its_user(pi, pin):
    pi.users[pin] = "spi0 CS0"
    assert complaint().startswith(f"GPIO {pin} is in use by spi0 CS0: in a terminal on the box, stop any other")
    assert pi.handles == []


def test_a_pin_that_looks_free_and_is_refused(pi, monkeypatch):
    def refuse(*_):
        raise pi.error("GPIO busy")

    monkeypatch.setattr(pi, "gpio_claim_alert", refuse)
    assert "(GPIO busy)" in complaint()
    assert pi.handles == []


def test_a_board_that_gpiozero_cannot_name(pi, monkeypatch):
    def unknown(_):
        raise gpio.PinUnknownPi

    monkeypatch.setattr(LocalPiFactory, "_get_revision", unknown)
    assert "does not know this board" in complaint()
    assert pi.handles == []

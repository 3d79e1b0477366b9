"""The real button code on a real kernel, with unmodified gpiozero and lgpio, under qemu. See docs/figures.md."""

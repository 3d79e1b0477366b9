"""The real button code, on unmodified gpiozero and lgpio and a real kernel, under qemu. See docs/buttons.md."""

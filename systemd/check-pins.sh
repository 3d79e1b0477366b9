#!/usr/bin/env bash
# Names the boot settings that give GPIO pins to something else, and fails if there are any. It changes nothing,
# since the serial port may be how its owner is logged in.
set -euo pipefail

config=${1:-/boot/firmware/config.txt}
[[ -e $config ]] || exit 0

awk -v file="$config" '
    function note(what, is_on) { if (is_on) held[what] = NR; else delete held[what] }

    { sub(/#.*/, ""); gsub(/[ \t\r]/, "") }
    /^\[/ { elsewhere = /^\[(none|cm)/ }
    elsewhere { next }
    /^enable_uart=/ { note("The serial port holds pins 14 and 15", !/=0$/) }
    /^dtparam=/ {
        count = split(substr($0, 9), settings, ",")
        for (i = 1; i <= count; i++) {
            split(settings[i], part, "=")
            is_on = part[2] !~ /^(off|0|no|false)$/
            if (part[1] ~ /^i2c(_arm|1)?$/) note("I2C holds pins 2 and 3", is_on)
            if (part[1] == "spi") note("SPI holds pins 7 to 11", is_on)
            if (part[1] == "i2s") note("I2S holds pins 18 to 21", is_on)
            if (part[1] == "uart0") note("The serial port holds pins 14 and 15", is_on)
        }
    }
    /^dtoverlay=/ {
        split(substr($0, 11), part, "[,:]")
        if (part[1] ~ /^w1-gpio/) note("1-Wire holds a pin, usually 4", 1)
        else if (part[1] ~ /^(i2s|hifiberry|iqaudio|max98357a|googlevoicehat|rpi-(dac|codec|digi))/)
            note("The sound board " part[1] " holds pins 18 to 21", 1)
        else if (part[1] ~ /^(i2c|spi[0-9]|uart[0-9]|pwm|gpio-(fan|ir|key|led|poweroff|shutdown))/)
            note("The overlay " part[1] " holds pins", 1)
    }

    END {
        for (line = 1; line <= NR; line++)
            for (what in held)
                if (held[what] == line) {
                    printf "%s: if buttons or lamps are wired there, put # before line %d of %s and reboot.\n",
                        what, line, file
                    found = 1
                }
        exit found
    }
' "$config"

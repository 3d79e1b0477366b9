"""In the background: putting each change of the settings into effect."""

from device.app.box import Box
from device.app.refusals import Why
from device.app.requests import SayName
from device.app.tick import Mode
from device.games.setup import Setup
from device.wording.parts import Name


def _playing(box: Box) -> Setup | None:
    return box.state.session.setup if box.state.session else None


def follow_settings(box: Box) -> Mode[None]:
    while True:
        config, playing = box.config, _playing(box)
        box.speaker.volume = config.sound.volume
        box.voice.full_lines = config.sound.full_lines
        box.name_players()
        while box.config is config and _playing(box) is playing:
            if request := (yield).take(SayName):
                request.grant_if(request.seat in config.names, Why.NO_SUCH_SEAT)
                box.voice.say(*[Name(request.seat)] * (request.seat in config.names))
        if box.config is not config:
            box.state.notice = None  # The change may have mended it.

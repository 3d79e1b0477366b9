"""A camera on a Raspberry Pi's ribbon cable, through picamera2."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import cv2

from models.geometry import Picture, Quad
from vision.cameras import CLOSING_S, FIRST_PATIENCE_S, PATIENCE_S, CameraLost, Shot, mains, metering, settings
from vision.cameras.deadline import within
from vision.cameras.exposure import Exposure
from vision.cameras.metering import Memory, Metered

STEADY_FRAMES = 10
SETTLING_S = 3  # At most, since a flickering or changing scene never settles.
LAG_FRAMES = 12  # At most, before new controls show. Six buffers are already queued when they are set.
FOCUSING_FRAMES = 90
MOST_CORRECTIONS = 8
CHECK_CABLE = "switch the Pi off and push the ribbon cable home at both ends"


class NoPiCamera(CameraLost):
    """As opposed to one that is there and will not work."""


class NoLibrary(NoPiCamera):
    """So this is probably not a Pi."""


class PiCamera:
    def __init__(self, width: int, fps: int, mains_hz: int | None, memory: Memory) -> None:
        self._library, number, self._model = _find()
        self._memory, self.wants_card = memory, False
        try:
            self._camera = self._library.Picamera2(number)
        except (RuntimeError, IndexError, OSError) as error:
            raise CameraLost(
                f"The Pi camera cannot be opened ({_brief(error)}): close any other program that is using it, "
                "and check that you are in the `video` group."
            ) from None
        self._last_ns = 0
        self._exposure = Exposure()
        try:
            self._start(width, fps)
            self._lock(mains_hz)
        except (RuntimeError, OSError) as error:
            self.close()
            raise CameraLost(f"The Pi camera will not start ({_brief(error)}): {CHECK_CABLE}.") from None
        except BaseException:
            self.close()
            raise

    def capture(self) -> Shot:
        frame, picture = self._frame()
        # The stamp is the end of the top row's exposure, and the middle row is half a readout behind that.
        at_ns = frame["SensorTimestamp"] - frame.get("ExposureTime", 0) * 1000 // 2 + self._readout_ns // 2
        self._last_ns = max(at_ns, self._last_ns + 1)
        return Shot(self._last_ns, picture, misexposed=self._exposure.is_off(at_ns, picture))

    def meter(self, card: Quad) -> None:
        if self._light:
            picture = self._expose(partial(metering.correction_for_card, card=card))
            self._memory.metered = Metered(self._model, metering.table_of(picture), self._light, self._focus(card))
            self._memory.save()
            self.wants_card, self._exposure = False, Exposure()

    def close(self) -> None:
        def shut() -> None:
            self._camera.cancel_all_and_flush()  # Or stopping could wait for ever behind a capture.
            self._camera.close()  # This stops it too. `stop` itself hangs if picamera2's own thread has died.

        with suppress(RuntimeError, OSError):  # Among them TimeoutError: closing can stick in the kernel.
            within(CLOSING_S, shut)

    def _start(self, width: int, fps: int) -> None:
        camera = self._camera
        size, sensor, self._readout_ns = (width, width * 9 // 16), {}, 0
        if "ColorFilterArrangement" in camera.camera_properties:  # Only a raw sensor has modes to ask about.
            mode = settings.full_view(camera.sensor_modes, width, fps)
            size = settings.output_size(mode["size"], width)
            sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
            self._readout_ns = round(1e9 / mode["fps"])  # At its fastest, a sensor does little but read out.
            fps = min(fps, int(mode["fps"]))
        self._frame_us = 1_000_000 // fps
        main = {"size": size, "format": "XBGR8888"}  # Red, green, blue and a spare byte, in that order.
        camera.configure(camera.create_video_configuration(main=main, raw=None, sensor=sensor))
        self._limits = camera.camera_controls  # These depend on the mode.
        automatic = {"FrameDurationLimits": (self._frame_us,) * 2, "AfMode": settings.AF_CONTINUOUS}
        camera.set_controls(settings.supported(automatic, self._limits))
        camera.start()
        width, height = self._size = camera.camera_configuration()["main"]["size"]
        self.description = f"the Pi camera ({self._model}), {width}x{height} at {fps} frames a second"

    def _lock(self, mains_hz: int | None) -> None:
        """Fixes exposure, colour and focus, so that a hand passing over changes nothing else in the picture."""
        settled, metered = self._settle(SETTLING_S * 1_000_000 // self._frame_us), self._memory.metered
        metered = metered if metered and metered.camera == self._model else None
        self._set(settings.colour_and_focus(settled, metered.dioptres if metered else None))
        self._light = settings.light_of(settled) if {"ExposureTime", "AnalogueGain"} <= self._limits.keys() else 0
        if not self._light:
            return
        self._mains_hz = self._find_mains() or mains_hz or mains.from_time_zone()
        if metered is None:
            self._expose(lambda _: 1)
            self.wants_card = True
        else:
            picture = self._expose(partial(metering.correction_for_table, metered=metered))
            self.wants_card = not metering.is_same_table(picture, self._light, metered)

    def _find_mains(self) -> int | None:
        """Looked for each time, since the lamps may have been off until now, or the box may have travelled."""
        exposure_us = min(mains.PROBE_EXPOSURE_US, math.ceil(self._light))
        slower = {"FrameDurationLimits": (mains.PROBE_FRAME_US,) * 2}
        self._set(settings.exposure_of(self._light, exposure_us, self._limits) | slower)
        frames = (self._frame() for _ in range(mains.PROBE_FRAMES))
        stamps, bands = zip(*((its["SensorTimestamp"], mains.bands_of(seen)) for its, seen in frames), strict=True)
        if (found_hz := mains.from_flicker(stamps, bands)) and found_hz != self._memory.mains_hz:
            self._memory.mains_hz = found_hz
            self._memory.save()
        return self._memory.mains_hz

    def _expose(self, correction: Callable[[Picture], float]) -> Picture:
        """Until a picture needs no correction, or the camera can do no better. Gives that picture."""
        exposure = partial(settings.exposure, limits=self._limits, frame_us=self._frame_us, mains_hz=self._mains_hz)
        controls = exposure(self._light)
        for _ in range(MOST_CORRECTIONS):
            self._set(controls | {"FrameDurationLimits": (self._frame_us,) * 2})
            self._light, picture = settings.light_of(controls), self._frame()[1]
            factor = correction(picture)
            before, controls = controls, exposure(self._light * factor)
            if metering.is_right(factor) or controls == before:
                break
        return picture

    def _focus(self, card: Quad) -> float | None:
        """By the lens's own search, since the dioptres that it is set in are only roughly calibrated."""
        if "AfMode" not in self._limits:
            return None
        before = self._metadata(PATIENCE_S)
        window = settings.focus_window(card, self._size, before.get("ScalerCrop", (0, 0, *self._size)))
        self._set({"AfMode": settings.AF_AUTO, "AfMetering": settings.AF_WINDOWS, "AfWindows": [window]})
        self._set({"AfTrigger": settings.AF_START})
        for _ in range(FOCUSING_FRAMES):
            if (frame := self._metadata(PATIENCE_S)).get("AfState") in (settings.AF_FOCUSED, settings.AF_FAILED):
                break
        dioptres = float(frame["LensPosition"]) if frame.get("AfState") == settings.AF_FOCUSED else None
        held = before.get("LensPosition", settings.TABLE_DIOPTRES) if dioptres is None else dioptres
        self._set({"AfMode": settings.AF_MANUAL, "LensPosition": held})
        return dioptres

    def _settle(self, most_frames: int) -> settings.Metadata:
        frames = deque([self._metadata(FIRST_PATIENCE_S)], maxlen=STEADY_FRAMES)
        for _ in range(most_frames):
            frames.append(self._metadata(PATIENCE_S))
            if len(frames) == STEADY_FRAMES and settings.settled(frames):
                break
        return frames[-1]

    def _set(self, controls: dict[str, Any]) -> None:
        """Frames from before the change are passed over, since a jump in brightness would look like movement."""
        self._camera.set_controls(controls := settings.supported(controls, self._limits))
        awaited = controls.keys() & {"ExposureTime", "AnalogueGain", "LensPosition"}
        for _ in range(LAG_FRAMES):
            frame = self._metadata(PATIENCE_S)
            if all(math.isclose(frame.get(name, 0), controls[name], rel_tol=settings.STEADY) for name in awaited):
                break

    def _frame(self) -> tuple[settings.Metadata, Picture]:
        request = self._request(PATIENCE_S)
        try:
            with self._library.MappedArray(request, "main", write=False) as mapped:
                # The conversion is also our copy, since the buffer goes back.
                return request.get_metadata(), cv2.cvtColor(mapped.array, cv2.COLOR_RGBA2BGR)
        finally:
            request.release()

    def _metadata(self, patience_s: float) -> settings.Metadata:
        request = self._request(patience_s)
        try:
            return dict(request.get_metadata())
        finally:
            request.release()

    def _request(self, patience_s: float) -> Any:
        try:
            return self._camera.capture_request(wait=patience_s)
        except TimeoutError:
            self._camera.cancel_all_and_flush()  # Left queued, the request would swallow a buffer.
            raise CameraLost(f"The Pi camera is giving no pictures: {CHECK_CABLE}.") from None


def _find() -> tuple[Any, int, str]:
    """The library, and the number and model of its first camera that is not a webcam."""
    try:
        import picamera2

        cameras = picamera2.Picamera2.global_camera_info()
    except (ImportError, ValueError, RuntimeError, OSError) as error:  # ValueError is how the wrong numpy shows.
        cure = "in a terminal on the Pi, run `sudo systemd/install.sh`"
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            raise NoLibrary(f"picamera2 is not installed: {cure}.") from None
        raise NoPiCamera(f"picamera2 does not work ({_brief(error)}): {cure} again.") from None
    for number, camera in enumerate(cameras):
        if "/usb" not in camera["Id"]:
            return picamera2, number, camera.get("Model", "unknown model")
    raise NoPiCamera(f"No Pi camera was found: {CHECK_CABLE}.")


def _brief(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")[:120]

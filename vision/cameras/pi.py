"""A camera on a Raspberry Pi's ribbon cable, through picamera2."""

import math
from collections import deque
from contextlib import suppress
from typing import Any

import cv2

from vision.cameras import CLOSING_S, FIRST_PATIENCE_S, PATIENCE_S, CameraLost, Shot, settings
from vision.cameras.deadline import within
from vision.cameras.exposure import Exposure

STEADY_FRAMES = 10
SETTLING_S = 3  # At most, since a flickering or changing scene never settles.
LAG_FRAMES = 12  # At most, before new controls show. Six buffers are already queued when they are set.
CHECK_CABLE = "switch the Pi off and push the ribbon cable home at both ends"


class NoPiCamera(CameraLost):
    """As opposed to one that is there and will not work."""


class NoLibrary(NoPiCamera):
    """So this is probably not a Pi."""


class PiCamera:
    def __init__(self, width: int, fps: int, mains_hz: int) -> None:
        self._library, number, model = _find()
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
            self._start(model, width, fps, mains_hz)
        except (RuntimeError, OSError) as error:
            self.close()
            raise CameraLost(f"The Pi camera will not start ({_brief(error)}): {CHECK_CABLE}.") from None
        except BaseException:
            self.close()
            raise

    def capture(self) -> Shot:
        request = self._request(PATIENCE_S)
        try:
            frame = request.get_metadata()
            with self._library.MappedArray(request, "main", write=False) as mapped:
                picture = cv2.cvtColor(mapped.array, cv2.COLOR_RGBA2BGR)  # Also our copy: the buffer goes back.
        finally:
            request.release()
        # The stamp is the end of the top row's exposure, and the middle row is half a readout behind that.
        at_ns = frame["SensorTimestamp"] - frame.get("ExposureTime", 0) * 1000 // 2 + self._readout_ns // 2
        self._last_ns = max(at_ns, self._last_ns + 1)
        return Shot(self._last_ns, picture, misexposed=self._exposure.is_off(at_ns, picture))

    def close(self) -> None:
        def shut() -> None:
            self._camera.cancel_all_and_flush()  # Or stopping could wait for ever behind a capture.
            self._camera.close()  # This stops it too. `stop` itself hangs if picamera2's own thread has died.

        with suppress(RuntimeError, OSError):  # Among them TimeoutError: closing can stick in the kernel.
            within(CLOSING_S, shut)

    def _start(self, model: str, width: int, fps: int, mains_hz: int) -> None:
        camera = self._camera
        size, sensor, self._readout_ns = (width, width * 9 // 16), {}, 0
        if "ColorFilterArrangement" in camera.camera_properties:  # Only a raw sensor has modes to ask about.
            mode = settings.full_view(camera.sensor_modes, width, fps)
            size = settings.output_size(mode["size"], width)
            sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
            self._readout_ns = round(1e9 / mode["fps"])  # At its fastest, a sensor does little but read out.
            fps = min(fps, int(mode["fps"]))
        frame_us = 1_000_000 // fps
        main = {"size": size, "format": "XBGR8888"}  # Red, green, blue and a spare byte, in that order.
        camera.configure(camera.create_video_configuration(main=main, raw=None, sensor=sensor))
        limits = camera.camera_controls  # These depend on the mode.
        automatic = {"FrameDurationLimits": (frame_us, frame_us), "AfMode": settings.AF_CONTINUOUS}
        camera.set_controls(settings.supported(automatic, limits))
        camera.start()
        self._lock(settings.locks(self._settle(SETTLING_S * fps), limits, frame_us, mains_hz))
        width, height = camera.camera_configuration()["main"]["size"]
        self.description = f"the Pi camera ({model}), {width}x{height} at {fps} frames a second"

    def _settle(self, most_frames: int) -> settings.Metadata:
        frames = deque([self._metadata(FIRST_PATIENCE_S)], maxlen=STEADY_FRAMES)
        for _ in range(most_frames):
            frames.append(self._metadata(PATIENCE_S))
            if len(frames) == STEADY_FRAMES and settings.settled(frames):
                break
        return frames[-1]

    def _lock(self, controls: dict[str, Any]) -> None:
        """Frames from before the change are passed over, since a jump in brightness would look like movement."""
        self._camera.set_controls(controls)
        awaited = controls.keys() & {"ExposureTime", "AnalogueGain", "LensPosition"}
        for _ in range(LAG_FRAMES):
            frame = self._metadata(PATIENCE_S)
            if all(math.isclose(frame.get(name, 0), controls[name], rel_tol=settings.STEADY) for name in awaited):
                break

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
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            raise NoLibrary("picamera2 is not installed: on a Pi, run `sudo systemd/install.sh`.") from None
        raise NoPiCamera(f"picamera2 does not work ({_brief(error)}): run `sudo systemd/install.sh` again.") from None
    for number, camera in enumerate(cameras):
        if "/usb" not in camera["Id"]:
            return picamera2, number, camera.get("Model", "unknown model")
    raise NoPiCamera(f"No Pi camera was found: {CHECK_CABLE}.")


def _brief(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")[:120]

"""A client that times what it asks for, by the route's own name."""

import re
import time
from unittest.mock import MagicMock

import httpx

from device.records.log.store import Source
from device.web.app import make_app
from tests.benchmarks.features.timings import Job, processor_s, wait_until_idle

QUICK = Job(0.25)


def every_route():
    """As "GET /games/{game}", from the application itself. The demo has them all."""
    site = MagicMock()
    site.state.source = Source.DEMO
    (api,) = (mount for mount in make_app(site, []).routes if mount.path == "/api/v1")
    return {f"{method} {route.path_format}" for route in api.routes for method in route.methods - {"HEAD"}}


class Api(httpx.Client):
    """Given the server's `process`, it counts that one's processor time, and otherwise the time that passes."""

    def __init__(self, timings, link, process=None):
        super().__init__(base_url=link.partition("/pair")[0] + "/api/v1", trust_env=False, timeout=600)
        self._timings, self._link, self._process = timings, link, process

    def __enter__(self):
        super().__enter__().get(self._link)
        return self

    def timed(self, route, *values, job=QUICK, note="", status=200, read=httpx.Response.read, **request):
        """The `values` fill the route's gaps. Gives what was read, as JSON if it is that."""
        method, path = re.sub(r"{\w+}", "{}", route).format(*values).split(" ", 1)
        if method in ("POST", "PUT", "PATCH") and "content" not in request:
            request.setdefault("json", {})
        feature = ", ".join(filter(None, (route, note, "refused" * (status >= 400))))
        if job.grows and method == "GET" and not self._timings.wants(feature):
            return None
        if self._process:
            wait_until_idle(self._process)
        began_s, used_s = time.perf_counter(), self._used_s()
        with self.stream(method, path, **request) as response:
            if response.status_code != status:
                raise SystemExit(f"{method} {path} gave {response.status_code}: {response.read()[:300]}")
            answer = read(response)
        passed_s, used_s = time.perf_counter() - began_s, self._used_s() - used_s
        if self._timings.wants(feature):
            self._timings.add(
                feature, job, used_s, f"in {passed_s:.2f} s, {response.num_bytes_downloaded / 1000:,.0f} kB"
            )
        return response.json() if read is httpx.Response.read and "json" in response.headers["content-type"] else answer

    def _used_s(self):
        return processor_s(self._process) if self._process else time.perf_counter()


def saving(path):
    """For `read`."""

    def read(response):
        with path.open("wb") as file:
            file.writelines(response.iter_bytes())

    return read


def first_line_with(text):
    """For `read`, of a stream."""
    return lambda response: next(line for line in response.iter_lines() if text in line)

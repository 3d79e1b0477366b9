"""Listening for browsers, and saying where."""

import asyncio
import errno
import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

import uvicorn

from device.core.errors import InputError
from device.settings.config import Web
from device.web.app import make_app
from device.web.site import Site

LOOPBACK = "127.0.0.1"
MOST_CONNECTIONS = 256
LAST_ANSWERS_S = 0.5  # The request that ended play, such as a restore, may still be sending its answer.
STOP_S = 1


def listen(web: Web, port: int | None) -> socket.socket:
    """A `port` that is named must be had. The configuration's is only preferred."""
    host = web.listen or os.environ.get("SLAPREF_LISTEN") or LOOPBACK
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, web.port if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listen(web, 0)
        where = f"{host}, port {web.port if port is None else port}"
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"The page cannot be served on {where} ({why}): choose another, or see web.listen.") from None


def _reached_at(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = f"{socket.gethostname().partition('.')[0].lower()}.local"  # A Pi may not be on the network yet.
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # Nothing is sent. This only picks the address that faces the network.
            host = probe.getsockname()[0]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


@contextmanager
def serving(site: Site, listener: socket.socket) -> Iterator[None]:
    # Cookies ignore ports, so without this a demo would unpair a browser from the real table.
    site.address, site.cookie = _reached_at(listener), f"slapref-{site.state.source}-{listener.getsockname()[1]}"
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        make_app(site, site.state.config.web.hosts),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=16_384,
    )
    server, loop = uvicorn.Server(config), asyncio.new_event_loop()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(server.serve([listener]))

    def hang_up() -> None:
        site.closing = server.should_exit = True
        site.wake_streams()
        loop.call_later(LAST_ANSWERS_S, cut_off)

    def cut_off() -> None:
        for connection in list(server.server_state.connections):  # A stalled one would never finish.
            connection.transport.abort()

    def wake() -> None:
        with suppress(RuntimeError):  # The game goes on, even if the server has died.
            loop.call_soon_threadsafe(site.wake_streams)

    thread = Thread(target=run, name="page", daemon=True)
    thread.start()
    site.mailbox.wake_server = wake
    try:
        yield
    finally:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(hang_up)
        thread.join(STOP_S)

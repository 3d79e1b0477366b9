"""The servers on the page's ports, which follow `web.listen` while Slapref runs."""

import asyncio
import socket
import ssl
from dataclasses import replace
from datetime import UTC, datetime

import uvicorn
from starlette.types import ASGIApp

from device.core.errors import InputError
from device.settings.home import data_folder
from device.web.addresses import Listeners, bind, host_for, is_loopback, own_names
from device.web.site import Site

MOST_CONNECTIONS = 256  # On each port.
MOMENT_S = 0.05


class Ports:
    """For the server's thread, once it has been made."""

    def __init__(self, site: Site, app: ASGIApp, listeners: Listeners) -> None:
        self._site, self._app, self._listeners = site, app, listeners
        self._host, self._moving = host_for(site.state.config.web), asyncio.Lock()
        self._servers: dict[uvicorn.Server, asyncio.Task[None]] = {}  # An earlier one keeps its connections.
        self._prepare()

    @property
    def running(self) -> list[asyncio.Task[None]]:
        return list(self._servers.values())

    def open(self) -> None:
        self._serve(self._listeners.plain)
        if self._listeners.tls and self._site.certificate:
            self._serve(self._listeners.tls, self._site.certificate.context)

    def close(self) -> None:
        for server in self._servers:
            server.should_exit = True

    def hang_up(self, on_loopback_too: bool = False) -> None:
        for server in self._servers:
            for connection in list(server.server_state.connections):
                own_end = connection.transport.get_extra_info("sockname")
                if on_loopback_too or server.config.ssl or not (own_end and is_loopback(own_end[0])):
                    connection.transport.abort()

    async def follow_settings(self) -> None:
        """A browser on this machine notices nothing. Raises InputError, once, if the new address cannot be had."""
        async with self._moving:
            if (host := host_for(self._site.state.config.web)) == self._host:
                return
            before, self._host, port = self._listeners.plain.getsockname()[0], host, self._site.addresses.port
            if host == before:  # The setting has been put back after a move that failed.
                return
            await self._stop_listening()
            try:
                self._listeners = bind(host, port, or_any=False)
            except InputError:
                self._listeners = bind(before, port, or_any=True)
                raise
            finally:
                self._prepare()
                self.open()
            self._site.changed("pairings")
            self._site.on_new_address()

    def check_address(self) -> None:
        """A laptop may have joined the Wi-Fi since it started, or another."""
        if self._site.addresses.tls_port and not self._moving.locked():
            self._site.addresses = self._listeners.addresses

    async def _stop_listening(self) -> None:
        while not all(server.started or task.done() for server, task in self._servers.items()):
            await asyncio.sleep(MOMENT_S)
        for server in self._servers:
            for listener in server.servers:
                listener.close()
        self._listeners.close()
        await asyncio.sleep(MOMENT_S)  # For a connection that was just then being accepted.
        self.hang_up()
        for server in [server for server in self._servers if not server.server_state.connections]:
            server.should_exit = True
        self._servers = {server: task for server, task in self._servers.items() if not task.done()}

    def _prepare(self) -> None:
        """With no certificate the network gets nothing, and the game goes on."""
        site = self._site
        site.addresses, site.certificate = self._listeners.addresses, None
        if not self._listeners.tls:
            return
        from device.web.certificate import Certificate  # Slow to import, and loopback needs none.

        names = [*own_names(), "localhost", *site.state.config.web.hosts]
        try:
            site.certificate = Certificate(data_folder() / "certificate.pem", names, [site.addresses.host])
            site.certificate.renew_if_due(datetime.now(UTC))
        except OSError as error:
            site.addresses = replace(site.addresses, tls_port=None)
            site.state.warn(
                f"Phones cannot open the page, since its certificate cannot be saved ({error.strerror}): "
                "check free space and permissions, and start again."
            )

    def _serve(self, listener: socket.socket, tls: ssl.SSLContext | None = None) -> None:
        config = uvicorn.Config(
            self._app,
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
        config.load()
        config.ssl = tls
        server = uvicorn.Server(config)
        self._servers[server] = asyncio.create_task(server.serve([listener]))

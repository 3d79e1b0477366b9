"""Stands in for browsers showing the live table, for `live --browsers`. The last one stalls: it never reads."""

import selectors
import signal
import socket
from contextlib import suppress

import httpx
import typer


def main(link: str, count: int):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
    url, streams, taken = httpx.URL(link), selectors.DefaultSelector(), 0
    stalled = []
    for number in range(1, count + 1):
        cookie = httpx.get(link, trust_env=False).headers["set-cookie"].partition(";")[0]
        for path in ("events", "view.mjpeg"):
            stream = socket.socket()
            if number == count:
                stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stream.connect((url.host, url.port))
            stream.sendall(f"GET /api/v1/{path} HTTP/1.1\r\nHost: {url.host}\r\nCookie: {cookie}\r\n\r\n".encode())
            assert stream.recv(12).endswith(b"200")
            stalled.append(stream) if number == count else streams.register(stream, selectors.EVENT_READ)
    with suppress(KeyboardInterrupt, ConnectionError):
        while all(pieces := [key.fileobj.recv(1 << 20) for key, _ in streams.select()]):
            taken += sum(map(len, pieces))
    print(f"{count} browsers, one stalled, took {taken / 1e6:.0f} MB")


if __name__ == "__main__":
    typer.run(main)

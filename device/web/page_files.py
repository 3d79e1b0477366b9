"""The page, with its modules joined into one script and its stylesheets into one.

Sent apart they are over 70 requests, each of which costs the box its time and the phone a wait.
"""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from device.web.replies import STATIC

STYLESHEET = re.compile(r' *<link rel="stylesheet" href="(.+?)">\n')
SCRIPT = re.compile(r'(?<=<script type="module" src=").+?(?=")')
IMPORT = re.compile(r'^import \{ ([\w, ]+) \} from "(.+?)";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
ANY_OTHER = re.compile(r"^(import|export)\b.*|\bimport[(.].*", re.MULTILINE)
FOR_GOOD = "private, max-age=31536000, immutable"  # Its address changes with what is in it.


class _File(NamedTuple):
    kind: str
    caching: str
    plain: bytes
    compressed: bytes


def routes() -> list[Route]:
    return [Route(path, _send) for path in ("/", "/page.js", "/page.css")]


def _send(request: Request) -> Response:
    file = _files()[request.scope["path"]]
    headers = {"cache-control": file.caching, "vary": "accept-encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(file.compressed, 200, headers | {"content-encoding": "gzip"}, file.kind)
    return Response(file.plain, 200, headers, file.kind)


@cache
def _files() -> dict[str, _File]:
    html = _source("/static/index.html")
    script, styles = joined_script(*SCRIPT.findall(html)), "".join(map(_source, STYLESHEET.findall(html)))
    version = hashlib.sha256((script + styles).encode()).hexdigest()[:12]
    html = SCRIPT.sub(f"/page.js?{version}", STYLESHEET.sub("", html))
    html = html.replace("<script", f'<link rel="stylesheet" href="/page.css?{version}">\n  <script', 1)
    texts = {
        "/": ("text/html", "no-cache", html),
        "/page.js": ("text/javascript", FOR_GOOD, script),
        "/page.css": ("text/css", FOR_GOOD, styles),
    }
    return {
        path: _File(kind, caching, text.encode(), gzip.compress(text.encode(), 6))
        for path, (kind, caching, text) in texts.items()
    }


def _source(address: str) -> str:
    return (STATIC / address.removeprefix("/static").lstrip("/")).read_text("utf-8")


def joined_script(main: str) -> str:
    """Each module becomes a function that gives its exports, and they run in the order that a browser would choose.

    Raises ValueError for whatever that would change the meaning of, such as `export let`.
    """
    exports: dict[str, list[str]] = {}
    parts = ["const modules = {};\n"]

    def add(address: str) -> None:
        def take(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(address), found[2]))
            if other not in exports:
                add(other)
            if missing := set(found[1].split(", ")) - set(exports[other]):
                raise ValueError(f"{address} imports {missing}, but {other} does not export that, or imports it back")
            return f'const {{ {found[1]} }} = modules["{other}"];'

        exports[address], source = [], _source(address)
        body = EXPORT.sub("", IMPORT.sub(take, source))
        if unusual := ANY_OTHER.search(body):
            raise ValueError(f"{address} cannot be joined to the other modules, since it has: {unusual[0]}")
        exports[address] = EXPORT.findall(source)
        parts.append(f'modules["{address}"] = (() => {{\n{body}return {{ {", ".join(exports[address])} }};\n}})();\n')

    add(main)
    return "".join(parts)

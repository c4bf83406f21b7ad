"""Checks on every request before any route sees it: its Host and Origin, and the size of its body."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...jobs.api.protocol import API
from ...jobs.bundles import files as bundles
from ...jobs.designs.selection import MOST_FILE_MB
from ..errors import problem_for
from ..settings import Settings

_MB = 2**20
_SECURITY_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit, received = self._body_limit(scope["path"]), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        try:
            self._check(scope, limit)
        except HTTPException as error:
            return await problem_for(error)(scope, receive, secured)
        return await self._app(scope, counted, secured)

    def _check(self, scope: Scope, limit: int) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # Without tokens, a page on another site could reach us through a name that it points at 127.0.0.1.
        if not self._settings.require_tokens and not is_loopback(_host_name(host)):
            raise HTTPException(
                403, "This service answers only as localhost. Behind a proxy, set MONTBENCH_REQUIRE_TOKENS=true."
            )
        if origin and scope["method"] not in ("GET", "HEAD") and origin.partition("://")[2] != host:
            raise HTTPException(403, "A page from another origin may not change anything here.")
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise HTTPException(400, "The URL holds a null character.")
        if headers.get("content-length", "").isdecimal():
            _check_size(int(headers["content-length"]), limit)

    def _body_limit(self, path: str) -> int:
        if path.startswith(f"{API}/files/"):
            return self._settings.max_artifact_mb * _MB
        if path.startswith(f"{API}/sources/"):
            return MOST_FILE_MB * _MB
        if path == f"{API}/imports":
            return self._settings.max_import_mb * _MB
        if path == f"{API}/bundles":
            return bundles.MOST_MB * _MB
        return 8 * _MB if path.startswith(f"{API}/tasks/") else _MB


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The body is larger than the limit of {limit // _MB} MB.")

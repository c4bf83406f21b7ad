"""Runs the application on a socket, in a thread, so that its caller keeps the main thread and the signals."""

import math
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn
from fastapi import APIRouter

from ..jobs.api.broker import check_broker_url
from ..jobs.basics.problems import InvalidInputError, Problem
from .access.gate import is_loopback
from .access.tokens import any_token
from .app import create_app
from .connections import BACKLOG, watched_protocol
from .context import Service
from .errors import ServiceError
from .settings import Settings

_UNREAD_MS = 300_000


@contextmanager
def running_service(
    settings: Settings, host: str, port: int, pages: Sequence[APIRouter] = ()
) -> Iterator[tuple[Service, str]]:
    """Yields the service and the URL at which this machine reaches it. Port 0 takes any free one."""
    if settings.broker_url:
        check_broker_url(settings.broker_url.get_secret_value())
    exposed = not is_loopback(host)
    service = Service(settings.model_copy(update={"require_tokens": settings.require_tokens or exposed}))
    try:
        service.open()
        if exposed and not any_token(service):
            message = (
                f"Listening on {host} needs tokens, and there is none. Make one with "
                "`montbench token create NAME --role admin`, or set MONTBENCH_ADMIN_TOKEN."
            )
            raise InvalidInputError(Problem(field="host", value=host, message=message))
        with _listener(host, port) as listener, _serving(service, listener, pages):
            bound, port = listener.getsockname()[:2]
            address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound) or str(bound)
            yield service, f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
    finally:
        service.database.close()


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise ServiceError(f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port.") from None
    # Connections inherit this. Without it each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # For a client that stops taking its answer.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MS)
    return listener


@contextmanager
def _serving(service: Service, listener: socket.socket, pages: Sequence[APIRouter]) -> Iterator[None]:
    config = uvicorn.Config(
        create_app(service, pages),
        log_config=None,
        access_log=False,
        forwarded_allow_ips=service.settings.trusted_proxies,
        http=watched_protocol(service.settings.idle_s),
        ws="none",
        backlog=BACKLOG,
        timeout_keep_alive=math.ceil(service.settings.idle_s),
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise ServiceError("The web server did not start.")
            time.sleep(0.01)
        yield
    finally:
        service.wakeups.close()
        server.should_exit = True
        thread.join()

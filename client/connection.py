"""HTTP to one service: its token, its certificate authority, and its errors as exceptions."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from pydantic import ValidationError

from ..jobs.api.answers import ProblemDocument
from ..jobs.api.protocol import API
from ..jobs.basics.problems import InvalidInputError, Problem, invalid


class ApiError(Exception):
    """The service refused a request. `problem` is its answer, which for bad input names the field."""

    def __init__(self, problem: ProblemDocument) -> None:
        super().__init__(problem.detail)
        self.problem = problem
        self.status = problem.status


class UnavailableError(Exception):
    """The service could not be reached, or cannot answer now. The same request may succeed later."""


class Connection:
    def __init__(self, url: str, token: str | None = None, ca_file: str | Path | None = None) -> None:
        self.url = _checked(url)
        token = (token or os.environ.get("MONTBENCH_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise InvalidInputError(Problem(field="token", message="The token holds characters that no token has."))
        self._http = httpx.Client(
            base_url=self.url + API,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            verify=_trust(ca_file or os.environ.get("MONTBENCH_CA_FILE"), self.url),
            # Long enough for a long poll, or for a sweep of the largest size.
            timeout=httpx.Timeout(180, connect=10),
            # A site's proxy cannot reach this machine's loopback, and must not see its token.
            trust_env=httpx.URL(self.url).host not in ("localhost", "127.0.0.1", "::1"),
        )

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self.stream(method, path, **options) as response:
            response.read()
            return response

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **options) as response:
                if not response.is_success:
                    raise _error(response, self.url)
                yield response
        except httpx.TransportError as error:
            hint = " For a private CA, set MONTBENCH_CA_FILE." if "CERTIFICATE_VERIFY" in str(error) else ""
            raise UnavailableError(f"Cannot reach {self.url}: {str(error) or type(error).__name__}.{hint}") from error

    def close(self) -> None:
        self._http.close()


def _checked(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = None
    if not parsed or parsed.scheme not in ("http", "https") or not parsed.host:
        raise invalid("server", url, "is not a URL", "http://HOST:PORT or https://HOST")
    return str(parsed).rstrip("/").removesuffix(API)


def _trust(ca_file: str | Path | None, url: str) -> ssl.SSLContext:
    if url.startswith("http://"):
        # Never used, and loading the system's certificates is slow.
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file or None)
    except OSError as error:
        raise invalid("ca_file", str(ca_file), f"is not a readable PEM certificate ({error.strerror})") from None


def _error(response: httpx.Response, url: str) -> Exception:
    try:
        problem = ProblemDocument.model_validate_json(response.read())
    except ValidationError:
        moved = f", and points to {response.headers['location']}" if "location" in response.headers else ""
        detail = f"{url} answered {response.status_code} {response.reason_phrase}, which is not from montbench{moved}."
        problem = ProblemDocument(title=response.reason_phrase, status=response.status_code, detail=detail)
        # A proxy may answer anything while the service is away. Only its limit on bodies will still stand later.
        return ApiError(problem) if problem.status == 413 else UnavailableError(detail)
    return UnavailableError(problem.detail) if problem.status >= 500 else ApiError(problem)

"""Tokens and roles on every route, and what guards a service that has none."""

import re
import socket

import pytest

from montbench.jobs.basics.problems import InvalidInputError
from montbench.service.server import running_service
from montbench.service.settings import Settings
from support.site import JOB, Site

GRANTS = {
    "read": {"read"},
    "submit": {"read", "submit"},
    "worker": {"worker"},
    "admin": {"read", "submit", "worker", "admin"},
}


def role_needed(method, path):
    """Stated here from the docs, so that a route with the wrong role fails too."""
    if path == "/healthz":
        return None
    if "/tokens" in path or "/channels" in path or path.endswith(("/drain", "/audit", "/withdrawals")):
        return "admin"
    if re.match("/api/v1/(tasks|files|workers)/", path):
        return "worker"
    return "read" if method == "get" else "submit"


@pytest.mark.parametrize("anonymous_read", [False, True])
def test_every_route_for_every_role_and_for_no_token(open_site, anonymous_read):
    site = open_site(require_tokens=True, anonymous_read=anonymous_read)
    tokens = {role: site.client.create_token(role, role).secret for role in GRANTS}
    revoked = site.client.create_token("gone", "admin").secret
    site.client.revoke_token("gone")
    routes = [
        (method, path, operation)
        for path, operations in site.http.get("/openapi.json").json()["paths"].items()
        for method, operation in operations.items()
    ]

    def refusal(method, path, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        status = site.http.request(method, re.sub(r"{\w+}", "1", path), headers=headers).status_code
        assert status < 500
        return status if status in (401, 403) else None

    assert len(routes) > 25
    for method, path, operation in routes:
        needed = role_needed(method, path)
        assert operation.get("security") == ([{"token": [needed]}] if needed else None), path
        expected = {role: 403 if needed and needed not in GRANTS[role] else None for role in GRANTS}
        expected["nobody"] = None if not needed or (anonymous_read and needed == "read") else 401
        expected["revoked"] = 401 if needed else None
        callers = tokens | {"nobody": None, "revoked": revoked}
        assert {name: refusal(method, path, token) for name, token in callers.items()} == expected, (method, path)


def test_a_secret_is_shown_once_and_never_stored(tmp_path):
    with Site(home=tmp_path) as site:
        secret = site.client.create_token("ci", "submit").secret

        assert [(token.name, token.secret) for token in site.client.tokens()] == [("ci", None)]
        assert site.http.post("/api/v1/tokens", json={"name": "ci", "role": "read"}).status_code == 409
        assert not any(secret.encode() in path.read_bytes() for path in tmp_path.glob("*.sqlite*"))


def test_listening_beyond_loopback_is_refused_without_tokens(tmp_path):
    with (
        pytest.raises(InvalidInputError, match="montbench token create"),
        running_service(Settings(home=tmp_path), "0.0.0.0", 0),
    ):
        pass


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 202),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 202),
        ({"Host": "[::1]:8000"}, 202),
        ({"Origin": "https://pages.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
    ],
)
def test_a_web_page_cannot_submit_to_the_loopback_default(sqlite_site, headers, status):
    assert sqlite_site.http.post("/api/v1/jobs", json=JOB, headers=headers).status_code == status
    assert len(list(sqlite_site.client.jobs())) == (status == 202)


def test_a_body_over_the_limit_is_refused_before_it_is_sent(sqlite_site):
    with socket.create_connection(("127.0.0.1", sqlite_site.http.base_url.port), timeout=60) as connection:
        connection.sendall(b"POST /api/v1/sweeps HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n")

        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_without_a_length_is_cut_off_at_the_limit(sqlite_site):
    answer = sqlite_site.http.post("/api/v1/sweeps", content=(b"#" * 2**16 for _ in range(17)))

    assert (answer.status_code, answer.json()["detail"]) == (413, "The body is larger than the limit of 1 MB.")


def test_the_limit_on_sweeps_is_a_setting(open_site):
    answer = open_site(max_sweep_points=3).http.post("/api/v1/sweeps", json=JOB | {"version": [1, 2, 3, 4]})

    assert (answer.status_code, answer.json()["allowed"]) == (422, "at most 3 points")

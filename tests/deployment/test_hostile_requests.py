"""Requests that once stopped the API, against a process of its own under caps on memory, files and time."""

import contextlib
import resource
import socket
import time

import httpx
import pytest

from montbench.client.connection import Connection
from support.hostile import CASES, peak_mb
from support.servers import MONTBENCH, Api, environment
from support.site import JOB, Hand

CAP_S = 20


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    capped = [
        "sh",
        "-c",
        'ulimit -v 6000000 && ulimit -n 1024 && exec "$@"',
        "sh",
        *MONTBENCH,
        "serve",
        "--workers",
        "0",
    ]
    env = environment(home=folder, idle_s=2) | {"MALLOC_ARENA_MAX": "2"}
    with (
        Api(folder / "api.log", env, capped) as api,
        httpx.Client(base_url=api.url, trust_env=False, timeout=CAP_S) as http,
    ):
        api.http = http
        yield api


def connected(api, data):
    connection = socket.create_connection(("127.0.0.1", api.port), CAP_S)
    connection.sendall(data)
    return connection


def is_closed_in_the_end(connection):
    with contextlib.suppress(ConnectionError):
        while connection.recv(4096):
            pass
    return True


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_cheaply(api, name):
    route, make, expected = CASES[name]
    before = peak_mb(api.process.pid, reset=True)

    answer = api.http.post(f"/api/v1/{route}", content=make())

    assert answer.status_code == 422 and expected in answer.json()["detail"], answer.text
    assert peak_mb(api.process.pid) - before < 150


def test_half_sent_requests_cannot_use_up_its_files(api):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4096), most))
    with contextlib.ExitStack() as stack:
        stuck = [stack.enter_context(connected(api, b"GET /healthz HTTP/1.1\r\nHost: loc")) for _ in range(1060)]

        assert httpx.get(f"{api.url}/healthz", trust_env=False, timeout=CAP_S).status_code == 200
        assert all(map(is_closed_in_the_end, stuck))
    assert "Too many open files" not in api.output()


@pytest.mark.parametrize(
    "start",
    [b"", b"POST /api/v1/sweeps HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000\r\n\r\nk"],
    ids=["head", "body"],
)
def test_a_request_that_only_trickles_is_closed(api, start):
    with connected(api, start or b"GET /") as connection, pytest.raises(ConnectionError):
        for _ in range(5 * CAP_S):
            connection.sendall(b"a")
            time.sleep(0.2)


def test_a_head_has_a_limit(api):
    with connected(api, b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nX: " + b"a" * 66_000) as connection:
        assert b"400 Bad Request" in connection.recv(100)


def test_a_long_poll_is_not_idle(api):
    hand = Hand(Connection(api.url), "0.0.quick", {"identities": []})

    answer = api.http.post(f"/api/v1/workers/{hand.id}/claims", json={"key": "k", "wait_s": 4})

    assert answer.json() == {"lease": None, "drain": False}


def test_a_chart_that_cannot_be_drawn_is_an_error_and_no_more(api):
    api.http.post("/api/v1/jobs", json=JOB)
    Hand(Connection(api.url), "0.0.quick", {}).do()

    answer = api.http.get("/api/v1/report?format=svg")

    assert answer.text.startswith("<svg") or "could not be drawn: its renderer was ended" in answer.json()["detail"]
    assert api.http.get("/static/vega.js").status_code in (200, 503)
    assert api.http.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    "body",
    ['{"name": "as-json", "cron": "0 2 * * *", "suite": "nightly"}', "name: as-yaml\ncron: 0 2 * * *\nsuite: nightly"],
)
def test_a_schedule_is_taken_as_curl_sends_it(api, body):
    answer = api.http.post(
        "/api/v1/schedules", content=body, headers={"Content-Type": "application/x-www-form-urlencoded"}
    )

    assert answer.status_code == 201, answer.text

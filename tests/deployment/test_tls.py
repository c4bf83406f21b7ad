"""A service behind TLS, with a certificate from a private authority."""

import subprocess
import threading

import httpx
import pytest
import uvicorn

from montbench.client import Client, UnavailableError
from montbench.service.app import create_app
from support.command import montbench
from support.servers import eventually, free_port, program
from support.site import Site


@pytest.fixture
def tls_url(sqlite_site, tmp_path):
    def openssl(name, *options):
        files = [
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-keyout",
            f"{name}.key",
            "-out",
            f"{name}.pem",
        ]
        command = [program("openssl"), "req", "-x509", "-nodes", "-subj", f"/CN={name}", *files, *options]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    openssl("ca", "-addext", "keyUsage=keyCertSign")
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    openssl("service", "-CA", "ca.pem", "-CAkey", "ca.key", *leaf)
    keys = {"ssl_certfile": tmp_path / "service.pem", "ssl_keyfile": tmp_path / "service.key"}
    config = uvicorn.Config(create_app(sqlite_site.service), port=free_port(), lifespan="off", log_config=None, **keys)
    server = uvicorn.Server(config)
    (thread := threading.Thread(target=server.run)).start()
    try:
        eventually(lambda: server.started)
        yield f"https://127.0.0.1:{config.port}"
    finally:
        server.should_exit = True
        thread.join()


def test_a_private_authority_is_trusted_only_when_it_is_named(tls_url, tmp_path):
    with Client(tls_url) as client, pytest.raises(UnavailableError, match="MONTBENCH_CA_FILE"):
        client.devices()

    assert montbench("workers", "--format", "json", server=tls_url, ca_file=tmp_path / "ca.pem").stdout == "[]\n"


@pytest.mark.parametrize(("proxies", "secure"), [("127.0.0.1", True), ("10.0.0.0/8", False)])
def test_behind_a_trusted_proxy_the_sign_in_cookie_is_secure(tmp_path, proxies, secure):
    headers = {"Host": "bench.example", "Origin": "https://bench.example", "X-Forwarded-Proto": "https"}
    with Site(home=tmp_path, require_tokens=True, trusted_proxies=proxies) as site:
        token = site.client.create_token("ada", "read").secret

        answer = httpx.post(f"{site.url}/sign-in", data={"token": token}, headers=headers, trust_env=False)

    assert ("Secure" in answer.headers["Set-Cookie"]) == secure

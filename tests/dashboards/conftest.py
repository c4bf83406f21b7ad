"""A service with something of everything in it, and Chromium."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from montbench.jobs.vendors.archives import pack
from support import vendor_reports
from support.servers import program
from support.showcase import HOSTILE, ShapedToolkit, own_multiplier, with_a_regression
from support.site import Site


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=options)


def is_trouble(message):
    """Also logged as errors: a page that answers 4xx on purpose, and a service that its test has already stopped."""
    expected = ("status of 4", "net::ERR_CONNECTION", "net::ERR_EMPTY_RESPONSE")
    return message.type in ("error", "warning") and not any(words in message.text for words in expected)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, policy violation, dialog, or request to another host."""
    context, trouble = browser.new_context(), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog))
    page.on("console", lambda message: is_trouble(message) and trouble.append(message.text))
    own = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    yield page
    context.close()
    assert trouble == []


@pytest.fixture(scope="package")
def full(tmp_path_factory):
    """Tests only read it."""
    folder = tmp_path_factory.mktemp("full")
    with Site(home=folder / "home", repositories=(folder / "repo").as_uri()) as site:
        regression = with_a_regression(site, folder / "repo")
        site.worker(toolkit=ShapedToolkit())
        matrix = [{"k": [8, 16, 32], "version": [2, 4]}, {"algorithm": ["cios", "rsa"]}, {"n_bits": 1024}]
        sweep = site.run_sweep(matrix=matrix, seeds=2, name=HOSTILE)
        own = site.client.wait(site.client.submit_job(own_multiplier(site, folder, HOSTILE)), timeout=60)
        run = pack(vendor_reports.vivado(vendor_reports.Run("xc7a35tcpg236-1")))
        (imported,) = site.http.post("/api/v1/imports", content=run).json()["jobs"]
        site.http.post("/api/v1/published", content=f'source,n_bits,slices,atp,note\n"{HOSTILE}",256,9,2,"{HOSTILE}"')
        group = site.http.get(f"/jobs/{own.id}").text.partition("/compare?group=")[2][:12]
        yield SimpleNamespace(site=site, sweep=sweep, own=own, imported=imported, regression=regression, group=group)


@pytest.fixture(scope="package")
def shipped(tmp_path_factory):
    """A new install, with the reference results. Tests only read it."""
    with Site(home=tmp_path_factory.mktemp("shipped"), references=True) as site:
        yield site

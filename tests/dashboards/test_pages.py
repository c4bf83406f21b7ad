"""The pages, in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from montbench.jobs.figures import Failure
from support.servers import program
from support.site import JOB, Site

HOSTILE = "<img src=x onerror=alert(1)>'\"</script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        options = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=options)


def is_trouble(message):
    """A page that answers 4xx on purpose is logged as an error too."""
    return message.type in ("error", "warning") and "status of 4" not in message.text


@pytest.fixture
def page(browser):
    """Fails the test on any script error, policy violation, dialog, or request to another host."""
    context, trouble = browser.new_context(), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.on("console", lambda message: is_trouble(message) and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or trouble.append(request.url))
    yield page
    context.close()
    assert trouble == []


def fill(site, **fields):
    sweep = site.client.submit_sweep(JOB | fields)
    site.hand().do(999)
    return site.client.sweep(sweep.id)


def column(page, title):
    index = page.locator("thead th").all_inner_texts().index(title)
    return page.locator(f"tbody td:nth-child({index + 1})").all_inner_texts()


def test_an_empty_service_says_how_to_start(page, sqlite_site):
    page.goto(sqlite_site.url)

    expect(page.locator("main")).to_contain_text("montbench run quickstart")


def test_charts_and_a_sortable_table_lead_to_each_job(page, sqlite_site):
    sweep = fill(sqlite_site, k=[4, 8, 16], version=[1, 4], seeds=3)
    best = min(sweep.jobs, key=lambda job: job.metrics.atp)

    page.goto(sqlite_site.url)

    assert page.locator("figcaption").all_inner_texts() == [
        "Slices",
        "DSPs",
        "Block RAMs",
        "fmax (MHz)",
        "ATP (slice ms)",
    ]
    expect(page.locator(".chart .mark-symbol.role-mark path")).to_have_count(5 * 6)
    assert [float(text) for text in column(page, "ATP")] == pytest.approx(
        sorted(job.metrics.atp for job in sweep.jobs), rel=1e-3
    )
    for expected in (["4", "4", "8", "8", "16", "16"], ["16", "16", "8", "8", "4", "4"]):
        page.get_by_role("button", name="k", exact=False).first.click()
        assert column(page, "k") == expected

    page.locator("tbody a").first.click()

    expect(page.locator("h1")).to_contain_text(best.spec.title())
    expect(page.locator("main")).to_contain_text("10.00 ns: 4.00 in logic and 6.00 in routing")
    expect(page.locator("main")).to_contain_text("(220 slices + 230 \u00d7 3 DSPs + 314 \u00d7 4 BRAMs)")


def test_only_like_is_ranked_with_like(page, sqlite_site):
    fill(sqlite_site, matrix=[{"k": [8, 16]}, {"n_bits": 128}, {"device": "ecp5-25k"}, {"algorithm": "rsa"}])

    page.goto(f"{sqlite_site.url}/compare")

    groups = page.get_by_label("Comparable groups").get_by_role("link")
    expect(groups).to_have_count(4)
    assert column(page, "Algorithm") == ["iddmm", "iddmm"]
    groups.filter(has_text="exponentiations").click()
    expect(page.locator("h1")).to_have_text("256-bit exponentiations on ecp5-85k")
    assert column(page, "Algorithm") == ["rsa"]


def test_users_text_stays_text(page, sqlite_site):
    good = fill(sqlite_site, branch=HOSTILE, commit=HOSTILE).jobs[0]
    fill(sqlite_site)
    bad, hand = sqlite_site.client.submit_job(JOB | {"k": 8}), sqlite_site.hand()
    hand.finish(hand.claim(), failure=Failure(kind="tool", message=HOSTILE), log=HOSTILE)

    for path in ("/compare", f"/jobs/{good.id}", f"/jobs/{bad.id}", "/compare?device=<img src=x>"):
        page.goto(sqlite_site.url + path, wait_until="networkidle")
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("img")).to_have_count(0)


def test_the_reference_lists_every_route(page, sqlite_site):
    paths = sqlite_site.http.get("/openapi.json").json()["paths"]

    page.goto(f"{sqlite_site.url}/docs")

    expect(page.locator("summary")).to_have_count(sum(map(len, paths.values())))


def test_signing_in_reads_but_cannot_write_and_ends_with_the_token(page, tmp_path):
    with Site(home=tmp_path, require_tokens=True) as site:
        job = fill(site).jobs[0]
        token = site.client.create_token("ada", "admin").secret

        page.goto(f"{site.url}/jobs/{job.id}")
        page.get_by_label("Access token").fill("wrong")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("unknown")
        page.get_by_label("Access token").fill(token)
        page.get_by_role("button", name="Sign in").click()

        expect(page.locator("h1")).to_contain_text(job.spec.title())
        assert page.evaluate("document.cookie") == ""
        assert page.request.get(f"{site.url}/api/v1/results").status == 200
        assert page.request.post(f"{site.url}/api/v1/jobs", data=JOB).status == 401
        site.client.revoke_token("ada")
        page.reload()
        expect(page.locator("h1")).to_have_text("Sign in")


def test_every_page_needs_a_sign_in_which_leads_only_to_this_site(tmp_path):
    with Site(home=tmp_path, require_tokens=True) as site:
        reader, worker = (site.client.create_token(role, role).secret for role in ("read", "worker"))

        for path in ("/", "/compare", "/jobs", "/jobs/1"):
            assert site.http.get(path).headers["Location"].startswith("/sign-in?")
        assert site.http.post("/sign-in", data={"token": worker}).status_code == 403
        for wanted in ("//other.example", "/\\other.example", "https://other.example"):
            assert site.http.post("/sign-in", data={"token": reader, "next": wanted}).headers["Location"] == "/"
        assert site.http.get("/jobs").status_code == 200
        site.http.post("/sign-out")
        assert site.http.get("/jobs").status_code == 303

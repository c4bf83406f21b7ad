"""The pages, in Chromium."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from montbench.jobs.api.protocol import Heartbeat
from montbench.jobs.basics.documents import load_document
from montbench.jobs.catalogue.devices import Resources
from montbench.jobs.stages.outcomes import Failure
from montbench.jobs.stages.synthesise import Synthesis
from support.browsing import MARKUP
from support.showcase import HOSTILE, with_a_regression
from support.site import JOB, Site


def every_page(full):
    """With whether it shows the hostile name."""
    return {
        **dict.fromkeys(["/", "/compare", "/jobs", "/sweeps", "/trends", "/literature"], True),
        **dict.fromkeys(
            [f"/jobs/{full.own.id}", f"/sweeps/{full.sweep.id}", f"/regressions/{full.regression.id}"], True
        ),
        **dict.fromkeys(["/fleet", "/claims", "/claims/iddmm-time", "/sweeps/new", "/docs"], False),
        **dict.fromkeys([f"/trends/{full.regression.series}?branch=main", f"/jobs/{full.imported['id']}"], False),
    }


def test_every_page_fits_a_phone_under_a_strict_policy_and_keeps_text_as_text(page, full):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path, hostile in every_page(full).items():
        response = page.goto(full.site.url + path)
        expect(page.locator(".chart svg")).to_have_count(page.locator(".chart").count())
        assert response.status == 200, path
        assert "unsafe" not in response.headers["content-security-policy"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert (HOSTILE in page.locator("main").inner_text()) >= hostile, path
        assert page.locator("main b", has_text="=1+1").filter(has_not_text="<b>").count() == 0, path


def test_a_job_shows_its_seeds_path_modules_and_floorplan(page, full):
    job = full.sweep.jobs[0]
    page.goto(f"{full.site.url}/jobs/{job.id}")

    main = page.locator("main")
    expect(main).to_contain_text("10.00 ns: 4.00 in logic and 6.00 in routing")
    expect(main).to_contain_text("(181.5 slices + 230 \u00d7 1 DSPs + 314 \u00d7 0 BRAMs)")
    expect(main).to_contain_text("u_core.u_adder")
    expect(page.locator(".floorplan rect.dsp")).to_have_count(1)
    page.get_by_role("link", name="2", exact=True).click()
    expect(main).to_contain_text("Floorplan of seed 2")
    printing = page.locator("#repeat").inner_text().rpartition("|")[0]
    repeated = full.site.http.post("/api/v1/sweeps/preview", content=subprocess.check_output(printing, shell=True))
    assert (repeated.json()["jobs"], repeated.json()["cached"]) == (1, 1)


def test_the_area_by_module_is_measured_on_request_and_adds_up(page, sqlite_site):
    def by_module(_, lease):
        if lease.order.stage == "synthesise" and lease.order.area_by_module:
            return Synthesis(cells=Resources(), modules={"top": Resources(luts=90), "top.row": Resources(luts=230)})
        return None

    sqlite_site.worker(by_module)
    page.goto(f"{sqlite_site.url}/jobs/{sqlite_site.run().id}")
    page.get_by_role("button", name="Measure it").click()

    section = page.locator("section", has=page.get_by_role("heading", name="Area by module"))
    rows = (r"top\.row\s+230", r"top\s+90", r"across modules\s+\u221220", r"The whole design, seed 1\s*300")
    expect(section.locator("tr")).to_contain_text([re.compile(row) for row in rows])
    expect(section).to_contain_text("the row across modules is the difference")
    newest = next(sqlite_site.client.jobs())
    assert [stage.name for stage in sqlite_site.client.stages(newest.id) if not stage.cached] == ["itemise"]


def test_a_trend_marks_new_tools_and_leads_to_a_cause_that_can_be_accepted(page, tmp_path):
    with Site(home=tmp_path / "home", repositories=(tmp_path / "repo").as_uri()) as site:
        with_a_regression(site, tmp_path / "repo")
        page.goto(f"{site.url}/trends")
        page.locator("tr", has=page.locator(".spark")).get_by_role("link").click()
        expect(page.locator(".chart")).to_contain_text("new tools")
        page.locator(".chart text", has_text="regression").click()

        expect(page.locator("main")).to_contain_text("From operand_q to sum_80_q")
        expect(page.locator("tr", has_text="top.adder")).to_contain_text("200 → 205")
        page.get_by_label("say why").fill(MARKUP)
        page.get_by_label("say why").press("Enter")
        expect(page.locator("main")).to_contain_text(f"Accepted by local: {MARKUP}")

        page.goto(f"{site.url}/fleet")
        page.get_by_role("button", name="Pause").click()
        expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_a_new_sweep_is_counted_submitted_followed_cancelled_and_retried(page, sqlite_site):
    site, hand = sqlite_site, sqlite_site.hand()
    site.client.submit_job(JOB | {"k": 8, "version": 4, "proof_budget_s": 60})
    hand.do(5)
    page.goto(f"{site.url}/sweeps/new")
    page.get_by_label("Digit widths").fill("8, 99")
    expect(page.locator("#detail")).to_contain_text("Digit widths k: 99 is not allowed")
    expect(page.get_by_role("button", name="Submit")).to_be_disabled()
    page.get_by_label("Digit widths").fill("8 16")
    page.get_by_label("Seeds").fill("1")
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_label("cios").check()
    expect(page.get_by_role("status")).to_have_text("3 jobs: 2 new, 1 cached")
    assert len(list(site.client.jobs())) == 1
    document = load_document(page.locator("#yaml").inner_text().encode())
    assert (document["name"], document["k"]) == (MARKUP, ["8", "16"])
    sent = subprocess.check_output('curl() { printf %s "$3"; }; ' + page.locator("#curl").inner_text(), shell=True)
    assert load_document(sent)["name"] == MARKUP

    page.get_by_role("button", name="Submit").click()
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator("main")).to_contain_text("is not supported by cios")
    hand.do(5)
    expect(page.locator(".cell.succeeded")).to_have_count(2)
    expect(page.locator("main")).not_to_contain_text("left")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".cell.cancelled")).to_have_count(1)
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".cell.queued")).to_have_count(1)

    lease = hand.claim()
    page.locator(".cell:not(.succeeded)").click()
    hand.api.heartbeat(lease.task, Heartbeat(attempt=lease.attempt, log=MARKUP))
    expect(page.locator("pre.log").last).to_contain_text(MARKUP)
    hand.finish(lease, failure=Failure(kind="tool", message=MARKUP))
    expect(page.locator(".notice.failed")).to_contain_text(MARKUP)
    page.goto(f"{site.url}/compare?device=<img src=x>")
    expect(page.locator("main")).to_contain_text("<img src=x>")


def test_the_fleet_shows_what_nobody_can_take(page, sqlite_site):
    sqlite_site.client.submit_job({"algorithm": "iddmm", "device": "xc7a100t"})
    sqlite_site.hand(name="lab-1").do(1)
    page.goto(f"{sqlite_site.url}/fleet")

    expect(page.locator("tr", has_text="lab-1")).to_contain_text("online")
    expect(page.locator("tr", has_text="vivado")).to_contain_text("No online worker has")


def test_the_reference_lists_every_route(page, full):
    paths = full.site.http.get("/openapi.json").json()["paths"]

    page.goto(f"{full.site.url}/docs")

    expect(page.locator("summary")).to_have_count(sum(map(len, paths.values())))


@pytest.mark.parametrize("role", ["read", "admin"])
def test_a_sign_in_acts_only_from_our_pages_within_its_role_and_ends_with_the_token(page, tmp_path, role):
    with Site(home=tmp_path, require_tokens=True) as site:
        job = site.client.submit_job(JOB)
        token = site.client.create_token("ada", role).secret

        page.goto(f"{site.url}/jobs/{job.id}")
        page.get_by_label("Access token").fill("wrong")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("unknown")
        page.get_by_label("Access token").fill(token)
        page.get_by_role("button", name="Sign in").click()

        expect(page.locator("h1")).to_contain_text(job.spec.title())
        expect(page.locator("header")).to_contain_text("Signed in as ada")
        assert page.evaluate("document.cookie") == ""
        jobs = f"{site.url}/api/v1/jobs"
        assert page.request.post(jobs, data=JOB).status == 401
        assert page.request.post(jobs, data=JOB, headers={"Origin": "http://other.example"}).status == 403
        assert page.request.post(f"{site.url}/api/v1/tokens", headers={"Origin": site.url}).status == 401
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("main")).to_contain_text("cancelled" if role == "admin" else "needs the role submit")
        site.client.revoke_token("ada")
        page.reload()
        expect(page.locator("h1")).to_have_text("Sign in")


def test_every_page_needs_a_sign_in_which_leads_only_to_this_site(tmp_path):
    with Site(home=tmp_path, require_tokens=True) as site:
        reader, worker = (site.client.create_token(role, role).secret for role in ("read", "worker"))

        lists = ("/jobs", "/sweeps", "/trends", "/claims")
        for path in (
            "/",
            "/compare",
            "/fleet",
            "/literature",
            "/regressions/1",
            *lists,
            *(f"{one}/1" for one in lists),
        ):
            assert site.http.get(path).headers["Location"].startswith("/sign-in?")
        assert site.http.post("/sign-in", data={"token": worker}).status_code == 403
        for wanted in ("//other.example", "/\\other.example", "https://other.example"):
            assert site.http.post("/sign-in", data={"token": reader, "next": wanted}).headers["Location"] == "/"
        assert site.http.get("/jobs").status_code == 200
        site.http.post("/sign-out")
        assert site.http.get("/jobs").status_code == 303

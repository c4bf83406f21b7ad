"""Searching and filtering the lists, and what a wrong address leads to."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from montbench.dashboards.pages import sweeps
from support.browsing import MARKUP
from support.commits import text_of
from support.showcase import HOSTILE
from support.site import JOB


def ids_on(site, path):
    kind = path[1:].partition("?")[0]
    answer = site.http.get(path)
    assert answer.status_code == 200
    return set(re.findall(f'href="/{kind}/([0-9a-f]{{16}})"', answer.text))


def test_jobs_and_sweeps_are_searched_and_filtered(page, full):
    site, sweep = full.site, full.sweep
    wanted = {job.id for job in sweep.jobs if (job.spec.algorithm, job.spec.k, job.spec.version) == ("iddmm", 8, 2)}
    page.goto(f"{site.url}/jobs?n_bits=256")

    page.get_by_label("Search").fill("K=8 v2")
    page.get_by_label("Algorithm").select_option("iddmm")
    page.get_by_role("button", name="Filter").click()

    expect(page).to_have_url(f"{site.url}/jobs?q=K%3D8+v2&algorithm=iddmm&n_bits=256")
    assert ids_on(site, page.url.removeprefix(site.url)) == wanted
    assert ids_on(site, f"/jobs?q={quote(sweep.jobs[0].spec.title())}") == {sweep.jobs[0].id}
    assert ids_on(site, f"/jobs?q={full.own.id[:8]}") == {full.own.id}
    assert ids_on(site, "/jobs?q=%25%25") == ids_on(site, "/sweeps?status=cancelled") == set()
    for query in ("q=cios", f"q={sweep.id}", f"q={quote(HOSTILE)}+rsa", "algorithm=rsa&status=succeeded"):
        assert ids_on(site, f"/sweeps?{query}") == {sweep.id}
    assert "Open regressions" in text_of(site, "/trends?branch=main")
    assert re.findall("Open regressions|iddmm 256|cios 256", text_of(site, "/trends?q=cios")) == ["cios 256"]


def test_what_checks_added_is_listed_only_on_request(full):
    site = full.site
    added = {sweep for check in site.client.checks() for sweep in check.added_sweeps}
    jobs = {job.id for job in site.client.jobs() if job.sweep in added}

    assert added and ids_on(site, "/sweeps?added=true") - ids_on(site, "/sweeps") == added
    assert ids_on(site, "/jobs?added=true") - ids_on(site, "/jobs") == jobs
    assert ids_on(site, "/jobs?" + "&".join(f"sweep={sweep}" for sweep in added)) == jobs
    assert "Only sweeps that checks added match" in text_of(site, "/sweeps?q=More+seeds")


def test_a_list_that_follows_its_work_keeps_what_is_being_typed(page, sqlite_site):
    job = sqlite_site.client.submit_job(JOB)
    page.clock.install()
    page.goto(f"{sqlite_site.url}/jobs")
    page.get_by_label("Search").fill("half a wo")

    sqlite_site.client.cancel_job(job.id)
    page.clock.fast_forward(2000)

    expect(page.locator("tbody")).to_contain_text("cancelled")
    expect(page.get_by_label("Search")).to_have_value("half a wo")
    expect(page.get_by_label("Search")).to_be_focused()


def test_a_mistyped_filter_keeps_the_form(page, full):
    for path in ("/trends", "/jobs", "/sweeps"):
        response = page.goto(f"{full.site.url}{path}?q=k%3D8&algorithm=idmm&devise=x&cursor=x&k={quote(MARKUP)}")

        assert response.status == 422
        expect(page.get_by_label("Algorithm")).to_have_accessible_description(re.compile("Did you mean 'iddmm'"))
        expect(page.get_by_role("alert")).to_contain_text(["Did you mean 'device'", "cursor", "<img src=x"])
        expect(page.locator("table")).to_have_count(0)
        page.get_by_label("Algorithm").select_option("iddmm")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("tbody tr").first).to_be_visible()
    series = full.site.http.get(f"/trends/{full.regression.series}?branch=main&metric=fmx")
    assert series.status_code == 422 and "There is no figure" in series.text and 'class="tabs' in series.text


def test_a_page_past_the_end_leads_back(full, monkeypatch):
    site = full.site
    monkeypatch.setattr(sweeps, "_PAGE", 5)

    assert "Page 2 of 2" in text_of(site, f"/sweeps/{full.sweep.id}?page=9")
    assert "Page 1 of 2" in text_of(site, f"/sweeps/{full.sweep.id}?page=0")
    assert full.regression.id in site.http.get("/trends?open=0").text
    assert "Go to the newest" in text_of(site, f"/trends/{full.regression.series}?branch=main&cursor=0")
    for path in ("/jobs", "/sweeps", "/trends"):
        assert "Go to the newest" in text_of(site, f"{path}?cursor=0")
        assert "no page numbers" in text_of(site, f"{path}?page=9")


def test_an_unknown_path_gives_a_page_that_helps(page, full):
    assert page.goto(f"{full.site.url}/nope").status == 404
    expect(page.locator("main")).to_contain_text("There is no page at '/nope'")

    for path, meant in (("/trend", "/trends"), ("/workers", "/fleet"), ("/jobs/0", "/jobs"), ("/jobs/0/x", "/jobs")):
        answer = full.site.http.get(path)
        assert answer.status_code == 404 and f'looking for <a href="{meant}"' in answer.text
        assert "default-src 'none'" in answer.headers["content-security-policy"]
    assert "In the address, seed cannot be" in full.site.http.get(f"/jobs/{full.own.id}?seed=x").text
    assert full.site.http.get("/sign-out").headers["content-type"].startswith("text/html")
    assert full.site.http.get("/jobs/").status_code == 307


@pytest.mark.parametrize("request_line", ["GET /api", "GET /api/v2/jobs", "GET /api/v1/jobs/0", "POST /sweeps"])
def test_a_program_still_gets_json(full, request_line):
    assert full.site.http.request(*request_line.split()).headers["content-type"] == "application/problem+json"


def test_the_header_marks_the_literature_for_bundles(full):
    page = full.site.http.get("/bundles").text

    assert re.findall('<a href="([^"]*)" aria-current="page"', page.partition("</header>")[0]) == ["/literature"]
    assert '<a href="/primes"' in page

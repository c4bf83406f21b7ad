"""Buttons, pages that follow their work, and signing in."""

import html
import re
import shlex

import pytest
from playwright.sync_api import expect

from support.command import montbench
from support.commits import text_of
from support.made_up import DESIGN, MadeUpToolkit, source
from support.repositories import Repo
from support.showcase import own_multiplier
from support.site import JOB, Site


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """With the reference results, and no worker."""
    with Site(home=tmp_path_factory.mktemp("idle"), references=True) as site:
        yield site


def test_updates_resume_after_a_cancel_that_met_no_service(page, idle):
    sweep = idle.client.submit_sweep(JOB | {"k": [8, 16]})
    page.clock.install()
    page.goto(f"{idle.url}/sweeps/{sweep.id}")
    page.route("**/sweeps/**", lambda route: route.abort("connectionrefused"))

    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.clock.fast_forward(2000)
    expect(page.locator("#stale")).to_contain_text("may be out of date")
    page.unroute_all()
    idle.client.cancel_job(sweep.jobs[0].id)
    page.clock.fast_forward(2000)

    expect(page.locator(".cell.cancelled")).to_have_count(1)
    expect(page.locator("#stale")).to_have_count(0)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".cell.cancelled")).to_have_count(2)


def test_run_now_runs_once_for_a_double_click_and_once_for_a_lost_answer(page, idle):
    idle.client.create_schedule("night", "0 0 29 2 *", sweep=JOB)
    page.goto(f"{idle.url}/fleet")
    button = page.get_by_role("button", name="Run now")

    with page.expect_navigation():
        button.dblclick()
    # A slow second click lands on the page that has been loaded again.
    button.dispatch_event("click", {"detail": 2})
    page.route("**/runs", lambda route: (route.fetch(), route.abort("connectionreset")), times=1)
    button.click()
    expect(page.get_by_role("alert")).to_contain_text("safe to press the button again")
    with page.expect_navigation():
        button.click()

    assert len(idle.http.get("/api/v1/schedules/night/runs").json()["items"]) == 2


def test_a_reference_result_is_measured_here_once_for_a_double_click(page, idle):
    result = idle.http.get("/api/v1/results?reference=true&limit=1").json()["items"][0]
    before = len(list(idle.client.jobs()))
    page.goto(f"{idle.url}/jobs/{result['id']}")
    expect(page.locator(".notice")).to_contain_text("It was not measured on this service")

    with page.expect_navigation():
        page.get_by_role("button", name="Measure it here").dblclick()

    jobs = list(idle.client.jobs())
    assert (len(jobs), jobs[0].spec.model_dump(mode="json")) == (before + 1, result["spec"])
    assert f'href="/jobs/{jobs[0].id}"' in idle.http.get(f"/jobs/{result['id']}").text


def test_a_form_with_a_question_acts_only_on_yes(page, idle):
    job = idle.client.submit_job(JOB | {"k": 4})
    page.clock.install()
    page.goto(f"{idle.url}/jobs/{job.id}")
    page.clock.pause_at(2**32)
    page.locator("form[data-action]").evaluate("form => form.dataset.confirm = '<b>Sure?'")

    for answer, status in (("Go back", "queued"), ("Cancel", "cancelled")):
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("dialog", name="<b>Sure?").get_by_role("button", name=answer).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(page.locator("h1")).to_contain_text(status)
        assert idle.client.job(job.id).status == status


def test_a_sweep_in_which_nothing_fits_says_only_that(page, idle):
    sweep = idle.client.submit_sweep({"algorithm": "imm", "n_bits": [4000, 4096]})

    assert (sweep.status, sweep.does_not_fit) == ("succeeded", 2)
    for path, part in ((f"/sweeps/{sweep.id}", "main"), ("/sweeps?status=does_not_fit", "tbody")):
        page.goto(idle.url + path)
        expect(page.locator(part)).to_contain_text("nothing fits")
        expect(page.locator(part)).not_to_contain_text(re.compile("succeeded|failed"))
    assert sweep.id not in text_of(idle, "/sweeps?status=succeeded")


def test_an_anonymous_reader_can_sign_in_and_sees_as_whom_on_a_phone(page, tmp_path):
    with Site(home=tmp_path, require_tokens=True, anonymous_read=True) as site:
        name = "ada-lovelace-of-the-analytical-engine"
        token = site.client.create_token(name, "submit").secret
        page.set_viewport_size({"width": 390, "height": 700})
        page.goto(f"{site.url}/sweeps/new")
        page.get_by_label("Digit widths").fill("4")

        page.locator("header").get_by_role("link", name="Sign in").click()
        page.get_by_label("Access token").fill(token)
        page.get_by_role("button", name="Sign in").click()

        expect(page.locator("header")).to_contain_text(f"Signed in as {name}")
        expect(page.get_by_label("Digit widths")).to_have_value("4")
        expect(page.locator("#curl")).to_contain_text("Bearer $MONTBENCH_TOKEN")
        for link in page.locator("header a").all():
            expect(link).to_be_in_viewport(ratio=1)
        assert page.locator("header").bounding_box()["height"] < 100
        assert name in page.request.get(f"{site.url}/nope").text()
        site.client.revoke_token(name)
        page.reload()
        expect(page.locator("header").get_by_role("link", name="Sign in")).to_be_visible()


def test_run_it_again_works_as_shown_for_an_upload_and_for_git(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"top.v": source()})
    with Site(home=tmp_path / "home", repositories=repo.url) as site:
        site.worker(toolkit=MadeUpToolkit())
        uploaded = own_multiplier(site, tmp_path, 'it\'s "a\\n"') | {"proof_budget_s": 0}
        for document in (uploaded, {"design": DESIGN | {"git": repo.url}, "seeds": 1}):
            job = site.client.wait(site.client.submit_job(document), timeout=60)
            shown = re.search('id="repeat"[^>]*>(.*?)</pre>', site.http.get(f"/jobs/{job.id}").text, re.S)[1]
            _, _, text, _, _, *arguments = shlex.split(html.unescape(shown))

            montbench(*arguments, stdin=text, home=tmp_path / "another home")

            again = next(site.client.jobs())
            assert (again.id != job.id, again.spec, again.source, again.cached) == (True, job.spec, job.source, False)

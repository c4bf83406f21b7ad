"""The results that ship with montbench: where they show, when they give way, and that their file is not stale."""

import csv
import io
import json

import httpx
import pytest
import yaml

from montbench.client import Client
from montbench.jobs.api.recounting import recounted
from montbench.jobs.spec.sweep import SweepPlan, expand_sweep
from montbench.jobs.stages.outcomes import METHOD
from montbench.jobs.suites import suites
from montbench.service.references import installing
from montbench.service.references.installing import reference_jobs
from montbench.service.references.points import reference_sweeps
from montbench.service.results.keys import series_key
from montbench.service.submissions.new_job import job_row
from montbench.workers.runtime.workspace import StageError
from support import quick
from support.command import montbench
from support.selection import mainly_on
from support.servers import MONTBENCH, Api, environment, eventually
from support.site import JOB, Site

STALE = "The reference results are stale. Run `make references`."


def point(spec):
    return series_key(spec, "measured", "seed_median")


def points_of(sweep):
    return {point(spec): spec for spec in expand_sweep(sweep).jobs}


def test_the_file_has_every_point_of_its_suites_and_no_other():
    wanted = {}
    for name, sweep in reference_sweeps().items():
        own = points_of(sweep)
        assert own.keys() <= points_of(yaml.safe_load(suites()[name].read_bytes())).keys(), name
        wanted |= {key: max(spec.seeds, wanted.get(key, 0)) for key, spec in own.items()}

    assert {point(job.spec): job.spec.seeds for job in reference_jobs()} == wanted, STALE
    assert len(wanted) >= 80
    assert {name for name in suites() if name.endswith("-open")} <= reference_sweeps().keys()


def test_each_is_of_todays_rtl_method_and_weights():
    for job in reference_jobs():
        today = job_row("", job.spec, SweepPlan(), "", {})
        assert (job.source.hash, job.method) == (today.source_hash, METHOD), f"{job.spec.title()}: {STALE}"
        assert recounted(job) == job, f"{job.spec.title()}: {STALE}"
        assert (job.status, job.verified, job.reference) == ("succeeded", True, True)


def measure_again(folder, *filters):
    settings = {"home": folder / "home", "references": True}
    montbench("bundle", "reference=true", *filters, "-o", folder / "sample.zip", **settings)
    outcomes = json.loads(montbench("reproduce", folder / "sample.zip", "--format", "json", **settings).stdout)
    # A note would name another version of a tool.
    assert {(outcome["verdict"], *outcome["notes"]) for outcome in outcomes} == {("same",)}, STALE
    return len(outcomes)


def test_a_sample_gives_the_same_figures_with_the_real_tools(tmp_path):
    assert measure_again(tmp_path, "algorithm=csa", "n_bits=32", "k=1", "params.merge=4") == 1


@pytest.mark.verify
def test_the_quickest_of_each_suite_gives_the_same_figures(tmp_path):
    shipped = {point(job.spec): job for job in reference_jobs()}
    of_suites = ([shipped[key] for key in points_of(sweep)] for sweep in reference_sweeps().values())
    sample = {min(jobs, key=lambda job: job.metrics.luts * job.spec.seeds).id for jobs in of_suites}

    assert measure_again(tmp_path, *(f"id={job_id}" for job_id in sample)) == len(sample)


@pytest.fixture
def made_up_file(tmp_path, monkeypatch):
    """Two reference results from the tests' own toolchain, whose runs then are of the same point and tools."""
    with Site(home=tmp_path / "maker") as site:
        site.worker()
        jobs = site.run_sweep(k=[8, 16]).jobs
    path = tmp_path / "results.jsonl"
    path.write_text("".join(job.model_dump_json() + "\n" for job in jobs))
    monkeypatch.setattr(installing, "FILE", path)
    return jobs


def shown(site, **filters):
    return sorted((job.spec.k, job.reference) for job in site.client.results(reference=[True, False], **filters))


def test_programs_get_them_only_when_they_ask(made_up_file, open_site):
    site = open_site(references=True)

    def rows(path, **query):
        return list(csv.DictReader(io.StringIO(site.http.get(path, params=query | {"format": "csv"}).text)))

    assert site.client.results() == list(site.client.jobs()) == site.client.results(reference=False) == []
    assert rows("/api/v1/results") == rows("/api/v1/report") == []
    assert site.http.get("/api/v1/report?format=json").json() == site.http.get("/api/v1/series").json()["items"] == []
    assert [row["reference"] for row in rows("/api/v1/results", reference="true")] == ["true", "true"]
    assert {row["k"] for row in rows("/api/v1/report", reference="true")} == {"8", "16"}
    first, second = site.client.results(reference=True, limit=1)
    assert (second.metrics, first.metrics) == (made_up_file[0].metrics, made_up_file[1].metrics)
    assert site.client.job(first.id) == first
    assert "measured elsewhere" in site.http.get(f"/api/v1/jobs/{first.id}/logs").json()["detail"]
    assert "reference" in site.http.get("/api/v1/report?format=md").text


def test_a_run_of_the_same_point_takes_the_place_of_one_until_it_is_deleted(made_up_file, open_site):
    site = open_site(references=True)
    site.worker()

    site.run(k=8, auxiliary=True)
    assert shown(site) == [(8, True), (16, True)]
    own = site.run(k=8, branch="main")
    assert not own.reference
    assert shown(site) == shown(site, status="succeeded") == [(8, False), (16, True)]
    assert shown(site, own=True) == [(8, False)]
    site.client.delete_job(own.id, force=True)
    assert shown(site) == [(8, True), (16, True)]


def test_one_stays_beside_a_run_with_other_tools_and_goes_if_its_core_is_found_wrong(made_up_file, open_site):
    def wrong_at_16(_, lease):
        if "k=16" in lease.title:
            raise StageError("wrong_result", "The product is wrong.")

    site = open_site(references=True)
    site.worker(toolkit=quick.QuickToolkit(wrong_at_16, version="9.9"))

    assert not site.run_sweep(k=[8, 16]).jobs[0].cached
    assert shown(site) == [(8, False), (8, True)]


def test_a_new_file_replaces_them_and_a_setting_removes_them(made_up_file, storage):
    def start(references):
        with Site(**storage, references=references) as site:
            return shown(site)

    assert start(True) == start(True) == [(8, True), (16, True)]
    installing.FILE.write_text(made_up_file[1].model_dump_json())
    assert start(True) == [(16, True)]
    assert start(False) == []


@mainly_on("sqlite")
def test_a_backup_restores_into_a_home_that_has_only_them(tmp_path, storage):
    with Site(home=tmp_path / "old", references=True) as site:
        job = site.client.submit_job(JOB)
    montbench("backup", tmp_path / "backup.zip", home=tmp_path / "old", references=True)
    with Site(**storage, references=True):
        pass

    montbench("restore", tmp_path / "backup.zip", **storage, references=True)

    with Site(**storage, references=True) as site:
        assert [one.id for one in site.client.jobs()] == [job.id]
        assert len(site.client.results(reference=True)) == len(reference_jobs())


def test_one_seed_of_a_reference_result_decides_no_claim(tmp_path):
    with Site(home=tmp_path, references=True) as site:
        evidence = {job for claim in site.client.claims() for point in claim.evidence for job in point.jobs}

    assert {job.spec.seeds for job in reference_jobs() if job.id in evidence} == {3}


def test_the_demo_opens_full_pages_before_any_job_has_finished(tmp_path):
    browser = f"sh -c 'echo $0 > {tmp_path}/opened' %s"
    env = environment(home=tmp_path / "home", references=True) | {"BROWSER": browser}
    command = [*MONTBENCH, "run", "quickstart", "--serve", "--open", "--workers", "0"]

    with Api(tmp_path / "log", env, command) as api, Client(api.url) as client:
        opened = eventually(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text().strip())
        jobs = eventually(lambda: list(client.jobs()))
        page = httpx.get(opened, trust_env=False).text

    assert {job.status for job in jobs} == {"queued"}
    assert all(name in page for name in ("swift", "iddmm", "csa", "reference"))

"""Reading results: filters, pages, CSV and the data frame."""

import csv
import io

import pytest

from montbench.client import ApiError
from montbench.hdl.catalogue import algorithms
from support.site import JOB


def finish(site, **fields):
    sweep = site.client.submit_sweep(JOB | fields)
    site.hand().do(999)
    return site.client.sweep(sweep.id)


def test_results_are_the_latest_of_each_configuration_and_can_be_filtered(site):
    first = finish(site, k=[8, 16], params={"arch": [1, 2]})
    second = finish(site, k=16, seeds=2)
    branch = finish(site, k=16, branch="x%_'")
    site.client.submit_job(JOB | {"k": 4})

    def ids(**filters):
        return {job.id for job in site.client.results(**filters)}

    assert ids() == {job.id for job in [*first.jobs[:3], *second.jobs, *branch.jobs]}
    assert ids(sweep=first.id) == {job.id for job in first.jobs}
    assert ids(k=[8, 4], params={"arch": 1, "chainable": False}, device="ECP5-85K") == {first.jobs[0].id}
    assert ids(branch="x%_'") == {branch.jobs[0].id}
    assert ids(version=1) == set()
    with pytest.raises(ApiError, match="Did you mean 'n_bits'"):
        site.client.results(nbits=256)


def test_a_parameter_that_a_core_gained_later_is_not_stored_at_its_default_but_can_be_filtered(site):
    swift = {"algorithm": "swift", "n_bits": 64, "k": 18, "version": 4}
    (plain,) = finish(site, **swift).jobs
    named, quick = finish(site, **swift, params={"port": ["chunk", "digit"]}).jobs
    finish(site, algorithm="r2mm")

    def ids(*ports):
        return {job.id for job in site.client.results(params={"port": list(ports)})}

    assert plain.spec.params == named.spec.params == {"multipliers": 2}
    assert (ids("chunk"), ids("digit"), ids("chunk", "digit")) == ({named.id}, {quick.id}, {named.id, quick.id})


def test_pages_miss_and_repeat_nothing_while_jobs_arrive(site):
    sweep = site.client.submit_sweep(JOB | {"k": list(range(2, 9))})
    seen = []

    for job in site.client.jobs(limit=3):
        seen.append(job.id)
        site.client.submit_job(JOB)

    assert seen == [job.id for job in reversed(sweep.jobs)]


def test_csv_and_the_data_frame_have_the_same_rows_and_text_stays_text(site):
    finish(site, k=[8, 16], version=[2, 4], seeds=3, branch='=HYPERLINK("x","y")')

    rows = list(csv.DictReader(io.StringIO(site.http.get("/api/v1/results?format=csv&limit=1").text)))
    frame = site.client.results_frame()

    assert list(frame.columns) == list(rows[0])
    assert [float(row["atp"]) for row in rows] == list(frame["atp"])
    assert [row["params.stages"] for row in rows] == ["1", "", "1", ""]
    assert (rows[0]["fmax_mhz_min"], rows[0]["fmax_mhz_max"]) == ("101.0", "103.0")
    assert rows[0]["branch"] == '\'=HYPERLINK("x","y")'
    assert "atp" in site.client.results_frame(k=2).columns


def test_a_target_is_met_or_missed(site):
    assert [job.target_met for job in finish(site, target_mhz=[100, 102]).jobs] == [True, False]


def test_an_artifact_is_sent_as_plain_text_and_only_by_its_name(site):
    job = finish(site).jobs[0]
    path = f"/api/v1/jobs/{job.id}/artifacts"

    assert b"module mb_core" in site.client.artifact(job.id, "sources/mb_core.v")
    assert site.http.get(f"{path}/synthesise/netlist.json").headers["Content-Type"].startswith("text/plain")
    assert site.http.get(f"{path}/..%2F..%2Fmontbench.sqlite").status_code == 404


def test_the_catalogue_is_made_from_the_descriptions(sqlite_site):
    listed = {info.name: info for info in sqlite_site.client.algorithms()}

    assert set(listed) == set(algorithms())
    assert (listed["iddmm"].k, [item.name for item in listed["iddmm"].params]) == (
        "2 to 64",
        ["arch", "chainable", "stages", "ram", "port"],
    )
    assert (listed["rsa"].operation, listed["rsa"].versions) == ("exponentiation", [1])
    assert {device.name: device.w_bram for device in sqlite_site.client.devices()}["ecp5-85k"] == 314


def test_the_examples_of_the_openapi_document_work(sqlite_site):
    paths = sqlite_site.http.get("/openapi.json").json()["paths"]

    for path in ("/api/v1/jobs", "/api/v1/sweeps"):
        example = paths[path]["post"]["requestBody"]["content"]["application/json"]["example"]
        assert sqlite_site.http.post(path, json=example).status_code == 202

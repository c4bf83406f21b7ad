"""A submission that would wait for ever, or that would be misread, is refused or warned of."""

import pytest

from montbench.jobs.catalogue.boards import AttachedBoard, boards
from montbench.service.browsing.time_left import seconds_left
from montbench.service.database.tables import JobRow
from support.commits import text_of
from support.site import JOB, Site


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """Its worker takes nothing by itself."""
    with Site(home=tmp_path_factory.mktemp("idle"), lease_s=600) as site:
        own = boards()["ulx3s"].model_copy(update={"name": "ulx3t"})
        site.hand(boards=[AttachedBoard(id="A", board=own)])
        yield site


def preview(site, **fields):
    return site.http.post("/api/v1/sweeps/preview", json=JOB | fields).json()


def test_the_board_none_is_no_board(idle):
    sweep = idle.client.submit_sweep(JOB | {"board": ["None", "ulx3t"]})

    assert [job.spec.board for job in sweep.jobs] == [None, "ulx3t"]
    assert sweep.warnings == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        **dict.fromkeys(("virtul", "virtaul", "virtuall", "wirtual"), "virtual"),
        **dict.fromkeys(("no", "nnoe"), "none"),
        **{"ayn": "any", "ulx3": "ulx3s", "icebraker": "icebreaker", "arty_a7_35": "arty-a7-35"},
    }.items(),
)
def test_a_misspelt_board_is_refused(idle, typed, meant):
    for route in ("jobs", "sweeps"):
        answer = idle.http.post(f"/api/v1/{route}", json=JOB | {"board": typed}).json()

        assert (answer["status"], answer["field"], answer["suggestion"]) == (422, "board", meant)


@pytest.mark.parametrize("name", ["our-board", "ulx3s-85f", "ulx3s2", "icebreaker-b", "arty-a7-50", "virtual2", "ant"])
def test_a_board_that_a_worker_may_announce_later_is_only_warned_of(idle, name):
    (warning,) = idle.client.submit_sweep(JOB | {"board": name}).warnings

    assert (warning.field, warning.value) == ("board", name)


def test_a_part_that_no_worker_builds_and_a_field_without_effect_are_warned_of(idle):
    answer = preview(idle, algorithm="r2mm", k=8, modulus="3329", device=["xc7a100t", "ecp5-25k"])

    assert [(warning["field"], warning["value"]) for warning in answer["warnings"]] == [
        ("k", None),
        ("modulus", "0x3329"),
        ("device", "xc7a100t"),
    ]
    assert preview(idle, algorithm=["r2mm", "iddmm"], k=8)["warnings"] == []


@pytest.mark.parametrize("seeds", ["1,2", "1 2", "1-3"])
def test_seeds_are_a_count(idle, seeds):
    assert "how many seeds to run" in preview(idle, seeds=seeds)["detail"]


def test_a_schedule_runs_once_for_a_key(idle):
    idle.client.create_schedule("night", "0 0 29 2 *", sweep=JOB)

    runs = [idle.http.post("/api/v1/schedules/night/runs", headers={"Idempotency-Key": key}).json() for key in "aab"]

    assert runs[0]["sweep"] == runs[1]["sweep"] != runs[2]["sweep"]
    assert len(idle.http.get("/api/v1/schedules/night/runs").json()["items"]) == 2


def test_the_time_left_waits_for_enough_jobs_and_goes_by_the_latest(site):
    sweep = site.client.submit_sweep(JOB | {"n_bits": list(range(32, 40))})
    estimates, clock = [], 0
    with site.service.database.write() as session:
        jobs = session.query(JobRow).order_by(JobRow.serial).all()
        # Two at a time, the longest first.
        for index, seconds in enumerate((900, 900, 100, 100, 100, 100), 1):
            job, clock = jobs[index - 1], clock + seconds * (index % 2)
            job.status, job.finished_at = "succeeded", clock
            job.tasks[0].seconds, job.tasks[0].finished_at = seconds, clock
            session.flush()
            estimates.append(seconds_left(session, sweep.id, len(jobs) - index))

    assert estimates[:3] == [None] * 3
    assert estimates[-1] == pytest.approx(100)
    assert "minutes left" not in text_of(site, f"/sweeps/{sweep.id}")
    site.hand()
    assert "About 2 minutes left" in text_of(site, f"/sweeps/{sweep.id}")


def test_both_databases_search_alike(site):
    site.client.submit_sweep(JOB | {"name": "First try", "k": [8, 16], "board": "our-board"})

    for path in ("/sweeps?q=first+k=8+OUR&status=queued&n_bits=256", "/jobs?q=TRY+v4+arch=2+256&status=queued"):
        assert "queued" in text_of(site, path).partition("Submitted (UTC)")[2]
    assert "No series matches" in text_of(site, "/trends?q=first&branch=main")

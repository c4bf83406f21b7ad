import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import update

from montbench.client import ApiError
from montbench.jobs.stages.outcomes import Failure
from montbench.service.schedules.following import follow_runs
from montbench.service.schedules.scheduler import fire_due
from montbench.service.schedules.slots import next_slot
from montbench.service.schedules.tables import RunRow, ScheduleRow
from support.command import montbench
from support.receivers import webhook
from support.repositories import Repo
from support.servers import eventually
from support.site import JOB, Site

YEARLY, HOUR, DAY = "0 0 29 2 *", 3600, 86_400
# The tests turn the scheduler's handle themselves.
BY_HAND = {"schedules": False, "tick_s": 0.02, "retry_s": 1e-5}


@pytest.fixture
def site(tmp_path):
    with Site(home=tmp_path / "home", **BY_HAND) as site:
        yield site


@pytest.fixture
def receiver():
    with webhook() as receiver:
        yield receiver


def change(site, table=ScheduleRow, **values):
    with site.service.database.write() as session:
        session.execute(update(table).values(**values))


def due(site, ago=1, cron=YEARLY, **fields):
    site.client.create_schedule("night", cron, **{"sweep": JOB} | fields)
    change(site, next_at=(slot := time.time() - ago))
    return slot


def notices(site, receiver):
    eventually(lambda: all(item.status == "delivered" for item in site.client.deliveries("hook")))
    return [(post.json["type"], post.json["subject"], post.json["text"]) for post in receiver.posts]


def local_slots(cron, start, count):
    zone = ZoneInfo("Europe/Berlin")
    slots = [datetime.fromisoformat(start).timestamp()]
    for _ in range(count):
        slots.append(next_slot(cron, "Europe/Berlin", slots[-1]))
    return [f"{datetime.fromtimestamp(slot, zone):%d %H:%M%z}" for slot in slots[1:]]


def test_clock_changes_neither_skip_nor_repeat_a_night():
    assert local_slots("30 2 * * *", "2026-03-28T12:00Z", 2) == ["29 03:00+0200", "30 02:30+0200"]
    assert local_slots("30 2 * * *", "2026-10-24T12:00Z", 2) == ["25 02:30+0200", "26 02:30+0100"]
    # Asked within the repeated hour, before its second half past two.
    assert local_slots("30 2 * * *", "2026-10-25T01:10Z", 1) == ["26 02:30+0100"]
    assert local_slots("0 * * * *", "2026-10-24T23:30Z", 3) == ["25 02:00+0200", "25 02:00+0100", "25 03:00+0100"]


def test_a_slot_fires_once_across_processes_and_restarts(open_site):
    sites = [open_site(**BY_HAND) for _ in range(3)]
    due(sites[0])
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(fire_due, [site.service for site in sites * 2]))
    fire_due(open_site(**BY_HAND).service)

    (run,) = sites[0].client.scheduled_runs("night")
    assert [job.sweep for job in sites[0].client.jobs()] == [run.sweep]
    assert sites[0].client.schedules()[0].next_at.strftime("%m-%d") == "02-29"


def test_the_service_fires_by_itself(tmp_path):
    with Site(home=tmp_path / "home", tick_s=0.02) as site:
        site.worker()
        due(site)
        eventually(lambda: [run.status for run in site.client.scheduled_runs("night")] == ["succeeded"])


def test_downtime_gives_one_catch_up_and_says_so(site, receiver):
    site.client.create_channel("hook", "webhook", receiver.url)
    due(site, 5 * DAY, f"0 {time.gmtime(time.time() + DAY / 2).tm_hour} * * *")
    for _ in range(3):
        fire_due(site.service)

    (run,) = site.client.scheduled_runs("night")
    ((event, subject, text),) = notices(site, receiver)
    assert (event, subject) == ("run_not_started", "night did not start on time")
    assert run.sweep in text


def test_a_clock_that_is_set_back_repeats_no_slot_and_loses_none(site):
    slot = due(site)
    fire_due(site.service)
    planned = site.client.schedules()[0].next_at
    change(site, next_at=slot)
    fire_due(site.service)
    assert len(site.client.scheduled_runs("night")) == 1

    change(site, planned_at=time.time() + 9000 * DAY, next_at=time.time() + 9001 * DAY)
    fire_due(site.service)
    assert site.client.schedules()[0].next_at == planned


def test_pausing_replacing_and_removing(site):
    due(site)
    assert site.client.pause_schedule("night").paused
    fire_due(site.service)
    assert not site.client.pause_schedule("night", paused=False).paused
    fire_due(site.service)
    assert site.client.scheduled_runs("night") == []

    run = site.client.run_schedule("night")
    with pytest.raises(ApiError, match="already"):
        site.client.create_schedule("night", "@daily", suite="nightly")
    replaced = site.client.create_schedule("night", "@daily", suite="nightly", timezone="asia/tokyo", replace=True)
    assert (replaced.cron, replaced.timezone, replaced.sweep, replaced.last_run) == (
        "0 0 * * *",
        "Asia/Tokyo",
        None,
        run,
    )
    site.client.delete_schedule("night")
    assert site.client.schedules() == []
    assert [job.sweep for job in site.client.jobs()] == [run.sweep]


def test_each_night_takes_the_head_of_the_branch_and_a_lost_branch_is_reported(tmp_path, receiver):
    repo = Repo(tmp_path / "repo")
    repo.commit({"top.v": "module top; endmodule\n"})
    repo.git("switch", "--create", "next")
    with Site(home=tmp_path / "home", repositories=repo.url, **BY_HAND) as site:
        site.client.create_channel("hook", "webhook", receiver.url)
        due(site, branch="next", sweep={"design": {"top": "top", "sources": ["top.v"], "git": repo.url}})
        head = repo.commit({"top.v": "module top; wire w; endmodule\n"})
        fire_due(site.service)
        assert [(job.source.branch, job.source.commit) for job in site.client.jobs()] == [("next", head)]

        repo.git("switch", "main")
        repo.git("branch", "-D", "next")
        change(site, next_at=time.time() - 2)
        fire_due(site.service)
        assert "next" in site.client.schedules()[0].problem
        assert notices(site, receiver) == []
        change(site, failing_since=time.time() - 2 * HOUR)
        fire_due(site.service)

        runs = site.client.scheduled_runs("night")
        assert [(run.status, run.commit) for run in runs] == [("not_started", None), ("queued", head)]
        assert [notice[:2] for notice in notices(site, receiver)] == [("run_not_started", "night did not start")]


def test_a_run_that_nobody_takes_and_then_fails_is_reported_once_for_each(site, receiver):
    site.client.create_channel("hook", "webhook", receiver.url, events=["run_failed", "run_not_started"])
    due(site)
    fire_due(site.service)
    follow_runs(site.service)
    assert notices(site, receiver) == []

    change(site, RunRow, created_at=time.time() - 2 * HOUR)
    for _ in range(2):
        follow_runs(site.service)
    hand = site.hand()
    hand.finish(hand.claim(), failure=Failure(kind="tool", message="It crashed."))
    for _ in range(2):
        follow_runs(site.service)

    waiting, failed = notices(site, receiver)
    assert waiting[:2] == ("run_not_started", "night is still waiting after 60 minutes")
    assert "worker" in waiting[2]
    assert failed[:2] == ("run_failed", "night: 1 of 1 jobs failed")
    assert "tool: It crashed." in failed[2]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cron": "0 2 * *"}, "has 4 fields"),
        ({"cron": "0 25 * * *"}, "bad hour"),
        ({"cron": "0 0 31 2 *"}, "day-of-month"),
        ({"timezone": "Europe/Berlim"}, "Did you mean 'Europe/Berlin'"),
        ({"suite": "nighty"}, "Did you mean 'nightly'"),
        ({"suite": None}, "either `suite` or `sweep`"),
        ({"suite": None, "sweep": JOB | {"version": 5}}, "version: 5 is not allowed"),
        ({"suite": None, "sweep": {"design": {"top": "t", "sources": ["t.v"]}}, "branch": "main"}, "has no `git`"),
    ],
)
def test_bad_schedules(site, fields, message):
    with pytest.raises(ApiError, match=message):
        site.client.create_schedule("bad", **{"cron": "@daily", "suite": "nightly"} | fields)
    assert site.client.schedules() == []


def test_the_commands(site, receiver):
    def run(*arguments, **options):
        return montbench(*arguments, "--server", site.url, **options)

    added = run("schedule", "add", "night", "nightly", "--cron", "30 2 * * *", "--timezone", "Europe/Berlin")
    assert "at 02:30 Europe/Berlin" in added.stderr
    sweep = run("schedule", "run", "night").stdout.strip()
    assert f"queued,{sweep}" in run("schedule", "runs", "night", "--format", "csv").stdout
    assert run("channel", "add", "hook", "-", stdin=receiver.url + "\n").stdout.startswith("whsec_")
    run("channel", "test", "hook")
    assert [post.json["type"] for post in receiver.posts] == ["test"]

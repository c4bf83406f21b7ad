"""What each release stored opens whole: it gives the answers that it gave then, and its work goes on."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from montbench.client import Client
from montbench.jobs.basics.digests import content_digest
from support.command import montbench
from support.release import RELEASES, answers
from support.selection import mainly_on
from support.site import Site

pytestmark = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


def as_far_as(then, now):
    """What is answered now, without the fields that are new."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(then[name], now[name]) for name in then.keys() & now.keys()}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [as_far_as(*pair) for pair in zip(then, now, strict=True)]
    return now


def without_method_if_unfinished(answer):
    """Such a job starts again under the present method, at some moment after the service does."""
    return {name: value for name, value in answer.items() if name != "method" or answer.get("status") != "queued"}


def check_whole(release, settings):
    then = json.loads((release / "answers.json").read_text(), object_hook=without_method_if_unfinished)
    with Site(**settings, schedules=False, references=True) as site:
        assert as_far_as(then, answers(site)) == then
        assert {job.reference for job in site.client.results(reference=True)} == {True}
        jobs = list(site.client.jobs())
        for job in jobs:
            for artifact in site.client.artifacts(job.id):
                assert content_digest(site.client.artifact(job.id, artifact.name)) == artifact.sha256
        pages = [f"/{name}/{item['id']}" for name in ("jobs", "sweeps", "regressions") for item in then[name]["items"]]
        for page in ("/", "/compare", "/trends", "/literature", "/fleet", *pages):
            site.http.get(page).raise_for_status()
    with Site(**settings, schedules=False, require_tokens=True) as site:
        site.worker()
        with Client(site.url, (release / "token.txt").read_text()) as client:
            (queued,) = (job for job in jobs if job.status == "queued")
            assert client.wait(queued, timeout=120).status == "succeeded"


def test_its_data_folder(release, tmp_path):
    home = shutil.copytree(release / "home", tmp_path / "home")
    with closing(sqlite3.connect(home / "montbench.sqlite")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        empty = {name for name in tables if not database.execute(f'SELECT 1 FROM "{name}"').fetchone()}
    # Only PostgreSQL fills that one.
    assert empty <= {"reserve"}

    check_whole(release, {"home": home})


@mainly_on("postgresql")
def test_its_backup(release, storage):
    montbench("restore", release / "backup.zip", **storage)

    check_whole(release, storage)


def test_its_exported_job_is_run_and_imported(release, lab):
    vivado = lab.install("vivado")
    folder = shutil.copytree(release / "exported", lab.folder / "exported")
    subprocess.run(["sh", folder / "run.sh"], env={"PATH": f"{vivado.bin}:/usr/bin:/bin"}, check=True)

    (job,) = json.loads(montbench("import", folder, "--format", "json", home=lab.folder / "home").stdout)

    assert (job["origin"], job["verified"], job["metrics"]["atp"] > 0) == ("imported", True, True)

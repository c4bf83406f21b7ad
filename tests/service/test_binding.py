"""A folder of artifacts belongs to one database, and no other may use it or delete from it."""

import os
import shutil

import pytest

from montbench.client import UnavailableError
from montbench.service.removals.retention import prune
from montbench.service.storage.binding import MARKER, ForeignFolderError
from montbench.service.upkeep.backup import back_up
from support.command import montbench
from support.site import JOB, Site


def files_of(home):
    return sorted(path.name for path in home.glob("artifacts/??/*"))


def aged(home):
    for path in home.glob("artifacts/??/*"):
        os.utime(path, (path.stat().st_mtime - 7200,) * 2)
    return files_of(home)


@pytest.fixture
def team(postgres, tmp_path):
    """The settings of a server on PostgreSQL that has run a job."""
    settings = {"home": tmp_path / "home", "database_url": postgres.new_database()}
    with Site(**settings) as site:
        site.worker()
        site.run()
    return settings


@pytest.mark.parametrize("command", [("prune", "--days", 0), ("run", "quickstart"), ("serve", "--port", 0)])
def test_a_command_without_the_servers_database_is_refused(team, command):
    before = aged(team["home"])

    refused = montbench(*command, home=team["home"], status=3)

    assert "belong to the database postgresql" in refused.stderr and "MONTBENCH_DATABASE_URL" in refused.stderr
    assert before and files_of(team["home"]) == before


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "from an earlier release"])
def test_only_its_own_database_opens_a_folder_with_files(team, postgres, marked):
    if not marked:
        (team["home"] / "artifacts" / MARKER).unlink()

    for other in (None, postgres.new_database()):
        with pytest.raises(ForeignFolderError, match="Nothing was changed"):
            Site(home=team["home"], database_url=other)

    with Site(**team) as site:
        (job,) = site.client.jobs()
        assert site.client.artifact(job.id, "synthesise/netlist.json")


def test_an_empty_folder_goes_to_a_database_that_is_asked_for_and_never_to_the_default(postgres, tmp_path):
    with Site(home=tmp_path) as first, Site(home=tmp_path, database_url=postgres.new_database()):
        with pytest.raises(ForeignFolderError):
            Site(home=tmp_path)
        with pytest.raises(ForeignFolderError):
            prune(first.service, None)
        with pytest.raises(UnavailableError, match="belong to the database postgresql"):
            first.hand().upload("would be pruned by the other")


def test_a_restore_takes_the_folder_over_and_spares_what_the_backup_lacks(postgres, tmp_path):
    home, url = tmp_path / "home", postgres.new_database()
    with Site(home=home) as site:
        site.worker()
        site.run(k=4)
        back_up(site.service, tmp_path / "backup.zip")
        backed_up = files_of(home)
        site.run(k=8)
    later = sorted(set(aged(home)) - set(backed_up))

    montbench("restore", tmp_path / "backup.zip", home=home, database_url=url)

    with pytest.raises(ForeignFolderError):
        Site(home=home)
    aged(home)
    with Site(home=home, database_url=url) as site:
        prune(site.service, days=0)
    assert later and files_of(home) == later


def test_a_damaged_marker_is_named(tmp_path):
    Site(home=tmp_path).close()
    (tmp_path / "artifacts" / MARKER).write_text("")

    with pytest.raises(ForeignFolderError, match=f"{MARKER} is damaged"):
        Site(home=tmp_path)


def test_a_replica_without_the_shared_store_is_refused(team, tmp_path):
    with pytest.raises(ForeignFolderError, match=r"are not in .*elsewhere"):
        Site(**team | {"home": tmp_path / "elsewhere"})


def test_of_two_empty_stores_the_first_with_an_artifact_wins(postgres, tmp_path):
    url = postgres.new_database()
    with Site(home=tmp_path / "one", database_url=url) as one, Site(home=tmp_path / "two", database_url=url) as two:
        job = one.client.submit_job(JOB)
        one.hand().do()

        with pytest.raises(UnavailableError, match="are not in"):
            two.hand().upload("would be scattered")
        with pytest.raises(UnavailableError, match="are not in"):
            two.client.artifact(job.id, "synthesise/netlist.json")
        assert one.client.submit_job(JOB).cached


def test_a_store_may_be_moved_also_without_its_marker(team, tmp_path):
    shutil.copytree(team["home"], tmp_path / "moved", ignore=shutil.ignore_patterns(MARKER))

    with Site(**team | {"home": tmp_path / "moved"}) as site:
        site.worker()
        assert site.run(seeds=2, k=4).status == "succeeded"
        assert all(site.client.artifact(job.id, "synthesise/netlist.json") for job in site.client.jobs())


def test_a_lost_store_is_given_up_only_when_asked(team):
    shutil.rmtree(team["home"])

    assert "--new-store" in montbench("fsck", "--repair", **team, status=3).stderr
    montbench("fsck", "--repair", "--new-store", **team)

    with Site(**team) as site:
        site.worker()
        assert site.run(seeds=2).status == "succeeded"


def test_a_copy_of_the_database_gets_the_store_only_when_it_is_handed_over(team, postgres):
    copy = team | {"database_url": postgres.new_database(like=team["database_url"])}
    with Site(**team) as site:
        site.worker()
        site.run(k=4)
    before = aged(team["home"])

    with pytest.raises(ForeignFolderError, match="is a copy of"):
        Site(**copy)
    (team["home"] / "artifacts" / MARKER).unlink()
    with Site(**copy) as site:
        prune(site.service, None)

    assert files_of(team["home"]) == before
    with pytest.raises(ForeignFolderError, match="is a copy of"):
        Site(**team)


def test_a_home_may_be_copied_whole_and_its_sqlite_file_alone_may_not(tmp_path):
    with Site(home=tmp_path / "home") as site:
        site.worker()
        job = site.run()
    shutil.copytree(tmp_path / "home", tmp_path / "copy")

    with pytest.raises(ForeignFolderError, match="is a copy of"):
        Site(home=tmp_path / "home", database_url=f"sqlite:///{tmp_path}/copy/montbench.sqlite")
    with Site(home=tmp_path / "copy") as site:
        assert site.client.artifact(job.id, "synthesise/netlist.json")


@pytest.mark.parametrize("goes_on", ["home", "copy"])
def test_a_copy_of_the_store_that_has_fallen_behind_is_refused(team, tmp_path, goes_on):
    shutil.copytree(team["home"], tmp_path / "copy")
    with Site(**team | {"home": tmp_path / goes_on}) as site:
        site.worker()
        site.run(k=4)

    with pytest.raises(ForeignFolderError, match="or not all of them"):
        Site(**team | {"home": tmp_path / {"home": "copy", "copy": "home"}[goes_on]})


def test_the_store_of_a_sqlite_file_may_be_moved_away_from_it(tmp_path):
    url = f"sqlite:///{tmp_path}/home/montbench.sqlite"
    with Site(home=tmp_path / "home", database_url=url) as site:
        site.worker()
        job = site.run()
    shutil.move(tmp_path / "home/artifacts", tmp_path / "disk/artifacts")

    with Site(home=tmp_path / "disk", database_url=url) as site:
        assert site.client.artifact(job.id, "synthesise/netlist.json")

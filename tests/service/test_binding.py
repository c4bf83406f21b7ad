"""A folder of artifacts belongs to one database, and no other may use it or delete from it."""

import os

import pytest

from montbench.client import UnavailableError
from montbench.service.binding import MARKER, ForeignFolderError
from montbench.service.upkeep.backup import back_up
from montbench.service.upkeep.retention import prune
from support.command import montbench
from support.site import Site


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

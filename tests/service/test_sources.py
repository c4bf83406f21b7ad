"""How the files of a design reach the service: uploaded from a folder, or fetched from a listed repository."""

import os
import shutil

import pytest

from montbench.client import ApiError
from support.repositories import Repo
from support.site import Site

TOP = '`include "width.vh"\nmodule top(input clk); endmodule\n'
FILES = {"rtl/top.v": TOP, "rtl/width.vh": "`define WIDTH 8\n", "notes.txt": "not part of it"}
DESIGN = {"top": "top", "sources": ["rtl/*.v"]}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "core")
    repo.commit(FILES)
    return repo


@pytest.fixture
def listing(tmp_path, repo):
    """A service whose operator lists the repository, and another beside it."""
    with Site(home=tmp_path / "home", repositories=f"{repo.url},{(tmp_path / 'cells').as_uri()}") as site:
        yield site


def uploaded(site, folder, **design):
    return site.client.submit_job(site.client.upload_designs({"design": DESIGN | design}, folder))


def fetched(site, url, **git):
    return site.client.submit_job({"design": DESIGN | {"git": {"url": url, **git}}})


def test_a_design_is_uploaded_with_what_it_includes_and_nothing_else(site, repo):
    job = uploaded(site, repo.folder)

    assert list(job.spec.design.files) == ["rtl/top.v", "rtl/width.vh"]
    assert site.client.artifact(job.id, "sources/rtl/top.v").decode() == TOP
    assert not job.spec.design.trusted


def test_unchanged_files_are_not_sent_again(sqlite_site, repo):
    uploaded(sqlite_site, repo.folder)

    assert sqlite_site.client.upload_sources([TOP.encode(), b"`define WIDTH 9\n"]) == 1


def test_an_upload_must_match_its_digest_and_a_job_must_name_uploads(sqlite_site):
    digest = "0" * 64
    with pytest.raises(ApiError, match="is not the SHA-256 of the content"):
        sqlite_site.connection().request("PUT", f"/sources/{digest}", content=b"module")
    with pytest.raises(ApiError, match=r"rtl/top.v.* has not been uploaded"):
        sqlite_site.client.submit_job({"design": DESIGN | {"files": {"rtl/top.v": digest}}})


def test_a_checkout_gives_its_commit_and_is_dirty_only_if_the_design_changed(sqlite_site, repo):
    commit = repo.git("rev-parse", "HEAD")
    repo.write({"notes.txt": "edited"})
    clean = uploaded(sqlite_site, repo.folder).source
    repo.write({"rtl/width.vh": "`define WIDTH 9\n"})
    edited = uploaded(sqlite_site, repo.folder).source
    repo.git("checkout", ".")
    repo.write({"rtl/extra.v": "module extra; endmodule\n"})
    added = uploaded(sqlite_site, repo.folder).source

    assert [(s.commit, s.branch, s.dirty) for s in (clean, edited, added)] == [
        (commit, "main", False),
        (commit, "main", True),
        (commit, "main", True),
    ]


def test_a_shallow_detached_checkout_gives_its_commit(sqlite_site, repo, tmp_path):
    commit = repo.commit({"rtl/width.vh": "`define WIDTH 9\n"})
    repo.git("clone", "--depth=1", repo.url, tmp_path / "ci")
    Repo(tmp_path / "ci").git("checkout", "--detach")

    source = uploaded(sqlite_site, tmp_path / "ci").source

    assert (source.commit, source.branch, source.dirty) == (commit, None, False)


def test_a_ref_is_recorded_by_its_commit(listing, repo):
    first = repo.git("rev-parse", "HEAD")
    repo.git("tag", "--annotate", "--message=v1", "v1")
    before = fetched(listing, repo.url)
    second = repo.commit({"rtl/width.vh": "`define WIDTH 9\n"})

    jobs = [before, *(fetched(listing, repo.url, ref=ref) for ref in ("main", "v1", first[:10]))]

    assert [job.source.commit for job in jobs] == [first, second, first, first]
    assert [job.source.branch for job in jobs] == ["main", "main", None, None]
    assert jobs[2].spec.design.git.ref == "refs/tags/v1"
    assert before.source.hash == jobs[2].source.hash != jobs[1].source.hash
    # The spec of a job repeats it, wherever its branch has gone since.
    assert listing.client.submit_job(before.spec.model_dump(exclude_defaults=True)).source.hash == before.source.hash


def test_the_same_files_have_the_same_hash_by_either_way(listing, repo):
    assert uploaded(listing, repo.folder).source.hash == fetched(listing, repo.url).source.hash


def test_a_file_list_in_a_repository_gives_the_top_the_sources_and_the_parameters(listing, repo):
    repo.commit({"lists/my core.f": "--top top -GW=12 +define+FAST ../rtl/top.v -Wall"})

    job = listing.client.submit_job({"design": {"filelist": "lists/my core.f", "git": {"url": repo.url}}})

    design = job.spec.design
    assert (design.top, design.sources, design.defines) == ("top", ("rtl/top.v",), {"FAST": ""})
    assert (design.project_params, design.project_remarks) == ({"W": 12}, ("These options are ignored: -Wall.",))
    assert listing.client.submit_job(job.spec.model_dump(exclude_defaults=True)).source.hash == job.source.hash


def test_a_missing_ref_names_those_that_exist(listing, repo):
    with pytest.raises(ApiError, match=r"mian.*main"):
        fetched(listing, repo.url, ref="mian")


def test_a_repository_that_is_not_listed_is_not_fetched(listing, tmp_path):
    other = Repo(tmp_path / "other")
    other.commit(FILES)

    with pytest.raises(ApiError, match="MONTBENCH_REPOSITORIES"):
        fetched(listing, other.url)
    assert not (tmp_path / "home/git").exists()


def test_a_submodule_is_read_at_its_recorded_commit_if_it_is_listed(listing, repo, tmp_path):
    for name in ("cells", "unlisted"):
        inner = Repo(tmp_path / name)
        inner.commit({"cell.v": "module cell; endmodule\n"})
        repo.git("submodule", "add", f"../{name}", f"lib/{name}")
        inner.commit({"cell.v": "module later; endmodule\n"})
    repo.commit({})

    def submit(name):
        design = DESIGN | {"sources": ["rtl/top.v", f"lib/{name}/*.v"], "git": repo.url}
        return listing.client.submit_job({"design": design})

    assert listing.client.artifact(submit("cells").id, "sources/lib/cells/cell.v") == b"module cell; endmodule\n"
    with pytest.raises(ApiError, match="submodule lib/unlisted was not fetched"):
        submit("unlisted")


def test_a_link_brings_no_file_from_outside(listing, repo, tmp_path):
    (tmp_path / "outside.vh").write_text("`define MARKER\n")
    (repo.folder / "rtl/width.vh").unlink()
    (repo.folder / "rtl/width.vh").symlink_to(tmp_path / "outside.vh")
    repo.commit({})

    for job in (fetched(listing, repo.url), uploaded(listing, repo.folder)):
        assert list(job.spec.design.files) == ["rtl/top.v"]


def test_a_private_repository_is_fetched_with_its_deploy_key(repo, tmp_path, monkeypatch):
    key, url = tmp_path / "deploy key", f"git@localhost:{repo.folder}"
    # In place of ssh: it serves the request itself, if it is given the key.
    ssh = tmp_path / "bin/ssh"
    ssh.parent.mkdir()
    ssh.write_text(
        f'#!/bin/sh\ncase "$*" in *"-i {key} "*) ;; *) echo "Permission denied (publickey)." >&2; exit 255;; esac\n'
        f'exec "{shutil.which("git")}" upload-pack "{repo.folder}"\n'
    )
    ssh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ssh.parent}{os.pathsep}{os.environ['PATH']}")

    with Site(home=tmp_path / "with", repositories=f"{url}={key}") as site:
        assert fetched(site, url).source.commit == repo.git("rev-parse", "HEAD")
    with Site(home=tmp_path / "without", repositories=url) as site:
        refused = site.http.post("/api/v1/jobs", json={"design": DESIGN | {"git": url}})
    assert (refused.status_code, "Permission denied" in refused.json()["detail"]) == (503, True)

"""Bundles: what they hold, what `reproduce` finds, and another lab's results beside ours. The figures are made up."""

import io
import json
import random
import zipfile
from types import SimpleNamespace

import pytest

from montbench.client import ApiError
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.bundles import files
from montbench.jobs.bundles.files import read_bundle
from montbench.jobs.bundles.repeating import causes, differences, jobs_to_repeat
from montbench.jobs.vendors.archives import pack
from support import vendor_reports
from support.command import montbench
from support.made_up import DESIGN, MadeUpToolkit, source
from support.release import RELEASES
from support.repositories import Repo
from support.showcase import HOSTILE, own_multiplier
from support.site import Site


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    """A core with seeds 1, 2 and 7, a multiplier that was uploaded, a design from git, and an imported run."""
    folder = tmp_path_factory.mktemp("author")
    repo = Repo(folder / "secret-repo")
    repo.commit({"top.v": source(name="git")})
    with Site(home=folder / "home", repositories=repo.url) as site:
        toolkit = MadeUpToolkit()
        site.worker(toolkit=toolkit, slots=2)
        site.run(seeds=2)
        site.run(first_seed=7)
        alice = site.client_for("alice")
        alice.wait(alice.submit_job(own_multiplier(site, folder, "ours")), timeout=60)
        alice.wait(alice.submit_job({"design": DESIGN | {"git": repo.url}, "seeds": 1}), timeout=60)
        site.http.post("/api/v1/imports", content=pack(vendor_reports.vivado(vendor_reports.Run("xc7a35tcpg236-1"))))
        yield SimpleNamespace(site=site, toolkit=toolkit, zip=site.client.bundle(origin="measured"))


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, change):
    members = unpacked(content)
    manifest = json.loads(members["bundle.json"])
    change(manifest)
    return pack(members | {"bundle.json": json.dumps(manifest).encode()})


def put(*path):
    """A change of the manifest: the last of `path` is the new value."""

    def change(item):
        for key in path[:-2]:
            item = item[key]
        item[path[-2]] = path[-1]

    return change


def reproduce(author, folder, content, status):
    (folder / "paper.zip").write_bytes(content)
    return montbench("reproduce", folder / "paper.zip", server=author.site.url, status=status)


def test_it_has_sources_settings_and_tools_and_no_names(author):
    bundle = read_bundle(author.zip)
    core, ours, _ = bundle.manifest.results

    assert [run.seed for run in core.runs] == [1, 2, 7]
    assert core.metrics == author.site.client.results(algorithm="iddmm")[0].metrics
    assert (core.spec.k, set(core.tools.values())) == (16, {"1.0"})
    assert b"module mb_iddmm" in bundle.files_of(core)["mb_iddmm.v"]
    assert bundle.files_of(ours) == {"top.v": source().encode()}
    assert not [name for name, text in unpacked(author.zip).items() if b"alice" in text or b"secret-repo" in text]


def test_the_commands_measure_every_seed_again_past_the_cache(author, tmp_path):
    before, author.toolkit.placed = author.site.client.results(), []
    montbench("bundle", "origin=measured", "-o", tmp_path / "made.zip", server=author.site.url)

    run = reproduce(author, tmp_path, (tmp_path / "made.zip").read_bytes(), status=0)

    assert "the same here: 3 of 3" in run.stderr
    assert sorted(seed for _, seed in author.toolkit.placed) == [1, 1, 1, 2, 7]
    assert author.site.client.results() == before


def test_a_flattering_figure_and_a_run_without_sources_fail_it(author, tmp_path):
    flattering = edited(author.site.client.bundle(), put("results", 1, "metrics", "luts", 250))

    run = reproduce(author, tmp_path, flattering, status=1)

    assert "LUTs: 250 in the bundle, 300 here." in run.stdout
    assert "imported without its sources" in run.stdout
    assert "the same here: 2 of 4" in run.stderr


@pytest.fixture(scope="module")
def repeats(author):
    client = author.site.client
    core = read_bundle(author.zip).manifest.results[0]
    return [client.wait(client.submit_job(job), timeout=60) for job in jobs_to_repeat(core)]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        (("metrics", "atp", 0.001), "ATP: 0.001 in the bundle"),
        (("metrics", "cycles", 1), "Cycles: 1 in the bundle"),
        (("ranges", "slices", [140, 200]), "Slices over the seeds: 140 to 200 in the bundle, 140 to 380 here."),
        (("runs", 2, "metrics", "slices", 379), "Slices of seed 7: 379 in the bundle, 380 here."),
        (("assurance", "proved"), "Assurance: proved in the bundle, tested here."),
        (("core", "output_bound", 1), "core.output_bound: 1 in the bundle, 2 here."),
    ],
)
def test_whatever_a_bundle_states_is_compared(author, repeats, path, said):
    honest, changed = (read_bundle(one) for one in (author.zip, edited(author.zip, put("results", 0, *path))))

    assert differences(honest.manifest.results[0], repeats) == []
    (found,) = differences(changed.manifest.results[0], repeats)
    assert found.startswith(said)


def test_a_caveat_that_was_left_out_a_failure_and_other_tools_are_named(author, repeats):
    stated = read_bundle(author.zip).manifest.results[0]

    def but(**changes):
        return type(stated).model_validate(repeats[0].model_dump() | changes)

    capped = but(caveats=[{"kind": "capped", "message": "It is capped."}])
    assert differences(stated, [capped, repeats[1]]) == ["The bundle lacks this caveat: It is capped."]
    wrong = but(status="failed", failure={"kind": "wrong_result", "message": "The product is wrong."})
    assert differences(stated, [wrong, repeats[1]]) == ["It has no figures here. The product is wrong."]
    tool = next(iter(stated.tools))
    assert causes(stated, but(tools={tool: "2.0"})) == [f"{tool}: 1.0 in the bundle, 2.0 here."]


def test_one_that_was_unpacked_and_packed_again_reads_the_same(author):
    members = unpacked(author.zip)
    members["bundle.json"] = b"\xef\xbb\xbf" + members["bundle.json"].replace(b"\n", b"\r\n")
    on_a_mac = {f"paper/{name}": text for name, text in members.items()} | {"__MACOSX/paper/._bundle.json": b"\0"}
    on_windows = {name.replace("/", "\\"): text for name, text in members.items()}

    assert read_bundle(pack(on_a_mac)) == read_bundle(pack(on_windows)) == read_bundle(author.zip)


def with_sources(content, change):
    members = unpacked(content).items()
    return pack({n: t for name, text in members if (t := change(text) if (n := name).endswith(".v") else text)})


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda content: b"<html>", "no ZIP file"),
        (lambda content: content[:-500], "cut short"),
        (lambda content: pack({"top.v": b""}), "no bundle.json"),
        (lambda content: with_sources(content, lambda text: text.replace(b"\n", b"\r\n")), "line ends"),
        (lambda content: with_sources(content, lambda text: None), "It lacks sources/"),
        (lambda content: pack({"bundle.json": b" " * (files.MOST_MANIFEST_MB * 2**20 + 1)}), "larger than 32 MB"),
        (lambda content: edited(content, put("format", 2)), "Upgrade montbench"),
        (lambda content: edited(content, put("results", 0, "spec", "algorithm", "new")), "Result 1, made with"),
        (lambda content: edited(content, put("results", 0, "runs", 0, "metrics", "fmax_mhz", 0)), "fmax_mhz: 0"),
        (lambda content: edited(content, put("results", 1, "spec", "design", "files", {})), "sources of result 2"),
        (lambda content: edited(content, put("results", 0, "runs", "none")), "at results.0.runs"),
    ],
)
def test_a_bad_bundle_is_refused_with_its_cause(author, spoil, said):
    with pytest.raises(InvalidInputError, match=said):
        read_bundle(spoil(author.zip))


def test_filters_that_match_nothing_or_are_mistyped_are_refused(author):
    for filters, said in (({"k": 5}, "No result matches"), ({"algoritm": "iddmm"}, "Did you mean 'algorithm'")):
        with pytest.raises(ApiError, match=said):
            author.site.client.bundle(**filters)


def test_another_labs_results_are_shown_as_theirs_and_never_as_ours(author, site, tmp_path):
    path = tmp_path / "theirs.zip"
    path.write_bytes(edited(author.zip, put("results", 0, "metrics", "atp", 0.001)))
    site.worker(toolkit=MadeUpToolkit())
    own = site.run()

    assert site.client.add_bundle(path, HOSTILE).results == 3

    assert [job.id for job in site.client.results()] == [own.id]
    (theirs,) = site.client.results(lab=HOSTILE, algorithm="iddmm")
    honest = read_bundle(author.zip).manifest.results[0]
    assert (theirs.lab, theirs.reference) == (HOSTILE, False)
    assert theirs.metrics.atp == pytest.approx(honest.metrics.atp, rel=1e-4)
    for page in ("/compare?name=iddmm", f"/jobs/{theirs.id}", "/bundles"):
        text = site.http.get(page).raise_for_status().text
        assert "&lt;b&gt;=1+1" in text
        assert "<b>=1+1" not in text
    assert f"/jobs/{theirs.id}" not in site.http.get("/compare?name=iddmm&own=true").text
    assert len(read_bundle(site.client.bundle(own=[True, False])).manifest.results) == 1

    path.write_bytes(author.site.client.bundle(design="ours"))
    site.client.add_bundle(path, HOSTILE)
    assert [(one.lab, one.results) for one in site.client.bundles()] == [(HOSTILE, 1)]
    site.client.remove_bundle(HOSTILE)
    assert site.client.bundles() == site.client.results(lab=HOSTILE) == []
    with pytest.raises(ApiError, match="No bundle of"):
        site.client.remove_bundle(HOSTILE)


@pytest.mark.parametrize("path", sorted(RELEASES.glob("*/bundle.zip")), ids=lambda path: path.parent.name)
def test_the_bundle_of_each_release_is_opened(sqlite_site, path):
    stated = json.loads(unpacked(path.read_bytes())["bundle.json"])["results"]

    sqlite_site.client.add_bundle(path, "then")

    shown = sqlite_site.client.results(lab="then")[::-1]
    assert [job.metrics.luts for job in shown] == [job["metrics"]["luts"] for job in stated]


def places(item, path=()):
    yield path
    if isinstance(item, dict | list):
        for key, inner in item.items() if isinstance(item, dict) else enumerate(item[:1]):
            yield from places(inner, (*path, key))


@pytest.mark.parametrize("count", [25, pytest.param(600, marks=pytest.mark.verify)])
def test_no_value_in_a_bundle_breaks_a_page(author, sqlite_site, count):
    results = json.loads(unpacked(author.zip)["bundle.json"])["results"]
    every = [("results", index, *path) for index in (0, 1) for path in places(results[index]) if path]
    draw, accepted = random.Random(1), 0
    for _ in range(count):
        change = (*draw.choice(every), draw.choice([None, 0, -1, 1e-300, 10**30, "", "\0", HOSTILE, True, [], {}]))
        answer = sqlite_site.http.post("/api/v1/bundles?lab=x", content=edited(author.zip, put(*change)))
        assert answer.status_code in (201, 422), change
        if answer.status_code == 201:
            accepted += 1
            job = sqlite_site.client.results(lab="x")[-1 - change[1]]
            for page in ("/", f"/compare?id={job.id}", f"/jobs/{job.id}", "/api/v1/report?format=tex"):
                assert sqlite_site.http.get(page).status_code < 500, (page, change)
    assert 0 < accepted < count

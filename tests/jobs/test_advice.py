"""Settings that are just too wide for a part's signed multipliers, and where the user is told."""

import json

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.spec.advice import setting_caveats
from montbench.jobs.spec.sweep import expand_job, expand_sweep
from montbench.jobs.suites import suites
from support.command import montbench


def advice(**job):
    (spec,) = expand_job(job).jobs
    return [caveat.message for caveat in setting_caveats(spec, find_device(spec.device))]


@pytest.mark.parametrize(
    ("job", "taken", "remedy"),
    [
        ({"algorithm": "swift", "device": "xc7a100t"}, 8, "k=17, 4"),
        ({"algorithm": "swift", "device": "xcu250-figd2104-2L-e"}, 8, "k=17, 4"),
        ({"algorithm": "swift", "device": "xc6slx75"}, 16, "k=17, 4"),
        ({"algorithm": "iddmm", "k": 18, "device": "xc7z020"}, 6, "k=17, 3"),
        ({"algorithm": "iddmm", "k": 36, "device": "xc7z020"}, 16, "k=34, 11"),
        ({"algorithm": "interleaved", "k": 17, "params": {"w": 25}, "device": "xc7v585t"}, 13, "w=24, 8"),
        ({"algorithm": "interleaved", "k": 18, "params": {"w": 25}, "device": "xc7v585t"}, 15, "k=17 and w=24, 8"),
        # Its redundant digits have a bit more than k.
        ({"algorithm": "llmonpro", "k": 17, "device": "xc6slx75"}, 31, "k=16, 16"),
    ],
)
def test_the_nearest_setting_that_fits_is_named(job, taken, remedy):
    (message,) = advice(**job)

    assert f"up to {taken} DSPs" in message and f"With {remedy} are enough" in message


@pytest.mark.parametrize(
    "job",
    [
        {"algorithm": "swift", "k": 17, "device": "xc7a100t"},
        {"algorithm": "swift", "k": 22, "device": "xc7a100t"},
        {"algorithm": "swift", "version": 3, "device": "xc7a100t"},
        {"algorithm": "swift", "device": "ecp5-85k"},
        {"algorithm": "swift", "device": "ep4ce115"},
        {"algorithm": "csa", "device": "xc7a100t"},
    ],
)
def test_a_setting_that_the_sign_bit_costs_nothing_gets_no_advice(job):
    assert advice(**job) == []


@pytest.mark.parametrize("name", suites())
def test_our_suites_suit_their_parts(name):
    specs = expand_sweep(load_document(suites()[name].read_bytes())).jobs

    assert [spec.title() for spec in specs if setting_caveats(spec, find_device(spec.device))] == []


@pytest.mark.verify
@pytest.mark.parametrize(("k", "dsps", "kinds"), [(18, 8, ["unsuited_setting"]), (17, 4, [])])
def test_yosys_takes_the_dsps_that_the_job_is_warned_of(tmp_path, k, dsps, kinds):
    sweep = f"{{algorithm: swift, k: {k}, params: {{multipliers: 4}}, device: xc7a100t, toolchain: yosys}}"

    (job,) = json.loads(montbench("run", "-", "--format", "json", stdin=sweep, home=tmp_path).stdout)

    assert (job["metrics"]["dsps"], [caveat["kind"] for caveat in job["caveats"]]) == (dsps, kinds)


def test_an_export_says_it_once_and_warns_of_a_part_that_ise_lacks(tmp_path):
    sweep = """
    search_runs: 1
    matrix:
      - {algorithm: swift, device: [xcu280-fsvh2892-2L-e, xcu250-figd2104-2L-e]}
      - {algorithm: cios, device: xc2vp125}
    """

    run = montbench("export", "-", "-o", tmp_path / "out", stdin=sweep, home=tmp_path / "home")

    said = " ".join(run.stderr.split())
    assert said.count("With k=17, 4 are enough.") == 1 and "expect ISE to refuse it" in said
    scripts = "".join(path.read_text() for path in (tmp_path / "out").rglob("*.tcl"))
    assert "-part xcu280-fsvh2892-2L-e" in scripts and "-part xcu250-figd2104-2L-e" in scripts

"""A job's caveats, whether it meets its target, and what a failed job keeps."""

import pytest
from sqlalchemy import update

from montbench.jobs.basics.caveats import Caveat
from montbench.jobs.stages.placements import ClockTiming
from montbench.service.database.tables import JobRow
from montbench.workers.runtime.workspace import StageError
from support import quick
from support.made_up import DESIGN, source
from support.showcase import own_multiplier

CAPPED = Caveat(kind="capped", message="The clock is capped.")
BOUND = Caveat(kind="lower_bound", message="The wrapper sets the clock.")
COUNTED = Caveat(kind="cycle_count", message="The cycles include loading.")


def run(site, changes, job=None, **fields):
    """`changes` gives what a stage reports beyond its usual figures, by its name or by a placement's seed."""

    def behave(_, lease):
        order = lease.order
        change = changes.get(getattr(order, "seed", None), changes.get(order.stage, {}))
        if isinstance(change, StageError):
            raise change
        return quick.figures(lease).model_copy(update=change)

    site.worker(behave)
    return site.client.wait(site.client.submit_job(job), timeout=60) if job else site.run(**fields)


def of_method_1(site, job):
    with site.service.database.write() as session:
        session.execute(update(JobRow).values(method=1))
    return site.client.job(job.id).caveats


def test_a_job_has_every_caveat_of_every_stage_once(sqlite_site):
    changes = {"simulate": {"caveats": [COUNTED]}, "place": {"caveats": [CAPPED]}, 2: {"caveats": [BOUND, CAPPED]}}

    job = run(sqlite_site, changes, seeds=3)

    assert [(caveat.kind, caveat.message) for caveat in job.caveats] == [
        ("capped", "The clock is capped."),
        ("lower_bound", "The wrapper sets the clock. This holds for 1 of 3 seeds."),
        ("cycle_count", "The cycles include loading."),
    ]
    assert sqlite_site.run(seeds=3).caveats == job.caveats


def test_a_plain_job_has_none(sqlite_site):
    assert run(sqlite_site, {}, seeds=2).caveats == []


def test_seeds_that_fail_are_a_caveat(sqlite_site):
    job = run(sqlite_site, {1: StageError("tool", "Lost."), 3: StageError("timeout", "Stuck.")}, seeds=3)

    (caveat,) = job.caveats
    assert (job.status, job.metrics.fmax_mhz, caveat.kind) == ("succeeded", 102, "missing_seeds")
    assert "1 of 3 seeds" in caveat.message and "timeout, tool" in caveat.message


def test_blocks_without_a_weight_leave_no_sec_and_no_atp(sqlite_site):
    job = run(sqlite_site, {"place": {"unweighted": {"SPRAM": 4}}})

    assert (job.metrics.slices, job.metrics.sec, job.metrics.atp, job.runs[0].metrics.atp) == (210, None, None, None)
    assert "4 SPRAM" in job.unknown["atp"]
    assert [caveat.kind for caveat in job.caveats] == ["unweighted_blocks"]


@pytest.mark.parametrize(
    ("changes", "target_mhz", "met"),
    [
        ({}, 50, True),
        ({3: {"other_paths_fail": True}}, 50, False),
        ({3: {"other_paths_fail": True}}, None, False),
        ({"place": {"other_paths_fail": True, "fmax_mhz": None}}, 50, False),
        ({"place": {"clocks": [ClockTiming(name="clk", period_ns=5, wns_ns=-2)]}}, None, False),
        ({"place": {"clocks": [ClockTiming(name="clk", period_ns=50, wns_ns=2)]}}, None, None),
    ],
)
def test_a_target_is_missed_if_any_timed_path_fails(sqlite_site, changes, target_mhz, met):
    assert run(sqlite_site, changes, seeds=3, target_mhz=target_mhz).target_met is met


@pytest.mark.parametrize(
    ("stage", "kind", "kept"),
    [("synthesise", "does_not_fit", True), ("place", "timeout", True), ("resimulate", "wrong_result", False)],
)
def test_a_job_that_fails_after_simulation_keeps_its_cycles_unless_it_is_wrong(sqlite_site, stage, kind, kept):
    job = run(sqlite_site, {stage: StageError(kind, "No.")})

    assert (job.metrics.cycles, "cycles" in job.unknown) == ((305, False) if kept else (None, True))
    assert job.metrics.fmax_mhz is None and kind in job.unknown["atp"]
    assert not any(run.metrics for run in job.runs)
    assert list(sqlite_site.client.results()) == []


@pytest.mark.parametrize(
    ("device", "figures", "limit"),
    [
        ("ecp5-85k", {"fmax_mhz": 254}, "176 MHz"),
        ("LFE5U-85F-8BG381", {"fmax_mhz": 254}, "225 MHz"),
        ("LFE5U-85F-8BG381", {"fmax_mhz": 300, "dsps": 0}, "272 MHz"),
        ("ecp5-25k", {"fmax_mhz": 894.45, "dsps": 0, "brams": 0}, "257 MHz"),
        ("LFE5U-85F-8BG381", {"fmax_mhz": 300, "dsps": 0, "brams": 0}, None),
    ],
)
def test_a_result_of_method_1_above_a_limit_says_so(sqlite_site, device, figures, limit):
    job = run(sqlite_site, {"place": figures}, algorithm="r2mm", device=device)

    caveats = of_method_1(sqlite_site, job)

    assert [(caveat.kind, limit in caveat.message) for caveat in caveats] == [("superseded_method", True)] * bool(limit)


@pytest.mark.parametrize(
    ("job", "dsps", "said"),
    [
        ({"algorithm": "iddmm", "k": 18, "version": 4}, 3, "the enable that held q"),
        ({"algorithm": "iddmm", "k": 2, "version": 2, "device": "LFE5U-85F-8BG381"}, 1, "the enable that held q"),
        ({"algorithm": "iddmm", "k": 19, "version": 4}, 7, None),
        ({"algorithm": "iddmm", "k": 16, "version": 3}, 0, None),
        ({"algorithm": "iddmm", "k": 16, "version": 4, "device": "ice40-up5k"}, 3, None),
        ({"algorithm": "swift", "k": 18, "version": 4, "params": {"multipliers": 4}}, 4, "CE3"),
        ({"algorithm": "swift", "k": 18, "version": 4, "params": {"multipliers": 2}}, 2, None),
        ({"algorithm": "swift", "k": 24, "version": 4, "params": {"multipliers": 2}}, 8, None),
        ({"algorithm": "cios", "k": 16, "version": 4}, 4, None),
    ],
)
def test_a_core_of_method_1_whose_enable_missed_the_bitstream_says_so(sqlite_site, job, dsps, said):
    measured = run(sqlite_site, {"place": {"dsps": dsps, "fmax_mhz": 20}}, n_bits=256, **job)

    caveats = of_method_1(sqlite_site, measured)

    assert measured.caveats == []
    assert [(caveat.kind, said in caveat.message) for caveat in caveats] == [("superseded_method", True)] * bool(said)


def test_the_notes_of_method_1_become_caveats(sqlite_site):
    note = (
        "nextpnr reports 300.12 MHz. This is capped at 101 MHz: that is the limit of the part's clock network. "
        "nextpnr cannot apply set_false_path, so those paths are timed as single cycles."
    )
    job = run(sqlite_site, {"place": {"fmax_note": note}}, algorithm="r2mm", seeds=2)

    assert [caveat.kind for caveat in of_method_1(sqlite_site, job)] == ["capped", "ignored_constraint"]


def test_a_users_multiplier_of_method_1_is_doubted(sqlite_site, tmp_path):
    job = run(sqlite_site, {}, own_multiplier(sqlite_site, tmp_path, "ours"))

    assert any("behind the last register" in caveat.message for caveat in of_method_1(sqlite_site, job))


def test_a_design_of_method_1_that_was_optimised_away_says_so(sqlite_site, tmp_path):
    (tmp_path / "top.v").write_text(source())
    nothing = dict.fromkeys(("luts", "ffs", "slices", "dsps", "brams"), 0)
    job = run(sqlite_site, {"place": nothing}, sqlite_site.client.upload_designs({"design": DESIGN}, tmp_path))

    (caveat,) = of_method_1(sqlite_site, job)
    assert "Nothing is left" in caveat.message

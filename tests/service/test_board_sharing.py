"""Boards are shared under leases, and their faults are told apart from those of a design."""

import threading
from collections import Counter

import pytest

from montbench.cli.progress import follow
from montbench.client import ApiError, UnavailableError
from montbench.jobs.catalogue.boards import COMMAND_CANNOT_RUN, AttachedBoard, boards
from montbench.jobs.stages.outcomes import Failure
from montbench.workers.runtime.workspace import StageError
from support import quick
from support.selection import mainly_on
from support.servers import eventually
from support.site import JOB, Site

ULX3S = boards()["ulx3s"]
OWN = ULX3S.model_copy(update={"name": "our-board"})
UNPLUGGED = "The board is not plugged in."


def physical(*ids, kind=ULX3S):
    return [AttachedBoard(id=name, board=kind) for name in ids]


def virtual(count):
    return [AttachedBoard(id=f"virtual-{index + 1}", board=None) for index in range(count)]


def lab(site, attached, on_check=lambda lease: None, name="lab", slots=1):
    def behave(_, lease):
        return on_check(lease) if lease.order.stage == "check" else None

    return site.worker(toolkit=quick.QuickToolkit(behave, boards=attached), name=name, slots=slots)


def failing_on(broken, tried=None):
    def on_check(lease):
        (tried if tried is not None else []).append(lease.board)
        if lease.board in broken:
            raise StageError("infrastructure", UNPLUGGED)

    return on_check


def states(site):
    """Under a short lease, one pause of this process shows a board as offline until its worker announces again."""

    def all_present():
        found = {state.id: state for state in site.client.boards()}
        return all(state.status != "offline" for state in found.values()) and found

    return eventually(all_present)


def waiting(site, job):
    return eventually(lambda: (now := site.client.job(job.id)).stage in ("build", "check") and now.waiting)


@pytest.fixture
def brisk_site(tmp_path):
    """The pause after a fault is a share of the lease."""
    with Site(home=tmp_path / "home", lease_s=3) as site:
        yield site


def test_twenty_jobs_on_two_virtual_boards_never_share_one(site):
    lock, holders, most, pair = threading.Lock(), Counter(), Counter(), threading.Barrier(2)

    def on_check(lease):
        with lock:
            holders[lease.board] += 1
            most[lease.board] = max(most[lease.board], holders[lease.board])
        # Each check lasts until another runs beside it, while the idle slots keep asking for more.
        pair.wait(120)
        with lock:
            holders[lease.board] -= 1

    lab(site, virtual(2), on_check, slots=5)

    sweep = site.run_sweep(board="virtual", n_bits=list(range(32, 52)))

    assert [job.status for job in sweep.jobs] == ["succeeded"] * 20
    assert most == {"virtual-1": 1, "virtual-2": 1}
    assert Counter((job.checks[1].board, job.checks[1].virtual) for job in sweep.jobs) == {
        ("lab:virtual-1", True): 10,
        ("lab:virtual-2", True): 10,
    }


def test_a_board_that_is_held_is_given_to_no_other_check_until_it_is_free(site):
    builder, bench = site.hand(), site.hand(name="lab", boards=physical("A"))
    first, second = site.client.submit_sweep(JOB | {"board": "ulx3s", "k": [8, 16]}).jobs
    builder.do()

    held = bench.claim()

    assert (held.board, bench.claim()) == ("A", None)
    assert (states(site)["lab:A"].status, states(site)["lab:A"].job) == ("busy", first.id)
    bench.finish(held)
    assert bench.claim().board == "A"
    assert states(site)["lab:A"].job == second.id


@pytest.mark.parametrize("asked", ["our-board", "any"])
def test_one_worker_builds_for_a_board_that_only_another_has_and_describes(sqlite_site, asked):
    site = sqlite_site
    host_only = [identity for identity in quick.identities() if identity.toolchain == "board"]
    builder, bench = site.hand(name="farm"), site.hand(name="lab", boards=physical("A", kind=OWN), identities=host_only)
    job = site.client.submit_job(JOB | {"board": asked})

    build = builder.do(9)[-1]
    (check,) = bench.do(9)

    assert (build.order.stage, build.order.board, build.order.routed_mhz) == ("build", OWN, 101)
    assert list(check.order.files) == [quick.PRODUCTS["build"]]
    assert [(stage.name, stage.worker) for stage in site.client.stages(job.id)][-2:] == [
        ("build", "farm"),
        ("check", "lab"),
    ]
    result = site.client.job(job.id).checks[1]
    assert (result.passed, result.virtual, result.board, result.clock_mhz) == (True, False, "lab:A", 12)


def test_a_bitstream_never_goes_to_a_board_of_the_same_name_with_other_pins(sqlite_site):
    rewired = OWN.model_copy(update={"uart": OWN.uart.model_copy(update={"tx": "A1"})})
    first = sqlite_site.hand(name="lab", boards=physical("A", kind=OWN))
    sqlite_site.client.submit_job(JOB | {"board": "our-board"})
    first.do(5)

    assert sqlite_site.hand(name="other", boards=physical("B", kind=rewired)).claim() is None
    assert first.claim().board == "A"


def test_a_check_is_never_cached_and_all_before_it_is(sqlite_site):
    tried = []
    lab(sqlite_site, physical("A"), failing_on((), tried))

    _, again = (sqlite_site.run(board="ulx3s") for _ in range(2))

    assert (tried, again.cached) == (["A", "A"], False)
    assert [stage.name for stage in sqlite_site.client.stages(again.id) if not stage.cached] == ["check"]


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ("ulx3s", "No online worker has a board ulx3s with ecp5-85k."),
        ("any", "No online worker has a board with ecp5-85k."),
    ],
)
def test_a_job_for_a_board_that_nobody_has_waits_and_says_so(sqlite_site, asked, reason):
    site = sqlite_site
    lab(site, [*virtual(1), *physical("small", kind=boards()["ulx3s-25f"])], name="farm")
    job = site.client.submit_job(JOB | {"board": asked})

    assert waiting(site, job) == reason
    assert site.client.job(job.id).metrics.fmax_mhz == 101
    lab(site, physical("A"))
    assert site.client.wait(job, timeout=120).checks[1].board == "lab:A"


def test_the_command_line_says_that_a_job_waits_for_a_board(sqlite_site, capsys):
    lab(sqlite_site, virtual(1))
    sweep = sqlite_site.client.submit_sweep(JOB | {"board": "ulx3s"})

    with pytest.raises(UnavailableError, match=r"has a board ulx3s with ecp5-85k\. `montbench boards`"):
        follow(sqlite_site.client, sweep, alone=True)

    assert "Waiting: No online worker has a board ulx3s" in capsys.readouterr().err


@mainly_on("postgresql")
def test_the_board_of_a_worker_that_dies_is_free_when_its_lease_ends(open_site):
    site = open_site(lease_s=3)
    dying = site.hand(name="lab", boards=physical("A"))
    job = site.client.submit_job(JOB | {"board": "ulx3s"})
    site.hand().do()
    held = dying.claim()
    restarted = site.hand(name="lab", boards=physical("A"))

    again = eventually(restarted.claim)
    restarted.finish(again)

    assert (again.task, again.board, again.attempt) == (held.task, "A", 2)
    with pytest.raises(ApiError, match="no longer holds"):
        dying.finish(held, failure=Failure(kind="wrong_result", message="Too late."))
    assert any("fell silent" in chunk.text for chunk in site.client.logs(job.id))
    assert (site.client.job(job.id).status, [board.faults for board in site.client.boards()]) == ("succeeded", [0])


def test_a_fault_of_the_board_is_tried_again_on_another(brisk_site):
    tried = []
    lab(brisk_site, physical("A", "B"), failing_on({"A"}, tried))

    job = brisk_site.run(board="ulx3s")

    assert (tried, job.status, job.checks[1].board) == (["A", "B"], "succeeded", "lab:B")
    bad = states(brisk_site)["lab:A"]
    assert (bad.status, bad.faults, bad.last_fault) == ("free", 1, UNPLUGGED)


def test_the_figures_are_kept_when_only_the_board_was_at_fault(tmp_path):
    with Site(home=tmp_path, lease_s=3, max_faults=2) as site:
        lab(site, physical("A"), failing_on({"A"}))

        job = site.run(board="ulx3s")

        assert (job.status, job.failure.kind, job.metrics.fmax_mhz) == ("failed", "infrastructure", 101)
        assert [check.level for check in job.checks] == ["rtl", "netlist"]
        assert [result.id for result in site.client.results()] == [job.id]


def test_a_test_command_that_cannot_run_keeps_the_figures_and_the_board(tmp_path):
    def on_check(_):
        raise StageError("infrastructure", "No module named 'serial'.", **{COMMAND_CANNOT_RUN: True})

    with Site(home=tmp_path, lease_s=3, max_faults=4) as site:
        lab(site, physical("A"), on_check)

        job = site.run(board="ulx3s")

        assert (job.failure.kind, job.metrics.fmax_mhz, job.verified) == ("infrastructure", 101, True)
        assert (states(site)["lab:A"].status, states(site)["lab:A"].faults) == ("free", 0)


def test_a_wrong_answer_withdraws_the_figures_and_is_not_held_against_the_board(sqlite_site):
    tried = []

    def on_check(lease):
        tried.append(lease.board)
        raise StageError("wrong_result", "The result has the wrong residue.", p="b", x="2", y="3")

    lab(sqlite_site, physical("A", "B"), on_check)

    job = sqlite_site.run(board="ulx3s")

    assert (job.failure.kind, job.failure.details, tried) == ("wrong_result", {"p": "b", "x": "2", "y": "3"}, ["A"])
    assert (job.verified, job.checks[1].passed, job.metrics.fmax_mhz, job.runs[0].metrics) == (False, False, None, None)
    assert (sqlite_site.client.results(), states(sqlite_site)["lab:A"].faults) == ([], 0)


def test_a_board_that_keeps_failing_is_set_aside_until_its_self_test_passes(open_site):
    site, broken, tried = open_site(lease_s=3), {"A"}, []
    lab(site, physical("A"), failing_on(broken, tried))
    job = site.client.submit_job(JOB | {"board": "ulx3s"})

    eventually(lambda: "set aside (lab:A)" in (site.client.job(job.id).waiting or ""))
    assert (states(site)["lab:A"].status, len(tried)) == ("set_aside", 3)

    assert site.client.wait(site.client.test_board("lab:A"), timeout=120).failure.message == UNPLUGGED
    assert (states(site)["lab:A"].status, len(tried)) == ("set_aside", 4)

    broken.clear()
    assert site.client.wait(site.client.test_board("lab:A"), timeout=120).status == "succeeded"
    assert site.client.wait(job, timeout=120).status == "succeeded"
    assert (states(site)["lab:A"].status, [result.id for result in site.client.results()]) == ("free", [job.id])


def test_a_board_that_answers_its_self_test_wrongly_is_set_aside_at_once(sqlite_site):
    def on_check(_):
        raise StageError("wrong_result", "The result has the wrong residue.")

    lab(sqlite_site, physical("A", "B"), on_check)

    sqlite_site.client.wait(sqlite_site.client.test_board("lab:B"), timeout=120)

    assert {key: state.status for key, state in states(sqlite_site).items()} == {"lab:A": "free", "lab:B": "set_aside"}

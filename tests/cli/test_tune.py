"""`montbench tune`, on made-up figures whose best point is known, and once with the real tools."""

import json
import random
import re

import pytest

from montbench.cli.tune.points import Step
from montbench.cli.tune.search import Goal, searches
from montbench.jobs.api.protocol import Identity
from montbench.jobs.catalogue.devices import Resources
from montbench.jobs.spec.sweep import expand_sweep
from montbench.jobs.stages.placements import Placement
from montbench.jobs.stages.synthesise import Synthesis
from montbench.workers.runtime.tools import digest_of
from montbench.workers.runtime.workspace import StageError
from support.command import montbench
from support.quick import QuickToolkit

GRID = {"algorithm": "iddmm", "k": [4, 8, 12, 16, 24, 32], "version": [1, 2, 3, 4], "params": {"arch": [1, 2]}}


class Landscape(QuickToolkit):
    """Pipelined versions clock twice as fast, and wide digits slower. `change` may alter or refuse a placement."""

    def __init__(self, change=lambda point, seed, figures: figures):
        super().__init__(self.figures)
        self.identities.append(Identity(toolchain="yosys", digest=digest_of(["y"]), tools={}, families=["ecp5"]))
        self.change, self.placed = change, []

    def figures(self, workspace, lease):
        point = k, version, arch = tuple(map(int, re.search(r"k=(\d+) v(\d) arch=(\d)", lease.title).groups()))
        hard = version in (2, 4)
        dsps = 3 * (-(-k // 18)) ** 2 if hard else 0
        cells = Resources(luts=20 * k + 100 * arch + (0 if hard else 9 * k * k), ffs=200, dsps=dsps)
        if lease.order.stage != "place":
            return Synthesis(cells=cells) if lease.order.stage == "synthesise" else None
        seed = lease.order.seed
        self.placed.append((point, seed))
        mhz = (400 if version > 2 else 200) / k**0.5 * random.Random(repr((point, seed))).uniform(0.99, 1.01)
        return self.change(point, seed, Placement(**dict(cells), slices=cells.luts * 6 // 10, fmax_mhz=mhz))


@pytest.fixture
def tune(sqlite_site):
    def run(toolkit, *options, status=0, **fields):
        if toolkit:
            sqlite_site.worker(toolkit=toolkit, slots=2)
        arguments = ["tune", "-", "--server", sqlite_site.url, "--format", "json", *options]
        done = montbench(*arguments, stdin=json.dumps(GRID | fields), status=status)
        return json.loads(done.stdout or "[]"), done.stderr

    return run


def setting(job):
    return job["spec"]["k"], job["spec"]["version"], job["spec"]["params"]["arch"]


@pytest.mark.verify
def test_it_finds_the_grids_best_with_few_placements_and_keeps_only_its_fresh_seeds(tune, sqlite_site):
    tools = Landscape()

    (winner,), said = tune(tools, branch="main")

    spent = len(tools.placed)
    assert [run["seed"] for run in winner["runs"]] == [4, 5, 6]
    assert [(job.id, job.source.branch) for job in sqlite_site.client.results()] == [(winner["id"], "main")]
    assert re.search(r"Of 48 points for 256 bits on ecp5-85k, \d+ needed no tool, \d+ needed no placement", said)
    assert tune(None)[0][0]["cached"]
    assert len(tools.placed) == spent < 48 * 3 / 4
    best = min(sqlite_site.run_sweep(**GRID, seeds=3).jobs, key=lambda job: job.metrics.atp)
    assert setting(winner) == setting(best.model_dump())


@pytest.mark.parametrize(
    ("options", "fields", "expected"),
    [
        (["--objective", "latency_us"], {}, (32, 1)),
        (["--objective", "LATENCY_US", "--limit", "dsps=3", "--limit", "luts=1000"], {}, (16, 4)),
        (["--objective", "throughput_mbps"], {"budgets": {"fmax_mhz": 110}}, (12, 1)),
        (["--objective", "fmax_mhz"], {"k": [4, 8, 16]}, (4, 1)),
    ],
)
def test_objectives_and_limits(tune, options, fields, expected):
    (winner,), _ = tune(Landscape(), *options, **fields | {"params": {"arch": 1}})

    k, version, _ = setting(winner)
    # Versions 3 and 4 are equally fast here.
    assert (k, version if expected[1] == 4 else version > 2) == expected


def test_each_width_has_a_winner_of_its_own(tune):
    winners, _ = tune(Landscape(), n_bits=[128, 512], k=[8, 16], version=4)

    assert [(job["spec"]["n_bits"], setting(job)) for job in winners] == [(128, (16, 4, 1)), (512, (16, 4, 1))]


def test_each_core_may_have_a_winner_of_its_own():
    specs = expand_sweep({"algorithm": ["iddmm", "cios"], "n_bits": [128, 256], "k": [16, 32]}).jobs

    def groups(**options):
        found = searches(specs, Goal("atp", {}), **options)
        return [{(point.spec.name, point.spec.n_bits) for point in search.points} for search in found]

    assert [len(group) for group in groups()] == [2, 2]
    assert [len(group) for group in groups(each_core=True)] == [1, 1, 1, 1]


def test_a_core_without_a_choice_of_k_shares_a_sweep_with_others():
    (search,) = searches(expand_sweep({"algorithm": ["r2mm", "iddmm"]}).jobs, Goal("atp", {}))

    jobs = expand_sweep({"matrix": [point.fields(Step.ALL_SEEDS) for point in search.points]}).jobs

    assert jobs == [point.spec for point in search.points]


def test_a_leader_that_misses_a_limit_on_fresh_seeds_gives_way(tune):
    def lucky(point, seed, figures):
        return figures.model_copy(update={"fmax_mhz": 60}) if point[0] == 16 and seed > 3 else figures

    (winner,), _ = tune(Landscape(lucky), "--limit", "fmax_mhz=90", k=[12, 16], version=4, params={"arch": 1})

    assert setting(winner) == (12, 4, 1)


@pytest.mark.parametrize(("kind", "status"), [("does_not_fit", 0), ("tool", 1)])
def test_a_point_that_fails_is_named_and_the_search_goes_on(tune, kind, status):
    def refuse(point, seed, figures):
        if point[0] == 16:
            raise StageError(kind, "No room here.")
        return figures

    (winner,), said = tune(Landscape(refuse), k=[12, 16], version=4, params={"arch": 1}, status=status)

    assert setting(winner) == (12, 4, 1)
    assert f"{kind}. No room here." in said


def test_limits_that_nothing_keeps_are_named_and_cost_no_tool(tune, sqlite_site):
    winners, said = tune(None, "--limit", "dsps=2", version=4, status=1)

    assert winners == list(sqlite_site.client.jobs()) == []
    assert "12: The limit of 2 on dsps is missed." in said


@pytest.mark.parametrize(
    ("options", "fields", "message"),
    [
        (["--objective", "fmax"], {}, "fmax_mhz"),
        (["--limit", "dsp=8"], {}, "dsps"),
        (["--limit", "dsps"], {}, "NAME=VALUE"),
        (["--limit", "dsps=many"], {}, "many"),
        ([], {"device": "xc7a35t", "seeds": 60}, "first_seed"),
    ],
)
def test_bad_input_queues_nothing(tune, sqlite_site, options, fields, message):
    assert message in tune(None, *options, status=2, **fields)[1]
    assert not list(sqlite_site.client.jobs())


@pytest.mark.verify
def test_an_own_design_with_the_real_tools(tmp_path):
    (tmp_path / "sum.v").write_text(
        "module sum #(parameter W = 8) (input clk, input [W-1:0] a, output reg [W-1:0] total);\n"
        "  always @(posedge clk) total <= total + a;\nendmodule\n"
    )
    sweep = tmp_path / "sweep.yaml"
    sweep.write_text("design: {top: sum, sources: [sum.v]}\ndevice: ice40-hx1k\nseeds: 1\nparams: {W: [12, 6, 24]}\n")

    assert "has no `interface`" in montbench("tune", sweep, status=2, home=tmp_path).stderr
    run = montbench("tune", sweep, "--objective", "slices", "--format", "json", "--workers", "1", home=tmp_path)

    (winner,) = json.loads(run.stdout)
    assert (winner["spec"]["params"], winner["metrics"]["ffs"], winner["runs"][0]["seed"]) == ({"W": 6}, 6, 2)
    assert "2 needed no placement" in run.stderr

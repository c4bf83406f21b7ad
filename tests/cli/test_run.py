"""`montbench run` and `serve`, end to end with the real tools."""

import json
import signal

import psutil
import pytest

from montbench.client import Client
from montbench.hdl.catalogue import evidence
from montbench.hdl.operations.product import raw_product
from montbench.hdl.sources import library
from montbench.workers.toolkit import Toolkit
from support.command import montbench
from support.cores import edited
from support.servers import MONTBENCH, Api, Process, alive, environment, eventually
from support.site import JOB

SMALL = {"algorithm": "iddmm", "n_bits": 32, "k": 4, "device": "ecp5-25k", "seeds": 2}


def placers(process):
    def is_placer(child):
        try:
            return "yowasp_nextpnr" in " ".join(child.cmdline()) and not child.children()
        except psutil.Error:
            return False

    return [child for child in process.descendants() if is_placer(child)]


def test_a_sweep_comes_back_verified_and_routed_and_then_from_the_cache(tmp_path):
    path = tmp_path / "my sweep.yaml"
    path.write_bytes("ALGORITHM: IDDMM\r\nn_bits: '32'\r\nk: 4\r\nversion: [1, 4]\r\nseeds: 2\r\n".encode("utf-8-sig"))

    luts, hard = jobs = json.loads(montbench("run", path, "--format", "json", "--branch", "main", home=tmp_path).stdout)

    assert [(job["metrics"]["dsps"], job["metrics"]["cycles"]) for job in jobs] == [(0, 8 * 10), (3, 8 * 11 + 1)]
    for job in jobs:
        assert (job["status"], job["cached"], job["source"]["branch"]) == ("succeeded", False, "main")
        assert set(job["unknown"]) == {"power_mw", "static_mw", "energy_nj", "cycle_energy_pj"}
        assert job["checks"] == [
            {"level": "rtl", "passed": True, "vectors": 200},
            {"level": "proof", "passed": True, "vectors": None},
            {"level": "constant_time", "passed": True, "vectors": None},
            {"level": "netlist", "passed": True, "vectors": 16},
        ]
        assert job["tools"] == {"yosys": "0.71", "nextpnr": "0.11.1"}
    assert hard["metrics"]["fmax_mhz"] > luts["metrics"]["fmax_mhz"]
    table = montbench("run", path, "--branch", "main", home=tmp_path).stdout
    assert table.count("cached") == 2
    assert f"{hard['metrics']['fmax_mhz']:.1f}" in table
    assert "Routing complete" in montbench("logs", hard["id"], home=tmp_path).stdout


def test_a_core_without_its_top_carry_gives_operands_and_a_waveform_and_no_figures(sqlite_site, monkeypatch):
    fault = next(erratum.fault for erratum in evidence("iddmm").errata if erratum.fault and erratum.fault.edits)
    faulty = edited({"mb_iddmm.v": library()["mb_iddmm"]}, fault.edits)["mb_iddmm.v"]
    monkeypatch.setitem(library(), "mb_iddmm", faulty)
    sqlite_site.worker(toolkit=Toolkit())

    run = montbench(
        "run", "-", "--format", "json", stdin="{algorithm: iddmm, modulus: secp256k1}", server=sqlite_site.url, status=1
    )

    (job,) = json.loads(run.stdout)
    found = {name: int(value, 16) for name, value in job["failure"]["details"].items()}
    assert (job["failure"]["kind"], job["checks"][0]["passed"], job["runs"]) == ("wrong_result", False, [])
    assert set(job["metrics"].values()) == {None}
    assert found["expected"] == raw_product(found["p"], found["x"], found["y"], 256) != found["got"]
    waveform = sqlite_site.client.artifact(job["id"], "simulate/waveform.vcd").decode()
    assert "out_data_o" in waveform
    assert waveform.count("\n#") > 2 * 305
    assert [stage.name for stage in sqlite_site.client.stages(job["id"])] == ["simulate"]


def test_ctrl_c_leaves_no_tool_and_the_next_run_goes_on(tmp_path):
    (path := tmp_path / "sweep.json").write_text(json.dumps(SMALL))
    with Process([*MONTBENCH, "run", path], tmp_path / "log", env=environment(home=tmp_path)) as run:
        eventually(lambda: placers(run), seconds=300)
        tools = run.descendants()

        run.process.send_signal(signal.SIGINT)

        assert run.process.wait(60) == 130
    assert not any(map(alive, tools))
    assert "Traceback" not in run.output()

    again = montbench("run", path, home=tmp_path)

    assert "succeeded" in again.stdout
    assert "synthesise" not in again.stderr


@pytest.mark.verify
def test_a_killed_service_finishes_its_sweep_at_the_next_start(tmp_path):
    env = environment(home=tmp_path, lease_s=3) | {"TMPDIR": str(tmp_path)}
    with Api(tmp_path / "log", env, [*MONTBENCH, "serve", "--workers", "2"]) as api, Client(api.url) as client:
        sweep = client.submit_sweep(SMALL | {"seeds": 3})
        eventually(lambda: placers(api), seconds=300)
        tools = api.descendants()

        api.kill()

        eventually(lambda: not any(map(alive, tools)))
        api.start()
        (job,) = client.wait(sweep, timeout=300).jobs
        attempts = {stage.name: stage.attempts for stage in client.stages(job.id)}
        assert [run.status for run in job.runs] == ["succeeded"] * 3
        assert (attempts["synthesise"], max(attempts.values())) == (1, 2)
    assert list(tmp_path.glob("montbench-worker-*")) == []


@pytest.mark.parametrize(
    ("arguments", "stdin", "settings", "status", "message"),
    [
        (
            ["-"],
            "{algorithm: iddmm, version: 5}",
            {},
            2,
            "version: 5 is not allowed. Allowed: 1, 2, 3, 4. Did you mean 4?",
        ),
        (["-"], "algorithm: [iddmm", {}, 2, "not valid YAML"),
        (["quikstart"], "", {}, 2, "Did you mean 'quickstart'?"),
        (["quickstart"], "", {"lease_s": "soon"}, 2, "MONTBENCH_LEASE_S"),
        (["quickstart"], "", {"database_url": "mysql://me:secret@db/x"}, 2, "MONTBENCH_DATABASE_URL is not"),
        (["quickstart"], "", {"yosys": "no-such-yosys"}, 3, "MONTBENCH_YOSYS names 'no-such-yosys'"),
        (["-"], "{algorithm: iddmm, labels: {site: moon}}", {}, 3, "the label site=moon"),
        (["-"], "{algorithm: llmonpro, version: 2}", {}, 0, "DSPs, and ecp5-85k has 156"),
    ],
)
def test_exit_statuses(tmp_path, arguments, stdin, settings, status, message):
    run = montbench("run", *arguments, stdin=stdin, status=status, home=tmp_path, **settings)

    assert message in run.stderr
    assert "secret" not in run.stderr


def test_a_remote_service_refuses_and_an_absent_one_is_unavailable(sqlite_site):
    assert "k: 0" in montbench("run", "-", stdin=json.dumps(JOB | {"k": 0}), server=sqlite_site.url, status=2).stderr
    sqlite_site.close()
    assert "Cannot reach" in montbench("run", "quickstart", server=sqlite_site.url, status=3).stderr


@pytest.mark.verify
@pytest.mark.parametrize("suite", ["quickstart", "shootout"])
def test_suite_routes(suite, tmp_path):
    jobs = json.loads(montbench("run", suite, "--format", "json", home=tmp_path).stdout)

    assert {job["status"] for job in jobs} == {"succeeded"}
    assert all(bool(job["metrics"]["dsps"]) == (job["spec"]["version"] in (2, 4)) for job in jobs)

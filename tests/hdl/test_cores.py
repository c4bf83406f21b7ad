"""One set of checks for every core, at the points that its own folder names."""

import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest

from montbench.hdl.catalogue import algorithms, evidence
from montbench.hdl.ports import Feedback
from montbench.hdl.sources import TOP, library, sources
from montbench.jobs.spec.effort import FEWEST_VECTORS, vector_count
from montbench.workers.stages.simulate.script import Script
from montbench.workers.stages.simulate.trace import read_trace
from montbench.workers.stages.simulate.vectors import verification_script
from support.cores import RUN_TIME, compiled, points
from support.data import known_powers, known_products


def results(simulator, script):
    trace = simulator.run(script)
    assert (trace.wrong_result() or trace.broken_protocol()) is None
    return [seen.result for seen in trace.products]


def check_cycles(name, config, contract, figures):
    proof = evidence(name)
    assert figures.cycles == contract.expected_cycles
    assert (figures.fewest_cycles == figures.cycles) == contract.constant_time
    for counted, published in (
        (figures.cycles, proof.source_cycles(config)),
        (figures.interval, proof.source_interval(config)),
    ):
        assert published is None or abs(counted - published) <= proof.tolerance(published)


def check_known_answers(simulator, contract, most):
    exponentiates = contract.operation == "exponentiation"
    cases = [
        case
        for case in (known_powers() if exponentiates else known_products())
        if 1 < case[0] < 2**contract.n_bits and not (exponentiates and case[2] >> contract.n_bits)
    ]
    cases = sorted(cases, key=lambda case: -case[0].bit_length())[:most]
    script = Script(contract)
    for p, a, b, _ in cases:
        script.product(p, a % p, b if exponentiates else b % p)
    scale = 0 if exponentiates else contract.r_exponent
    got = [(z << scale) % case[0] for z, case in zip(results(simulator, script), cases, strict=True)]
    assert cases
    assert got == [case[3] for case in cases]


def check_squarings(simulator, contract, length):
    p = contract.modulus or 2**contract.chain_bits - 3
    x = Random(1).randrange(p)
    script = Script(contract)
    script.chain(p, x, x, Feedback.BOTH, length, read_all=False)
    for _ in range(length):
        x = pow(x, x, p) if contract.operation == "exponentiation" else x * x * pow(2, -contract.r_exponent, p) % p
    assert results(simulator, script)[-1] % p == x


EVERY_OTHER = points("quick", step=2) + points("quick", pytest.mark.verify, skip=1, step=2)


@pytest.mark.parametrize(("name", "config"), EVERY_OTHER + points("full", pytest.mark.verify))
def test_core_is_right(name, config, tmp_path):
    assert algorithms()[name].refuse(config) is None
    core = algorithms()[name].core(config)
    simulator = compiled(core, tmp_path)
    vectors = vector_count(core, config.hard)

    figures = simulator.verify(verification_script(core.contract, vectors), waveform=False)

    assert figures.vectors == vectors
    check_cycles(name, config, core.contract, figures)
    # A core that is too slow for all the vectors of a job gets fewer of these too.
    share = vectors if vectors > FEWEST_VECTORS else 2
    if not config.modulus:
        check_known_answers(simulator, core.contract, share)
    check_squarings(simulator, core.contract, share)


@pytest.mark.parametrize(("name", "config"), points("exhaustive"))
def test_every_operand_at_the_smallest_width(name, config, tmp_path):
    core = algorithms()[name].core(config)
    contract = core.contract
    script = Script(contract)
    for p in range(3, 2**config.n_bits, 2):
        operands = range(contract.input_bound * p)
        for x, y in product(operands, range(2**config.n_bits) if contract.operation == "exponentiation" else operands):
            script.product(p, x, y)

    assert len(results(compiled(core, tmp_path), script)) == len(script.products) > 600


@pytest.mark.parametrize(("name", "config"), points("quick", first=1))
def test_in_icarus_it_keeps_the_handshakes_and_gives_no_unknown_value(name, config, tmp_path):
    core = algorithms()[name].core(config)
    files = sources(core) | {"mb_port_checker.v": library()["mb_port_checker"]}
    contract = core.contract
    shape = {name: getattr(contract, name) for name in ("operand_words", "constant_words", "result_words", "overlaps")}
    options = [f"-Picarus_host.{name.upper()}={int(value)}" for name, value in shape.items()]
    script = verification_script(core.contract, FEWEST_VECTORS)
    for file, text in {**files, "script.txt": script.text()}.items():
        (tmp_path / file).write_text(text)
    host = Path(__file__).with_name("icarus_host.v")

    subprocess.run(["iverilog", "-g2005", *options, "-o", "host", host, *files], cwd=tmp_path, check=True)
    broken_rule = subprocess.check_output(["vvp", "-n", "host"], cwd=tmp_path, text=True, timeout=300)

    assert "u_checker" not in broken_rule, broken_rule
    trace = read_trace(script, (tmp_path / "trace.txt").read_text())
    assert (trace.broken_protocol() or trace.wrong_result()) is None
    check_cycles(name, config, core.contract, trace.figures())


@pytest.mark.parametrize(
    ("name", "config"), points("quick", names=algorithms()) + points("exhaustive", names=algorithms())
)
def test_verilator_lint_is_clean(name, config, tmp_path):
    files = sources(algorithms()[name].core(config), TOP)
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    command = ["verilator", "--lint-only", "-Wall", "--default-language", "1364-2005", "--top-module", TOP, *files]

    lint = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (lint.returncode, lint.stderr) == (0, "")


@pytest.mark.parametrize("name", RUN_TIME)
def test_the_odd_widths_are_among_the_points(name):
    assert {255, 256, 381, 521} <= {config.n_bits for config in (*evidence(name).quick, *evidence(name).full)}

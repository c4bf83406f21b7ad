"""A real bitstream on the virtual board; and the physical board's path, with that board at the end of a bad cable."""

import json
import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count
from random import Random

import psutil
import pytest

from montbench.hdl.operations import operation_of
from montbench.workers.runtime.workspace import StageError, StoppedError, Workspace
from montbench.workers.stages.board import physical
from montbench.workers.stages.board.bench import Bench
from montbench.workers.stages.board.virtual import netlist
from montbench.workers.stages.board.virtual.board import powered
from support.boards import BAUD, BREAKOUT, SMALL, VECTORS, Cable, bitstream_order, build_for, built, checked_on
from support.servers import alive, eventually, program


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return built(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="module")
def checked(build, tmp_path_factory):
    """The result of a check on a virtual board, and the folder that holds that board."""
    workspace = build.copied_to(tmp_path_factory.mktemp("check"))
    # Only the bitstream can have been run.
    (workspace.folder / netlist.BOARD_NETLIST).unlink()
    # Under Python 3.12 and later, icebox_vlog warns of its own escapes.
    (noisy := tmp_path_factory.mktemp("bin") / "icebox_vlog").write_text(
        f'#!/bin/sh\necho "SyntaxWarning: invalid escape sequence" >&2\nexec {shutil.which("icebox_vlog")} "$@"\n'
    )
    noisy.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(noisy.parent), prepend=":")
        return checked_on(Bench(), workspace, build.order, "virtual-1"), workspace.folder


class Lab:
    """A worker's file with one board, whose programmer is a script and whose chip is the virtual one."""

    def __init__(self, folder, build, chip_folder, stack):
        self.folder, self._build, self._chip_folder, self._stack = folder, build, chip_folder, stack
        self.port, self.programmer, self._chips = folder / "tty", folder / "programmer", count()
        self.programs_with(f'echo "$@" >> {folder}/programmed')
        self.log = []

    def programs_with(self, script):
        self.programmer.write_text(f"#!/bin/sh\n{script}\n")
        self.programmer.chmod(0o755)

    @contextmanager
    def _chip(self, baud):
        (folder := self.folder / f"chip-{next(self._chips)}").mkdir()
        for name in ("chip", "circuit.txt"):
            shutil.copy(self._chip_folder / name, folder)
        with powered(Workspace(folder), baud) as line:
            end = os.open(line.port, os.O_RDWR | os.O_NOCTTY)
            yield end
            os.close(end)

    def chip(self, baud=BAUD):
        return self._stack.enter_context(self._chip(baud))

    def plug_in(self, baud=BAUD, **faults):
        return self._stack.enter_context(Cable(self.port, self.chip(baud), **faults))

    def check(self, order=None, name="work", stop=None):
        entry = {"board": BREAKOUT, "port": str(self.port), "id": "bench"}
        (file := self.folder / f"{name}.json").write_text(json.dumps({"boards": [entry], "chain_seconds": 0.001}))
        workspace = self._build.copied_to(self.folder / name)
        workspace.log, workspace.stop = self.log.append, stop or workspace.stop
        return checked_on(Bench(file), workspace, order or self._build.order, "bench")

    def failure(self, order=None):
        with pytest.raises(StageError) as raised:
            self.check(order)
        return raised.value.failure

    def fault(self, order=None):
        failure = self.failure(order)
        assert failure.kind == "infrastructure", failure
        return failure.message


@pytest.fixture
def lab(build, checked, tmp_path, monkeypatch):
    monkeypatch.setenv("MONTBENCH_OPENFPGALOADER", str(tmp_path / "programmer"))
    monkeypatch.setattr(physical, "cache_folder", lambda: tmp_path)
    # The chip is a process on a busy machine.
    monkeypatch.setattr(physical, "_TRIES", 11)
    monkeypatch.setattr(physical, "_REPLY_S", 0.03)
    monkeypatch.setattr(physical, "_RETURN_S", 0.2)
    with ExitStack() as stack:
        yield Lab(tmp_path, build, checked[1], stack)


@pytest.fixture
def impatient(lab, monkeypatch):
    monkeypatch.setattr(physical, "_TRIES", 6)
    return lab


def after(requests, action):
    """For `to_board`: acts once, when that many requests have passed."""
    seen = count()
    return lambda data: (next(seen) == requests and action(), data)[1]


def test_the_bitstream_passes_and_its_cycles_are_those_of_simulation(build, checked):
    result, _ = checked

    assert (result.ran, result.note, build.order.bitstream.clock_mhz) == ("bitstream", None, 12)
    assert result.cycles == build.order.simulation.cycles == build.order.contract.expected_cycles
    assert result.vectors > 10 * VECTORS


def test_a_changed_lut_in_the_bitstream_is_a_wrong_result_with_its_operands(build, tmp_path):
    workspace = build.copied_to(tmp_path)
    # The LUT is one that feeds the quotient digit.
    (module,) = json.loads(build.workspace.read("routed.json"))["modules"].values()
    bel = next(
        cell["attributes"]["NEXTPNR_BEL"]
        for name, cell in sorted(module["cells"].items())
        if "u_datapath.q_" in name and cell["parameters"]["DFF_ENABLE"] == "1"
    )
    x, y, place = (int(part.lstrip("XYlc")) for part in bel.split("/"))
    subprocess.run([program("iceunpack"), "bitstream.bin", "a.asc"], cwd=tmp_path, check=True)
    lines = workspace.read("a.asc").splitlines()
    first = lines.index(f".logic_tile {x} {y}") + 1 + 2 * place
    # Columns 36 to 43 of a cell's two rows are its truth table.
    for row in (first, first + 1):
        lines[row] = lines[row][:36] + lines[row][36:44].translate(str.maketrans("01", "10")) + lines[row][44:]
    workspace.write({"a.asc": "\n".join(lines) + "\n"})
    subprocess.run([program("icepack"), "a.asc", "bitstream.bin"], cwd=tmp_path, check=True)

    with pytest.raises(StageError) as raised:
        checked_on(Bench(), workspace, build.order, "virtual-1")

    failure = raised.value.failure
    p, x, y, expected, got = (int(failure.details[name], 16) for name in ("p", "x", "y", "expected", "got"))
    assert (failure.kind, expected) == (
        "wrong_result",
        operation_of(build.order.contract).expected(build.order.contract, p, x, y),
    )
    assert got != expected


def test_a_damaged_bitstream_is_refused_as_a_chip_would_refuse_it(build, tmp_path):
    workspace = build.copied_to(tmp_path)
    data = bytearray((tmp_path / "bitstream.bin").read_bytes())
    data[5000] ^= 1
    (tmp_path / "bitstream.bin").write_bytes(data)

    with pytest.raises(StageError, match="refuses the bitstream") as raised:
        checked_on(Bench(), workspace, build.order, "virtual-1")

    assert raised.value.failure.kind == "infrastructure"


def test_without_icestorm_the_netlist_is_run_and_the_result_says_so(build, tmp_path, monkeypatch):
    monkeypatch.setattr(netlist, "UNPACKERS", ("iceunpack", "absent-icebox_vlog"))

    result = checked_on(Bench(), build.copied_to(tmp_path), build.order, "virtual-1")

    assert (result.ran, result.cycles) == ("netlist", build.order.simulation.cycles)
    assert "ran the netlist, and not the bitstream: this worker lacks iceunpack" in result.note


def test_a_physical_board_is_programmed_to_sram_and_then_checked(lab, build):
    lab.plug_in()

    result = lab.check()

    assert (lab.folder / "programmed").read_text() == "--board ice40_generic --write-sram bitstream.bin\n"
    assert (result.ran, result.cycles) == ("bitstream", build.order.simulation.cycles)
    assert result.vectors > VECTORS


def test_the_previous_jobs_bitstream_never_passes(lab, build):
    """The programmer reports success, and has done nothing. The circuits differ only in their clock."""
    lab.plug_in()
    following = build_for(bitstream_order(job=SMALL, target_mhz=24)[0], "the same tools").figures

    message = lab.fault(build.order.model_copy(update={"bitstream": following}))

    assert f"another bitstream ({build.order.bitstream.identity}, not {following.identity})" in message


def test_dropped_corrupted_and_stray_bytes_cost_only_repeats(lab, checked):
    random, spoilt = Random(1), []

    def spoil(data):
        out = bytearray()
        for byte in data:
            changes = ([], [byte ^ 1 << random.randrange(8)], [0xC0, byte], [0xDB, byte], [byte, 0])
            spoilt.append(random.random() < 0.01)
            out += bytes(random.choice(changes) if spoilt[-1] else [byte])
        return bytes(out)

    lab.plug_in(to_board=spoil, to_host=spoil)

    assert lab.check().cycles == checked[0].cycles
    assert sum(spoilt) > 20
    assert "Requests repeated: 0" not in "".join(lab.log)


def test_a_request_that_comes_twice_is_carried_out_once(lab, checked):
    """A second product with feedback would give another result."""
    lab.plug_in(to_board=lambda data: data * 2)

    assert lab.check().cycles == checked[0].cycles


def test_a_silent_board_is_a_fault_of_infrastructure(impatient):
    impatient.plug_in(to_host=lambda _: b"")

    assert "is silent" in impatient.fault()


def test_a_garbled_board_is_a_fault_of_infrastructure(impatient):
    impatient.plug_in(to_host=lambda data: bytes(byte ^ 0x10 for byte in data))

    assert "are garbled" in impatient.fault()


def test_a_board_at_another_baud_rate_does_not_answer(impatient):
    impatient.plug_in(baud=BAUD * 9 // 10)

    assert "is silent" in impatient.fault()


def test_a_board_that_vanishes_in_mid_check_is_a_fault_of_infrastructure(lab):
    cable = lab.plug_in(to_board=after(30, lambda: cable.pull()))

    assert "vanished" in lab.fault()


def test_a_board_that_restarts_in_mid_check_is_not_taken_for_a_wrong_core(lab):
    restarted = lab.chip()
    cable = lab.plug_in(to_board=after(30, lambda: setattr(cable, "far_end", restarted)))

    assert "restarted during the check" in lab.fault()


def test_an_unplugged_board_is_not_programmed(lab):
    assert f"is not plugged in: there is no {lab.port}" in lab.fault()
    assert not (lab.folder / "programmed").exists()


def test_a_programmer_that_fails_is_a_fault_of_infrastructure(lab):
    lab.plug_in()
    lab.programs_with("echo 'JTAG init failed'; exit 1")

    assert "could not be programmed. openFPGALoader says: JTAG init failed" in lab.fault()


def test_a_programmer_that_hangs_is_ended(lab, monkeypatch):
    monkeypatch.setattr(physical, "_PROGRAM_S", 0)
    lab.plug_in()
    lab.programs_with(f"echo $$ > {lab.folder}/pid; exec sleep 600")

    assert "could not be programmed: openFPGALoader did not finish within 2 s" in lab.fault()
    assert not (lab.folder / "pid").exists() or not psutil.pid_exists(int((lab.folder / "pid").read_text()))


def test_other_cycles_than_in_simulation_are_a_wrong_result(lab, build):
    lab.plug_in()
    cycles = build.order.simulation.cycles
    for fewest, most in ((cycles - 1, cycles - 1), (cycles, cycles + 1)):
        simulation = build.order.simulation.model_copy(update={"cycles": most, "fewest_cycles": fewest})

        failure = lab.failure(build.order.model_copy(update={"simulation": simulation}))

        assert failure.kind == "wrong_result"
        assert f"took {cycles} cycles on the board, and {most} in simulation" in failure.message


def test_a_check_that_has_lost_its_lease_keeps_the_next_one_off_the_board_until_it_has_stopped(lab):
    lab.plug_in()
    log = lab.folder / "programmed"
    lab.programs_with(f"[ -e {log} ] && exit; echo $$ > {log}; exec sleep 600")
    lost = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(lab.check, name="first", stop=lost)
        programmer = psutil.Process(int(eventually(lambda: log.exists() and log.read_text())))
        second = pool.submit(lab.check, name="second")

        with pytest.raises(TimeoutError):
            second.result(1.5)
        assert sum(line.startswith("$ openFPGALoader") for line in lab.log) == 1
        lost.set()

        assert isinstance(first.exception(), StoppedError)
        assert second.result().vectors > VECTORS
    assert not alive(programmer)

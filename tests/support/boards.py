"""Builds bitstreams for tests, and checks them."""

import os
import select
import shutil
import threading
import tty
from dataclasses import dataclass
from pathlib import Path

from montbench.hdl.sources import sources
from montbench.jobs.basics.digests import content_digest
from montbench.jobs.catalogue.boards import boards
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.spec.sweep import expand_job
from montbench.jobs.stages.build import BitstreamOrder
from montbench.jobs.stages.check import BoardOrder
from montbench.workers.exporting.export import vendor_toolchains
from montbench.workers.runtime.tools import digest_of
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.board.board_check import HarnessCheck
from montbench.workers.stages.board.harness import board_build
from montbench.workers.stages.board.link import open_link
from montbench.workers.stages.board.virtual.board import powered
from montbench.workers.stages.board.virtual.netlist import circuit_of, harness_ports
from montbench.workers.stages.simulate.simulator import Simulator
from montbench.workers.stages.simulate.vectors import verification_script
from montbench.workers.toolchains.open.bitstream import OpenBitstreams
from montbench.workers.toolchains.open.families import FAMILIES

BREAKOUT = "ice40-hx8k-breakout"
SMALL = {"algorithm": "iddmm", "n_bits": 32, "k": 4, "version": 3}
VECTORS = 50
BAUD = 1_000_000


def bitstream_order(board=BREAKOUT, job=SMALL, **changes):
    """The order, and the core's sources."""
    core, kind = expand_job(job).jobs[0].core(), boards()[board]
    files = sources(core)
    fields = {"design": None, "contract": core.contract, "device": find_device(kind.device), "board": kind}
    fields |= {"files": {name: digest_of([text]) for name, text in files.items()}, "virtual": True, "target_mhz": None}
    return BitstreamOrder(**fields | changes), files


@dataclass(frozen=True)
class Built:
    workspace: Workspace
    order: BoardOrder

    def copied_to(self, folder: Path) -> Workspace:
        """A workspace with only what the build hands on."""
        folder.mkdir(exist_ok=True)
        for name in self.workspace.products:
            shutil.copy(self.workspace.folder / name, folder)
        return Workspace(folder)


def check_order(workspace, order, files, bitstream, vectors=VECTORS):
    """For what was built from this order, with the figures of a real simulation."""
    workspace.write(files)
    script = verification_script(order.contract, vectors)
    simulation = Simulator(workspace, list(files)).verify(script, waveform=False)
    return board_order(workspace, order, bitstream, simulation, vectors)


def board_order(workspace, order, bitstream, simulation=None, vectors=0):
    """The order that follows a build, with the files that the build hands on."""
    facts = {"modulus": None, "vectors": vectors, "simulation": simulation, "bitstream": bitstream}
    built = {name: content_digest((workspace.folder / name).read_bytes()) for name in workspace.products}
    return BoardOrder(**dict(order) | facts | {"stage": "check", "files": order.files | built})


def built(folder, board=BREAKOUT, job=SMALL, replaced=None, **changes):
    """`replaced` has other texts for some of the core's files."""
    order, files = bitstream_order(board, job, **changes)
    files |= replaced or {}
    workspace = Workspace(folder)
    workspace.write(files)
    return Built(workspace, check_order(workspace, order, files, OpenBitstreams().run(workspace, order)))


def examined(workspace, order, read):
    """The exam of a circuit that has not been through synthesis. `read` is Yosys's command for it."""
    workspace.write({"circuit.txt": circuit_of(workspace, order, read, harness_ports(order.board))})
    with powered(workspace, BAUD) as line, open_link(workspace, line) as link:
        return HarnessCheck(workspace, order, link).run(chain_clocks=20 * order.simulation.cycles + 10_000)


class Cable:
    """A serial port at `path` that leads to another, with `to_board` and `to_host` changing what passes."""

    def __init__(self, path, far_end, to_board=bytes, to_host=bytes):
        self.path, self.far_end, self._to_board, self._to_host = path, far_end, to_board, to_host
        self._pulled = threading.Event()
        self._thread = threading.Thread(target=self._carry, daemon=True)

    def __enter__(self):
        self._near, self._held = os.openpty()
        tty.setraw(self._held)
        self.path.symlink_to(os.ttyname(self._held))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.pull()
        self._thread.join()

    def pull(self):
        self._pulled.set()

    def _carry(self):
        while not self._pulled.is_set():
            for end in select.select([self._near, self.far_end], [], [], 0.05)[0]:
                if end == self._near:
                    data = self._to_board(os.read(end, 4096))
                    os.write(self.far_end, data)
                    break
                os.write(self._near, self._to_host(os.read(end, 4096)))
        self.path.unlink()
        os.close(self._near)
        os.close(self._held)


def checked_on(bench, workspace, order, board):
    workspace.board = board
    return bench.run(workspace, order)


def build_for(order, tools):
    return board_build(order, board_format(order.device), tools)


def board_format(device):
    builder = FAMILIES[device.family] if device.has_open_flow else vendor_toolchains()[device.toolchains[0]]
    return builder.board_format

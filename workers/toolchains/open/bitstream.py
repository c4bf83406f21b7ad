"""Bitstreams for Lattice boards, by Yosys and nextpnr: a core in the harness, or a design's own top."""

import json
from collections.abc import Sequence

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import find_device
from ....jobs.stages.build import Bitstream, BitstreamOrder
from ....jobs.stages.elaborate import ELABORATED, ELABORATED_TOP
from ....jobs.stages.synthesise import NETLIST
from ...runtime.runner import Runner
from ...runtime.tools import yowasp
from ...runtime.workspace import StageError, Workspace
from ...stages.board.harness import BOARD_TOP, BoardBuild, board_build, missed_timing
from ...stages.board.packing import run_packer
from ...stages.board.virtual.netlist import BOARD_NETLIST
from ...stages.elaborate import stage as elaboration
from ...stages.netlists import FLATTEN
from .. import specimens
from . import steps
from .families import FAMILIES
from .families.base import Packing
from .flow import OpenFlow
from .limits import limits_in_use
from .modes import unwritten_modes
from .strategies import STRATEGIES

# A placement that misses timing by less than this share is tried again.
_NEAR_MISS = 0.15
_SEEDS = (1, 2, 3)
_PLACED = "placed.txt"


class OpenBitstreams(Runner):
    name = "bitstream"

    @property
    def optional(self) -> bool:
        """It needs the very tools of the open flow, which says so where they are missing."""
        return True

    def identities(self) -> list[Identity]:
        return [self._identity_beside(flow) for flow in OpenFlow().identities()]

    def _identity_beside(self, flow: Identity) -> Identity:
        # The front end reads a design's own top, and the packer comes in the wheel of nextpnr.
        (reader,) = elaboration.FrontEnd().identities()
        family = FAMILIES[flow.families[0]]
        decides = [flow.digest, reader.digest, yowasp(f"nextpnr-{family.name}").build, repr((family.packing, _SEEDS))]
        decides += _board_arguments(family.packing, ["pins"], 50)
        decides += specimens.harness_texts(find_device(family.specimen_parts[0]), family.board_format)
        return self.identity(decides, reader.tools | flow.tools, flow.families)

    def run(self, workspace: Workspace, order: BitstreamOrder) -> Bitstream:
        family = FAMILIES[order.device.family]
        own = next(identity for identity in self.identities() if family.name in identity.families)
        build = board_build(order, family.board_format, own.digest)
        top = _synthesise(workspace, order, build)
        remark = _place(workspace, order, build)
        run_packer(workspace, family.name, family.packing.program, [*family.packing.options, _PLACED, build.bitstream])
        workspace.hand_on(build.bitstream)
        netlist = json.loads(workspace.read(NETLIST))["modules"][top]
        (routed,) = json.loads(workspace.read(steps.ROUTED))["modules"].values()
        notes = [build.figures.note, remark, *(caveat.message for caveat in unwritten_modes(netlist, routed))]
        if order.virtual:
            if family.configure:
                family.configure(netlist, routed, workspace.read(_PLACED))
                notes.insert(0, "The netlist's blocks had the settings of the bitstream.")
            workspace.write({BOARD_NETLIST: json.dumps(netlist)})
            workspace.hand_on(BOARD_NETLIST)
        note = " ".join(filter(None, notes))
        return build.figures.model_copy(update={"note": note or None})


def _synthesise(workspace: Workspace, order: BitstreamOrder, build: BoardBuild) -> str:
    """Leaves `NETLIST`, and returns the name of its top module."""
    workspace.write(build.files)
    workspace.keep(f"{BOARD_TOP}.v", *(name for name in build.constraints if name in build.files))
    top, files = build.top, [*(name for name in order.files if "/" not in name), *build.sources]
    if order.design and order.design.board_test:
        own = order.design.but(top=build.top, defines=order.design.defines | build.defines)
        elaboration.read_only(workspace, own, order.params)
        top, files = ELABORATED_TOP, [ELABORATED]
    script = steps.synthesis_script(files, top, order.device, order.strategy)
    steps.run_yosys(workspace, [*script, *FLATTEN, f"write_json {NETLIST}"])
    return top


def _place(workspace: Workspace, order: BitstreamOrder, build: BoardBuild) -> str | None:
    """Leaves a placement that meets timing, and says which of its paths nextpnr could not time."""
    family, mhz = FAMILIES[order.device.family], build.figures.clock_mhz
    arguments = [*_board_arguments(family.packing, build.constraints, mhz), *STRATEGIES[order.strategy].placement]
    remark = " That includes the harness." if build.top == BOARD_TOP else ""
    best = 0.0
    for seed in _SEEDS:
        steps.place_and_route(workspace, order.device, [*arguments, "--seed", str(seed)], remark)
        (placed,) = json.loads(workspace.read(steps.ROUTED))["modules"].values()
        cells = placed["cells"].values()
        allowed = [limit.mhz / mhz for limit in limits_in_use(order.device, cells)]
        share = min([_timing_share(workspace, build), *allowed])
        if share >= 1:
            kinds = {cell["type"] for cell in cells} & {family.dsp, "ICESTORM_SPRAM", "ALU54B"}
            blocks = " and ".join(
                sorted("multipliers" if kind == family.dsp else kind for kind in kinds - family.timed)
            )
            return f"nextpnr does not time paths through the {blocks} of {order.device.name}." if blocks else None
        best = max(best, share)
        if share < 1 - _NEAR_MISS:
            break
    raise missed_timing(order, build, best * mhz)


def _board_arguments(packing: Packing, constraints: Sequence[str], mhz: float) -> list[str]:
    # nextpnr works out what a PLL gives. `--freq` is for a clock that it knows nothing of.
    return [packing.constraints_option, *constraints, packing.placed_option, _PLACED, "--freq", f"{mhz:g}"]


def _timing_share(workspace: Workspace, build: BoardBuild) -> float:
    """What the worst clock reaches, over what it must."""
    clocks = json.loads(workspace.read(steps.REPORT)).get("fmax", {}).values()
    if not clocks:
        raise StageError("tool", "nextpnr timed no clock in the bitstream, so it is not used.")
    # In the harness no clock is slower than the core's, whatever nextpnr has made of the constraints.
    least = build.figures.clock_mhz if build.top == BOARD_TOP else 0
    return min(clock["achieved"] / max(least, clock["constraint"]) for clock in clocks)

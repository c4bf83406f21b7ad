"""Fixed orders, which are never run. The scripts that a toolchain writes for them are part of its identity.

So an edit that changes a script empties that toolchain's cache, and any other edit leaves it. A new kind of script, or
a new branch in one, needs a specimen that reaches it.
"""

from collections.abc import Iterator

from ...hdl.description import Contract
from ...hdl.sources import without_comments
from ...jobs.basics.digests import content_digest
from ...jobs.catalogue.boards import Board
from ...jobs.catalogue.devices import Device, family_options
from ...jobs.designs.design import Design
from ...jobs.designs.top import Port, Top
from ...jobs.stages.build import BitstreamOrder
from ..stages.board.harness import board_build
from ..stages.board.pins import BoardFormat

TOP = Top(
    module="specimen",
    ports=(
        Port(name="clk", direction="input", width=1),
        Port(name="slow", direction="input", width=1),
        Port(name="a", direction="input", width=2, clock="clk"),
        Port(name="input", direction="input", width=1, clock="slow", falling=True),
        Port(name="z", direction="output", width=2, clock="clk"),
        Port(name="pad", direction="inout", width=1, clock="slow"),
    ),
    clocks=("clk", "slow"),
)
CLOCKLESS_TOP = Top(
    module="specimen",
    ports=(Port(name="a", direction="input", width=1), Port(name="z", direction="output", width=1)),
    clocks=(),
)
PARAMETERS = {"WIDTH": "8"}
_CLOCKS = b"""create_clock -name fast -period 10 -waveform {0 4} [get_ports clk]
create_clock -name slow -period 30 [get_ports slow]
"""
CONTENTS = {
    "rtl/a.v": b"",
    "rtl/b.vhd": b"",
    "rom.mem": b"0",
    "clocks.sdc": _CLOCKS + b"set_clock_groups -asynchronous -group fast -group slow\n",
    "clocks.ucf": b'NET "clk" TNM_NET = "clk";\nTIMESPEC "TS_clk" = PERIOD "clk" 10 ns HIGH 40%;\n',
}
DESIGN = Design(
    name=TOP.module,
    top=TOP.module,
    sources=("rtl/a.v", "rtl/b.vhd"),
    include_dirs=("rtl",),
    defines={"PLAIN": "", "ROM": "rom.mem"},
    constraints=("clocks.sdc", "clocks.ucf"),
    files={path: content_digest(content) for path, content in CONTENTS.items()},
)
_OTHER_CLOCKS = {
    "clocks.sdc": _CLOCKS + b"set_false_path -from [get_clocks fast] -to [get_clocks slow]\n",
    "clocks.ucf": b'NET "clk" TNM_NET = "clk";\nTIMESPEC "TS_clk" = PERIOD "clk" 100 MHz LOW 40%;\n',
}
# For a vendor's tool: each design with its top and its files. The last has no constraints, like a built-in core.
DESIGNS = (
    (DESIGN, TOP, CONTENTS),
    (DESIGN, TOP, CONTENTS | _OTHER_CLOCKS),
    (DESIGN.but(constraints=()), CLOCKLESS_TOP, CONTENTS),
)
_BOARD = {"name": "specimen", "uart": {"rx": "A2", "tx": "A3"}, "programmer": {}}
_OSCILLATOR = {"pin": "A1", "mhz": 50}


def harness_texts(device: Device, form: BoardFormat) -> Iterator[str]:
    """The harness, its top and its pins, as they are written for this part with each way to make the clock."""
    clocks = [(_OSCILLATOR | {"negative_pin": "B1"}, 50)]
    if "pll" in family_options(device.family):
        # Only the open flow halves a clock that is too slow for the PLL.
        clocks += [(_OSCILLATOR, 40), (_OSCILLATOR | {"pll_pad": True}, 2 if device.has_open_flow else 40)]
    for clock, target_mhz in clocks:
        order = BitstreamOrder(
            files={},
            design=None,
            contract=Contract(n_bits=16, r_exponent=16, expected_cycles=20, chain_bits=16),
            device=device,
            board=Board.model_validate(_BOARD | {"device": device.name, "clock": clock}),
            virtual=False,
            target_mhz=target_mhz,
        )
        yield from map(without_comments, board_build(order, form, "", identity="0").files.values())

"""All that a toolchain needs, beside the core, to make a bitstream for a board."""

from dataclasses import dataclass

from ....hdl.description import Contract
from ....hdl.sources import library
from ....jobs.basics.digests import json_digest
from ....jobs.designs.design import FOLDER
from ....jobs.stages.build import Bitstream, BitstreamOrder
from ...runtime.workspace import StageError
from .clocking import Clocking, line_speed, plan_clock
from .pins import CLOCK, NEGATIVE_CLOCK, RX, TX, BoardFormat

BOARD_TOP = "mb_board"
# A design's own top gets the identity as this macro, and its test command as this variable.
IDENTITY = "MONTBENCH_IDENTITY"
IDENTITY_BYTES = 16
COUNTER_BITS = 32


@dataclass(frozen=True)
class BoardBuild:
    """Write `files`, build `top` from `sources` and the core under `constraints`, and hand on `bitstream`."""

    top: str
    files: dict[str, str]
    sources: tuple[str, ...]
    constraints: tuple[str, ...]
    # For a design's own top, which is built from the design's own sources and with its parameters.
    defines: dict[str, str]
    bitstream: str
    figures: Bitstream


def board_build(order: BitstreamOrder, form: BoardFormat, tools: str, identity: str | None = None) -> BoardBuild:
    """What to build for an order. `tools` is the digest of the runner. Raises `StageError` for an impossible clock."""
    # A virtual board gets the very bitstream that a physical one would.
    inputs = order.model_dump(mode="json", exclude={"virtual"})
    identity = identity or json_digest([tools, inputs])[: 2 * IDENTITY_BYTES]
    board = order.board
    if own := order.design and order.design.board_test:
        note = "The design's own top and test command were used; the clock is that of the board's oscillator."
        figures = Bitstream(identity=identity, clock_mhz=board.clock.mhz, note=note)
        defines = {IDENTITY: f"{8 * IDENTITY_BYTES}'h{identity}"}
        return BoardBuild(own.top, {}, (), (f"{FOLDER}/{own.pins}",), defines, form.bitstream, figures)

    clocking = plan_clock(board, order.device, order.target_mhz, order.routed_mhz)
    sources = _harness_sources() | {f"{BOARD_TOP}.v": _top(order, form, clocking, identity)}
    constraints = form.constraints(board)
    figures = Bitstream(identity=identity, clock_mhz=clocking.mhz)
    return BoardBuild(BOARD_TOP, sources | constraints, (*sources,), (*constraints,), {}, form.bitstream, figures)


def missed_timing(order: BitstreamOrder, build: BoardBuild, achieved_mhz: float | None) -> StageError:
    """A wrong answer from such a bitstream would be blamed on the design, and a right one would prove nothing."""
    reached = f": it reaches {achieved_mhz:.1f} MHz" if achieved_mhz else ""
    remedy = "Give a lower `target_mhz`." if build.top == BOARD_TOP else "Give the design's own top a slower clock."
    return StageError(
        "tool",
        f"The bitstream for {order.board.name} misses timing at {build.figures.clock_mhz:g} MHz{reached}, "
        f"so it is not used. {remedy}",
    )


def patience_bits(contract: Contract) -> int:
    """The harness waits 2 to this power clocks for the core, which is longer than the simulated host does."""
    return (4 * contract.expected_cycles + 4096 * (contract.result_words + contract.constant_words)).bit_length()


def _harness_sources() -> dict[str, str]:
    return {f"{name}.v": text for name, text in sorted(library().items()) if name.startswith("mb_harness")}


def _top(order: BitstreamOrder, form: BoardFormat, clocking: Clocking, identity: str) -> str:
    board, contract = order.board, order.contract
    assert contract
    if contract.expected_cycles >> COUNTER_BITS:
        raise StageError("source", f"The counter on the chip cannot count {contract.expected_cycles} cycles.")
    differential = board.clock.negative_pin and form.differential_buffer
    inputs = [CLOCK, *([NEGATIVE_CLOCK] if differential else []), RX]
    body = [
        "wire oscillator, fast, locked;",
        f"{differential} u_input (.I({CLOCK}), .IB({NEGATIVE_CLOCK}), .O(oscillator));"
        if differential
        else f"assign oscillator = {CLOCK};",
        clocking.pll.instance(clocking.setting, board)
        if clocking.pll and clocking.setting
        else "assign {fast, locked} = {oscillator, 1'b1};",
    ]
    if count := clocking.halvings:
        body += [f"reg [{count - 1}:0] slow_q = {count}'d0;", "always @(posedge fast) slow_q <= slow_q + 1'b1;"]
    baud, divisor = line_speed(board, clocking.mhz)
    body.append(f"""mb_harness #(
    .DIVISOR({divisor}), .PATIENCE({patience_bits(contract)}), .IDENTITY({8 * IDENTITY_BYTES}'h{identity}),
    .OPERAND_WORDS({contract.operand_words}), .CONSTANT_WORDS({contract.constant_words}),
    .RESULT_WORDS({contract.result_words})
  ) u_harness (.clk_i({f"slow_q[{count - 1}]" if count else "fast"}), .locked_i(locked), .rx_i({RX}), .tx_o({TX}));""")
    return (
        f"// For {board.name}: the core runs at {clocking.mhz:g} MHz, and the serial line at {baud} baud.\n"
        f"module {BOARD_TOP} ({', '.join(f'input wire {name}' for name in inputs)}, output wire {TX});\n"
        + "".join(f"  {line}\n" for line in body)
        + "endmodule\n"
    )

"""A board's pins and its clock, for each toolchain's constraints. `Board` admits no text that a script could run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ....jobs.catalogue.boards import Board

# The ports of the board's top module.
CLOCK, NEGATIVE_CLOCK, RX, TX = "clk_i", "clk_n_i", "rx_i", "tx_o"
BITSTREAM = "bitstream"


@dataclass(frozen=True)
class BoardFormat:
    """How a toolchain is told a board's pins, and what it calls the bitstream."""

    constraints: Callable[[Board], dict[str, str]]
    suffix: str
    # The primitive that makes one clock of a differential pair, if the tool does not put it in by itself.
    differential_buffer: str | None = None

    @property
    def bitstream(self) -> str:
        return f"{BITSTREAM}.{self.suffix}"


def pinned_ports(board: Board, default: str) -> list[tuple[str, str, str]]:
    """The ports of the top module, each with its pin and its I/O standard."""
    clock, uart = board.clock, board.uart
    return [
        (CLOCK, clock.pin, clock.standard or default),
        *([(NEGATIVE_CLOCK, clock.negative_pin, clock.standard or default)] if clock.negative_pin else []),
        (RX, uart.rx, uart.standard or default),
        (TX, uart.tx, uart.standard or default),
    ]


def serial_timing(board: Board) -> tuple[str, ...]:
    return (
        f"create_clock -name oscillator -period {1000 / board.clock.mhz:.3f} [get_ports {CLOCK}]",
        f"set_false_path -from [get_ports {RX}]",
        f"set_false_path -to [get_ports {TX}]",
    )


def lines(*texts: str) -> str:
    return "\n".join(texts) + "\n"


def bitstream_in(files: Iterable[str]) -> str:
    """The bitstream among the files that a build has handed on."""
    return next(name for name in files if name.startswith(f"{BITSTREAM}."))

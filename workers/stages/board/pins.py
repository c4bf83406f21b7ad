"""A board's pins and its clock, as each toolchain's constraints. `Board` admits no text that a script could run."""

from collections.abc import Callable
from dataclasses import dataclass

from ....jobs.catalogue.boards import Board
from ....jobs.catalogue.devices import Device
from ....jobs.catalogue.toolchains import OPEN_FLOW

# The ports of the board's top module.
CLOCK, NEGATIVE_CLOCK, RX, TX = "clk_i", "clk_n_i", "rx_i", "tx_o"


@dataclass(frozen=True)
class Format:
    """What one flow reads its constraints from, and what its bitstream is called."""

    constraints: Callable[[Board], dict[str, str]]
    bitstream: str


def _ports(board: Board, default: str) -> list[tuple[str, str, str]]:
    """Each with its pin and its I/O standard."""
    clock, uart = board.clock, board.uart
    return [
        (CLOCK, clock.pin, clock.standard or default),
        *([(NEGATIVE_CLOCK, clock.negative_pin, clock.standard or default)] if clock.negative_pin else []),
        (RX, uart.rx, uart.standard or default),
        (TX, uart.tx, uart.standard or default),
    ]


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"


def _pcf(board: Board) -> dict[str, str]:
    places = (f"set_io {port} {pin}" for port, pin, _ in _ports(board, ""))
    return {"board.pcf": _text(*places, f"set_frequency {CLOCK} {board.clock.mhz}")}


def _lpf(board: Board) -> dict[str, str]:
    places = (
        f'LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE={standard};'
        for port, pin, standard in _ports(board, "LVCMOS33")
    )
    return {"board.lpf": _text(*places, f'FREQUENCY PORT "{CLOCK}" {board.clock.mhz} MHZ;')}


def _timing(board: Board) -> tuple[str, ...]:
    return (
        f"create_clock -name oscillator -period {1000 / board.clock.mhz:.3f} [get_ports {CLOCK}]",
        f"set_false_path -from [get_ports {RX}]",
        f"set_false_path -to [get_ports {TX}]",
    )


def _xdc(board: Board) -> dict[str, str]:
    places = (
        f"set_property -dict {{PACKAGE_PIN {pin} IOSTANDARD {{{standard}}}}} [get_ports {port}]"
        for port, pin, standard in _ports(board, "LVCMOS33")
    )
    return {"board.xdc": _text(*places, *_timing(board))}


def _qsf(board: Board) -> dict[str, str]:
    # Quartus makes the negative half of a pair itself, and names it after the positive one.
    names = {NEGATIVE_CLOCK: f'"{CLOCK}(n)"'}
    places = (
        f"set_location_assignment PIN_{pin} -to {names.get(port, port)}\n"
        f'set_instance_assignment -name IO_STANDARD "{standard}" -to {names.get(port, port)}'
        for port, pin, standard in _ports(board, "3.3-V LVTTL")
    )
    unused = 'set_global_assignment -name RESERVE_ALL_UNUSED_PINS_WEAK_PULLUP "AS INPUT TRI-STATED WITH WEAK PULL-UP"'
    return {
        "board.qsf": _text(*places, unused),
        "board.sdc": _text(*_timing(board), "derive_pll_clocks", "derive_clock_uncertainty"),
    }


_FORMATS = {
    "ice40": Format(_pcf, "bitstream.bin"),
    "ecp5": Format(_lpf, "bitstream.bit"),
    "vivado": Format(_xdc, "bitstream.bit"),
    "quartus": Format(_qsf, "bitstream.rbf"),
}


def format_for(device: Device) -> Format:
    return _FORMATS[device.family if OPEN_FLOW in device.toolchains else device.toolchains[0]]

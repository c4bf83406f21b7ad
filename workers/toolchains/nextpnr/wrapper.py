"""The timing wrapper: a register before each input and after each output, so that every port path is timed.

It is made of flip-flop primitives alone, and joins the core only after synthesis, so it cannot change the core's logic.
"""

from ....hdl.ports import CLOCK, PORTS
from ....hdl.sources import TOP

WRAPPER = "mb_timing"
# Every cell of the wrapper starts with this, and no cell of the core does, since those are under `u_core`.
CELL_PREFIX = "wrapper_"


def timing_wrapper(flip_flop: str, depth: int = 1) -> str:
    """Verilog with `depth` registers per port bit. The inputs form one shift register, so that one pin feeds them."""
    wires: list[str] = []
    cells: list[str] = []

    def registered(signal: str) -> str:
        for _ in range(depth):
            name = f"{CELL_PREFIX}{len(cells)}"
            wires.append(f"wire {name}_q;")
            cells.append("(* keep *) " + flip_flop.format(name=name, d=signal, q=f"{name}_q"))
            signal = f"{name}_q"
        return signal

    connections = [f".{CLOCK.name}({CLOCK.name})"]
    chain = "serial_i"
    for port in PORTS:
        if port.is_input and port != CLOCK:
            bits = [chain := registered(chain) for _ in range(port.width)]
            connections.append(f".{port.name}({{{', '.join(reversed(bits))}}})")
        elif not port.is_input:
            wires.append(f"wire [{port.width - 1}:0] {port.name};")
            connections.append(f".{port.name}({port.name})")
            for bit in range(port.width):
                registered(f"{port.name}[{bit}]")
    body = "\n  ".join([*wires, *cells, f"{TOP} u_core ({', '.join(connections)});"])
    return f"module {WRAPPER} (input wire {CLOCK.name}, input wire serial_i);\n  {body}\nendmodule\n"

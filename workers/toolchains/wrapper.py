"""The timing wrapper: a register before each input and after each output, so that every port path is timed.

Each register takes the clock edge that the design uses for that port, so that a path gets a whole period.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from ...jobs.designs.top import Edge, Port, Top
from ...jobs.stages.synthesise import INSTANCE

# Those of IEEE 1364-2005.
_KEYWORDS = frozenset(
    """always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config deassign default defparam
    design disable edge else end endcase endconfig endfunction endgenerate endmodule endprimitive endspecify endtable
    endtask event for force forever fork function generate genvar highz0 highz1 if ifnone incdir include initial inout
    input instance integer join large liblist library localparam macromodule medium module nand negedge nmos nor
    noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1 pulldown pullup
    pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat rnmos rpmos rtran rtranif0 rtranif1
    scalared showcancelled signed small specify specparam strong0 strong1 supply0 supply1 table task time tran tranif0
    tranif1 tri tri0 tri1 triand trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor
    xor""".split()  # noqa: SIM905
)


class TimingWrapper(ABC):
    """A toolchain says what the registers are made of, and how they reach the pins."""

    # The clock of a design that has none, which is timed between the wrapper's registers.
    own_clock: str

    def __init__(self, top: Top) -> None:
        self.top = top
        self.ports: list[str] = []
        self.body: list[str] = []

    @classmethod
    def clocks_of(cls, top: Top) -> tuple[str, ...]:
        return top.clocks or (cls.own_clock,)

    @abstractmethod
    def clock(self, name: str) -> str:
        """Adds a clock's pin, and returns its net."""

    @abstractmethod
    def register(self, port: Port, edge: Edge) -> str:
        """Adds a data port's registers, on an edge of a clock's net, and returns what the core is connected to."""

    def finish(self) -> None:  # noqa: B027
        """Adds whatever follows all the registers."""

    def text(self, name: str, parameters: Mapping[str, str], core_attributes: str = "") -> str:
        clocks = self.clocks_of(self.top)
        nets = {clock: self.clock(clock) for clock in clocks}
        for port in self.top.ports:
            if port.name not in clocks:
                nets[port.name] = self.register(port, Edge(nets[port.clock or clocks[0]], port.falling))
        self.finish()
        core = f"{core_attributes} {instance(self.top, parameters, nets)}".lstrip()
        return module(name, self.ports, [*self.body, core])


def instance(top: Top, parameters: Mapping[str, str], nets: Mapping[str, str]) -> str:
    overrides = ", ".join(f".{verilog_name(name)}({value})" for name, value in parameters.items())
    connections = ",\n".join(f"    .{verilog_name(port.name)}({nets[port.name]})" for port in top.ports)
    return f"{verilog_name(top.module)} {f'#({overrides}) ' if overrides else ''}{INSTANCE} (\n{connections}\n  );"


def module(name: str, ports: Iterable[str], body: Iterable[str]) -> str:
    header = ",\n".join(f"  {port}" for port in ports)
    return "\n".join([f"module {name} (", header, ");", *(f"  {line}" for line in body), "endmodule", ""])


def verilog_name(name: str) -> str:
    """A port of VHDL may be called what Verilog reserves, and is then escaped."""
    return f"\\{name} " if name in _KEYWORDS else name

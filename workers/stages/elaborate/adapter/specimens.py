"""The adapters of a few made-up multipliers, for the identity of the front end. They are never run."""

from collections.abc import Iterator

from .....hdl.sources import without_comments
from .....jobs.designs.interface import FIELD, read_interface
from .....jobs.designs.top import Port, Top
from .writing import write_adapter

_INPUTS = {"clk": 1, "a": 16, "b": 16, "m": 16, "k": 16, "controls": 8}
_TOP = Top(
    module="specimen",
    ports=(
        *(Port(name=name, direction="input", width=width) for name, width in _INPUTS.items()),
        Port(name="z", direction="output", width=16),
        Port(name="flags", direction="output", width=2),
    ),
    clocks=("clk",),
)
_COMMON = {"n_bits": 16, "x": "a", "y": "b", "p": "m", "reset": "not controls[0]", "start": "controls[2]"}
_PARALLEL = {"z": "z", "latency": 3, "constants": {"k": "R^2 mod p"}, "tie": {"controls[5:4]": 1}}
_SERIAL = {
    "x": "a[7:0]",
    "z": "z[7:0]",
    "serial": ["x", "z"],
    "high_word_first": True,
    "output_bound": 2,
    "constants": {"k": "1/p"},
    "in_valid": "controls[1]",
    "in_ready": "not flags[0]",
    "done": "flags[1]",
}
_MEMORY = {"address": "z[3:0]", "read": "a", "write": "z", "write_enable": "flags[0]", "holds": {"x": 0, "z": 1}}
_MASTER = {"x": None, "tie": {"k": 0}, "done": "flags[1]", "reset_each": 2, "memories": [_MEMORY]}
_BUS_PORTS = {"adr": "b[7:0]", "dat_i": "a", "dat_o": "z", "we": "controls[3]", "stb": "controls[4]", "ack": "flags[0]"}
_BUS = {"kind": "wishbone", "ports": _BUS_PORTS, "holds": {"x": 0, "y": 2, "z": 4}, "done": {"address": 6}}
_SLAVE = {"x": None, "tie": {"k": 0}, "y": None, "bus": _BUS}


def specimen_adapters() -> Iterator[str]:
    for fields in (_PARALLEL, _SERIAL, _MASTER, _SLAVE):
        interface = read_interface(FIELD, _COMMON | fields)
        yield without_comments(write_adapter(interface, interface.contract({}), {}, _TOP))

"""The adapters of two made-up multipliers, for the identity of the front end. They are never run."""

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


def specimen_adapters() -> Iterator[str]:
    for fields in (_PARALLEL, _SERIAL):
        interface = read_interface(FIELD, _COMMON | fields)
        yield without_comments(write_adapter(interface, interface.contract({}), {}, _TOP))

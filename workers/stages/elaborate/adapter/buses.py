"""Drives a design that sits behind a register bus."""

import re
from collections.abc import Mapping

from .....jobs.basics.problems import invalid, not_one_of
from .....jobs.designs.interface import FIELD, FRONT
from .....jobs.designs.protocols import Bus
from .front import Front
from .pins import Pins
from .vectors import Vector, at_port, instance, joined, read

_IN, _OUT = "input", "output"
_AXI_OUTPUTS = ("awready", "wready", "bvalid", "arready", "rvalid", "rdata")
_AXI_INPUTS = (
    "awaddr",
    "awvalid",
    "wdata",
    "wvalid",
    "bready",
    "araddr",
    "arvalid",
    "rready",
    "wstrb",
    "awprot",
    "arprot",
)
# For each kind, its roles with their direction at the design and the end of their usual names.
_ROLES = {
    "axi4-lite": {name: (_IN, name) for name in _AXI_INPUTS} | {name: (_OUT, name) for name in _AXI_OUTPUTS},
    "wishbone": {
        **{"adr": (_IN, "add?r"), "dat_i": (_IN, "data?(_?w)?"), "dat_o": (_OUT, "data?(_?r)?")},
        **{name: (_IN, name) for name in ("we", "sel", "stb", "cyc")},
        **{name: (_OUT, name) for name in ("ack", "stall")},
    },
    "plain": {
        **{"address": (_IN, "addr(ess)?"), "write_data": (_IN, "w(r|rite)?_?data|din|data")},
        **{"write": (_IN, "we|wr(ite)?(_?en)?"), "read": (_IN, "re|rd(_?en)?|read"), "select": (_IN, "cs|sel")},
        "read_data": (_OUT, "r(d|ead)?_?data|dout|data"),
    },
}
_OPTIONAL = {"wstrb", "awprot", "arprot", "sel", "cyc", "stall", "read", "select"}
# The roles that carry a word to the design, and from it.
_DATA = {"axi4-lite": ("wdata", "rdata"), "wishbone": ("dat_i", "dat_o"), "plain": ("write_data", "read_data")}


def add_bus(front: Front, bus: Bus) -> None:
    pins = _find_ports(front, bus)
    to_design, from_design = (pins[role] for role in _DATA[bus.kind])
    width = to_design.width
    front.body += [
        "  wire request, write, ack;",
        "  wire [31:0] address;",
        "  wire unused = |address;",
        f"  wire [{width - 1}:0] wdata;",
    ]
    _add_sequence(front, bus, width, at_port(from_design).part(0, width))
    wires = {"axi4-lite": _axi, "wishbone": _wishbone, "plain": _plain}[bus.kind](front, bus, pins)
    for role, text in (wires | {_DATA[bus.kind][0]: "wdata"}).items():
        if found := pins.get(role):
            value = Vector(text, 32).part(0, found.width) if text == "address" else text
            front.body.append(f"  wire [{found.width - 1}:0] bus_{role} = {value};")
            front.drive(found, Vector(f"bus_{role}", found.width))


def _find_ports(front: Front, bus: Bus) -> dict[str, Pins]:
    roles, found = _ROLES[bus.kind], {}
    for role in bus.ports.keys() - roles.keys():
        raise not_one_of(f"{FIELD}.bus.ports", role, list(roles), f"is no signal of a {bus.kind} bus")
    for role, (direction, ending) in roles.items():
        pattern = re.compile(rf"(\w+_)?({ending})(_(i|o|in|out))?", re.IGNORECASE)
        alike = [port.name for port in front.top.ports if port.direction == direction and pattern.fullmatch(port.name)]
        if role in bus.ports or len(alike) == 1:
            found[role] = front.pins(f"bus.ports.{role}", bus.ports.get(role) or alike[0], direction)
        elif alike or role not in _OPTIONAL:
            reason = f"could be {' or '.join(alike)}" if alike else f"matches no {direction} of the design"
            raise invalid(f"{FIELD}.bus.ports", role, f"{reason}; name its port there")
    return found


def _add_sequence(front: Front, bus: Bus, width: int, rdata: str) -> None:
    interface, step = front.interface, bus.step or (1 if bus.kind == "plain" else max(1, width // 8))
    places = front.layout("bus", bus.holds, width, step)
    if "z" not in places or len(places) < 2:
        raise invalid(f"{FIELD}.bus.holds", list(places), "must have z and at least one operand")
    z = places.pop("z")
    loads = [(address, f"{width}'d{value}") for address, value in bus.setup]
    for name, words in places.items():
        loads += zip((step * word for word in words), front.words(name, len(words), width), strict=True)
    writes = [*loads, *((address, f"{width}'d{value}") for address, value in bus.start)]
    polls = [bus.done.address] if bus.done else []
    addresses = [*(address for address, _ in writes), *polls, *(step * word for word in z)]
    if bus.done:
        mask, value = bus.done.mask, bus.done.value
        ended = f"({rdata} & {width}'d{mask}) == {width}'d{mask if value is None else value}"
    else:
        ended = read(front.pins("done", interface.done or "", "output"))
    start, result = front.port(f"{FRONT}start", _IN), Vector("result", len(z) * width)
    if interface.start:
        front.drive(front.pins("start", interface.start, "input"), start)
    front.body.append(f"  wire [{result.width - 1}:0] {result.name};")
    connections = {
        "clk_i": front.clock,
        "rst_i": read(front.pins("reset", interface.reset, "input")) if interface.reset else "1'b0",
        "addresses_i": joined([f"32'd{address % 2**32}" for address in reversed(addresses)]),
        "words_i": joined([word for _, word in reversed(writes)]),
        "load_i": front.port(f"{FRONT}in_valid", _IN).name,
        "loaded_o": front.port(f"{FRONT}in_ready", _OUT).name,
        "start_i": start.name,
        "ended_i": ended,
        "done_o": front.port(f"{FRONT}done", _OUT).name,
        "valid_o": front.port(f"{FRONT}out_valid", _OUT).name,
        "result_o": result.name,
        **{f"{name}_o": name for name in ("request", "write", "address", "wdata")},
        **{"ack_i": "ack", "rdata_i": rdata},
    }
    parameters = {"WIDTH": width, "LOADS": len(loads), "STARTS": len(bus.start), "POLLS": len(polls), "READS": len(z)}
    front.body.append(instance("mb_adapter_bus", "u_sequence", parameters, connections))
    front.give_result(result, width)


def _transfer(front: Front) -> dict[str, str]:
    return {"clk_i": front.clock, "request_i": "request", "write_i": "write", "ack_o": "ack"}


def _axi(front: Front, _: Bus, pins: Mapping[str, Pins]) -> dict[str, str]:
    """Like the two below, it adds what answers `request` with `ack`, and gives the value of each input."""
    valids = ("awvalid", "wvalid", "arvalid")
    answers = {f"{role}_i": read(pins[role]) for role in _AXI_OUTPUTS if role != "rdata"}
    front.body.append(f"  wire {', '.join(valids)};")
    connections = _transfer(front) | answers | {f"{role}_o": role for role in valids}
    front.body.append(instance("mb_adapter_axi", "u_axi", {}, connections))
    levels = {"bready": "1", "rready": "1", "wstrb": "-1", "awprot": "0", "arprot": "0"}
    return {role: role for role in valids} | {"awaddr": "address", "araddr": "address"} | levels


def _wishbone(front: Front, _: Bus, pins: Mapping[str, Pins]) -> dict[str, str]:
    """A slave with `stall` is pipelined, and takes each clock of the strobe for a transfer."""
    taken = f"!{read(pins['stall'])}" if "stall" in pins else "1'b0"
    front.body += [
        "  reg sent_q, rest_q;",
        f"  assign ack = request && !rest_q && {read(pins['ack'])};",
        f"  always @(posedge {front.clock}) sent_q <= request && !rest_q && !ack && (sent_q || {taken});",
        f"  always @(posedge {front.clock}) rest_q <= ack;",
    ]
    return {
        "adr": "address",
        "we": "write",
        "sel": "-1",
        "cyc": "request && !rest_q",
        "stb": "request && !rest_q && !sent_q",
    }


def _plain(front: Front, bus: Bus, _: Mapping[str, Pins]) -> dict[str, str]:
    connections = _transfer(front) | {"strobe_o": "strobe"}
    front.body += ["  wire strobe;", instance("mb_adapter_strobe", "u_strobe", {"LATENCY": bus.latency}, connections)]
    return {"address": "address", "write": "strobe && write", "read": "strobe && !write", "select": "strobe"}

"""Writes the Verilog that joins the adapter to one design's ports."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .....hdl.description import WORD_BITS, Contract, Value, ceil_div
from .....hdl.ports import PORTS
from .....hdl.sources import TOP
from .....jobs.basics.problems import InvalidInputError, invalid
from .....jobs.designs.interface import CONTROL_INPUTS, FIELD, Interface
from .....jobs.designs.signals import INVERSE
from .....jobs.designs.top import Top
from .....jobs.stages.elaborate import ELABORATED_TOP
from ....runtime.workspace import StageError
from .pins import Pinout, Pins, find_pins

_ADDRESS_BITS = 16
_PROBE_PORTS = {
    "probe_i": "input  wire [9:0]",
    "pace_i": "input  wire [31:0]",
    **dict.fromkeys(("load_clocks_o", "unload_clocks_o"), "output wire [31:0]"),
}


def write_adapter(interface: Interface, contract: Contract, params: Mapping[str, Value], top: Top) -> str:
    """Module `mb_core` around `mb_design`, with all the modules that it needs besides."""
    try:
        wiring = _Wiring(interface, contract, params, find_pins(interface, params, top), top)
        module = "\n".join(wiring.lines())
    except InvalidInputError as error:
        raise StageError("source", str(error)) from None
    parts = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.v"))]
    return "\n".join([*parts, module, ""])


@dataclass(frozen=True)
class _Vector:
    """Bits of a wire."""

    name: str
    width: int
    low: int = 0

    def part(self, low: int, width: int) -> str:
        """Exactly `width` bits from `low` on, with zeros past the end."""
        real = max(0, min(width, self.width - low))
        bits = [f"{self.name}[{self.low + low + real - 1}:{self.low + low}]"] if real else []
        return _joined([f"{width - real}'d0"] * (real < width) + bits)


@dataclass(frozen=True)
class _Wiring:
    interface: Interface
    contract: Contract
    params: Mapping[str, Value]
    pinout: Pinout
    top: Top

    def lines(self) -> Iterator[str]:
        ports = [f"  {'input ' if port.is_input else 'output'} wire [{port.width - 1}:0] {port.name}" for port in PORTS]
        yield f"// {self.top.module} on the common port list."
        yield f"module {TOP} ("
        yield from _when_probing(f"  {kind} {name}," for name, kind in _PROBE_PORTS.items())
        yield ",\n".join(ports).replace("[0:0] ", "")
        yield ");"
        wires = {f"port_{port.name}": port.width for port in self.top.ports} | self._adapter_wires()
        yield from (f"  wire [{width - 1}:0] {name};" for name, width in wires.items())
        yield f"  wire unused = |{_joined(list(wires))};"
        yield from self._inputs()
        yield from self._adapter()
        connections = ",\n".join(f"    .\\{port.name} (port_{port.name})" for port in self.top.ports)
        yield f"  {ELABORATED_TOP} u_design (\n{connections}\n  );"
        yield "endmodule"

    def _adapter_wires(self) -> dict[str, int]:
        return {
            **dict.fromkeys(CONTROL_INPUTS, 1),
            "in_address": _ADDRESS_BITS,
            **dict.fromkeys(("x", "y", "p"), WORD_BITS * self.contract.operand_words),
            "constant": WORD_BITS * max(1, self.contract.constant_words),
        }

    def _bits_below(self, bound: int) -> int:
        largest = self.contract.modulus or 2**self.contract.n_bits - 1
        return (bound * largest - 1).bit_length()

    def _needed_bits(self, name: str) -> int:
        if self.interface.constants.get(name, "").endswith(INVERSE):
            return max(self.contract.r_exponent, 1)
        bounds = {"x": self.contract.input_bound, "y": self.contract.input_bound, "z": self.contract.output_bound}
        return self._bits_below(bounds.get(name, 1))

    def _word_count(self, name: str, pins: Pins) -> int:
        """Refuses a port that cannot carry its value. Of an inverse, a multiplier takes as many bits as it likes."""
        needed, serial = self._needed_bits(name), name in self.interface.serial
        setting = "result_words" if name == "z" else "words"
        words = (self.interface.number(setting, self.params) or ceil_div(needed, pins.width)) if serial else 1
        if words * pins.width < needed and not self.interface.constants.get(name, "").endswith(INVERSE):
            if serial:
                raise invalid(
                    f"{FIELD}.{setting}", words, f"words of {pins.width} bits cannot hold the {needed} of {name}"
                )
            reason = f"has {pins.width} bits, and {name} needs {needed}. If it goes word by word, list it in `serial`"
            field = f"constants.{name}" if name in self.interface.constants else name
            raise invalid(f"{FIELD}.{field}", pins.port, reason)
        return words

    def _value(self, name: str) -> _Vector:
        if name not in self.interface.constants:
            return _Vector(name, WORD_BITS * self.contract.operand_words)
        assert self.contract.constant
        bits, powers = self.contract.constant.bits, list(self.interface.powers(self.params, self.contract.r_exponent))
        if self.interface.constants[name] == INVERSE:
            return _Vector("inverse", bits)
        return _Vector("constant", bits, bits * (powers.index(name) + 1) if name in powers else 0)

    def _lanes(self) -> dict[Pins, list[str]]:
        """The words that each serial input carries, in their order."""
        lanes: dict[Pins, list[str]] = {}
        for name in self.interface.serial:
            if pins := self.pinout.operands.get(name):
                count, value = self._word_count(name, pins), self._value(name)
                words = [value.part(index * pins.width, pins.width) for index in range(count)]
                lanes.setdefault(pins, []).extend(words[::-1] if self.interface.high_word_first else words)
        return lanes

    def _inputs(self) -> Iterator[str]:
        if INVERSE in self.interface.constants.values() and (constant := self.contract.constant):
            yield f"  wire [{constant.bits - 1}:0] inverse = -constant[{constant.bits - 1}:0];"
            yield "  wire unused_inverse = |inverse;"
        drivers = {pins: f"{pins.width}'d{value}" for pins, value in self.pinout.ties.items()}
        drivers |= {Pins(clock, 0, 1): "clk_i" for clock in self.top.clocks}
        for role, pins in self.pinout.controls.items():
            if role in CONTROL_INPUTS:
                drivers[pins] = _with_polarity(pins, _Vector(role, self._adapter_wires()[role]))
        for name, pins in self.pinout.operands.items():
            if name not in self.interface.serial and self._word_count(name, pins):
                drivers[pins] = self._value(name).part(0, pins.width)
        for number, (pins, words) in enumerate(self._lanes().items()):
            lane, count = f"lane_{number}", len(words)
            yield f"  wire [{count * pins.width - 1}:0] {lane} = {_joined(words[::-1])};"
            word = f"{lane}[{pins.width}*in_address+:{pins.width}]"
            drivers[pins] = f"in_valid && in_address < {count} ? {word} : {pins.width}'d0"
        for port in self.top.ports:
            if port.direction == "input":
                own = {pins: text for pins, text in drivers.items() if pins.port == port.name}
                yield f"  assign port_{port.name} = {_filled(own, port.width)};"

    def _adapter(self) -> Iterator[str]:
        interface, contract, controls = self.interface, self.contract, self.pinout.controls
        separate_start = bool(interface.start and interface.in_valid)
        parameters = {
            "OPERAND_WORDS": contract.operand_words,
            "CONSTANT_WORDS": max(1, contract.constant_words),
            "RESULT_WORDS": contract.result_words,
            "ROUNDS": max(0, contract.output_bound - contract.input_bound),
            "BEATS": max(map(len, self._lanes().values()), default=1) + separate_start,
            "SEPARATE_START": separate_start,
            "HOLD_START": interface.hold_start,
            "HANDSHAKE": bool(interface.in_valid and interface.in_ready),
            "INTERVAL": interface.number("interval", self.params) or 1,
            "Z_BITS": self.pinout.z.width,
            "Z_WORDS": self._word_count("z", self.pinout.z),
            "HIGH_FIRST": interface.high_word_first,
            "HAS_DONE": bool(interface.done),
            "HAS_VALID": bool(interface.out_valid),
            "LATENCY": interface.number("latency", self.params) or 0,
        }
        absent = {"in_ready": "1'b1", "done": "1'b0", "out_valid": "1'b0"}
        connections = {
            **{port.name: port.name for port in PORTS},
            **{f"user_{name}_o": name for name in self._adapter_wires()},
            **{
                f"user_{role}_i": _read(controls[role]) if role in controls else level for role, level in absent.items()
            },
            "user_z_i": _read(self.pinout.z),
        }
        yield "  mb_adapter #("
        yield ",\n".join(f"    .{name}({int(value)})" for name, value in parameters.items())
        yield "  ) u_adapter ("
        yield from _when_probing(f"    .{name}({name})," for name in _PROBE_PORTS)
        yield ",\n".join(f"    .{name}({wire})" for name, wire in connections.items())
        yield "  );"


def _when_probing(lines: Iterator[str]) -> list[str]:
    return ["`ifdef MB_PROBE", *lines, "`endif"]


def _read(pins: Pins) -> str:
    return _with_polarity(pins, _Vector(f"port_{pins.port}", pins.width, pins.low))


def _with_polarity(pins: Pins, vector: _Vector) -> str:
    bits = vector.part(0, pins.width)
    return f"~{bits}" if pins.inverted else bits


def _filled(drivers: Mapping[Pins, str], width: int) -> str:
    """A whole port, with zeros between its drivers."""
    parts, reached = [], 0
    for pins in sorted(drivers, key=lambda pins: pins.low):
        parts += [f"{pins.low - reached}'d0"] * (pins.low > reached) + [drivers[pins]]
        reached = pins.bits.stop
    return _joined([f"{width - reached}'d0"] * (width > reached) + parts[::-1])


def _joined(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else "{" + ", ".join(parts) + "}"

"""Turns the netlist that GHDL dumps into Verilog.

GHDL can write Verilog itself, but that of version 2 is another circuit: it drops the `others` of every `case`, shifts
and divides signed numbers as unsigned ones, and writes wide constants as strings. Later versions mend only some.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import groupby

from .dump import EDGES, HOLDERS, Gate, Module, Net, TextAt, lost_latches, lost_registers, parse, plain
from .sources import source_error

# Keeps an entity's module apart from the design's own Verilog.
_PREFIX = "vhdl_"
_CALLED = re.compile(r"(?:\w+\s*\.\s*)*(\w*)")
_SAME = "{0}"
_EXPRESSIONS = {
    **dict.fromkeys(("signal", "isignal", "output", "ioutput", "port", "nop", "enable"), _SAME),
    **dict.fromkeys(("utrunc", "strunc", "uextend"), _SAME),
    **dict.fromkeys(("posedge", "negedge"), "1'b1"),
    **{
        name: f"{{0}} {sign} {{1}}"
        for name, sign in {"and": "&", "or": "|", "xor": "^", "add": "+", "sub": "-"}.items()
    },
    **{name: f"~({{0}} {sign} {{1}})" for name, sign in {"nand": "&", "nor": "|", "xnor": "^"}.items()},
    **{
        prefix + name: f"{cast}({{0}}) {sign} {cast}({{1}})"
        for prefix, cast in (("u", ""), ("s", "$signed"))
        for name, sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "mul": "*", "div": "/"}.items()
    },
    **{
        prefix + name: f"{cast}({{0}}) {sign} {cast}({{1}}) ? {{0}} : {{1}}"
        for prefix, cast in (("u", ""), ("s", "$signed"))
        for name, sign in {"min": "<", "max": ">"}.items()
    },
    "addidx": "{0} + {1}",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "not": "~{0}",
    "neg": "-{0}",
    "abs": "$signed({0}) < 0 ? -{0} : {0}",
    "umod": "{0} % {1}",
    "srem": "$signed({0}) % $signed({1})",
    "lsl": "{0} << {1}",
    "lsr": "{0} >> {1}",
    "asr": "$signed({0}) >>> {1}",
    "rol": "{{{0}, {0}}} << ({1} % {w}) >> {w}",
    "ror": "{{{0}, {0}}} >> ({1} % {w})",
    "sextend": "$signed({0})",
    "red_or": "|{0}",
    "red_and": "&{0}",
    "red_xor": "^{0}",
    "mux2": "{0} ? {2} : {1}",
    "mux4": "{0}[1] ? ({0}[0] ? {4} : {3}) : ({0}[0] ? {2} : {1})",
    "tri": "{0} ? {1} : {w}'bz",
    "memidx": "{0} * {p}",
    "dyn_extract": "{0}[{1} + {p} +: {w}]",
}
_NO_CIRCUIT = ("assert", "assume", "cover", "assert_cover", "mem_rd", "mem_rd_sync", "mem_wr_sync", "mem_multiport")


# For an unbound component in a module: its name in Verilog, with the values of its parameters.
Binder = Callable[[str, str], tuple[str, Mapping[str, str]]]


def translate(dump: str, bind: Binder, text_at: TextAt, cut_resizes: Collection[str]) -> tuple[str, str]:
    """The name of the top module, and the Verilog. `cut_resizes` are the names of `resize`, if GHDL gets it wrong."""
    modules = parse(dump, text_at)
    if not modules:
        raise source_error("GHDL gave no netlist for this design.")
    writers = [_Writer(module, modules, bind, cut_resizes) for module in modules.values() if module.gates]
    lines = [line for writer in writers for line in writer.lines()]
    return _PREFIX + plain(next(iter(modules))), "\n".join(lines) + "\n"


class _Writer:
    def __init__(self, module: Module, modules: dict[str, Module], bind: Binder, cut_resizes: Collection[str]) -> None:
        self._module, self._modules, self._bind, self._cut_resizes = module, modules, bind, cut_resizes
        self._own, *self._gates = module.gates
        self._drivers = {net: gate for gate in self._gates for net in gate.outputs}
        # VHDL has no name with two underscores in a row.
        self._names = {net: f"mb_anonymous__{net.number}" for net in self._drivers}
        self._names |= {net: f"\\{name} " for net, name in zip(self._own.outputs, module.inputs, strict=True)}
        self._lost, self._latches = lost_registers(module), lost_latches(module)
        self._taken = {name.lower() for name in (*module.inputs, *module.outputs)}
        for gate in self._gates:
            if gate.kind in ("$signal", "$isignal"):
                self._names[gate.outputs[0]] = self._fresh(gate.name)

    def lines(self) -> Iterator[str]:
        module, own = self._module, self._own
        ports = [("input", name, net) for name, net in zip(module.inputs, own.outputs, strict=True)]
        for name, net in zip(module.outputs, own.inputs, strict=True):
            both = net in self._drivers and self._drivers[net].kind.endswith("inout")
            ports += [("inout" if both else "output", name, net)] if net else []
        ports = [port for port in ports if port[2].width]
        declared = ", ".join(f"{direction} wire [{net.width - 1}:0] \\{name} " for direction, name, net in ports)
        yield f"module {_PREFIX}{plain(module.name)} ({declared});"
        for net, gate in self._drivers.items():
            if net.width and not (gate.kind.startswith("$mem") and net == gate.outputs[0] and gate.kind != "$memidx"):
                yield f"wire [{net.width - 1}:0] {self._names[net]};"
        for direction, name, net in ports:
            if direction != "input":
                yield f"assign \\{name} = {self._names[net]};"
        for gate in self._gates:
            if not gate.kind.startswith("$"):
                yield self._instance(gate)
            elif gate.kind[1:] not in _NO_CIRCUIT and gate.outputs[0].width:
                yield from self._gate(gate)
        yield "endmodule"

    def _fresh(self, name: str) -> str:
        name = plain(name)
        while name.lower() in self._taken:
            name += "_"
        self._taken.add(name.lower())
        return f"\\{name} "

    def _name(self, net: Net | None) -> str:
        return "1'bx" if net is None else self._names[net] if net.width else "1'b0"

    def _instance(self, gate: Gate) -> str:
        inner = self._modules[gate.kind]
        pins = [*zip(inner.inputs, gate.inputs, strict=True), *zip(inner.outputs, gate.outputs, strict=True)]
        title, spelling = _PREFIX + plain(inner.name), {}
        if not inner.gates:
            title, spelling = self._bind(plain(self._module.name), plain(inner.name))
        connected = (
            f".\\{spelling.get(name.lower(), name)} ({self._name(net)})" for name, net in pins if net and net.width
        )
        return f"{title} {self._fresh(gate.name)}({', '.join(connected)});"

    def _gate(self, gate: Gate) -> Iterator[str]:
        kind, width = gate.kind[1:], gate.outputs[0].width
        out, ins = self._names[gate.outputs[0]], [self._name(net) for net in gate.inputs]
        first = gate.parameters[0] if gate.parameters else 0
        held = f"mb_anonymous__held{gate.outputs[0].number}"
        if gate.kind in HOLDERS and gate.outputs[0] in self._lost:
            yield from self._restored(gate, held)
        elif gate.outputs[0] in self._latches:
            yield from self._latch(gate, self._latches[gate.outputs[0]], held)
        elif kind in ("isignal", "ioutput") and gate.inputs[0] is None:
            yield f"assign {out} = {ins[1]};"
        elif kind == "signal" and any(
            net in self._drivers and self._drivers[net].kind == "$const_X" for net in gate.inputs
        ):
            # A signal that is never assigned stays without a driver, so that it is reported as in Verilog.
            return
        elif kind == "strunc" and _CALLED.findall(gate.text.lower())[0] in self._cut_resizes:
            # GHDL only cuts the number short, where numeric_std keeps its sign.
            low = f", {ins[0]}[{width - 2}:0]" if width > 1 else ""
            yield f"assign {out} = {{$signed({ins[0]}) < 0{low}}};"
        elif kind in _EXPRESSIONS:
            yield f"assign {out} = {_EXPRESSIONS[kind].format(*ins, w=width, p=first)};"
        elif kind.startswith("const_"):
            yield f"assign {out} = {_literal(self._bits(gate.outputs[0]))};"
        elif kind.startswith("concat"):
            yield f"assign {out} = {{{', '.join(self._name(net) for net in gate.inputs if net and net.width)}}};"
        elif kind == "extract":
            yield f"assign {out} = {ins[0]}[{first + width - 1}:{first}];"
        elif kind == "smod":
            yield f"wire [{width - 1}:0] {held} = $signed({ins[0]}) % $signed({ins[1]});"
            differ = f"{held} != 0 && ($signed({ins[0]}) < 0) != ($signed({ins[1]}) < 0)"
            yield f"assign {out} = {differ} ? {held} + {ins[1]} : {held};"
        elif kind == "resolver":
            yield f"assign {out} = {ins[0]}; assign {out} = {ins[1]};"
        elif kind in ("inout", "iinout"):
            port = self._module.outputs[self._own.inputs.index(gate.outputs[1])]
            yield f"assign {self._names[gate.outputs[1]]} = {ins[0]}; assign {out} = \\{port} ;"
        elif kind in ("memory", "memory_init"):
            yield from self._memory(gate)
        else:
            initial = f" = {_literal(self._bits(gate.inputs[-1]))}" if kind in ("idff", "iadff") else ""
            yield f"reg [{width - 1}:0] {held}{initial}; assign {out} = {held};"
            yield self._process(gate, held, ins)

    def _restored(self, gate: Gate, held: str) -> Iterator[str]:
        initial, start = self._bits(gate.inputs[1]) if gate.inputs[1:] else "", 0
        for edge, bits in groupby(self._lost[gate.outputs[0]]):
            end = start + len(list(bits))
            out, value = (f"{self._name(net)}[{end - 1}:{start}]" for net in (gate.outputs[0], gate.inputs[0]))
            if edge:
                register = f"{held}_{start}"
                yield f"reg [{end - start - 1}:0] {register}{initial and ' = ' + _literal(initial[start:end])};"
                yield f"always @({self._edge(edge)}) {register} <= {value};"
                value = register
            yield f"assign {out} = {value};"
            start = end

    def _latch(self, gate: Gate, muxes: list[Gate], held: str) -> Iterator[str]:
        """Beside each multiplexer stands one that gives whether there is a new value, and that value."""
        own = gate.outputs[0]
        copies: dict[Net | None, str] = {mux.outputs[0]: f"{held}_{mux.outputs[0].number}" for mux in muxes}
        yield f"wire [{own.width}:0] {', '.join(copies.values())};"
        for mux in muxes:
            select = self._name(mux.inputs[0])
            other = next((net for net in mux.inputs[1:] if net != own), None)
            # While it holds, any value will do, and that of another arm takes no gate.
            holds = (
                f"{{1'b0, {copies[other]}[{own.width - 1}:0]}}" if other in copies else f"{{1'b0, {self._name(other)}}}"
            )
            default, *arms = (
                holds if net == own else copies.get(net) or f"{{1'b1, {self._name(net)}}}" for net in mux.inputs[1:]
            )
            chosen = "".join(f"{select}[{index}] ? {arm} : " for index, arm in enumerate(arms))
            yield f"assign {copies[mux.outputs[0]]} = {chosen}{default};"
        new = copies[muxes[0].outputs[0]]
        initial = f" = {_literal(self._bits(gate.inputs[1]))}" if gate.kind in ("$isignal", "$ioutput") else ""
        yield f"reg [{own.width - 1}:0] {held}{initial}; assign {self._names[own]} = {held};"
        yield f"always @* if ({new}[{own.width}]) {held} = {new}[{own.width - 1}:0];"

    def _process(self, gate: Gate, held: str, ins: list[str]) -> str:
        kind = gate.kind[1:]
        if kind in ("dff", "idff"):
            return f"always @({self._edge(gate.inputs[0])}) {held} <= {ins[1]};"
        if kind in ("adff", "iadff"):
            events = f"{self._edge(gate.inputs[0])} or posedge {ins[2]}"
            return f"always @({events}) if ({ins[2]}) {held} <= {ins[3]}; else {held} <= {ins[1]};"
        if kind == "dlatch":
            return f"always @* if ({ins[1]}) {held} = {ins[0]};"
        if kind == "pmux":
            cases = "".join(f"{ins[0]}[{index}]: {held} = {value}; " for index, value in enumerate(ins[2:]))
            return f"always @* (* parallel_case *) case (1'b1) {cases}default: {held} = {ins[1]}; endcase"
        if kind in ("dyn_insert", "dyn_insert_en") and gate.inputs[1]:
            part = f"{held}[{ins[2]} + {gate.parameters[0]} +: {gate.inputs[1].width}]"
            return f"always @* begin {held} = {ins[0]}; if ({(*ins, 1)[3]}) {part} = {ins[1]}; end"
        what = "a register with two clock edges" if kind in ("mdff", "midff") else f"GHDL's gate {kind}"
        raise source_error(f"The entity {plain(self._module.name)} has {what}, which cannot be synthesised.")

    def _edge(self, net: Net | None) -> str:
        gate = self._drivers.get(net) if net else None
        if gate is None or gate.kind not in EDGES:
            raise source_error(f"A register of {plain(self._module.name)} has a clock that is not a plain edge.")
        return f"{gate.kind[1:]} {self._name(gate.inputs[0])}"

    def _bits(self, net: Net | None) -> str:
        """The value of a constant, least significant bit first."""
        if net is None or not net.width:
            return ""
        gate = self._drivers.get(net)
        kind, words = (gate.kind[1:], gate.parameters) if gate else ("", [])
        if kind in ("const_X", "const_Z"):
            return kind[-1].lower() * net.width
        if kind in ("const_UB32", "const_SB32", "const_bit"):
            bits = "".join(f"{word:032b}"[::-1] for word in words)
            return bits.ljust(net.width, bits[-1] if kind == "const_SB32" else "0")[: net.width]
        if kind in ("const_UL32", "const_log"):
            pairs = zip(words[::2], words[1::2], strict=True)
            bits = "".join("01zx"[(value >> i & 1) + 2 * (odd >> i & 1)] for value, odd in pairs for i in range(32))
            return bits.ljust(net.width, "0")[: net.width]
        if gate and kind in ("signal", "isignal"):
            return self._bits(gate.inputs[-1])
        if gate and kind == "extract":
            return self._bits(gate.inputs[0])[words[0] : words[0] + net.width]
        if gate and kind.startswith("concat"):
            return "".join(map(self._bits, reversed(gate.inputs)))
        raise source_error(f"An initial value in {plain(self._module.name)} is not a constant.")

    def _memory(self, memory: Gate) -> Iterator[str]:
        """Its ports form a chain from the memory and back to it, in the order in which they take effect."""
        ports = list[Gate]()
        # Each link, with the write ports before it.
        links: dict[Net | None, list[Gate]] = {memory.outputs[0]: []}
        candidates = [gate for gate in self._gates if gate.kind.startswith("$mem_")]
        while new := [g for g in candidates if g.outputs[0] not in links and g.inputs[0] in links]:
            ports += [gate for gate in new if gate.kind != "$mem_multiport"]
            links |= {g.outputs[0]: links[g.inputs[0]] + [g] * (g.kind == "$mem_wr_sync") for g in new}
        data = [port.inputs[4] if port.kind == "$mem_wr_sync" else port.outputs[1] for port in ports]
        widths = {net.width for net in data if net}
        if len(widths) != 1:
            raise source_error(
                f"The memory {plain(memory.name)} has ports of different widths, which is not supported."
            )
        width, name = widths.pop(), self._fresh(memory.name)
        depth = memory.outputs[0].width // width
        yield f"{''.join(memory.attributes)}reg [{width - 1}:0] {name}[0:{depth - 1}];"
        bits = self._bits(memory.inputs[1]) if memory.kind == "$memory_init" else ""
        if bits.strip("x"):
            words = (f"{name}[{i}] = {_literal(bits[i * width : (i + 1) * width])};" for i in range(depth))
            yield from ("initial begin", *words, "end")
        clocked: dict[str, list[str]] = {}
        for port in ports:
            ins = [self._name(net) for net in port.inputs]
            word = f"{name}[{ins[1]}]"
            # A variable that is read after it is written has the new value.
            for write in links[port.inputs[0]] if port.kind != "$mem_wr_sync" else ():
                if port.kind == "$mem_rd" or self._edge(port.inputs[2]) == self._edge(write.inputs[2]):
                    address, _, enable, value = map(self._name, write.inputs[1:])
                    word = f"({enable} && {address} == {ins[1]} ? {value} : {word})"
            if port.kind == "$mem_rd":
                yield f"assign {self._names[port.outputs[1]]} = {word};"
            elif port.kind == "$mem_wr_sync":
                clocked.setdefault(self._edge(port.inputs[2]), []).append(f"if ({ins[3]}) {word} <= {ins[4]};")
            else:
                held = f"mb_anonymous__held{port.outputs[1].number}"
                yield f"reg [{width - 1}:0] {held}; assign {self._names[port.outputs[1]]} = {held};"
                clocked.setdefault(self._edge(port.inputs[2]), []).append(f"if ({ins[3]}) {held} <= {word};")
        for edge, statements in clocked.items():
            yield f"always @({edge}) begin {' '.join(statements)} end"


def _literal(bits: str) -> str:
    """In pieces, since a reader's words have a longest length."""
    pieces = [bits[start : start + 4096][::-1] for start in range(0, len(bits), 4096)]
    return "{" + ", ".join(f"{len(piece)}'b{piece}" for piece in reversed(pieces)) + "}"

"""A design that is compiled once, and can then be driven in any way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ...hdl.description import ceil_div
from ...jobs.designs.top import Top
from ...jobs.stages.elaborate import ELABORATED_TOP
from ..runtime.tools import yowasp
from ..runtime.workspace import StageError, Workspace, error_lines
from ..stages.elaborate.adapter.pins import Pins
from ..stages.netlists import FLATTEN
from ..stages.simulate.compiling import compile_program


@dataclass(frozen=True)
class Step:
    """An input that it does not name is zero."""

    inputs: Mapping[Pins, int]
    clocks: int
    watched: bool = True


@dataclass(frozen=True)
class Seen:
    clock: int
    # By port.
    outputs: Mapping[str, int]

    def at(self, pins: Pins) -> int:
        return (self.outputs[pins.port] >> pins.low) % 2**pins.width ^ pins.inverted


class Rig:
    def __init__(self, workspace: Workspace, file: str, top: Top) -> None:
        self._workspace = workspace
        self.inputs = [port for port in top.ports if port.direction == "input" and port.name not in top.clocks]
        self.outputs = [port for port in top.ports if port.direction == "output"]
        *self._input_lows, self._input_bits = accumulate((port.width for port in self.inputs), initial=0)
        *self._output_lows, self._output_bits = accumulate((port.width for port in self.outputs), initial=0)
        pins = [f".\\{clock} (clk_i)" for clock in top.clocks]
        for bus, ports, lows in (("in_i", self.inputs, self._input_lows), ("out_o", self.outputs, self._output_lows)):
            pins += [f".\\{port.name} ({bus}[{low}+:{port.width}])" for port, low in zip(ports, lows, strict=True)]
        header = f"input clk_i, input [{self._input_bits - 1}:0] in_i, output [{self._output_bits - 1}:0] out_o"
        script = [
            *(f"read_rtlil {file}", "read_verilog rig.v", "hierarchy -check -top mb_rig", *FLATTEN),
            *("opt -fast -keepdc -nodffe -nosdff", "opt_clean -purge"),
            *("memory_collect", "setundef -undriven -random 1", "setundef -zero -init", "write_cxxrtl -g0 design.cc"),
        ]
        workspace.write(
            {
                "rig.v": f"module mb_rig({header}); {ELABORATED_TOP} u_design({', '.join(pins)}); endmodule\n",
                "rig.ys": "\n".join(script),
                "rig.cc": Path(__file__).with_name("rig.cc").read_text(encoding="utf-8"),
            }
        )
        if yowasp("yosys").run(workspace, ["-q", "rig.ys"], "rig.log"):
            raise StageError("source", f"Yosys cannot simulate the design: {error_lines(workspace.read('rig.log'))}")
        self._program = compile_program(workspace, "rig.cc", "design.cc", "rig")

    def run(self, attempts: Sequence[Sequence[Step]]) -> list[list[Seen]]:
        """Each attempt finds the design as it is at power-up."""
        flags = sum(1 << low for port, low in zip(self.outputs, self._output_lows, strict=True) if port.width == 1)
        lines = [f"flags {_words(flags, self._output_bits)}"]
        lines += [f"attempt {' '.join(map(self._command, steps))} ;" for steps in attempts]
        self._workspace.write({"rig.txt": "\n".join(lines)})
        if self._workspace.run(self._program, ["rig.txt", "seen.txt"], "rig.log"):
            raise StageError("tool", f"The simulation stopped: {error_lines(self._workspace.read('rig.log'))}")
        _, *texts = self._workspace.read("seen.txt").split("attempt\n")
        return [[self._seen(line) for line in text.splitlines()] for text in texts]

    def _command(self, step: Step) -> str:
        lows = {port.name: low for port, low in zip(self.inputs, self._input_lows, strict=True)}
        value = sum(value % 2**pins.width << lows[pins.port] + pins.low for pins, value in step.inputs.items())
        return f"set {_words(value, self._input_bits)} {'watch' if step.watched else 'run'} {step.clocks:x}"

    def _seen(self, line: str) -> Seen:
        clock, *words = (int(word, 16) for word in line.split())
        value = sum(word << 32 * index for index, word in enumerate(words))
        places = zip(self.outputs, self._output_lows, strict=True)
        return Seen(clock, {port.name: (value >> low) % 2**port.width for port, low in places})


def _words(value: int, bits: int) -> str:
    return " ".join(f"{(value >> 32 * index) % 2**32:x}" for index in range(ceil_div(bits, 32)))
